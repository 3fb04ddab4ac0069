//! Values that follow from others.

use std::any::Any;
use std::marker::PhantomData;
use std::rc::Rc;

use leptos::prelude::{ReadUntracked, Track};
use send_wrapper::SendWrapper;

use super::Callback;
use super::signal::copy_handles;
use super::source::{Erased, Reading, Source, typed};

pub struct Memo<T>(leptos::prelude::Memo<Erased>, PhantomData<fn() -> T>);

copy_handles!(Memo);

/// From the last value to the next. Giving the last back notifies nobody.
type Renewal = Callback<Option<Rc<dyn Any>>, Rc<dyn Any>>;

fn renewed_by(renew: Renewal) -> leptos::prelude::Memo<Erased> {
    let renew = SendWrapper::new(renew);
    leptos::prelude::Memo::new_owning(move |last: Option<Erased>| {
        let last = last.map(SendWrapper::take);
        let next = renew.run(last.clone());
        let has_changed = last.is_none_or(|last| !Rc::ptr_eq(&last, &next));
        (SendWrapper::new(next), has_changed)
    })
}

fn current(memo: leptos::prelude::Memo<Erased>) -> Rc<dyn Any> {
    Rc::clone(&memo.read_untracked())
}

impl<T: 'static> Memo<T> {
    /// `make` is given the last value.
    pub fn new(make: impl Fn(Option<&T>) -> T + 'static) -> Self
    where
        T: PartialEq,
    {
        let renew = move |last: Option<Rc<dyn Any>>| {
            let next = make(last.as_deref().and_then(<dyn Any>::downcast_ref));
            last.filter(|last| last.downcast_ref() == Some(&next)).unwrap_or_else(|| Rc::new(next))
        };
        Self(renewed_by(Callback::new(renew)), PhantomData)
    }

    /// It notifies whenever its sources do, even if its value stays the same.
    pub fn relaying(make: impl Fn() -> T + 'static) -> Self {
        Self(renewed_by(Callback::new(move |_| Rc::new(make()) as _)), PhantomData)
    }
}

impl<T: 'static> Source for Memo<T> {
    type Value = T;

    fn track(self) {
        self.0.track();
    }

    fn read_untracked(self) -> Reading<T> {
        typed(current(self.0))
    }
}

impl From<&'static str> for Memo<String> {
    fn from(text: &'static str) -> Self {
        memo(move || text.into())
    }
}

impl From<bool> for Memo<bool> {
    fn from(truth: bool) -> Self {
        memo(move || truth)
    }
}

pub fn memo<T: PartialEq + 'static>(make: impl Fn() -> T + 'static) -> Memo<T> {
    fn of<T: PartialEq + 'static>(make: Callback<(), T>) -> Memo<T> {
        Memo::new(move |_| make.run(()))
    }
    of(make.into())
}

/// A part of `whole` that notifies only when that part changes.
pub fn part<S: Source, T: PartialEq + 'static>(
    whole: S,
    pick: impl Fn(&S::Value) -> T + 'static,
) -> Memo<T> {
    memo(move || pick(&whole.read()))
}
