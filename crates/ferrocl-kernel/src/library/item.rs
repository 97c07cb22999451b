//! Which work-item this is.

intrinsics! {
    /// This work-item's number, from 0. In 2 or 3 dimensions it counts row by row, so it is always
    /// the index of the work-item's own element.
    pub fn index[]() -> usize = Index;

    /// This work-item's place in the launch, as in `let [row, column] = position();`.
    ///
    /// A kernel that asks for 2 or 3 numbers is launched in as many dimensions.
    pub fn position[const D: usize]() -> [usize; D] = Position(D);

    /// How many work-items the launch has.
    pub fn launch_size[]() -> usize = Size;

    /// How many work-items the launch has along each axis, as in `let [rows, columns] = launch_shape();`.
    pub fn launch_shape[const D: usize]() -> [usize; D] = Shape(D);

    /// False in the surplus work-items that fill up the last [groups](crate::group). They run only
    /// in a kernel that has group operations.
    pub fn in_launch[]() -> bool = InLaunch;
}
