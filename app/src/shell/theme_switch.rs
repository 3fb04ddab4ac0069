//! The choice between light and dark, which is remembered where storage allows.

use leptos::prelude::*;

use crate::browser::local_storage;
use crate::state::Theme;
use crate::widgets::MenuItem;

const STORAGE_KEY: &str = "skewlab-theme";

pub fn restore_theme(theme: Theme) {
    let stored = local_storage().and_then(|storage| storage.get_item(STORAGE_KEY).ok().flatten());
    theme.choice.set(stored.map(|stored| stored == Theme::name(true)));
}

#[component]
pub fn ThemeItem() -> impl IntoView {
    let theme = expect_context::<Theme>();
    let dark = !untrack(|| theme.is_dark());
    let action = move || {
        theme.choice.set(Some(dark));
        if let Some(storage) = local_storage() {
            _ = storage.set_item(STORAGE_KEY, Theme::name(dark));
        }
    };
    let label = format!("Switch to the {} theme", Theme::name(dark));
    view! { <MenuItem label icon=if dark { "moon" } else { "sun" } action /> }
}
