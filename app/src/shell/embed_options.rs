//! The options in an embed's query, such as `?view=diagram&step=3&autoplay`.

use leptos::prelude::*;
use skewlab::playground::sharing::{StageTab, StoredView};

#[derive(Clone)]
pub struct EmbedOptions(String);

impl EmbedOptions {
    pub fn of_page() -> Self {
        Self(window().location().search().unwrap_or_default())
    }

    fn get(&self, name: &str) -> Option<&str> {
        self.0.split(['?', '&']).find_map(|option| {
            let (key, value) = option.split_once('=').unwrap_or((option, ""));
            (key == name).then_some(value)
        })
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.get(name).is_some_and(|value| !["false", "0"].contains(&value))
    }

    /// `None` follows the system.
    pub fn is_dark(&self) -> Option<bool> {
        let theme = self.get("theme").filter(|theme| ["light", "dark"].contains(theme));
        theme.map(|theme| theme == "dark")
    }

    /// The options count for more than the link's own view.
    pub fn adjust(&self, view: &mut StoredView) {
        if let Some(tab) = self.get("view") {
            view.tab = StageTab::from_name(tab);
        }
        let last = StoredView::LAST_STEP;
        let step = match self.get("step") {
            Some("last") => Some(last),
            Some(step) => step.parse().ok(),
            // From the last step there would be nothing to play.
            None => (self.is_on("autoplay") && view.step == last).then_some(0),
        };
        if let Some(step) = step {
            view.step = step;
            view.pod = None;
        }
    }
}
