//! What a workload's annotations ask of `skewlab check`.

use super::{Code, Kind, Span, Text, Workload};

#[derive(Clone, Debug)]
pub struct CheckAnnotations {
    pub kind: Kind,
    pub namespace: Text,
    pub name: Text,
    /// One expectation on each line.
    pub expect: Text,
    pub expect_span: Span,
    /// Codes, with commas or white space between them.
    pub allow: Text,
}

impl CheckAnnotations {
    pub const EXPECT: &str = "skewlab/expect";
    pub const ALLOW: &str = "skewlab/allow";

    pub fn are_of(&self, workload: &Workload) -> bool {
        (self.kind, &self.namespace, &self.name)
            == (workload.kind, &workload.namespace, &workload.name)
    }

    pub fn expectations(&self) -> impl Iterator<Item = &str> {
        self.expect.lines().map(str::trim).filter(|line| !line.is_empty())
    }

    pub fn allow(&self, code: Code) -> bool {
        self.allow.split([',', ' ', '\n']).any(|name| name == code.name())
    }
}
