//! Slides each pod from where the last frame had it, and keeps the step's node in sight.

use web_sys::HtmlElement;

use crate::browser::{find_all, media_matches, reveal, slide_from};
use crate::state::Viewpoint;
use crate::ui::*;

/// With more pods than this on show, measuring them costs more than the motion tells.
const MOST_PODS: usize = 400;

struct Spot {
    pod: String,
    element: HtmlElement,
    x: f64,
    y: f64,
}

pub fn follow_focus(picture: NodeRef, view: Viewpoint) {
    let subject = part(view.frame, |frame| (frame.step, frame.why.pod.clone()));
    effect(move || {
        drop(subject.read());
        request_animation_frame(move || {
            if let Some(root) = picture.get_untracked()
                && let Some(node) = find_all(&root, ".node:has([data-focus])").first()
                && let Some(scroller) = find_all(&root, ".picture-scroll").first()
            {
                _ = reveal(node, scroller);
            }
        });
    });
}

pub fn slide_pods(picture: NodeRef, view: Viewpoint) {
    let before = StoredValue::new(Vec::new());
    let measure = move || picture.get_untracked().map(|root| spots(&root));
    // The old picture is still there while a frame is being fetched.
    effect(move || {
        if view.busy.get() && !media_matches("(prefers-reduced-motion: reduce)") {
            before.set_value(measure().unwrap_or_default());
        }
    });
    effect(move || {
        view.frame.track();
        request_animation_frame(move || {
            let before = before.take();
            if before.is_empty() {
                return;
            }
            for now in measure().unwrap_or_default() {
                // A pod gets a new element when it changes its node or tray.
                if let Some(old) = before.iter().find(|old| old.pod == now.pod)
                    && old.element != now.element
                {
                    _ = slide_from(&now.element, old.x - now.x, old.y - now.y);
                }
            }
        });
    });
}

fn spots(picture: &HtmlElement) -> Vec<Spot> {
    let pods = find_all(picture, "[data-pod]");
    if pods.len() > MOST_PODS {
        return Vec::new();
    }
    let spot = |element: HtmlElement| {
        let rect = element.get_bounding_client_rect();
        Some(Spot { pod: element.get_attribute("data-pod")?, x: rect.x(), y: rect.y(), element })
    };
    pods.into_iter().filter_map(spot).gather()
}
