//! Takes what may be private out of a `patch` command that is to be shared.

use serde_json::{Value, json};

use super::CommandLine;
use super::verbs::parse_patch;
use crate::manifest::{LEFT_OUT, pre_stop_seconds, syntax};
use crate::model::words::shell_word;

/// All the text within these bears on a run.
const KEPT_WITHIN: &str = "labels selector nodeSelector affinity tolerations taints resources ports
    topologySpreadConstraints strategy updateStrategy schedulingGates minAvailable maxUnavailable
    podFailurePolicy persistentVolumeClaimRetentionPolicy ephemeral overhead $patch $retainKeys
    requirements limits disruption startupTaints nodeClassRef expireAfter terminationGracePeriod";
/// So does the value of these.
const KEPT: &str = "image nodeName priorityClassName schedulerName runtimeClassName restartPolicy
    claimName preemptionPolicy podManagementPolicy podReplacementPolicy unhealthyPodEvictionPolicy
    controller.kubernetes.io/pod-deletion-cost karpenter.sh/do-not-disrupt";
const LISTS_OF_NAMES: [&str; 4] = ["containers", "initContainers", "volumes", "volumeMounts"];
/// A shared container has none of these, so a JSON patch would not find its path in them.
const CUT_FROM_CONTAINERS: [&str; 5] = ["args", "command", "env", "envFrom", "securityContext"];

/// Each text that was replaced. Its place here numbers it, so that different texts stay different.
#[derive(Default)]
pub struct PatchTexts(Vec<String>);

impl PatchTexts {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The command with only the text that bears on a run. `None` if it has nothing else.
    pub fn without_private(&mut self, command: &str) -> Option<String> {
        let line = CommandLine::parse(command).ok()?;
        let written = parse_patch(line.value("patch")?);
        let mut patch = written.clone().unwrap_or_else(|| LEFT_OUT.into());
        match &mut patch {
            Value::Array(steps) => steps.iter_mut().for_each(|step| self.cut_operation(step)),
            other => self.cut(other, &mut Vec::new()),
        }
        let is_whole = Some(&patch) == written.as_ref() && line.values("patch").count() == 1;
        let rest = line.spelled_out(|flag| flag != "patch");
        (!is_whole).then(|| format!("{rest} -p {}", shell_word(&patch.to_string())))
    }

    fn cut_operation(&mut self, step: &mut Value) {
        let Some(pointer) = step["path"].as_str().map(str::to_owned) else {
            return self.cut(step, &mut Vec::new());
        };
        let steps: Vec<_> = pointer.split('/').collect();
        let within = |three: &[&str]| {
            three[0].ends_with("ontainers") && CUT_FROM_CONTAINERS.contains(&three[2])
        };
        if let Some(at) = steps.windows(3).position(within) {
            // Any change that the run does not read starts the same rollout.
            let path = format!("{}/workingDir", steps[..at + 2].join("/"));
            *step = json!({"op": "add", "path": path, "value": self.stand_in(&step.to_string())});
        } else if let Some(value) = step.get_mut("value") {
            let keys = steps.iter().filter(|key| **key != "-" && key.parse::<usize>().is_err());
            self.cut(value, &mut keys.map(|key| key.replace("~1", "/")).collect());
        }
    }

    fn cut(&mut self, value: &mut Value, path: &mut Vec<String>) {
        if path.last().is_some_and(|key| key == "preStop")
            && let Some(hook) = syntax::from_json(&value.to_string())
            && let Some(seconds) = pre_stop_seconds(&hook)
        {
            *value = json!({"sleep": {"seconds": seconds}});
        }
        match value {
            Value::Array(items) => items.iter_mut().for_each(|item| self.cut(item, path)),
            Value::Object(fields) => {
                for (key, field) in fields {
                    path.push(key.clone());
                    self.cut(field, path);
                    path.pop();
                }
            }
            Value::String(text) if !bears_on_run(path) => *text = self.stand_in(text),
            _ => {}
        }
    }

    fn stand_in(&mut self, text: &str) -> String {
        if text.starts_with(LEFT_OUT) {
            return text.into();
        }
        let index = self.0.iter().position(|known| known == text).unwrap_or_else(|| {
            self.0.push(text.into());
            self.0.len() - 1
        });
        format!("{LEFT_OUT}-{}", index + 1)
    }
}

fn bears_on_run(path: &[String]) -> bool {
    let is_among = |names: &str, key: &String| names.split_whitespace().any(|name| name == key);
    match path {
        [.., list, last] if last == "name" && LISTS_OF_NAMES.contains(&list.as_str()) => true,
        [.., last] if is_among(KEPT, last) => true,
        _ => path
            .iter()
            .take_while(|key| *key != "annotations")
            .any(|key| is_among(KEPT_WITHIN, key)),
    }
}
