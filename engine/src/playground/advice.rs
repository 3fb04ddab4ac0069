//! Diagnoses, lints and tried fixes for the run that is shown.

use serde::{Deserialize, Serialize};

use super::session::ShownRun;
use super::{Refusal, Request, Session};
use crate::advice::Review;
pub use crate::advice::diff::{DiffLine, LineChange};
pub use crate::advice::view::{Advice, AdviceList, Fix};
use crate::cluster::WorkloadId;
use crate::manifest::syntax;
use crate::model::{Diagnostics, Source};
use crate::simulation::{Run, Scenario, SharedText};

/// Node visits in one slice: half of a run's, so that an edit waits less for advice than for a picture.
const SLICE: usize = 1_000_000;

#[derive(Default)]
pub(super) struct AdviceHandler(Option<Review>);

/// Does a bounded slice of the work. A list comes when there are new warnings, when Pending pods have
/// their fixes, when only other fixes are lacking, and when it is whole.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GetAdvice;

impl Request for GetAdvice {
    type Reply = Option<AdviceList>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let ShownRun { run, advice, .. } = session.shown()?;
        let review = advice.0.get_or_insert_with(|| Review::new(run));
        let known = review.news();
        let has_news = review.advance(run, SLICE) || review.news() != known;
        let mut list = has_news.then(|| review.list(run));
        let is_allowed =
            |item: &Advice| run.allows(WorkloadId(item.workload), item.diagnostic.code);
        list.iter_mut().for_each(|list| list.items.retain(|item| !is_allowed(item)));
        Ok(list)
    }
}

/// It does not load the result, and refuses a scenario that the advice was not made for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ApplyFix {
    pub scenario: Scenario,
    pub fix: u32,
}

impl Request for ApplyFix {
    type Reply = Scenario;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let (ShownRun { run, advice, .. }, mut scenario) = (session.shown()?, self.scenario);
        let patch = advice.0.as_ref().and_then(|review| review.patch(self.fix));
        let Some(patch) = patch.filter(|_| is_source_of(&scenario, run)) else {
            return Err(Refusal("The scenario has changed, so the fix was not applied.".into()));
        };
        patch.apply(run, &mut scenario);
        Ok(scenario)
    }

    fn manifests_mut(&mut self) -> Option<&mut SharedText> {
        Some(&mut self.scenario.manifests)
    }
}

fn is_source_of(scenario: &Scenario, run: &Run) -> bool {
    let tidy = syntax::tidy(&scenario.manifests, Source::Manifests, &mut Diagnostics::default());
    tidy == run.input.locator.text(Source::Manifests)
        && scenario.cluster == run.scenario.cluster
        && scenario.commands == run.scenario.commands
}
