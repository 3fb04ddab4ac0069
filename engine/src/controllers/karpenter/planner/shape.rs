//! What a pod asks of a node, first with every preference and then with ever fewer.

use std::cell::OnceCell;
use std::rc::Rc;

use super::topology::{GroupId, Rule};
use crate::cluster::{BindingMode, ClaimState, Cluster, PodClass};
use crate::model::{
    Effect, NodeAffinity, Operator, PodSpec, Requirement, Selector, Taint, TermRole, Text,
    Toleration, keys,
};

/// Pods that Karpenter cannot tell apart.
pub struct Shape {
    /// Of one of them.
    pub class: Rc<PodClass>,
    pub volumes: Volumes,
    pub levels: Vec<Level>,
    /// The groups that count these pods, out of the first `groups_checked`.
    pub counted_in: Vec<GroupId>,
    pub groups_checked: usize,
}

/// One stage of relaxing.
pub struct Level {
    /// What was given up to get here.
    pub dropped: Option<&'static str>,
    /// The node selector and the first required term.
    pub required: Selector,
    /// Those, the heaviest preferred term and the volumes' zones.
    pub wanted: Selector,
    pub tolerations: Vec<Toleration>,
    pub rules: Vec<Rule>,
    /// The hosts that could take one such pod, in lists that the rules treat alike.
    pub hosts: OnceCell<Vec<Vec<usize>>>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Volumes {
    pub zones: Selector,
    /// One for each claim.
    pub drivers: Vec<Text>,
}

impl Level {
    pub fn new(
        spec: &PodSpec,
        volumes: &Volumes,
        rules: Vec<Rule>,
        dropped: Option<&'static str>,
    ) -> Self {
        let required = required_terms(spec).swap_remove(0);
        let preferred = heaviest(spec.node_affinity.preferred.iter().map(|(weight, _)| *weight));
        let preferred =
            preferred.map_or(&[][..], |at| &spec.node_affinity.preferred[at].1.labels.0);
        let wanted = Selector([&required.0[..], preferred, &volumes.zones.0[..]].concat());
        let tolerations = spec.tolerations.clone();
        Self { dropped, required, wanted, tolerations, rules, hosts: OnceCell::new() }
    }

    /// PreferNoSchedule bars a pod too.
    pub fn barring_taint<'t>(&self, taints: &'t [Taint]) -> Option<&'t Taint> {
        taints.iter().find(|taint| !taint.is_tolerated_by(&self.tolerations))
    }
}

/// The node selector together with each required term. There is always at least one.
pub fn required_terms(spec: &PodSpec) -> Vec<Selector> {
    match spec.node_affinity.required.as_deref() {
        None | Some([]) => vec![spec.node_selector.clone()],
        Some(terms) => {
            let both = |own: &[Requirement]| Selector([&spec.node_selector.0[..], own].concat());
            terms.iter().map(|term| both(&term.labels.0)).collect()
        }
    }
}

/// The place of the first of the largest weights above 0.
fn heaviest(weights: impl Iterator<Item = i64>) -> Option<usize> {
    let positive = weights.enumerate().filter(|(_, weight)| *weight > 0);
    positive.min_by_key(|(_, weight)| -weight).map(|(at, _)| at)
}

/// Drops one thing, and returns its name. Mirrors `Preferences.Relax`.
pub fn relax(spec: &mut PodSpec, may_tolerate: bool) -> Option<&'static str> {
    if let Some(terms) = spec.node_affinity.required.as_mut().filter(|terms| terms.len() > 1) {
        terms.remove(0);
        return Some("a required node affinity term, for the next one");
    }
    for (sign, name) in [(1, "a preferred pod affinity"), (-1, "a preferred pod anti-affinity")] {
        let weights = spec.pod_terms.iter().map(|term| match term.role {
            TermRole::Preferred(weight) => sign * weight,
            _ => 0,
        });
        if let Some(at) = heaviest(weights) {
            spec.pod_terms.remove(at);
            return Some(name);
        }
    }
    if let Some(at) = heaviest(spec.node_affinity.preferred.iter().map(|(weight, _)| *weight)) {
        spec.node_affinity.preferred.remove(at);
        return Some("a preferred node affinity");
    }
    if let Some(at) = spec.spread.iter().position(|constraint| !constraint.hard) {
        spec.spread.remove(at);
        return Some("a ScheduleAnyway constraint");
    }
    let any = Toleration::of_any_value("", Effect::PreferNoSchedule, None);
    (may_tolerate && !spec.tolerations.contains(&any)).then(|| {
        spec.tolerations.push(any);
        "avoiding PreferNoSchedule taints"
    })
}

impl Volumes {
    /// `None` if a claim is missing or waits for something other than its pod, since no node would
    /// help. Mirrors `VolumeTopology`.
    pub fn of(cluster: &Cluster, class: &PodClass) -> Option<Self> {
        let mut volumes = Self::default();
        for (key, live) in cluster.claims_of(class) {
            volumes.drivers.extend(cluster.driver_of(key));
            if live.state == ClaimState::Missing {
                return None;
            } else if live.is_unbound() {
                let BindingMode::WaitForFirstConsumer(class) = cluster.binding_mode(live) else {
                    return None;
                };
                class.iter().for_each(|class| volumes.keep_within(&class.allowed));
            } else if let Some(volume) = cluster.volume_of(live) {
                volumes.keep_within(&volume.affinity);
                let labels = [keys::ZONE, keys::LEGACY_ZONE].map(|key| volume.labels.get(key));
                for zones in labels.into_iter().flatten() {
                    let (key, values) =
                        (keys::ZONE.into(), zones.split("__").map(Text::from).collect());
                    volumes.zones.require(Requirement { key, operator: Operator::In, values });
                }
            }
        }
        Some(volumes)
    }

    /// Karpenter reads only the first term, and takes no notice of a local volume's host.
    fn keep_within(&mut self, affinity: &NodeAffinity) {
        let first = affinity.required.iter().flatten().take(1).flat_map(|term| &term.labels.0);
        for own in first.filter(|own| own.key != keys::HOSTNAME) {
            let key = match own.key.as_str() {
                keys::EBS_ZONE | keys::LEGACY_ZONE => keys::ZONE,
                keys::LEGACY_REGION => keys::REGION,
                other => other,
            };
            self.zones.require(Requirement { key: key.into(), ..own.clone() });
        }
    }
}
