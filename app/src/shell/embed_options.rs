//! The options in an embed's query, such as `?view=diagram&step=3&autoplay`.

use leptos::prelude::*;
use skewlab::playground::sharing::{StageTab, StoredView};
use skewlab::playground::{Location, Source};

use crate::state::Detail;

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

    pub fn has_player(&self) -> bool {
        self.get("player").is_none() || self.is_on("player")
    }

    /// The iframe's height is given, and the figure takes it instead of asking for its own.
    pub fn fills_frame(&self) -> bool {
        self.get("height").is_some()
    }

    /// `None` takes the richest that fits.
    pub fn detail(&self) -> Option<Detail> {
        Detail::ALL.into_iter().find(|detail| Some(detail.name()) == self.get("detail"))
    }

    /// The fence's line for a line of one part of the link. `embed.js` lists them as `3-8.10-12`,
    /// with 0 for text that is on no line, such as an attribute's.
    fn fence_line(&self, part: &str, line: u32) -> Option<u32> {
        let ranges = self.get(&format!("lines-{part}"))?.split('.').map_while(|range| {
            let (first, last) = range.split_once('-')?;
            Some(first.parse::<u32>().ok()?..=last.parse().ok()?)
        });
        ranges.flatten().nth(line.checked_sub(1)? as usize).filter(|line| *line > 0)
    }

    pub fn fence_line_of(&self, location: &Location) -> Option<u32> {
        match location.source {
            Source::Manifests => self.fence_line("manifests", location.line),
            Source::Nodes => self.fence_line("nodes", location.line),
            Source::Command(index) => self.fence_line("commands", u32::from(index) + 1),
        }
    }

    /// A refusal cites a line of the link's file, which the author of a fence never sees.
    pub fn citing_fence(&self, refusal: String) -> String {
        let cited = refusal.strip_prefix("Line ").and_then(|rest| rest.split_once(": "));
        let Some((line, reason)) = cited.filter(|_| self.get("lines-file").is_some()) else {
            return refusal;
        };
        at_line(line.parse().ok().and_then(|line| self.fence_line("file", line)), reason)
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

pub fn at_line(line: Option<u32>, message: &str) -> String {
    line.map_or_else(|| message.into(), |line| format!("Line {line}: {message}"))
}
