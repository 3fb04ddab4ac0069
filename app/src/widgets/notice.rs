//! A sentence in a tinted box.

use leptos::prelude::*;
use skewlab::playground::Severity;

use super::Icon;

/// It is also a class and an icon.
pub fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

pub fn notice(severity: Severity, text: String) -> impl IntoView {
    let name = severity_name(severity);
    view! {
        <p class=format!("notice {name}")>
            <Icon name />
            <span>{text}</span>
        </p>
    }
}
