//! Keeps slow work in step with fast input.

use leptos::prelude::*;
use leptos::task::spawn_local;

/// Tells running work that newer input is waiting, or that its component is gone.
#[derive(Clone, Copy)]
pub struct Superseded(StoredValue<bool>);

impl Superseded {
    pub fn get(self) -> bool {
        self.0.try_get_value().unwrap_or(true)
    }
}

/// Runs `work` on each value of the reactive `input`, one at a time. Of the values that arrive
/// meanwhile only the last is kept, so the worker's queue never grows.
pub fn follow<T: 'static, Work: Future<Output = ()> + 'static>(
    input: impl Fn() -> T + 'static,
    work: impl Fn(T, Superseded) -> Work + Copy + 'static,
) {
    let next = StoredValue::new_local(None);
    let superseded = StoredValue::new(false);
    let is_working = StoredValue::new(false);
    Effect::new(move || {
        next.set_value(Some(input()));
        superseded.set_value(true);
        if is_working.get_value() {
            return;
        }
        is_working.set_value(true);
        spawn_local(async move {
            while let Some(value) = next.try_update_value(Option::take).flatten() {
                superseded.set_value(false);
                work(value, Superseded(superseded)).await;
            }
            is_working.set_value(false);
        });
    });
}
