//! The button that switches between light and dark.

use leptos::prelude::*;

use crate::browser::local_storage;
use crate::state::Theme;
use crate::widgets::Icon;

const STORAGE_KEY: &str = "skewlab-theme";

/// Remembers the choice where storage allows.
#[component]
pub fn ThemeSwitch() -> impl IntoView {
    let theme = expect_context::<Theme>();
    let stored = local_storage().and_then(|storage| storage.get_item(STORAGE_KEY).ok().flatten());
    theme.choice.set(stored.map(|stored| stored == Theme::name(true)));
    let switch = move |_| {
        let dark = !theme.is_dark();
        theme.choice.set(Some(dark));
        if let Some(storage) = local_storage() {
            _ = storage.set_item(STORAGE_KEY, Theme::name(dark));
        }
    };
    let label = move || format!("Switch to the {} theme", Theme::name(!theme.is_dark()));
    view! {
        <button class="button icon-button" aria-label=label title=label on:click=switch>
            {move || view! { <Icon name=if theme.is_dark() { "sun" } else { "moon" } /> }}
        </button>
    }
}
