//! kube-scheduler places the pods of a group one by one. The picture shows those steps as one.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use indexmap::IndexMap;

use crate::cluster::{Cluster, NodeId, PodId, WorkloadId};
use crate::controllers::{ActionKind, Step, StepDescription, StepKind};
use crate::model::{GroupKey, keys, words};
use crate::simulation::Run;

/// The steps up to the last placement of a group.
pub struct GroupMove {
    pub steps: RangeInclusive<u32>,
    workload: WorkloadId,
    group: GroupKey,
    /// A leader may have been placed in an earlier move, since leaders go before all workers.
    pods: Vec<PodId>,
}

/// In the order of their steps.
pub fn group_moves(run: &Run) -> Vec<GroupMove> {
    let cluster = run.cluster();
    if !cluster.workloads.iter().any(|(_, live)| live.spec.kind.has_groups()) {
        return Vec::new();
    }
    let steps: Vec<_> = (1..).zip(run.steps()).collect();
    let subject = |step: &Step| (workload_placed(cluster, step), step.time);
    let stretches = steps.chunk_by(|(_, one), (_, next)| subject(one) == subject(next));
    stretches.flat_map(|stretch| moves_in(cluster, stretch)).collect()
}

/// `None` unless the step makes or places pods of a group.
fn workload_placed(cluster: &Cluster, step: &Step) -> Option<WorkloadId> {
    match &step.what {
        StepKind::Scheduled { pod, node } => {
            node.and(cluster.whole_group_of(*pod)).map(|_| cluster.pods[*pod].facts.workload)
        }
        StepKind::Described(own) => own.workload.filter(|_| own.kind == ActionKind::Create),
    }
}

/// The steps are about one workload at one time, or else place no group.
fn moves_in(cluster: &Cluster, stretch: &[(u32, &Step)]) -> Vec<GroupMove> {
    let mut groups = IndexMap::<GroupKey, GroupMove>::new();
    for &(number, step) in stretch {
        if let StepKind::Scheduled { pod, node: Some(_) } = step.what
            && let Some(group) = cluster.whole_group_of(pod)
        {
            let (steps, workload) = (number..=number, cluster.pods[pod].facts.workload);
            let new = GroupMove { steps, workload, group: group.clone(), pods: Vec::new() };
            let own = groups.entry(group).or_insert(new);
            own.steps = *own.steps.start()..=number;
            own.pods.push(pod);
        }
    }
    let mut moves: Vec<_> = groups.into_values().filter(|own| own.pods.len() > 1).collect();
    moves.sort_by_key(|own| *own.steps.end());
    let mut taken = 0;
    for GroupMove { steps, .. } in &mut moves {
        *steps = (taken + 1).max(*steps.start())..=*steps.end();
        taken = *steps.end();
    }
    moves
}

impl GroupMove {
    /// `cluster` is as the move leaves it, and `group_by` has the keys of the picture's boxes.
    pub fn description(&self, cluster: &Cluster, group_by: &[String]) -> StepDescription {
        let spec = &cluster.workloads[self.workload].spec;
        let (name, place) = (spec.group_name(&self.group), self.place(cluster, group_by));
        let groups = cluster.groups(self.workload);
        let size = groups.iter().find(|own| own.key == self.group).map_or(0, |own| own.size);
        let title = match self.pods.len() {
            count if count < size as usize => format!("{count} pods of {name} go to {place}"),
            _ => format!("The group {name} goes to {place}"),
        };
        let exclusive = cluster.role_of(self.pods[0]).and_then(|it| it.exclusive_topology.as_ref());
        let summary = match exclusive.map(|key| keys::level(key)) {
            Some(level) => format!("Each leader takes a {level}, and then its workers follow it."),
            None => "The scheduler knows nothing of groups, and places each pod on its own.".into(),
        };
        StepDescription::new(ActionKind::Admit, title, summary)
            .of(self.workload)
            .about(self.pods.clone())
    }

    /// "gpu-a1-1", "4 nodes in rack-a1", "4 nodes in 3 zones".
    fn place(&self, cluster: &Cluster, group_by: &[String]) -> String {
        let nodes = self.pods.iter().filter_map(|pod| cluster.pods[*pod].status.node);
        let nodes: Vec<NodeId> = BTreeSet::from_iter(nodes).into_iter().collect();
        if let [only] = nodes[..] {
            return cluster.node_name(only).to_string();
        }
        let mut within = String::new();
        for key in group_by {
            let values = nodes.iter().map(|node| cluster.nodes[*node].node.labels.get(key));
            match Vec::from_iter(BTreeSet::from_iter(values))[..] {
                [None] => {}
                [Some(only)] => within = format!(" in {only}"),
                ref several => {
                    within = format!(" in {}", words::count(several.len(), keys::level(key)));
                    break;
                }
            }
        }
        words::count(nodes.len(), "node") + &within
    }
}
