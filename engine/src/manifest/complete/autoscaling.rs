//! The autoscaler that a chart's values switch on.

use crate::manifest::{Entry, Tree};

/// The paths of a switch that turns an autoscaler on, and of its least and greatest counts.
const SWITCHES: [[&[&str]; 3]; 5] = [
    [&["autoscaling", "enabled"], &["autoscaling", "minReplicas"], &["autoscaling", "maxReplicas"]],
    [
        &["autoscaling", "hpa", "enabled"],
        &["autoscaling", "hpa", "minReplicas"],
        &["autoscaling", "hpa", "maxReplicas"],
    ],
    [&["hpa", "enabled"], &["hpa", "minReplicas"], &["hpa", "maxReplicas"]],
    [&["keda", "enabled"], &["keda", "minReplicas"], &["keda", "maxReplicas"]],
    [&["autoscaleEnabled"], &["autoscaleMin"], &["autoscaleMax"]],
];

#[derive(Clone)]
pub struct ChartAutoscaler {
    pub least: Entry,
    greatest: Option<Tree>,
    behavior: Option<Tree>,
    is_keda: bool,
}

/// The entry at a path, if its value is a word.
pub fn word_at<'a>(tree: &'a Tree, path: &[&str]) -> Option<&'a Entry> {
    let (key, outer) = path.split_last()?;
    tree.dig(outer)?.entry(key).filter(|entry| entry.tree.as_str().is_some_and(|it| !it.is_empty()))
}

impl ChartAutoscaler {
    /// The one that is on in this part of the values.
    pub fn of(part: &Tree) -> Option<Self> {
        SWITCHES.iter().find_map(|[switch, least, greatest]| {
            part.dig(switch).and_then(Tree::as_bool).filter(|is_on| *is_on)?;
            let settings = part.dig(&switch[..switch.len() - 1])?;
            Some(Self {
                least: word_at(part, least)?.clone(),
                greatest: part.dig(greatest).cloned(),
                behavior: settings
                    .get("behavior")
                    .filter(|it| it.is_map() && !it.is_blank())
                    .cloned(),
                is_keda: switch[0] == "keda",
            })
        })
    }

    /// KEDA may go down to 0, but a workload starts with a pod.
    pub fn first_count(&self) -> Entry {
        match self.least.tree.as_integer() {
            Some(0) if self.is_keda => {
                Entry { tree: Tree::plain(1, self.least.tree.span), ..self.least.clone() }
            }
            _ => self.least.clone(),
        }
    }

    /// The object that scales a workload, if the values give both of its bounds.
    pub fn object_for(&self, workload: &Tree) -> Option<Tree> {
        let (least, greatest) = (self.least.tree.clone(), self.greatest.clone()?);
        let lowest = if self.is_keda { 0 } else { 1 };
        let (min, max) = (least.as_integer()?, greatest.as_integer()?);
        if min < lowest || max < min.max(1) {
            return None;
        }
        let (version, kind, bounds, behavior_path): (_, _, _, &[_]) = match self.is_keda {
            true => (
                "keda.sh/v1alpha1",
                "ScaledObject",
                ["minReplicaCount", "maxReplicaCount"],
                &["spec", "advanced", "horizontalPodAutoscalerConfig", "behavior"],
            ),
            false => (
                "autoscaling/v2",
                "HorizontalPodAutoscaler",
                ["minReplicas", "maxReplicas"],
                &["spec", "behavior"],
            ),
        };
        let mut object = Tree::map([], greatest.span);
        object.set_text(&["apiVersion"], version);
        object.set_text(&["kind"], kind);
        for field in ["name", "namespace"] {
            if let Some(value) = workload.str_at(&["metadata", field]) {
                object.set_text(&["metadata", field], value);
            }
        }
        for path in [&["apiVersion"][..], &["kind"], &["metadata", "name"]] {
            object.set_text(
                &["spec", "scaleTargetRef", path[path.len() - 1]],
                workload.str_at(path)?,
            );
        }
        object.set(&["spec", bounds[0]], least);
        object.set(&["spec", bounds[1]], greatest);
        if let Some(behavior) = &self.behavior {
            object.set(behavior_path, behavior.clone());
        }
        Some(object)
    }
}
