//! Keeps a ReplicaSet's active pods at its size, and chooses whom a scale-down takes.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::{ActionKind, ControlPlane, StepDescription, Working};
use crate::cluster::{Event, PodId, RevisionId, Table, WorkloadId};
use crate::model::{Kind, Phase, StableHash, words};

const RANKED_ROWS: usize = 12;

/// What the controller compares, in its order.
#[derive(PartialEq, Eq)]
struct Candidate {
    pod: PodId,
    placed: bool,
    running: bool,
    /// Ages in whole seconds, as timestamps have them.
    ready_for: Option<i64>,
    cost: i32,
    /// Active pods of the same Deployment on its node.
    neighbours: u32,
    restarts: u32,
    age: i64,
    uid: StableHash,
}

impl Candidate {
    /// `Less` means that this pod goes first, for the reason given.
    fn compare(&self, other: &Self) -> (Ordering, &'static str) {
        let by_age = |own: i64, theirs: i64, younger| match bucket(own).cmp(&bucket(theirs)) {
            Ordering::Equal if own != theirs => {
                (self.uid.cmp(&other.uid), "about as old, so its random UID decides")
            }
            order => (order, younger),
        };
        let criteria = [
            (self.placed.cmp(&other.placed), "it has no node"),
            (self.running.cmp(&other.running), "it is not running yet"),
            (self.ready_for.is_some().cmp(&other.ready_for.is_some()), "it is not Ready"),
            (self.cost.cmp(&other.cost), "its pod-deletion-cost is lower"),
            (other.neighbours.cmp(&self.neighbours), "its node has more of these pods"),
            by_age(
                self.ready_for.unwrap_or(0),
                other.ready_for.unwrap_or(0),
                "it became Ready more recently",
            ),
            (other.restarts.cmp(&self.restarts), "it has restarted more"),
            by_age(self.age, other.age, "it is newer"),
        ];
        criteria
            .into_iter()
            .find(|(order, _)| order.is_ne())
            .unwrap_or((self.uid.cmp(&other.uid), "a full tie, so chance decides"))
    }
}

/// ⌊log2 of the age in nanoseconds⌋
fn bucket(seconds: i64) -> Option<u32> {
    seconds.saturating_mul(1_000_000_000).checked_ilog2()
}

