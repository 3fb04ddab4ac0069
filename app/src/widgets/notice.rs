//! A sentence in a tinted box.

use leptos::prelude::*;

use super::Icon;

/// `kind` is "note", "warning" or "error".
pub fn notice(kind: &'static str, text: String) -> AnyView {
    view! {
        <p class=format!("notice {kind}")>
            <Icon name=kind />
            <span>{text}</span>
        </p>
    }
    .into_any()
}
