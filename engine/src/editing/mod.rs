mod edit;
use crate::simulation::{Run, Scenario};
pub use edit::*;
pub fn apply(_: Scenario, _: &Edit) -> Result<Edited, String> {
    Err("Not available yet.".into())
}
pub fn inspect(_: &Run, _: &[String]) -> Vec<NodeDetails> {
    Vec::new()
}
pub fn nodes_yaml(run: &Run) -> String {
    run.input.locator.text(crate::model::Source::Nodes).into()
}
