//! What the engine knows whatever the scenario: presets and help for fields.

use leptos::prelude::*;
use skewlab::playground::{GetReference, Reference};

use crate::engine::{Engine, follow};

#[derive(Clone, Copy)]
pub struct ReferenceData(pub RwSignal<Reference>);

impl ReferenceData {
    /// Asks at once, and again after each run until there is an answer.
    pub fn fetch(engine: Engine, run: super::RunState) -> Self {
        let reference = RwSignal::<Reference>::default();
        follow(
            move || run.outline.track(),
            move |(), _| async move {
                if reference.read_untracked().presets.is_empty()
                    && let Ok(answer) = engine.ask(GetReference).await
                {
                    reference.set(answer);
                }
            },
        );
        Self(reference)
    }
}
