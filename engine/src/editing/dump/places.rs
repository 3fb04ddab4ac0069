//! Where each value of an object is in the whole text, and where in the YAML on show.

use serde::{Deserialize, Serialize};

use crate::manifest::{Entry, Locator, Tree};
use crate::model::{Location, Span};

/// A value comes before those within it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Places(Vec<(Location, Location)>);

impl Places {
    pub(super) fn new(whole: (&Tree, &Locator), shown: (&Tree, &Locator)) -> Self {
        let mut spans = vec![(whole.0.span, shown.0.nearest_span(&[]))];
        pair(whole.0, shown.0, &mut spans);
        Self(spans.into_iter().map(|(a, b)| (whole.1.locate(a), shown.1.locate(b))).collect())
    }

    /// `None` for a location outside the object.
    pub fn in_yaml(&self, at: Location) -> Option<Location> {
        let holds = |outer: &Location| {
            outer.source == at.source
                && (outer.line, outer.column) <= (at.line, at.column)
                && (at.end_line, at.end_column) <= (outer.end_line, outer.end_column)
        };
        self.0.iter().rfind(|(whole, _)| holds(whole)).map(|(_, shown)| *shown)
    }
}

fn pair(whole: &Tree, shown: &Tree, spans: &mut Vec<(Span, Span)>) {
    let with_key = |entry: &Entry| entry.key_span.through(entry.tree.span);
    for entry in whole.entries() {
        if let Some(twin) = shown.entry(&entry.key) {
            spans.push((with_key(entry), with_key(twin)));
            pair(&entry.tree, &twin.tree, spans);
        }
    }
    for (item, twin) in whole.items().iter().zip(shown.items()) {
        spans.push((item.span, twin.span));
        pair(item, twin, spans);
    }
}
