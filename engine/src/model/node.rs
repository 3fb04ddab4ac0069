use super::{Effect, Labels, Resources, Taint, Text, Toleration, keys};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub name: Text,
    pub labels: Labels,
    pub taints: Vec<Taint>,
    pub unschedulable: bool,
    /// Holds the pod limit too, as `pods`.
    pub allocatable: Resources,
    /// It has the annotation that keeps the Cluster Autoscaler from removing it.
    pub scale_down_disabled: bool,
    pub ready: bool,
    /// It was read from a cluster, where it has pods of its own.
    pub is_live: bool,
    /// It has the annotation `karpenter.sh/do-not-disrupt`.
    pub do_not_disrupt: bool,
    /// Each name of each image, with its size in bytes.
    pub images: Vec<(Text, i64)>,
}

impl Node {
    /// The first taint that keeps a pod with these tolerations away.
    pub fn barring_taint(&self, tolerations: &[Toleration]) -> Option<&Taint> {
        let bars = |taint: &&Taint| {
            taint.effect != Effect::PreferNoSchedule && !taint.is_tolerated_by(tolerations)
        };
        self.taints.iter().find(bars)
    }

    pub fn has_taint(&self, key: &str, effect: Effect) -> bool {
        self.taints.iter().any(|taint| taint.is(key, effect))
    }

    /// Replaces any taint with the same key and effect.
    pub fn add_taint(&mut self, taint: Taint) {
        self.taints.retain(|held| !held.is(&taint.key, taint.effect));
        self.taints.push(taint);
    }

    /// Writes the flag and the taint that the node controller mirrors it with.
    pub fn set_cordon(&mut self, cordoned: bool) {
        self.unschedulable = cordoned;
        self.taints.retain(|taint| !taint.is(keys::UNSCHEDULABLE, Effect::NoSchedule));
        if cordoned {
            self.taints.push(Taint::new(keys::UNSCHEDULABLE, Effect::NoSchedule));
        }
    }
}
