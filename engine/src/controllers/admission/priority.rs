//! Only a PriorityClass sets a priority. Mirrors the Priority plugin's `admitPod`.

use crate::model::{PodSpec, ReferencedObjects};

/// A class that the input lacks could have any value, so its pods pass.
pub fn validate(objects: &ReferencedObjects, spec: &PodSpec) -> Result<(), String> {
    if spec.priority.is_none() && !spec.has_preemption_policy {
        return Ok(());
    }
    let Some(class) = objects.priority_class(&spec.priority_class) else { return Ok(()) };
    let refuse = |field: String, computed: &dyn std::fmt::Display| {
        Err(format!(
            "the {field} must not be provided in pod spec; priority admission controller computed {computed} from the given PriorityClass name"
        ))
    };
    let policy = |never| if never { "Never" } else { "PreemptLowerPriority" };
    match spec.priority {
        Some(own) if own != class.value => {
            refuse(format!("integer value of priority ({own})"), &class.value)
        }
        _ if spec.has_preemption_policy && spec.never_preempts != class.never_preempts => refuse(
            format!("string value of PreemptionPolicy ({})", policy(spec.never_preempts)),
            &policy(class.never_preempts),
        ),
        _ => Ok(()),
    }
}
