//! An image that can be panned, zoomed and fitted.

use leptos::ev::{KeyboardEvent, PointerEvent, WheelEvent};
use leptos::html;
use leptos::prelude::*;

use crate::state::RunState;
use crate::widgets::IconButton;

const ZOOM_STEP: f64 = 1.25;
const KEY_PAN_PX: f64 = 60.0;

/// Relative to the fitted image, which the stylesheet sizes and centres.
#[derive(Clone, Copy)]
struct Camera {
    zoom: f64,
    x: f64,
    y: f64,
}

impl Camera {
    const FITTED: Self = Self { zoom: 1.0, x: 0.0, y: 0.0 };

    fn pan(&mut self, x: f64, y: f64) {
        self.x += x;
        self.y += y;
    }

    /// The point at (`x`, `y`) from the centre of the view stays where it is.
    fn zoom_at(&mut self, factor: f64, x: f64, y: f64) {
        let zoom = (self.zoom * factor).clamp(0.25, 32.0);
        let factor = zoom / self.zoom;
        *self = Self { zoom, x: x - (x - self.x) * factor, y: y - (y - self.y) * factor };
    }
}

/// The children go in the toolbar.
#[component]
pub fn Viewport(
    url: ReadSignal<Option<String>>,
    description: Memo<String>,
    children: Children,
) -> impl IntoView {
    let run = expect_context::<RunState>();
    let camera = RwSignal::new(Camera::FITTED);
    let area = NodeRef::<html::Div>::new();
    let grabbed = StoredValue::new(None::<(i32, i32)>);
    let zoom = move |factor| camera.update(|it| it.zoom_at(factor, 0.0, 0.0));
    let pan = move |x, y| camera.update(|it| it.pan(x, y));

    let grab = move |event: PointerEvent| {
        if let Some(area) = area.get_untracked().filter(|_| event.is_primary()) {
            _ = area.set_pointer_capture(event.pointer_id());
            grabbed.set_value(Some((event.client_x(), event.client_y())));
        }
    };
    let pull = move |event: PointerEvent| {
        if let Some((x, y)) = grabbed.get_value().filter(|_| event.is_primary()) {
            pan((event.client_x() - x).into(), (event.client_y() - y).into());
            grabbed.set_value(Some((event.client_x(), event.client_y())));
        }
    };
    let wheel = move |event: WheelEvent| {
        let Some(area) = area.get_untracked() else { return };
        event.prevent_default();
        let rect = area.get_bounding_client_rect();
        let x = f64::from(event.client_x()) - rect.x() - rect.width() / 2.0;
        let y = f64::from(event.client_y()) - rect.y() - rect.height() / 2.0;
        camera.update(|it| it.zoom_at(1.0 - event.delta_y().clamp(-100.0, 100.0) / 500.0, x, y));
    };
    let key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            _ if event.ctrl_key() || event.meta_key() || event.alt_key() => return,
            "ArrowLeft" => pan(KEY_PAN_PX, 0.0),
            "ArrowRight" => pan(-KEY_PAN_PX, 0.0),
            "ArrowUp" => pan(0.0, KEY_PAN_PX),
            "ArrowDown" => pan(0.0, -KEY_PAN_PX),
            "+" | "=" => zoom(ZOOM_STEP),
            "-" => zoom(1.0 / ZOOM_STEP),
            "0" => camera.set(Camera::FITTED),
            _ => return,
        }
        event.prevent_default();
    };
    let transform = move || {
        let Camera { zoom, x, y } = camera.get();
        format!("translate({x:.0}px, {y:.0}px) scale({zoom:.2})")
    };
    view! {
        <div class="diagram-tools">
            {children()} <span class="spacer"></span>
            <IconButton icon="minus" label="Zoom out" action=move || zoom(1.0 / ZOOM_STEP) />
            <IconButton icon="plus" label="Zoom in" action=move || zoom(ZOOM_STEP) />
            <IconButton icon="fit" label="Fit" action=move || camera.set(Camera::FITTED) />
        </div>
        <div
            class="diagram"
            role="group"
            aria-label="Diagram. Arrow keys pan, plus and minus zoom, 0 fits."
            tabindex="0"
            node_ref=area
            data-stale=move || run.is_stale()
            on:pointerdown=grab
            on:pointermove=pull
            on:lostpointercapture=move |_| grabbed.set_value(None)
            on:wheel=wheel
            on:keydown=key
        >
            <img
                src=move || url.get()
                alt=description
                hidden=move || url.read().is_none()
                draggable="false"
                style:transform=transform
            />
        </div>
    }
}
