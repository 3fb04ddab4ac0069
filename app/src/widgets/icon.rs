//! The icons of `static/icons.svg`.

use leptos::prelude::*;

use crate::browser::asset_url;

#[component]
pub fn Icon(name: &'static str) -> impl IntoView {
    thread_local!(static SPRITE: String = asset_url("icons.svg"));
    let href = SPRITE.with(|sprite| format!("{sprite}#{name}"));
    view! {
        <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
            <use href=href />
        </svg>
    }
}

/// When off it keeps the focus, which a disabled button would drop.
#[component]
pub fn IconButton(
    icon: &'static str,
    #[prop(into)] label: String,
    #[prop(into)] action: Callback<()>,
    #[prop(into, optional)] off: Signal<bool>,
) -> impl IntoView {
    view! {
        <button
            class="button icon-button"
            aria-label=label.clone()
            title=label
            aria-disabled=move || off.get().then_some("true")
            on:click=move |_| {
                if !off.get_untracked() {
                    action.run(());
                }
            }
        >
            <Icon name=icon />
        </button>
    }
}
