//! The player's keys, wherever the focused element has no use for them.

use leptos::ev;

use super::{step_back, step_on, toggle};
use crate::browser::{enclosing, on_window};
use crate::state::Viewpoint;

const TAKES_ALL_KEYS: &str =
    "input:not([type=range]), select, textarea, dialog, .code-editor, .table-scroll.long";
const TAKES_SPACE: &str = "button, summary, a";

pub fn listen(view: Viewpoint) {
    on_window(ev::keydown, move |event| {
        let modified = event.ctrl_key() || event.meta_key() || event.alt_key();
        if modified || event.default_prevented() || enclosing(&event, TAKES_ALL_KEYS).is_some() {
            return;
        }
        match event.key().as_str() {
            " " if enclosing(&event, TAKES_SPACE).is_none() => toggle(view),
            "ArrowLeft" => step_back(view),
            "ArrowRight" => step_on(view),
            "Home" => view.seek(0),
            "End" => view.seek_end(),
            _ => return,
        }
        event.prevent_default();
    });
}
