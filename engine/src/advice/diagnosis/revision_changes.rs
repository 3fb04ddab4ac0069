//! What differs between a workload's current revision and the one before it.

use std::collections::BTreeSet;

use crate::advice::context::{LintContext, written};
use crate::cluster::{Cluster, RevisionId};
use crate::model::{PodSpec, Template, amount_text, words};

#[derive(Default)]
pub struct RevisionChanges {
    /// It ends in a space, or is empty if there is no earlier revision.
    pub sentence: String,
    pub bear_on_placement: bool,
}

impl RevisionChanges {
    pub fn of(context: &LintContext) -> Self {
        let (cluster, current) = (context.cluster, context.cluster.workloads[context.id].current);
        let earlier = cluster.history(context.id).into_iter().filter(|id| Some(*id) != current);
        let earlier = earlier.max_by_key(|id| cluster.revisions[*id].counts.active > 0);
        let Some((old, new)) = earlier.zip(current) else { return Self::default() };
        let templates = [old, new].map(|id| &*cluster.revisions[id].revision.template);
        // A dump may have only the pods of the old revision, and not its template.
        let specs = match (pod_spec(cluster, old), pod_spec(cluster, new)) {
            (Some(old), Some(new)) if templates[0].spec == templates[1].spec => [old, new],
            _ => templates.map(|template| &*template.spec),
        };
        let mut changes = requests(specs);
        changes.extend(fields(templates));
        let bear_on_placement = !changes.is_empty();
        changes.extend(images(specs));
        let number = cluster.revisions[new].number;
        let sentence = match changes.is_empty() {
            true => format!("Revision {number} changes nothing that bears on placement. "),
            false => format!("Revision {number} changes {}. ", words::list(changes)),
        };
        Self { sentence, bear_on_placement }
    }
}

fn pod_spec(cluster: &Cluster, revision: RevisionId) -> Option<&PodSpec> {
    Some(&cluster.class_of(*cluster.revisions[revision].pods.last()?).spec)
}

fn requests(specs: [&PodSpec; 2]) -> Vec<String> {
    let [old, new] = specs.map(|spec| &spec.requests.real);
    let names: BTreeSet<_> = old.iter().chain(new.iter()).map(|(name, _)| name).collect();
    let changed = names.into_iter().filter(|name| old.get(name) != new.get(name));
    let told = changed.map(|name| {
        let [old, new] = [old, new].map(|requests| amount_text(name, requests.get(name)));
        format!("the {name} request from {old} to {new}")
    });
    told.collect()
}

fn fields([old_template, new_template]: [&Template; 2]) -> Vec<String> {
    let (old, new) = (&old_template.spec, &new_template.spec);
    let all = [
        ("nodeSelector", old.node_selector != new.node_selector),
        ("the node affinity", old.node_affinity != new.node_affinity),
        ("the pod affinity", old.pod_terms != new.pod_terms),
        ("topologySpreadConstraints", old.spread != new.spread),
        ("the tolerations", old.tolerations != new.tolerations),
        ("the host ports", old.host_ports != new.host_ports),
        ("the claims", old.claims != new.claims || old.ephemeral_claims != new.ephemeral_claims),
        ("priorityClassName", old.priority_class != new.priority_class),
        ("runtimeClassName", old.runtime_class != new.runtime_class),
        ("schedulingGates", old.gates != new.gates),
        ("the labels", written(&old_template.labels) != written(&new_template.labels)),
    ];
    all.into_iter().filter(|(_, differs)| *differs).map(|(name, _)| name.into()).collect()
}

fn images([old, new]: [&PodSpec; 2]) -> impl Iterator<Item = String> {
    new.containers.iter().filter_map(|own| {
        let before = &old.containers.iter().find(|before| before.name == own.name)?.image;
        (*before != own.image).then(|| format!("the image from {before} to {}", own.image))
    })
}
