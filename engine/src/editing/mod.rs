//! Edits to a scenario, each a pure function from one scenario to the next.

mod arrange;
pub mod dump;
mod edit;
mod fit;
mod inspector;
mod layout;
mod naming;
mod node_manifests;

pub use edit::*;
pub use inspector::inspect;

use crate::manifest::{limits, without_skipped};
use crate::model::{Source, words};
use crate::simulation::{Assume, ClusterSource, Input, Run, Scenario, SharedText};
use layout::Layout;
use node_manifests::NodeManifests;

/// A refusal gives the reason, for the user.
type EditResult<T = String> = Result<T, String>;

pub fn apply(mut scenario: Scenario, edit: &Edit) -> EditResult<Edited> {
    let announcement = match edit {
        Edit::Complete => complete(&mut scenario)?,
        Edit::LeaveOutSkipped => leave_out_skipped(&mut scenario)?,
        Edit::AdoptNodes | Edit::JoinNodes => {
            match node_manifests::adopt(&mut scenario, *edit == Edit::JoinNodes)? {
                0 => return Err("The manifests hold no Nodes.".into()),
                count => {
                    format!(
                        "Moved {} from the manifests to the cluster.",
                        words::count(count, "node")
                    )
                }
            }
        }
        _ => rearrange(&mut scenario, edit)?,
    };
    Ok(Edited { scenario, announcement })
}

fn complete(scenario: &mut Scenario) -> EditResult {
    let input = Input::read(scenario);
    if input.diagnostics.is_fatal() {
        return Err("Fix the errors first: the text cannot be completed as it stands.".into());
    }
    scenario.manifests = input.reading.completed(input.locator.text(Source::Manifests)).into();
    scenario.assume = Assume::default();
    Ok("Wrote out the full manifests.".into())
}

fn leave_out_skipped(scenario: &mut Scenario) -> EditResult {
    let shortened = without_skipped(&scenario.manifests)
        .filter(|shortened| shortened.text.len() <= SharedText::LARGE_BYTES)
        .ok_or("The text is large even without the documents that are skipped.")?;
    scenario.manifests = shortened.text.into();
    Ok(format!("Left out {}.", shortened.left_out))
}

fn rearrange(scenario: &mut Scenario, edit: &Edit) -> EditResult {
    if scenario.cluster == ClusterSource::Unchosen {
        node_manifests::adopt(scenario, false)?;
    }
    let yaml = scenario.cluster.yaml().map_err(|diagnostic| diagnostic.message)?;
    let mut layout = Layout::new(NodeManifests::read(&yaml)?, scenario);
    let announcement = match edit {
        Edit::Add { piece, into, count } => layout.add(*piece, into, *count),
        Edit::Move { items, into } => layout.move_items(items, into),
        Edit::Duplicate(items) => layout.duplicate(items),
        Edit::Delete(items) => layout.delete(items),
        Edit::Rename { item, name } => layout.rename(item, name.trim()),
        Edit::SetRegion { zone, region } => layout.set_region(zone, region.trim()),
        Edit::ChangeNodes { nodes, change } => layout.change_nodes(nodes, change),
        Edit::FitCluster
        | Edit::AdoptNodes
        | Edit::JoinNodes
        | Edit::Complete
        | Edit::LeaveOutSkipped => layout.fit(&Input::read(&mut scenario.clone()).unmet),
    }?;
    if layout.node_manifests.nodes.len() > limits::NODES {
        return Err(too_many_nodes());
    }
    layout.write_into(scenario);
    Ok(announcement)
}

fn too_many_nodes() -> String {
    format!("A cluster is limited to {} nodes.", limits::NODES)
}

/// The cluster that a run starts from, as Node manifests.
pub fn nodes_yaml(run: &Run) -> String {
    let locator = &run.input.locator;
    if run.input.has_pasted_nodes && run.scenario.cluster == ClusterSource::Unchosen {
        return NodeManifests::of_pasted(locator.text(Source::Manifests)).0.write();
    }
    locator.text(Source::Nodes).into()
}
