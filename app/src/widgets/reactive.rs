//! Memos and effects. Leptos compiles its own anew for each closure, so these box theirs.

use leptos::prelude::*;

/// A part of `whole` that notifies only when that part changes.
pub fn part<W, T>(
    whole: impl With<Value = W> + Send + Sync + 'static,
    pick: impl Fn(&W) -> T + Send + Sync + 'static,
) -> Memo<T>
where
    T: PartialEq + Send + Sync + 'static,
{
    memo(move || whole.with(&pick))
}

pub fn memo<T: PartialEq + Send + Sync + 'static>(
    make: impl Fn() -> T + Send + Sync + 'static,
) -> Memo<T> {
    fn of_boxed<T: PartialEq + Send + Sync + 'static>(
        make: Box<dyn Fn() -> T + Send + Sync>,
    ) -> Memo<T> {
        Memo::new(move |_| make())
    }
    of_boxed(Box::new(make))
}

pub fn effect(run: impl FnMut() + 'static) {
    Effect::new(Box::new(run) as Box<dyn FnMut()>);
}
