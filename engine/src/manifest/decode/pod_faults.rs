//! What the API server refuses in a pod, though it may accept the same in a template.

use super::{At, affinity, spread};
use crate::model::{Code, Diagnostic, Labels, PodSpec};

/// Each key that a selector names twice once `labels` are merged in.
pub fn clashes<'a, 'd>(
    at: At<'a, 'd>,
    spec: &PodSpec,
    labels: &Labels,
) -> Vec<(At<'a, 'd>, Diagnostic)> {
    let mut found = spread::clashes(at.get("topologySpreadConstraints"), &spec.spread, labels);
    found.extend(affinity::clashes(at.get("affinity"), &spec.pod_terms, labels));
    found
}

/// All the faults of a new pod with these labels.
pub fn all<'a, 'd>(
    at: At<'a, 'd>,
    spec: &PodSpec,
    labels: &Labels,
) -> Vec<(At<'a, 'd>, Diagnostic)> {
    let (mut found, node) = (clashes(at, spec, labels), at.get("nodeName"));
    if !spec.gates.is_empty() && !node.str().is_empty() {
        let detail = "Forbidden: cannot be set until all schedulingGates have been cleared";
        let diagnostic = Diagnostic::error(Code::Forbidden, format!("{}: {detail}", node.path()));
        found.push((node, diagnostic.path(node.path())));
    }
    found
}
