//! Holds a view back until the worker has read what it is to show.

use crate::ui::*;

pub type Draw = Box<dyn FnOnce() -> View>;

pub fn once_known(draw: impl Future<Output = Draw> + 'static) -> View {
    let (known, is_known) = (StoredValue::new(None::<Draw>), RwSignal::new(false));
    spawn_local(async move {
        known.set_value(Some(draw.await));
        is_known.set(true);
    });
    let view = move || {
        is_known.track();
        let draw = known.take();
        match draw {
            Some(draw) => untrack(draw),
            None => view! { <p class="boot" role="status">"Loading Skewlab…"</p> },
        }
    };
    view.into_view()
}
