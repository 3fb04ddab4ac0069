//! Light or dark: the system's choice, until the user makes their own.

use gloo_events::EventListener;
use leptos::prelude::*;

use crate::browser::media_matches;

const SYSTEM_IS_DARK: &str = "(prefers-color-scheme: dark)";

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
            let update = move |_: &_| system_is_dark.set(media_matches(SYSTEM_IS_DARK));
            EventListener::new(&query, "change", update).forget();
        }
        let theme = Self { system_is_dark, choice: RwSignal::new(None) };
        Effect::new(move || {
            if let Some(root) = document().document_element() {
                _ = root.set_attribute("data-theme", Self::name(theme.is_dark()));
            }
        });
        theme
    }

    pub fn name(is_dark: bool) -> &'static str {
        if is_dark { "dark" } else { "light" }
    }

    pub fn is_dark(self) -> bool {
        self.choice.get().unwrap_or_else(|| self.system_is_dark.get())
    }
}
