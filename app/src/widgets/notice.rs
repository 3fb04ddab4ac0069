//! A sentence in a tinted box.

use super::Icon;
use crate::ui::*;

/// `kind` is "note", "warning" or "error".
pub fn notice(kind: &'static str, text: String) -> View {
    view! {
        <p class=format!("notice {kind}")>
            <Icon name=kind />
            <span>{text}</span>
        </p>
    }
}
