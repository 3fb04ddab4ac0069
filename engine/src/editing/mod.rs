//! Edits to a scenario, each a pure function from one scenario to the next.

mod arrange;
pub mod dump;
mod edit;
mod fit;
mod inspector;
mod layout;
mod naming;
mod node_groups;
mod node_manifests;
mod rename;

pub use edit::*;
pub use inspector::inspect;
pub use node_groups::inspect_groups;

use crate::kubectl;
use crate::manifest::{limits, without_skipped};
use crate::model::{Code, Source, words};
use crate::simulation::{Assume, ClusterSource, Input, Pin, Run, Scenario, SharedText};
use layout::Layout;
use node_manifests::NodeManifests;

/// A refusal gives the reason, for the user.
type EditResult<T = String> = Result<T, String>;

pub fn apply(mut scenario: Scenario, edit: &Edit) -> EditResult<Edited> {
    let own = &mut scenario;
    let announcement = match edit {
        Edit::Add { piece, into, count } => rearrange(own, |it| it.add(*piece, into, *count)),
        Edit::Move { items, into } => rearrange(own, |it| it.move_items(items, into)),
        Edit::Duplicate(items) => rearrange(own, |it| it.duplicate(items)),
        Edit::Delete(items) => rearrange(own, |it| it.delete(items)),
        Edit::Rename { item, name } => rename::rename(own, item, name.trim()),
        Edit::SetRegion { zone, region } => rearrange(own, |it| it.set_region(zone, region.trim())),
        Edit::ChangeNodes { nodes, change } => rearrange(own, |it| it.change_nodes(nodes, change)),
        Edit::SetAutoscaled { place, is_on } => {
            rearrange(own, |it| it.set_autoscaled(place, *is_on))
        }
        Edit::SetGroupSize { place, bound, size } => {
            rearrange(own, |it| it.set_group_size(place, *bound, size.trim()))
        }
        Edit::AdoptNodes => adopt_nodes(own, false),
        Edit::JoinNodes => adopt_nodes(own, true),
        Edit::FitCluster => {
            let unmet = Input::read(&mut own.clone()).unmet;
            rearrange(own, |it| it.fit(&unmet))
        }
        Edit::CorrectKeys => fit::correct_keys(own),
        Edit::Pin { pod, node } => pin(own, pod, node.as_deref()),
        Edit::Complete => complete(own),
        Edit::LeaveOutSkipped => leave_out_skipped(own),
    }?;
    Ok(Edited { scenario, announcement })
}

/// A replica count typed in the text replaces the one that was chosen beside it.
pub fn set_manifests(scenario: &mut Scenario, text: String) {
    let counts = |text: &str| -> Vec<String> {
        let lines = text.lines().filter_map(|line| line.split_once("replica"));
        lines.map(|(_, rest)| rest.split([',', '#']).next().unwrap_or(rest).trim().into()).collect()
    };
    if scenario.assume.replicas.is_some() && counts(&text) != counts(&scenario.manifests) {
        scenario.assume.replicas = None;
    }
    scenario.manifests = text.into();
}

fn adopt_nodes(scenario: &mut Scenario, joining: bool) -> EditResult {
    match node_manifests::adopt(scenario, joining)? {
        0 => Err("The manifests hold no Nodes.".into()),
        count => {
            Ok(format!("Moved {} from the manifests to the cluster.", words::count(count, "node")))
        }
    }
}

fn pin(scenario: &mut Scenario, pod: &str, node: Option<&str>) -> EditResult {
    let misfits = |scenario: &Scenario| -> Vec<String> {
        let all = kubectl::start_run(scenario.clone()).diagnostics().into_iter();
        all.filter(|it| it.code == Code::PinDoesNotFit).map(|it| it.message).collect()
    };
    scenario.pins.retain(|pin| pin.pod != pod);
    let Some(node) = node else { return Ok("Unpinned the pod.".into()) };
    let earlier = misfits(scenario);
    scenario.pins.push(Pin { pod: pod.into(), node: node.into() });
    match misfits(scenario).into_iter().find(|misfit| !earlier.contains(misfit)) {
        Some(misfit) => Err(format!("Not pinned. {misfit}")),
        None => Ok(format!("Pinned the pod to {node} from the start.")),
    }
}

fn complete(scenario: &mut Scenario) -> EditResult {
    let input = Input::read(scenario);
    if input.diagnostics.is_fatal() {
        return Err("Fix the errors first: the text cannot be completed as it stands.".into());
    }
    let text = input.locator.text(Source::Manifests);
    let completed = input.reading.completed(text);
    if completed == text && !input.reading.rewrites.is_empty() {
        return Err("Nothing was changed: the errors that are left need your decision.".into());
    }
    scenario.manifests = completed.into();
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

fn rearrange(
    scenario: &mut Scenario,
    change: impl FnOnce(&mut Layout) -> EditResult,
) -> EditResult {
    if scenario.cluster == ClusterSource::Unchosen
        && node_manifests::adopt(scenario, false)? == 0
        && Input::read(&mut scenario.clone()).reading.objects.can_launch_nodes
    {
        scenario.cluster = ClusterSource::Nodes(Default::default());
    }
    let yaml = scenario.cluster.yaml().map_err(|diagnostic| diagnostic.message)?;
    let mut layout = Layout::new(NodeManifests::read(&yaml)?, scenario);
    let announcement = change(&mut layout)?;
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
