//! Tries commands on a copy of a finished run's cluster, without running the scenario again.

use super::input::options_of;
use super::run::PAUSE_MS;
use super::{CommandContext, Interpreter, Run};
use crate::cluster::{Cluster, EventLog, PodClassId, WorkloadId};
use crate::controllers::ControlPlane;
use crate::manifest::{Locator, Options};
use crate::model::{Diagnostics, Source, Workload};
use crate::scheduler::{Explanation, Plan};

/// Ends as the scenario would with the same commands added to it.
pub struct Fork {
    plane: ControlPlane,
    /// Why the last command could not finish.
    pub stuck: Option<String>,
    interpreter: Interpreter,
    options: Options,
}

impl Fork {
    pub fn of(run: &Run) -> Self {
        Self {
            plane: run.fork_control_plane(),
            stuck: None,
            interpreter: run.interpreter,
            options: options_of(&run.scenario),
        }
    }

    /// Its chances are those of another seed from here on.
    pub fn with_seed(mut self, seed: u64) -> Self {
        self.plane.reseed(seed);
        self
    }

    pub fn cluster(&self) -> &Cluster {
        self.plane.cluster()
    }

    pub fn into_cluster(self) -> Cluster {
        self.plane.into_cluster()
    }

    /// For one more pod of a class.
    pub fn explain(&mut self, class: PodClassId) -> (Plan, Explanation) {
        self.plane.explain(class)
    }

    /// What has happened since the fork.
    pub fn events(&self) -> &EventLog {
        self.plane.events()
    }

    /// What copying this cluster costs, in node visits.
    pub fn cost_of_copy(cluster: &Cluster) -> usize {
        20 * cluster.nodes.len() + 4 * cluster.pods.len() + 1000
    }

    /// What one `tick` may cost, in node visits.
    pub fn cost_of_tick(cluster: &Cluster) -> usize {
        cluster.nodes.len() + 200
    }

    /// The cluster must be quiet.
    pub fn begin(&mut self, text: &str) {
        self.plane.change(|context| context.wait(PAUSE_MS));
        let prepared = (self.interpreter.prepare)(text, self.plane.cluster());
        // A fork reports no diagnostics, so it keeps no text to locate them in.
        let context = CommandContext {
            plane: &mut self.plane,
            source: Source::Command(0),
            options: self.options,
            locator: &mut Locator::default(),
            diagnostics: &mut Diagnostics::default(),
        };
        match prepared.and_then(|command| command.perform(context)) {
            Ok(description) => {
                self.stuck = None;
                self.plane.change(|context| context.record_step(description));
            }
            Err(problem) => self.stuck = Some(problem.message),
        }
    }

    /// As `apply` of a new workload. The cluster must be quiet.
    pub fn add_workload(&mut self, workload: Workload) -> WorkloadId {
        self.plane.change(|context| {
            context.wait(PAUSE_MS);
            context.add_workload(workload)
        })
    }

    /// Does the next thing. Returns false once the cluster is quiet.
    pub fn tick(&mut self) -> bool {
        let is_busy = self.plane.tick();
        if !is_busy {
            self.stuck = self.plane.conclude().or(self.stuck.take());
        }
        is_busy
    }
}
