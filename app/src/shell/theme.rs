//! Light or dark: the system's choice, until the user makes their own.

use wasm_bindgen::prelude::*;

use crate::browser::media_matches;
use crate::ui::*;
use crate::widgets::Icon;

const SYSTEM_IS_DARK: &str = "(prefers-color-scheme: dark)";
const STORAGE_KEY: &str = "skewlab-theme";

#[derive(Clone, Copy)]
pub struct Theme {
    system_is_dark: RwSignal<bool>,
    /// Whether the user chose dark.
    pub choice: RwSignal<Option<bool>>,
}

impl Theme {
    /// Applies itself to the document.
    pub fn of_page() -> Self {
        let system_is_dark = RwSignal::new(media_matches(SYSTEM_IS_DARK));
        if let Ok(Some(query)) = window().match_media(SYSTEM_IS_DARK) {
            let listener = Closure::<dyn Fn()>::new(move || {
                system_is_dark.set(media_matches(SYSTEM_IS_DARK));
            });
            query.set_onchange(Some(listener.into_js_value().unchecked_ref()));
        }
        let theme = Self { system_is_dark, choice: RwSignal::new(None) };
        effect(move || {
            if let Some(root) = document().document_element() {
                _ = root.set_attribute("data-theme", name(theme.is_dark()));
            }
        });
        theme
    }

    pub fn is_dark(self) -> bool {
        self.choice.get().unwrap_or_else(|| self.system_is_dark.get())
    }
}

fn name(dark: bool) -> &'static str {
    if dark { "dark" } else { "light" }
}

/// Remembers the choice where storage allows.
#[component]
pub fn ThemeSwitch() -> impl IntoView {
    let theme = expect_context::<Theme>();
    let storage = || window().local_storage().ok().flatten();
    let stored = storage().and_then(|storage| storage.get_item(STORAGE_KEY).ok().flatten());
    theme.choice.set(stored.map(|stored| stored == name(true)));
    let switch = move |_| {
        let dark = !theme.is_dark();
        theme.choice.set(Some(dark));
        if let Some(storage) = storage() {
            _ = storage.set_item(STORAGE_KEY, name(dark));
        }
    };
    let label = move || format!("Switch to the {} theme", name(!theme.is_dark()));
    view! {
        <button class="button icon-button" aria-label=label title=label on:click=switch>
            {move || view! { <Icon name=if theme.is_dark() { "sun" } else { "moon" } /> }}
        </button>
    }
}
