//! The shorthand for `clEnqueue…` calls.

/// Calls a function with a [`Slot`](crate::order::Slot)'s queue before the given arguments, and its
/// wait list and event after them. With `create`, the function returns a value.
macro_rules! enqueue {
    ($slot:expr, $function:ident($($argument:expr),*)) => {
        enqueue!($slot, call $function($($argument),*))
    };
    ($slot:expr, $how:ident $function:ident($($argument:expr),*)) => {{
        let $crate::order::Slot { platform, queue, count, list, event, .. } = $slot;
        ferrocl_info::$how!(platform, $function(queue, $($argument,)* count, list, event))
    }};
}
