//! The columns that `get` has for each kind of workload.

use super::table::or_none;
use super::{RunAtStep, group_columns};
use crate::cluster::{Failure, RevisionId, WorkloadId};
use crate::kubectl::live;
use crate::model::{ContainerRole, Kind, Selector, Template};

pub fn head(kind: Kind, wide: bool) -> String {
    let own = match kind {
        Kind::Deployment => "READY,UP-TO-DATE,AVAILABLE",
        Kind::StatefulSet => "READY",
        Kind::DaemonSet => "DESIRED,CURRENT,READY,UP-TO-DATE,AVAILABLE,NODE SELECTOR",
        Kind::Job => "STATUS,COMPLETIONS,DURATION",
        Kind::CronJob => "SCHEDULE,TIMEZONE,SUSPEND,ACTIVE,LAST SCHEDULE",
        _ if kind.has_groups() => group_columns::head(kind),
        _ => "DESIRED,CURRENT,READY",
    };
    let more = match kind {
        _ if !wide || kind.has_groups() => "",
        Kind::StatefulSet => ",CONTAINERS,IMAGES",
        _ => ",CONTAINERS,IMAGES,SELECTOR",
    };
    format!("NAME,{own},AGE{more}")
}

/// With the wide ones. A table drops those that its head lacks.
pub fn workload(at: RunAtStep, id: WorkloadId) -> Vec<String> {
    let (cluster, live) = (at.cluster, &at.cluster.workloads[id]);
    let (spec, counts, wanted) = (&live.spec, live.counts, cluster.wanted_pods(id));
    let numbers = |all: &[u32]| all.iter().map(u32::to_string).collect::<Vec<_>>();
    let ready = vec![format!("{}/{wanted}", counts.ready)];
    let own = match spec.kind {
        Kind::Deployment => [ready, numbers(&[cluster.updated(id), counts.available])].concat(),
        Kind::StatefulSet => ready,
        Kind::DaemonSet => {
            // These count nodes, of which a surge gives some two pods.
            let [ready, available] = [counts.ready, counts.available].map(|own| own.min(wanted));
            let selector = or_none(&spec.template.spec.node_selector);
            [numbers(&[wanted, wanted, ready, cluster.updated(id), available]), vec![selector]]
                .concat()
        }
        Kind::Job => job(at, id),
        Kind::CronJob => {
            let own = &live::workload(spec)["spec"];
            let has_fired = !live.pods.is_empty();
            vec![
                or_none(own["schedule"].as_str().unwrap_or_default()),
                or_none(own["timeZone"].as_str().unwrap_or_default()),
                if own["suspend"] == true { "True" } else { "False" }.into(),
                u8::from(counts.active > 0).to_string(),
                or_none(if has_fired { at.age(0) } else { String::new() }),
            ]
        }
        kind if kind.has_groups() => group_columns::cells(cluster, id),
        _ => numbers(&[wanted, counts.active, counts.ready]),
    };
    [vec![spec.name.to_string()], own, vec![at.age(0)], wide(&spec.template, &spec.selector)]
        .concat()
}

fn job(at: RunAtStep, id: WorkloadId) -> Vec<String> {
    let object = live::workload(&at.cluster.workloads[id].spec);
    let (spec, status) = (&object["spec"], &object["status"]);
    let holds = |kind: &&str| {
        let mut conditions = status["conditions"].as_array().into_iter().flatten();
        conditions.any(|own| own["type"] == *kind && own["status"] == "True")
    };
    let state = match ["Complete", "Failed"].into_iter().find(holds) {
        Some(ending) => ending,
        None if matches!(at.cluster.workloads[id].failure, Some(Failure::JobFailed(_))) => "Failed",
        None if at.cluster.is_suspended(id) => "Suspended",
        None if spec["suspend"] == true && !at.cluster.is_queued(id) => "Suspended",
        None => "Running",
    };
    let done = status["succeeded"].as_u64().unwrap_or(0);
    let completions = match (spec["completions"].as_u64(), spec["parallelism"].as_u64()) {
        (Some(wanted), _) => format!("{done}/{wanted}"),
        (None, Some(parallelism @ 2..)) => format!("{done}/1 of {parallelism}"),
        _ => format!("{done}/1"),
    };
    vec![state.into(), completions, if state == "Suspended" { String::new() } else { at.age(0) }]
}

pub fn replica_set(at: RunAtStep, id: RevisionId) -> Vec<String> {
    let live = &at.cluster.revisions[id];
    let born = live.pods.first().map_or(0, |pod| at.cluster.pods[*pod].facts.created);
    let mut cells = vec![live.revision.name.to_string()];
    cells.extend([live.size, live.counts.active, live.counts.ready].map(|own| own.to_string()));
    cells.push(at.age(born));
    cells.extend(wide(&live.revision.template, &live.revision.selector));
    cells
}

fn wide(template: &Template, selector: &Selector) -> Vec<String> {
    let regular = template.spec.containers.iter().filter(|own| own.role == ContainerRole::Regular);
    let (names, images): (Vec<_>, Vec<_>) =
        regular.map(|own| (own.name.as_str(), own.image.as_str())).unzip();
    vec![names.join(","), images.join(","), or_none(selector)]
}
