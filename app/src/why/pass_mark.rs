//! A tick or a cross beside a skew.

use leptos::prelude::*;

use crate::widgets::Icon;

#[component]
pub fn PassMark(passes: bool) -> impl IntoView {
    let (icon, label) =
        if passes { ("check", "within maxSkew") } else { ("cross", "exceeds maxSkew") };
    view! {
        <span class="pass-mark" role="img" aria-label=label>
            <Icon name=icon />
        </span>
    }
}
