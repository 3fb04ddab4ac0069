//! The presets, and help on the fields that decide spread.

use serde::{Deserialize, Serialize};

use super::{Refusal, Request, Session};
use crate::manifest::DUMP_COMMAND;
use crate::simulation::presets;

/// Facts that no scenario changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Reference {
    pub presets: Vec<PresetView>,
    pub fields: Vec<FieldHelp>,
    /// The kubectl line that dumps all that a placement depends on.
    pub dump_command: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PresetView {
    /// For `ClusterSource::Preset` and `--cluster`.
    pub name: String,
    pub title: String,
    pub description: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FieldHelp {
    pub name: String,
    /// The keys that it can stand under.
    pub parents: Vec<String>,
    pub text: String,
    /// "Kubernetes 1.27 or later".
    pub since: String,
    /// Each value with its meaning.
    pub values: Vec<(String, String)>,
    pub takes: Option<LabelKeys>,
}

/// Which of the outline's label keys a field takes as its value.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum LabelKeys {
    Node,
    Pod,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GetReference;

impl Request for GetReference {
    type Reply = Reference;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(reference())
    }
}

fn reference() -> Reference {
    let preset = |preset: &presets::Preset| {
        let [title, description] = preset.heading().map(String::from);
        PresetView { name: preset.name.into(), title, description }
    };
    Reference {
        presets: presets::ALL.iter().map(preset).collect(),
        fields: fields(),
        dump_command: DUMP_COMMAND.into(),
    }
}

fn field(name: &str, parents: &[&str], since: &str, text: &str) -> FieldHelp {
    let parents: Vec<_> = parents.iter().map(|&parent| parent.into()).collect();
    FieldHelp {
        name: name.into(),
        parents,
        text: text.into(),
        since: format!("Kubernetes {since} or later"),
        values: Vec::new(),
        takes: None,
    }
}

impl FieldHelp {
    fn values(self, values: &[(&str, &str)]) -> Self {
        Self {
            values: values.iter().map(|&(value, meaning)| (value.into(), meaning.into())).collect(),
            ..self
        }
    }

    fn takes(self, keys: LabelKeys) -> Self {
        Self { takes: Some(keys), ..self }
    }
}

fn fields() -> Vec<FieldHelp> {
    const CONSTRAINT: &[&str] = &["topologySpreadConstraints", "defaultConstraints"];
    const OWN_CONSTRAINT: &[&str] = &["topologySpreadConstraints"];
    vec![
        field(
            "topologySpreadConstraints",
            &["spec"],
            "1.18",
            "Rules that spread pods over groups of nodes. They belong in the pod's spec, are checked only when a pod is placed, and turn off the scheduler's default spreading.",
        ),
        field(
            "maxSkew",
            CONSTRAINT,
            "1.18",
            "How far a domain may get ahead of the emptiest one, counting the new pod. It is no cap on pods per domain. Under ScheduleAnyway it only flattens the scores. Required, at least 1.",
        ),
        field("topologyKey", CONSTRAINT, "1.18", "The node label whose values are the domains. A hard rule rejects every node without it. Required.").takes(LabelKeys::Node),
        field("whenUnsatisfiable", CONSTRAINT, "1.18", "Whether the rule is a filter or a score. Required: it has no default.").values(&[
            ("DoNotSchedule", "Hard: the pod stays Pending rather than pass maxSkew."),
            ("ScheduleAnyway", "Soft: emptier domains score higher, and other scores can outweigh that."),
        ]),
        field("labelSelector", OWN_CONSTRAINT, "1.18", "Which pods are counted, in the pod's own namespace. Without it, or with an empty one, none is."),
        field("matchLabels", &["labelSelector", "selector"], "1.18", "Labels that a pod must all have. Usually those of the pod itself."),
        field("matchExpressions", &["labelSelector", "selector"], "1.18", "Tests on labels that must all hold, each with a key, an operator and values."),
        field("operator", &["matchExpressions"], "1.18", "How the label is tested.").values(&[
            ("In", "The label has one of the values."),
            ("NotIn", "The label is absent, or has none of the values."),
            ("Exists", "The label is present."),
            ("DoesNotExist", "The label is absent."),
        ]),
        field(
            "matchLabelKeys",
            OWN_CONSTRAINT,
            "1.27",
            "Counts only pods that share the new pod's value for these labels. With pod-template-hash, each revision spreads by itself. A key may not be in labelSelector too.",
        )
        .takes(LabelKeys::Pod),
        field(
            "minDomains",
            CONSTRAINT,
            "1.27",
            "With fewer domains than this, the minimum is taken as 0, so each domain holds at most maxSkew pods. It makes the rule stricter. Only with DoNotSchedule.",
        ),
        field("nodeAffinityPolicy", CONSTRAINT, "1.26", "Whether nodes that the pod's node selector or affinity rules out still count.").values(&[
            ("Honor", "The default: they do not count."),
            ("Ignore", "They count, and can hold the minimum at 0."),
        ]),
        field("nodeTaintsPolicy", CONSTRAINT, "1.26", "Whether nodes with taints that the pod does not tolerate still count. Cordoned and failed nodes are tainted.").values(&[
            ("Honor", "They do not count, so a lost zone stops holding the minimum down."),
            ("Ignore", "The default: they count, and can hold the minimum at 0."),
        ]),
        field("defaultingType", &["args"], "1.20", "Which constraints apply to pods that have none of their own.").values(&[
            ("System", "The default: soft rules over hosts (maxSkew 3) and zones (maxSkew 5)."),
            ("List", "Those in defaultConstraints."),
        ]),
        field("defaultConstraints", &["args"], "1.20", "Constraints for pods with none of their own that a Service or a controller selects. They take no labelSelector."),
    ]
}
