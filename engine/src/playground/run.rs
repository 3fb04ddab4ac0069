//! Requests that run a scenario, draw it and edit it.

use serde::{Deserialize, Serialize};

use super::session::ShownRun;
use super::{Refusal, Request, Session};
use crate::editing::{self, Edit, Edited, GroupSizes, NodeDetails};
use crate::kubectl;
use crate::report::{self, DiagramGrouping, ExportFormat};
use crate::simulation::{Place, Run, Scenario, SharedText};
use crate::view::{self, Chart, Frame, FrameRequest, Outline};

/// Node visits in one slice, which takes some tens of milliseconds in the slowest case.
const SLICE: usize = 2_000_000;
const TURN_MS: f64 = 100.0;
const LONG_RUN_STEPS: u32 = 5000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RunProgress {
    Running { steps: u32, pods_left: u32 },
    Finished(Box<Outline>),
}

/// Starts a run in place of any unfinished one, and does its first slice.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Load(pub Scenario);

impl Request for Load {
    type Reply = RunProgress;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        session.running = None;
        if let Some(shown) = &mut session.shown {
            (shown.advice, shown.resilience) = Default::default();
        }
        Ok(advance(session, kubectl::start_run(self.0)))
    }

    fn manifests_mut(&mut self) -> Option<&mut SharedText> {
        Some(&mut self.0.manifests)
    }
}

/// Does another bounded slice of the run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advance;

impl Request for Advance {
    type Reply = RunProgress;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let run = session.running.take().ok_or_else(|| Refusal("No run is under way.".into()))?;
        Ok(advance(session, run))
    }
}

fn advance(session: &mut Session, mut run: Run) -> RunProgress {
    let was_finished = run.is_finished;
    let turn = session.clock.map(|now| (now, now() + TURN_MS));
    let has_time = || turn.is_some_and(|(now, end)| now() < end);
    while !run.advance(SLICE) && run.pods_in_queue() > 0 && has_time() {}
    // The outline of a long run replays it for the charts, which is a slice of its own.
    if !run.is_finished || !was_finished && run.last_step() > LONG_RUN_STEPS {
        let (steps, pods_left) = (run.last_step(), run.pods_in_queue() as u32);
        session.running = Some(run);
        return RunProgress::Running { steps, pods_left };
    }
    let outline = view::outline(&run);
    if run.is_simulated() {
        session.shown = Some(ShownRun::new(run));
    }
    RunProgress::Finished(outline.into())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GetFrame(pub FrameRequest);

impl Request for GetFrame {
    type Reply = Frame;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let ShownRun { run, replay, .. } = session.shown()?;
        Ok(view::frame(run, replay, &self.0))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GetCharts {
    /// A `WorkloadView::id`. `None` is the run's main workload.
    pub workload: Option<u32>,
}

impl Request for GetCharts {
    type Reply = Vec<Chart>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(view::charts(&session.shown()?.run, self.workload))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Export {
    pub frame: FrameRequest,
    pub format: ExportFormat,
    pub grouping: DiagramGrouping,
}

impl Request for Export {
    type Reply = String;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let ShownRun { run, replay, .. } = session.shown()?;
        Ok(report::export(run, replay, &self.frame, self.format, &self.grouping))
    }
}

/// It does not load the result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EditScenario {
    pub scenario: Scenario,
    pub edit: Edit,
}

impl Request for EditScenario {
    type Reply = Edited;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        editing::apply(self.scenario, &self.edit).map_err(Refusal)
    }

    fn manifests_mut(&mut self) -> Option<&mut SharedText> {
        Some(&mut self.scenario.manifests)
    }
}

/// Takes node names.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InspectNodes(pub Vec<String>);

impl Request for InspectNodes {
    type Reply = Vec<NodeDetails>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(editing::inspect(&session.shown()?.run, &self.0))
    }
}

/// The node groups in a zone or a pool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InspectGroups(pub Place);

impl Request for InspectGroups {
    type Reply = Vec<GroupSizes>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(editing::inspect_groups(&session.shown()?.run, &self.0))
    }
}
