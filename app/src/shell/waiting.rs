//! Holds a view back until the worker has read what it is to show.

use leptos::prelude::*;
use leptos::task::spawn_local;

pub type Draw = Box<dyn FnOnce() -> AnyView>;

pub fn once_known(draw: impl Future<Output = Draw> + 'static) -> AnyView {
    let known = RwSignal::new_local(None::<Draw>);
    spawn_local(async move { known.set(Some(draw.await)) });
    let view = move || {
        known.track();
        let draw = known.write_untracked().take();
        match draw {
            Some(draw) => untrack(draw),
            None => view! { <p class="boot" role="status">"Loading Skewlab…"</p> }.into_any(),
        }
    };
    view.into_any()
}