/// Reversed for the heap. Upstream's order is not transitive, which a heap bears and `sort` does not.
impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        other.compare(self).0
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl ControlPlane {
    pub(super) fn sync_lone_replica_set(&mut self, workload: WorkloadId) {
        let revision = self.roll_to_template(workload);
        let replicas = self.cluster.workloads[workload].spec.replicas;
        // A changed template reaches only new pods, so pods of earlier ones stay and count.
        let earlier = self.cluster.workloads[workload].counts.active
            - self.cluster.revisions[revision].counts.active;
        if earlier > replicas && self.may_delete() {
            let pods = self.cluster.workloads[workload].pods.clone();
            let surplus = self.cluster.workloads[workload].counts.active - replicas;
            let (pods, working) = self.remove_surplus(workload, &pods, surplus);
            return self.tell_of_surplus(workload, pods, working);
        }
        if self.cluster.revisions[revision].size != replicas.saturating_sub(earlier) {
            self.emit(Event::RevisionResized(revision, replicas.saturating_sub(earlier)));
        }
        self.sync_replica_set(revision);
    }

    /// Makes up for pods that went, or drops those too many.
    pub(super) fn sync_replica_set(&mut self, revision: RevisionId) {
        let live = &self.cluster.revisions[revision];
        let (workload, size, active) = (live.revision.workload, live.size, live.counts.active);
        if size == active {
            return;
        }
        let summary = format!(
            "ReplicaSet {} wants {} and counts {active}. It counts no terminating pod, so it does not wait for one to stop.",
            live.revision.name,
            words::count(size, "pod"),
        );
        match self.reconcile(revision) {
            (pods, Some(working)) => self.tell_of_surplus(workload, pods, working),
            (pods, None) => self.tell_of_creation(workload, pods, summary),
        }
    }

    fn tell_of_surplus(&mut self, workload: WorkloadId, pods: Vec<PodId>, working: Working) {
        let title = format!(
            "{} {} deleted",
            self.cluster.pods_heading(&pods),
            words::agree(pods.len(), "is", "are")
        );
        let description = StepDescription::new(
            ActionKind::Delete,
            title,
            "The ReplicaSet has more pods than it wants. Zones play no part in which go.",
        );
        self.record_step(StepDescription {
            working: Some(working),
            ..description.of(workload).about(pods)
        });
    }

    /// Returns the pods that were created or, with the working, those that were deleted.
    pub(super) fn reconcile(&mut self, revision: RevisionId) -> (Vec<PodId>, Option<Working>) {
        let live = &self.cluster.revisions[revision];
        let (size, active) = (live.size, live.counts.active);
        match size.cmp(&active) {
            Ordering::Greater => (self.create_replicas(revision, size - active), None),
            Ordering::Less if self.may_delete() => {
                let (workload, pods) = (live.revision.workload, live.pods.clone());
                let (victims, working) = self.remove_surplus(workload, &pods, active - size);
                (victims, Some(working))
            }
            _ => (Vec::new(), None),
        }
    }

    fn remove_surplus(
        &mut self,
        workload: WorkloadId,
        pods: &[PodId],
        surplus: u32,
    ) -> (Vec<PodId>, Working) {
        let mut heap = self.candidates(workload, pods);
        let ranked: Vec<_> =
            std::iter::from_fn(|| heap.pop()).take(RANKED_ROWS.max(surplus as usize + 1)).collect();
        let (victims, survivors) = ranked.split_at(ranked.len().min(surplus as usize));
        let row = |(index, candidate): (usize, &Candidate)| {
            let node = self.cluster.pods[candidate.pod]
                .status
                .node
                .map_or("none", |node| self.cluster.node_name(node));
            let verdict = match survivors.first() {
                _ if index >= victims.len() => "stays".into(),
                Some(survivor) => format!("goes: {}", candidate.compare(survivor).1),
                None => "goes: all do".into(),
            };
            vec![self.cluster.pod_title(candidate.pod), node.to_owned(), verdict]
        };
        let rows: Vec<_> = ranked.iter().enumerate().take(RANKED_ROWS).map(row).collect();
        let victims: Vec<_> = victims.iter().map(|victim| victim.pod).collect();
        victims.iter().for_each(|pod| self.delete_pod(*pod));
        (victims, Working { title: "Scale-down order", head: &["Pod", "Node", "Verdict"], rows })
    }

    /// Neighbours are counted once, not again after each victim.
    fn candidates(&self, workload: WorkloadId, pods: &[PodId]) -> BinaryHeap<Candidate> {
        let (cluster, owner) = (&self.cluster, &self.cluster.workloads[workload]);
        let mut neighbours = Table::filled(cluster.nodes.len(), 0);
        if owner.spec.kind == Kind::Deployment {
            cluster
                .active(&owner.pods)
                .filter_map(|pod| cluster.pods[pod].status.node)
                .for_each(|node| neighbours[node] += 1);
        }
        let seconds_since = |time: i64| cluster.now.div_euclid(1000) - time.div_euclid(1000);
        let candidate = |pod: PodId| {
            let (facts, status) = (&cluster.pods[pod].facts, &cluster.pods[pod].status);
            Candidate {
                pod,
                placed: status.node.is_some(),
                running: status.phase == Phase::Running,
                ready_for: status.ready_since.map(seconds_since),
                cost: facts.deletion_cost,
                neighbours: status.node.map_or(0, |node| neighbours[node]),
                restarts: facts.restarts,
                age: seconds_since(facts.created),
                uid: facts.hash.and("uid").with(self.seed),
            }
        };
        cluster.active(pods).map(candidate).collect()
    }
}
