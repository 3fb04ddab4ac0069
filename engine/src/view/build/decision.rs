//! A scheduling decision, real or supposed, with the cluster as the scheduler saw it.

use crate::cluster::{Cluster, NodeId, PodId};
use crate::controllers::StepKind;
use crate::scheduler::{Explanation, Plan, Scheduler};
use crate::simulation::{Replay, Run};

pub struct Decision {
    pub cluster: Cluster,
    pub plan: Plan,
    pub explanation: Explanation,
    /// The pod being placed. `None` when it only stands for one more pod like `sample`.
    pub pod: Option<PodId>,
    pub sample: PodId,
    pub chosen: Option<NodeId>,
    /// False for a waiting pod that is only asked about.
    pub is_attempt: bool,
}

impl Decision {
    pub fn of_step(run: &Run, replay: &mut Replay, step: u32) -> Option<Self> {
        let step = run.step(step)?;
        let StepKind::Scheduled { pod, node } = step.what else { return None };
        replay.seek(run, step.begin as usize);
        Some(Self { chosen: node, is_attempt: true, ..Self::supposed(&replay.cluster, pod, true) })
    }

    pub fn supposed(cluster: &Cluster, sample: PodId, is_itself: bool) -> Self {
        let (plan, explanation) = match is_itself {
            true => Scheduler::explain_pod_once(cluster, sample),
            false => Scheduler::explain_once(cluster, cluster.pods[sample].status.class),
        };
        Self {
            cluster: cluster.clone(),
            plan,
            explanation,
            pod: is_itself.then_some(sample),
            sample,
            chosen: None,
            is_attempt: false,
        }
    }

    pub fn caption(&self) -> String {
        let workload = &self.cluster.workloads[self.plan.class.workload].spec.name;
        match self.pod.map(|pod| self.cluster.pod_title(pod)) {
            Some(pod) if self.is_attempt => format!("As {pod} saw it"),
            Some(pod) => format!("If {pod} were tried now"),
            None => format!("If another {workload} pod came now"),
        }
    }
}
