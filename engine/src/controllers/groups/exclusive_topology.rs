//! Gives each group a domain of its own: its first pod chooses one, and the others follow.

use crate::cluster::{Cluster, PodId};
use crate::controllers::{Context, Controller, Notification};
use crate::model::group_keys::{job_set, lws};
use crate::model::{
    Kind, Labels, Operator, PodSpec, PodTerm, Requirement, Selector, TermRole, Text,
};

/// Mirrors the pod controllers of LeaderWorkerSet and JobSet, which wait for a leader's node.
#[derive(Clone)]
pub struct ExclusiveTopology;

impl Controller for ExclusiveTopology {
    fn on_notification(&mut self, context: &mut Context, notification: &Notification) {
        let Notification::PodBound(pod, _) = *notification else { return };
        let id = context.cluster.pods[pod].facts.workload;
        let roles = &context.cluster.workloads[id].spec.groups.roles;
        if roles.iter().any(|role| role.exclusive_topology.is_some())
            && super::members::is_first(&context.cluster, pod)
        {
            context.dirty.insert(id);
        }
    }
}

/// Mirrors `SetExclusiveAffinities`: near its own group, and away from every other.
pub fn lead(kind: Kind, topology: &Text, labels: &Labels, spec: &mut PodSpec) {
    let is_job_set = kind == Kind::JobSet;
    let key = Text::from(if is_job_set { job_set::JOB_KEY } else { lws::GROUP_KEY });
    let mut own = Selector::default();
    own.require_own(std::slice::from_ref(&key), Operator::In, labels);
    let mut others = Selector(vec![Requirement {
        key: key.clone(),
        operator: Operator::Exists,
        values: vec![],
    }]);
    others.require_own(&[key], Operator::NotIn, labels);
    others.require_own(&[job_set::PRIORITY.into()], Operator::In, labels);
    let term = |role, selector| PodTerm {
        role,
        key: topology.clone(),
        selector: Some(selector),
        namespaces: Vec::new(),
        namespace_selector: is_job_set.then(Selector::default),
        match_label_keys: Vec::new(),
        mismatch_label_keys: Vec::new(),
    };
    spec.pod_terms.push(term(TermRole::RequiredAffinity, own));
    spec.pod_terms.push(term(TermRole::RequiredAntiAffinity, others));
}

/// The node selector of a leader's followers, once it has a node.
pub fn follow(cluster: &Cluster, topology: &Text, leader: PodId) -> Option<Requirement> {
    let domain = cluster.nodes[cluster.pods[leader].status.node?].node.labels.get(topology)?;
    Some(Requirement::new(topology.clone(), Operator::Equals, domain.clone()))
}
