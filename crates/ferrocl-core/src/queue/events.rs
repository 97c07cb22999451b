//! Wait lists going into commands, and events coming out.

use std::borrow::Cow;
use std::sync::Arc;

use parking_lot::Mutex;

use super::Queue;
use crate::order::{Command, Label};
use crate::{Event, Result, trace};

/// What one handle to a queue adds to each command.
#[derive(Clone, Default)]
pub(super) struct Extras {
    waits: Vec<Arc<Command>>,
    /// What its launches are called in a trace.
    name: Option<Arc<str>>,
    /// One list for each enclosing `capture`.
    captures: Vec<Arc<Mutex<Vec<Event>>>>,
}

impl Queue {
    /// The same queue, as a handle whose commands first wait for `events`.
    ///
    /// Commands that share a buffer are ordered without this. A command fails if an event that it
    /// waits for does.
    ///
    /// ```
    /// use ferrocl_core::{Context, UserEvent};
    ///
    /// let queue = Context::builder().build()?.default_queue()?;
    /// let mut numbers = queue.zeros::<u8>(2)?;
    /// let go = UserEvent::new(queue.context())?;
    /// queue.after(&[&go]).fill(&mut numbers, 9)?;
    /// go.complete()?;
    /// assert_eq!(numbers.to_vec()?, [9, 9]);
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    #[must_use]
    pub fn after(&self, events: &[&Event]) -> Self {
        self.after_commands(events.iter().map(|event| event.command().clone()))
    }

    pub(crate) fn after_commands(&self, commands: impl IntoIterator<Item = Arc<Command>>) -> Self {
        self.with_extras(|extras| extras.waits.extend(commands))
    }

    /// The same queue, as a handle whose launches appear in a [trace](crate::trace) under `name`, which
    /// is called only if there is a trace. For a library whose kernels' own names say little.
    ///
    /// ```
    /// use ferrocl_core::Context;
    ///
    /// let queue = Context::builder().build()?.default_queue()?;
    /// assert_eq!(*queue.traced_as(|| format!("blur at line {}", line!())), queue);
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    #[must_use]
    pub fn traced_as(&self, name: impl FnOnce() -> String) -> Cow<'_, Self> {
        match trace::is_on() {
            true => Cow::Owned(self.with_extras(|extras| extras.name = Some(name().into()))),
            false => Cow::Borrowed(self),
        }
    }

    /// Runs `work`, and also returns an event for each command that it put on the queue given to it.
    pub fn capture<T>(&self, work: impl FnOnce(&Self) -> Result<T>) -> Result<(T, Vec<Event>)> {
        let events = Arc::new(Mutex::new(Vec::new()));
        let value = work(&self.with_extras(|extras| extras.captures.push(events.clone())))?;
        Ok((value, std::mem::take(&mut *events.lock())))
    }

    /// Runs `work`, and returns the event of its command, or one that follows all of its commands.
    ///
    /// ```
    /// use ferrocl_core::{Context, Queue, constants::QueueProperties};
    ///
    /// let context = Context::builder().build()?;
    /// let queue = Queue::new(&context, &context.devices()[0], QueueProperties::PROFILING_ENABLE)?;
    /// let mut numbers = queue.zeros::<u32>(1024)?;
    /// let filled = queue.event_of(|queue| queue.fill(&mut numbers, 1))?;
    /// println!("the fill took {:?}", filled.elapsed());
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    pub fn event_of(&self, work: impl FnOnce(&Self) -> Result<()>) -> Result<Event> {
        match &self.capture(work)?.1[..] {
            [only] => Ok(only.clone()),
            all => self.after(&all.iter().collect::<Vec<_>>()).marker(),
        }
    }

    /// An event that completes after the wait list or, with none, after every command so far.
    #[doc(alias("clEnqueueMarkerWithWaitList", "clEnqueueMarker"))]
    pub fn marker(&self) -> Result<Event> {
        let command = self.submit_awaited(Label::Marker, &[], &mut |with| with.marker())?;
        Ok(Event::new(self.context(), command))
    }

    /// A [`marker`](Self::marker) that also holds back every later command of the queue.
    #[doc(alias("clEnqueueBarrierWithWaitList", "clEnqueueBarrier", "clEnqueueWaitForEvents"))]
    pub fn barrier(&self) -> Result<Event> {
        let command = self.submit_awaited(Label::Barrier, &[], &mut |with| with.barrier())?;
        Ok(Event::new(self.context(), command))
    }

    fn with_extras(&self, add: impl FnOnce(&mut Extras)) -> Self {
        let mut extras = self.extras.as_deref().cloned().unwrap_or_default();
        add(&mut extras);
        Self { extras: Some(Arc::new(extras)), ..self.bare() }
    }

    /// Whether nobody asks for events, going in or coming out.
    pub(crate) fn needs_no_events(&self) -> bool {
        self.extras.is_none() && !trace::is_on()
    }

    /// Whether somebody wants each command's own event.
    pub(crate) fn is_capturing(&self) -> bool {
        self.extras.as_ref().is_some_and(|extras| !extras.captures.is_empty())
    }

    pub(crate) fn waits(&self) -> &[Arc<Command>] {
        self.extras.as_ref().map_or(&[], |extras| &extras.waits)
    }

    pub(super) fn traced_name(&self) -> Option<&str> {
        self.extras.as_ref()?.name.as_deref()
    }

    pub(super) fn note_event(&self, command: &Arc<Command>) {
        for capture in self.extras.iter().flat_map(|extras| &extras.captures) {
            capture.lock().push(Event::new(self.context(), command.clone()));
        }
    }
}

impl Event {
    /// The queue of its command. A user event or a foreign one has none.
    ///
    /// ```
    /// use ferrocl_core::{Context, UserEvent};
    ///
    /// let queue = Context::builder().build()?.default_queue()?;
    /// assert_eq!(queue.marker()?.queue().as_ref(), Some(&queue));
    /// assert_eq!(UserEvent::new(queue.context())?.queue(), None);
    /// # Ok::<(), ferrocl_core::Error>(())
    /// ```
    #[doc(alias = "CL_EVENT_COMMAND_QUEUE")]
    pub fn queue(&self) -> Option<Queue> {
        self.command().queue.clone().map(|core| Queue::from_core(self.context().clone(), core))
    }
}
