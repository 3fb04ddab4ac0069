//! `scale`, `set image` and `deschedule`, and what the verbs on workloads share.

use std::rc::Rc;

use super::{Checked, description, no_words, update};
use crate::cluster::{Cluster, WorkloadId};
use crate::controllers::{ControlPlane, Descheduler, StepDescription};
use crate::kubectl::suggest::{self, fixed};
use crate::kubectl::targets::{ResourceType, Targets};
use crate::kubectl::{CommandError, CommandLine};
use crate::manifest::limits;
use crate::model::{Kind, Template, Workload, words};
use crate::simulation::Update;

pub const ROLLS_OUT: &str = "The pod template changes, so a new revision rolls out.";

/// The workloads that a command names, if their kind `can` be `what`.
pub fn workloads_that(
    can: fn(Kind) -> bool,
    what: &str,
    targets: Targets,
    cluster: &Cluster,
) -> Checked<Vec<WorkloadId>> {
    if let ResourceType::Workloads(kind) = targets.resource
        && !can(kind)
    {
        return Err(CommandError::new(format!("A {} cannot be {what}.", kind.name())));
    }
    Some(targets.workloads(cluster)?)
        .filter(|found| !found.is_empty())
        .ok_or_else(|| CommandError::new("No resources found."))
}

/// Changes each workload, and prints kubectl's line for it.
pub fn change_workloads<T>(
    plane: &mut ControlPlane,
    changes: impl IntoIterator<Item = (WorkloadId, T)>,
    (done, summary): (&str, &str),
    change: impl Fn(&mut Workload, T),
) -> StepDescription {
    let mut description = description(summary, Vec::new());
    for (id, argument) in changes {
        let mut workload = (*plane.cluster().workloads[id].spec).clone();
        change(&mut workload, argument);
        description.output.push(format!("{} {done}", workload.resource_name()));
        description.workload.get_or_insert(id);
        plane.change(|context| context.set_workload(id, workload));
    }
    description
}

pub fn scale(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let workloads =
        workloads_that(Kind::can_scale, "scaled", Targets::parse(words, line)?, cluster)?;
    let count: u64 = line.value("replicas").and_then(|count| count.parse().ok()).ok_or_else(|| {
        CommandError::new("The --replicas=COUNT flag is required, and COUNT must be greater than or equal to 0.")
    })?;
    if let Some(expected) = line.integer("current-replicas")?.filter(|own| *own >= 0) {
        let mut counts = workloads.iter().map(|id| cluster.workloads[*id].spec.replicas);
        if let Some(actual) = counts.find(|count| i64::from(*count) != expected) {
            return Err(CommandError::new(format!(
                "error: Expected replicas to be {expected}, was {actual}"
            )));
        }
    }
    let wanted = cluster.workloads.iter().map(|(id, live)| match workloads.contains(&id) {
        true => count.saturating_mul(live.spec.pods_per_replica().into()),
        false => live.spec.total_replicas().into(),
    });
    if wanted.fold(0, u64::saturating_add) > limits::PODS as u64 {
        return Err(CommandError::new(format!(
            "The limit is {} pods, and this goes past it.",
            limits::PODS
        )));
    }
    let is_by_group = cluster.workloads[workloads[0]].spec.kind.facts().scales_by_group;
    let size = words::count(count, if is_by_group { "group" } else { "pod" });
    let summary = format!("The workload now wants {size}.");
    let sizes = workloads.into_iter().map(move |id| (id, count as u32));
    update(move |plane| {
        change_workloads(plane, sizes, ("scaled", &summary), |workload, size| {
            workload.replicas = size
        })
    })
}

pub fn set_image(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let (pairs, targets): (Vec<&str>, Vec<&str>) =
        words.iter().partition(|word| word.contains('='));
    if pairs.is_empty() {
        return Err(CommandError::new("Write it as: set image deployment/NAME CONTAINER=IMAGE"));
    }
    let with_images = |id: WorkloadId| {
        let old = &cluster.workloads[id].spec.template;
        let mut spec = (*old.spec).clone();
        for (name, image) in pairs.iter().filter_map(|pair| pair.split_once('=')) {
            let known = old.spec.containers.iter().map(|container| container.name.as_str());
            if name != "*" && !known.clone().any(|known| known == name) {
                let message = format!(
                    "error: unable to find container named {name:?}. It has {}.",
                    words::list(known.clone())
                );
                let suggestions: Vec<_> = known
                    .map(|known| line.replacing(&format!("{name}="), &format!("{known}=")))
                    .collect();
                return Err(CommandError { message, suggestions });
            }
            if image.is_empty() {
                return Err(CommandError::new(format!("Give {name} an image after the = sign.")));
            }
            spec.containers
                .iter_mut()
                .filter(|container| name == "*" || container.name == name)
                .for_each(|container| container.image = image.into());
        }
        let mut template = Template { spec: Rc::new(spec), ..(**old).clone() };
        if line.has("record") {
            template.written.change_cause =
                format!("kubectl {}", line.spelled_out(|_| true)).into();
        }
        Ok((id, template))
    };
    let workloads = workloads_that(
        |kind| kind.can_roll() || kind.can_scale() && !kind.has_groups(),
        "given a new image",
        Targets::parse(&targets, line)?,
        cluster,
    )?;
    let templates = workloads.into_iter().map(with_images).collect::<Checked<Vec<_>>>()?;
    let is_new = templates.iter().any(|(id, template)| {
        template.identity() != cluster.workloads[*id].spec.template.identity()
    });
    let wording = if is_new {
        ("image updated", ROLLS_OUT)
    } else {
        ("unchanged", "The image is the same, so nothing rolls out.")
    };
    update(move |plane| {
        change_workloads(plane, templates, wording, |workload, template| {
            workload.template = Rc::new(template)
        })
    })
}

pub fn deschedule(words: &[&str], line: &CommandLine, _: &Cluster) -> Checked<Update> {
    no_words(words)?;
    if line.has("namespace") {
        return Err(CommandError::new("deschedule acts on every namespace, so it takes no -n."));
    }
    update(|plane| plane.call(Descheduler::run))
}

pub fn complete_scale(words: &[&str], cluster: &Cluster) -> Vec<String> {
    match words {
        [] => suggest::workloads(Kind::can_scale, cluster),
        _ => fixed(&["--replicas="]),
    }
}

pub fn complete_set(words: &[&str], cluster: &Cluster) -> Vec<String> {
    match words {
        [] => suggest::workloads(Kind::can_roll, cluster),
        [target, ..] => {
            let name = target.rsplit('/').next();
            let named = cluster.workloads.iter().find(|(_, live)| name == Some(&live.spec.name));
            let containers =
                named.into_iter().flat_map(|(_, live)| &live.spec.template.spec.containers);
            containers.map(|each| format!("{}={}", each.name, each.image)).collect()
        }
    }
}
