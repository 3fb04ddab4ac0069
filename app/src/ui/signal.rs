//! Values that can be written. Writing to one whose component is gone does nothing.

use std::any::Any;
use std::marker::PhantomData;
use std::rc::Rc;

use leptos::prelude::{IsDisposed, Notify, ReadUntracked, Track, UpdateUntracked};
use send_wrapper::SendWrapper;

use super::source::{Erased, Reading, Source, mistyped, typed};

/// All that needs no type.
#[derive(Clone, Copy)]
struct Slot {
    signal: leptos::prelude::RwSignal<Erased>,
}

impl Slot {
    fn new(value: Rc<dyn Any>) -> Self {
        Self { signal: leptos::prelude::RwSignal::new(SendWrapper::new(value)) }
    }

    fn read(self) -> Rc<dyn Any> {
        Rc::clone(&self.signal.read_untracked())
    }

    fn replace(self, value: Rc<dyn Any>) {
        // The old value is dropped once the signal is free again.
        self.signal.try_update_untracked(|held| std::mem::replace(&mut **held, value));
    }

    fn alter(self, alter: &mut dyn FnMut(&mut dyn Any)) {
        self.signal
            .try_update_untracked(|held| alter(Rc::get_mut(held).expect("nothing reads it")));
    }
}

/// A value that nothing reacts to.
pub struct StoredValue<T> {
    slot: Slot,
    of: PhantomData<fn() -> T>,
}

impl<T: 'static> StoredValue<T> {
    pub fn new(value: T) -> Self {
        Self { slot: Slot::new(Rc::new(value)), of: PhantomData }
    }

    pub fn is_gone(self) -> bool {
        self.slot.signal.is_disposed()
    }

    pub fn read_value(self) -> Reading<T> {
        typed(self.slot.read())
    }

    pub fn get_value(self) -> T
    where
        T: Clone,
    {
        (*self.read_value()).clone()
    }

    pub fn set_value(self, value: T) {
        self.slot.replace(Rc::new(value));
    }

    /// Returns the default if the value is gone.
    pub fn update_value<R: Default>(self, alter: impl FnOnce(&mut T) -> R) -> R {
        let (mut alter, mut outcome) = (Some(alter), R::default());
        self.slot.alter(&mut |value| {
            if let Some(alter) = alter.take() {
                outcome = alter(value.downcast_mut().unwrap_or_else(|| mistyped()));
            }
        });
        outcome
    }

    pub fn take(self) -> T
    where
        T: Default,
    {
        self.update_value(std::mem::take)
    }
}

pub struct RwSignal<T>(StoredValue<T>);

impl<T: 'static> RwSignal<T> {
    pub fn new(value: T) -> Self {
        Self(StoredValue::new(value))
    }

    pub fn read_only(self) -> ReadSignal<T> {
        ReadSignal(self)
    }

    pub fn is_gone(self) -> bool {
        self.0.is_gone()
    }

    pub fn set(self, value: T) {
        self.0.set_value(value);
        self.notify();
    }

    pub fn update<R: Default>(self, alter: impl FnOnce(&mut T) -> R) -> R {
        let outcome = self.0.update_value(alter);
        self.notify();
        outcome
    }

    /// Notifies only if `alter` returns true.
    pub fn maybe_update(self, alter: impl FnOnce(&mut T) -> bool) {
        if self.0.update_value(alter) {
            self.notify();
        }
    }

    fn notify(self) {
        self.0.slot.signal.notify();
    }
}

impl<T: 'static> Source for RwSignal<T> {
    type Value = T;

    fn track(self) {
        self.0.slot.signal.track();
    }

    fn read_untracked(self) -> Reading<T> {
        self.0.read_value()
    }
}

pub struct ReadSignal<T>(RwSignal<T>);

impl<T: 'static> Source for ReadSignal<T> {
    type Value = T;

    fn track(self) {
        self.0.track();
    }

    fn read_untracked(self) -> Reading<T> {
        self.0.read_untracked()
    }
}

impl<T: Default + 'static> Default for StoredValue<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T: Default + 'static> Default for RwSignal<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

/// A derived `Copy` would ask it of the value too.
macro_rules! copy_handles {
    ($($handle:ident),*) => {$(
        impl<T> Copy for $handle<T> {}

        impl<T> Clone for $handle<T> {
            fn clone(&self) -> Self {
                *self
            }
        }
    )*};
}

copy_handles!(StoredValue, RwSignal, ReadSignal);
pub(super) use copy_handles;
