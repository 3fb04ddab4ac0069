//! Workloads whose pods have roles and work in groups, such as a LeaderWorkerSet or a training job.

use std::rc::Rc;

use super::{JobSpec, Kind, PodFailureRule, Template, Workload};
use crate::model::group_keys::{lws, ray};
use crate::model::{Labels, Operator, Selector, Text};

/// The names of the roles that a manifest does not name.
pub const LEADER: &str = "leader";
pub const WORKER: &str = "worker";
pub const HEAD: &str = "head";

/// Empty for the kinds that have no groups.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GroupSpec {
    /// One for each template, in the manifest's order.
    pub roles: Vec<Role>,
    /// No pod is placed unless this many are.
    pub min_available: Option<u32>,
    /// How often it may restart as a whole before it fails.
    pub max_restarts: u32,
    /// Its status says that it has completed or failed.
    pub has_ended: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Role {
    /// That of its template.
    pub name: Text,
    /// How many of its pods each group has. `None` if they are not divided into groups.
    pub size: Option<u32>,
    /// The topology key of which each group takes one domain for itself.
    pub exclusive_topology: Option<Text>,
    pub on_loss: LossPolicy,
    /// Of each Job, in a JobSet.
    pub job: Option<JobSpec>,
    pub failure_rules: Vec<PodFailureRule>,
}

/// What the loss of one pod leads to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum LossPolicy {
    #[default]
    ReplacePod,
    RestartGroup,
    /// Only if no pod of the group is Pending.
    RestartStartedGroup,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LeaderWorkerSpec {
    /// `startupPolicy: LeaderReady`.
    pub waits_for_leader: bool,
    /// How many groups a rollout leaves at the old revision.
    pub partition: u32,
}

/// One group of a workload.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct GroupKey {
    /// Empty where a group has pods of every role.
    pub role: Text,
    pub replica: u32,
}

/// A role, with its template and how many pods of it the workload wants.
#[derive(Clone, Copy)]
pub struct RoleSet<'a> {
    pub role: &'a Role,
    pub template: &'a Rc<Template>,
    pub count: u32,
}

impl RoleSet<'_> {
    /// Its pods in one group.
    pub fn size(&self) -> u32 {
        self.role.size.unwrap_or(self.count)
    }

    /// How many groups have pods of it.
    pub fn replicas(&self) -> u32 {
        self.count.checked_div(self.size()).unwrap_or(0)
    }
}

impl Workload {
    pub fn role(&self, name: &str) -> Option<&Role> {
        self.groups.roles.iter().find(|role| role.name == name)
    }

    /// In the manifest's order.
    pub fn role_sets(&self) -> impl Iterator<Item = RoleSet<'_>> {
        self.groups.roles.iter().filter_map(|role| {
            let (template, count) = self.templates().find(|(own, _)| own.name == role.name)?;
            Some(RoleSet { role, template, count })
        })
    }

    /// The role of a pod that its controller gave these labels.
    pub fn role_by_labels(&self, labels: &Labels) -> Option<&Role> {
        let has = |key, value: &str| labels.get(key).is_some_and(|own| own == value);
        self.role(match self.kind {
            Kind::LeaderWorkerSet if has(lws::WORKER_INDEX, "0") => LEADER,
            Kind::LeaderWorkerSet => WORKER,
            Kind::RayCluster if has(ray::NODE_TYPE, HEAD) => HEAD,
            kind => labels.get(kind.group_labels()?.role?)?,
        })
    }

    /// How many pods one more of `replicas` adds.
    pub fn pods_per_replica(&self) -> u32 {
        match self.kind.facts().scales_by_group {
            true => self.groups.roles.iter().filter_map(|role| role.size).sum(),
            false => 1,
        }
    }

    pub fn group_key(&self, role: &Text, replica: u32) -> GroupKey {
        let role =
            if self.kind.facts().has_groups_by_role { role.clone() } else { Text::default() };
        GroupKey { role, replica }
    }

    pub fn group_name(&self, GroupKey { role, replica }: &GroupKey) -> Text {
        match role.as_str() {
            "" if self.kind.facts().scales_by_group => format!("{}-{replica}", self.name).into(),
            "" => self.name.clone(),
            _ => format!("{}-{role}-{replica}", self.name).into(),
        }
    }

    /// What default spread constraints count a pod's siblings by. A LeaderWorkerSet has one
    /// StatefulSet of all its leaders, and one of each group's workers.
    pub fn owner_selector(&self, of_revision: &Selector, labels: &Labels) -> Option<Selector> {
        let mut selector = self.kind.can_scale().then(|| of_revision.clone())?;
        if self.kind == Kind::LeaderWorkerSet {
            let is_leader = self.role_by_labels(labels).is_some_and(|role| role.name == LEADER);
            let key = if is_leader { lws::WORKER_INDEX } else { lws::GROUP_INDEX };
            selector.require_own(&[key.into()], Operator::Equals, labels);
        }
        Some(selector)
    }
}
