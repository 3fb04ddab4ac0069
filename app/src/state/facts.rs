//! What the engine knows whatever the scenario: presets and help for fields.

use skewlab::playground::{Reference, Request, Response};

use crate::engine::{Engine, follow};
use crate::ui::*;

#[derive(Clone, Copy)]
pub struct Facts(pub RwSignal<Reference>);

impl Facts {
    /// Asks at once, and again after each run until there is an answer.
    pub fn fetch(engine: Engine, run: super::Run) -> Self {
        let reference = RwSignal::<Reference>::default();
        follow(
            move || run.outline.track(),
            move |(), _| async move {
                if reference.read_untracked().presets.is_empty()
                    && let Ok(Response::Reference(answer)) = engine.ask(Request::Reference).await
                {
                    reference.set(answer);
                }
            },
        );
        Self(reference)
    }
}
