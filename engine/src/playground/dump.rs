//! Requests that show and edit one workload of a dump.

use serde::{Deserialize, Serialize};

use super::{Diagnostic, Location, Refusal, Request, Session, SharedText};
use crate::editing::dump;
pub use crate::editing::dump::{ObjectName, ObjectYaml, Places, Replacement};

/// The reply is `None` unless the manifests are a dump with this workload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReadWorkload {
    pub manifests: SharedText,
    pub workload: ObjectName,
    /// The YAML of the `WriteObject` that led to these manifests.
    pub typed: Option<String>,
}

impl Request for ReadWorkload {
    type Reply = Option<ObjectYaml>;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(dump::read(self.manifests.into(), &self.workload, self.typed))
    }

    fn manifests_mut(&mut self) -> Option<&mut SharedText> {
        Some(&mut self.manifests)
    }
}

/// An error in the reply is located in `yaml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WriteObject {
    pub manifests: SharedText,
    pub object: ObjectName,
    pub yaml: String,
}

impl Request for WriteObject {
    type Reply = Result<Replacement, Box<Diagnostic<Location>>>;

    fn answer(self, _: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(dump::write(&self.manifests, &self.object, &self.yaml))
    }

    fn manifests_mut(&mut self) -> Option<&mut SharedText> {
        Some(&mut self.manifests)
    }
}
