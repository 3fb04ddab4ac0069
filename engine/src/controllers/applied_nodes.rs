//! What `kubectl apply` last wrote on each Node.

use std::collections::BTreeMap;

use super::Controller;
use crate::model::Text;

/// Stands for the annotation `kubectl.kubernetes.io/last-applied-configuration`, as JSON by node
/// name. A node of the starting cluster has none, as its kubelet registered it.
#[derive(Clone, Default)]
pub struct AppliedNodes(pub BTreeMap<Text, Text>);

impl Controller for AppliedNodes {}
