//! Diagnoses, lints and tried fixes for the run that is shown.

use serde::{Deserialize, Serialize};

use crate::advice::Review;
pub use crate::advice::diff::{DiffLine, LineChange};
pub use crate::advice::view::{Advice, AdviceList, Fix};
use crate::manifest::syntax;
use crate::model::{Diagnostics, Source};
use crate::simulation::{Run, Scenario};

/// Node visits in one slice: half of a run's, so that an edit waits less for advice than for a picture.
const SLICE: usize = 1_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// Does a bounded slice of the work. Ask again until the list is whole.
    Review,
    /// Answered by `Applied` or `Stale`. It does not load the result.
    Apply { scenario: Scenario, fix: u32 },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Working,
    /// Comes once when only the fixes are lacking, and again when it is whole.
    List(AdviceList),
    Applied(Scenario),
    /// The scenario is not the one that the advice was made for.
    Stale,
}

#[derive(Default)]
pub(super) struct Handler {
    review: Option<Review>,
}

impl Handler {
    /// `shown` is the last run that could be simulated.
    pub(super) fn answer(&mut self, shown: Option<&Run>, question: Question) -> Answer {
        let Some(run) = shown else { return Answer::Stale };
        let review = self.review.get_or_insert_with(|| Review::new(run));
        match question {
            Question::Review => {
                let had_analysed = review.has_analysed();
                match review.advance(run, SLICE) || review.has_analysed() != had_analysed {
                    true => Answer::List(review.list(run)),
                    false => Answer::Working,
                }
            }
            Question::Apply { mut scenario, fix } => match review.patch(fix) {
                Some(patch) if is_source_of(&scenario, run) => {
                    patch.apply(run, &mut scenario);
                    Answer::Applied(scenario)
                }
                _ => Answer::Stale,
            },
        }
    }
}

fn is_source_of(scenario: &Scenario, run: &Run) -> bool {
    let tidy = syntax::tidy(
        scenario.manifests.to_string(),
        Source::Manifests,
        &mut Diagnostics::default(),
    );
    tidy == run.input.locator.text(Source::Manifests)
        && scenario.cluster == run.scenario.cluster
        && scenario.commands == run.scenario.commands
}
