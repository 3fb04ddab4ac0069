//! What the API server's admission plugins do to a new pod, one file a plugin.

mod extended_resources;
mod limit_ranger;
mod node_selector;
mod priority;
mod resource_quota;
mod runtime_class;
mod siblings;

pub use extended_resources::mutate as tolerate_extended_resources;
pub use resource_quota::QuotaUsage;
pub use siblings::Sibling;

use crate::model::{PodSpec, ReferencedObjects, Text};

/// The mutating plugins, in upstream's order.
pub fn mutate(objects: &ReferencedObjects, namespace: &Text, spec: &mut PodSpec) {
    limit_ranger::mutate(&objects.admission, namespace, spec);
    node_selector::mutate(&objects.admission, namespace, spec);
    runtime_class::mutate(&objects.admission, spec);
}

/// The checks that do not depend on other pods. The error is the API server's.
pub fn validate(
    objects: &ReferencedObjects,
    namespace: &Text,
    written: &PodSpec,
    mutated: &PodSpec,
) -> Result<(), String> {
    node_selector::validate(&objects.admission, namespace, written)?;
    priority::validate(objects, written)?;
    runtime_class::validate(&objects.admission, written)?;
    limit_ranger::validate(&objects.admission, namespace, mutated)
}
