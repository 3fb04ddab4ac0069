//! Keeps slow work in step with fast input.

use std::cell::Cell;
use std::pin::Pin;
use std::rc::Rc;

use crate::ui::*;

/// Tells running work that newer input is waiting, or that its component is gone.
#[derive(Clone, Copy)]
pub struct Superseded(StoredValue<bool>);

impl Superseded {
    pub fn get(self) -> bool {
        self.0.is_gone() || self.0.get_value()
    }
}

/// Runs `work` on each value of the reactive `input`, one at a time. Of the values that arrive
/// meanwhile only the last is kept, so the worker's queue never grows.
pub fn follow<T: 'static, Work: Future<Output = ()> + 'static>(
    input: impl Fn() -> T + 'static,
    work: impl Fn(T, Superseded) -> Work + Copy + 'static,
) {
    follow_jobs(Callback::new(move |()| -> Job {
        let value = input();
        Box::new(move |superseded| Box::pin(work(value, superseded)))
    }));
}

type Job = Box<dyn FnOnce(Superseded) -> Pin<Box<dyn Future<Output = ()>>>>;

/// Not generic, so that it is compiled once.
fn follow_jobs(latest: Callback<(), Job>) {
    let next = StoredValue::new(None);
    let superseded = StoredValue::new(false);
    let busy = Rc::new(Cell::new(false));
    effect(move || {
        next.set_value(Some(latest.run(())));
        superseded.set_value(true);
        if busy.replace(true) {
            return;
        }
        let busy = busy.clone();
        spawn_local(async move {
            while let Some(job) = next.take() {
                superseded.set_value(false);
                job(Superseded(superseded)).await;
            }
            busy.set(false);
        });
    });
}
