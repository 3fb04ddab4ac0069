//! Which pods keep their node from being removed. Mirrors the rules of `simulator/drainability`.

use std::rc::Rc;

use crate::cluster::{Cluster, PodId};
use crate::model::{AutoscalerOptions, Budget, ScaleDownMark};

/// `--blocking-system-pod-distruption-timeout`.
const SYSTEM_POD_MS: i64 = 3_600_000;
const BUILT_IN_CONTROLLERS: [&str; 6] =
    ["Deployment", "ReplicaSet", "ReplicationController", "StatefulSet", "Job", "CronJob"];

/// Why a pod may not be moved.
#[derive(Clone, Debug, PartialEq)]
pub enum Blocker {
    NotReplicated,
    /// It is in kube-system and has no budget, which counts until this time.
    SystemPod(i64),
    NotSafeToEvict,
    LocalStorage,
    Budget(Rc<Budget>),
}

impl Blocker {
    /// What follows the pod's name in a sentence.
    pub fn predicate(&self) -> String {
        match self {
            Self::NotReplicated => "has no built-in controller that would replace it".into(),
            Self::SystemPod(_) => {
                "is in kube-system, has no budget and is under an hour old".into()
            }
            Self::NotSafeToEvict => "has the annotation safe-to-evict: \"false\"".into(),
            Self::LocalStorage => "has an emptyDir or hostPath volume".into(),
            Self::Budget(budget) => {
                format!("is under the budget {}, which allows no more evictions", budget.name)
            }
        }
    }
}

pub struct Drainability<'a> {
    cluster: &'a Cluster,
    options: Rc<AutoscalerOptions>,
    /// The disruptions that each of the cluster's budgets has left, once it is asked about.
    allowed: Vec<Option<i64>>,
    now: i64,
}

impl<'a> Drainability<'a> {
    pub fn new(cluster: &'a Cluster, now: i64) -> Self {
        let options = cluster.referenced.cluster_autoscaler.options();
        Self { cluster, options, allowed: vec![None; cluster.budgets.len()], now }
    }

    pub fn blocker(&mut self, pod: PodId) -> Option<Blocker> {
        let cluster = self.cluster;
        let (facts, class) = (&cluster.pods[pod].facts, cluster.class_of(pod));
        let controller = cluster.workloads[facts.workload].spec.controller_kind();
        let is_system_pod = self.options.skip_nodes_with_system_pods
            && class.namespace == "kube-system"
            && cluster.budgets_of(pod).next().is_none();
        match class.spec.scale_down {
            ScaleDownMark::SafeToEvict => None,
            _ if !controller.is_some_and(|kind| BUILT_IN_CONTROLLERS.contains(&kind)) => {
                Some(Blocker::NotReplicated)
            }
            ScaleDownMark::NotSafeToEvict => Some(Blocker::NotSafeToEvict),
            ScaleDownMark::LocalStorage if self.options.skip_nodes_with_local_storage => {
                Some(Blocker::LocalStorage)
            }
            _ if is_system_pod && self.now < facts.created + SYSTEM_POD_MS => {
                Some(Blocker::SystemPod(facts.created + SYSTEM_POD_MS))
            }
            _ => cluster
                .budget_indexes_of(pod)
                .find(|budget| *self.allowed_by(*budget) < 1)
                .map(|budget| Blocker::Budget(cluster.budgets[budget].clone())),
        }
    }

    /// Counts the pod as evicted.
    pub fn spend(&mut self, pod: PodId) {
        self.cluster.budget_indexes_of(pod).for_each(|budget| *self.allowed_by(budget) -= 1);
    }

    fn allowed_by(&mut self, budget: usize) -> &mut i64 {
        let cluster = self.cluster;
        self.allowed[budget]
            .get_or_insert_with(|| cluster.budget_status(&cluster.budgets[budget]).allowed.into())
    }
}
