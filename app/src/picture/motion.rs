//! Slides each pod from where the last frame had it, and keeps the step's node in sight.

use leptos::html;
use leptos::prelude::*;
use web_sys::HtmlElement;

use crate::browser::{find_all, prefers_reduced_motion, reveal, slide_from};
use crate::state::Viewpoint;

/// With more pods than this on show, measuring them costs more than the motion tells.
const MOST_PODS: usize = 400;

struct PodPosition {
    pod: String,
    element: HtmlElement,
    x: f64,
    y: f64,
}

pub fn follow_focus(scroller: NodeRef<html::Div>, view: Viewpoint) {
    let explained =
        Memo::new(move |_| view.frame.with(|frame| (frame.step, frame.why.pod.clone())));
    Effect::new(move || {
        explained.with(|_| ());
        request_animation_frame(move || {
            if let Some(scroller) = scroller.try_get_untracked().flatten()
                && let Some(node) = find_all(&scroller, ".node:has([data-focus])").first()
            {
                reveal(node, &scroller);
            }
        });
    });
}

pub fn slide_pods(picture: NodeRef<html::Div>, view: Viewpoint) {
    let before = StoredValue::new_local(Vec::new());
    let measure = move || picture.get_untracked().map(|root| positions(&root));
    // The old picture is still there while a frame is being fetched.
    Effect::new(move || {
        if view.busy.get() && !prefers_reduced_motion() {
            before.set_value(measure().unwrap_or_default());
        }
    });
    Effect::new(move || {
        view.frame.track();
        request_animation_frame(move || {
            let before = std::mem::take(&mut *before.write_value());
            if before.is_empty() {
                return;
            }
            for now in measure().unwrap_or_default() {
                // A pod gets a new element when it changes its node or tray.
                if let Some(old) = before.iter().find(|old| old.pod == now.pod)
                    && old.element != now.element
                {
                    slide_from(&now.element, old.x - now.x, old.y - now.y);
                }
            }
        });
    });
}

fn positions(picture: &HtmlElement) -> Vec<PodPosition> {
    let pods = find_all(picture, "[data-pod]");
    if pods.len() > MOST_PODS {
        return Vec::new();
    }
    let position = |element: HtmlElement| {
        let rect = element.get_bounding_client_rect();
        Some(PodPosition {
            pod: element.get_attribute("data-pod")?,
            x: rect.x(),
            y: rect.y(),
            element,
        })
    };
    pods.into_iter().filter_map(position).collect()
}
