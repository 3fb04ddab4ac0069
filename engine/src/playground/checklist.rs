//! The expectations of the run that is shown.

use serde::{Deserialize, Serialize};

use super::session::ShownRun;
use super::{Refusal, Request, Session};
use crate::lesson::Checklist;
pub use crate::lesson::view::{Verdict, VerdictState};

/// Node visits in one slice.
const SLICE: usize = 1_000_000;

/// Does a bounded slice of the work. Ask again until the verdicts come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GetChecklist;

impl Request for GetChecklist {
    type Reply = Option<Vec<Verdict>>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let ShownRun { run, checklist, .. } = session.shown()?;
        let checklist = checklist.get_or_insert_with(|| Checklist::new(run));
        Ok(checklist.advance(run, SLICE).then(|| checklist.verdicts.clone()))
    }
}
