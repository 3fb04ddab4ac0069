//! Reading a signal or a memo.

use std::any::Any;
use std::ops::Deref;
use std::rc::Rc;

use send_wrapper::SendWrapper;

/// The one type of value that Leptos sees.
pub(super) type Erased = SendWrapper<Rc<dyn Any>>;

/// It must be dropped before the value is next updated in place.
pub struct Reading<T>(Rc<T>);

impl<T> Deref for Reading<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// Reading panics once the component that made the source is gone.
pub trait Source: Copy + 'static {
    type Value;

    fn track(self);

    fn read_untracked(self) -> Reading<Self::Value>;

    fn read(self) -> Reading<Self::Value> {
        self.track();
        self.read_untracked()
    }

    fn get(self) -> Self::Value
    where
        Self::Value: Clone,
    {
        self.track();
        self.get_untracked()
    }

    fn get_untracked(self) -> Self::Value
    where
        Self::Value: Clone,
    {
        (*self.read_untracked()).clone()
    }
}

pub(super) fn typed<T: 'static>(value: Rc<dyn Any>) -> Reading<T> {
    Reading(value.downcast().unwrap_or_else(|_| mistyped()))
}

pub(super) fn mistyped() -> ! {
    unreachable!("a handle has the type of its value")
}
