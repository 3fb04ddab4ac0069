//! The commands that the page's menus offer. A new command follows the last one, so they are
//! chosen for the cluster as the run left it.

mod autoscaling;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Refusal, Request, Session};
use crate::cluster::{Cluster, LiveNode, PodId, WorkloadId};
use crate::kubectl;
use crate::model::words::{in_namespace, shell_word};
use crate::model::{Effect, Kind, Workload, keys};
use crate::simulation::Place;

/// For each section of a menu about the whole cluster.
const MOST: usize = 12;
const TAINT: &str = "maintenance";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum OfferSubject {
    Node(String),
    Group(Place),
    /// A `PodView::id`.
    Pod(String),
    /// A `WorkloadView::id`.
    Workload(u32),
    Scaling,
    Rollouts,
    Drains,
    Outages,
    Upgrades,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OfferSection {
    pub title: String,
    pub offers: Vec<Offer>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub label: String,
    pub line: String,
    /// The user is to finish the line at the prompt.
    pub unfinished: bool,
}

fn offer(label: &str, line: String) -> Offer {
    Offer { label: label.into(), line, unfinished: label.ends_with('…') }
}

/// The commands for a menu.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GetOffers(pub OfferSubject);

impl Request for GetOffers {
    type Reply = Vec<OfferSection>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        Ok(offers(session.shown()?.run.cluster(), &self.0))
    }
}

fn offers(cluster: &Cluster, subject: &OfferSubject) -> Vec<OfferSection> {
    let section = |title: &str, offers| OfferSection { title: title.into(), offers };
    let of_workloads = |can: fn(Kind) -> bool, offers: fn(&Cluster, WorkloadId) -> Vec<Offer>| {
        let able = cluster.workloads.iter().filter(|(_, live)| can(live.spec.kind));
        able.take(MOST)
            .map(|(id, live)| section(&live.spec.target(), offers(cluster, id)))
            .collect()
    };
    let mut sections: Vec<OfferSection> = match subject {
        OfferSubject::Node(name) => {
            vec![section(name, Nodes::named(cluster, name).all_offers())]
        }
        OfferSubject::Group(place) => {
            let nodes = Nodes::within(cluster, place);
            vec![section(&nodes.name, nodes.all_offers())]
        }
        OfferSubject::Pod(key) => {
            let offers = cluster.pod_by_key(key).map(|pod| for_pod(cluster, pod));
            vec![section(key.rsplit('/').next().unwrap_or(key), offers.unwrap_or_default())]
        }
        OfferSubject::Workload(id) => {
            let found = cluster.workloads.iter().filter(|(each, _)| each.0 == *id);
            found.map(|(id, live)| section(&live.spec.name, for_workload(cluster, id))).collect()
        }
        OfferSubject::Scaling => of_workloads(Kind::can_scale, scaling),
        OfferSubject::Rollouts => of_workloads(Kind::can_roll, rollouts),
        OfferSubject::Drains => {
            across_cluster(cluster, "Uncordon", |live| live.node.unschedulable, Nodes::drain)
        }
        OfferSubject::Upgrades => upgrades(cluster),
        OfferSubject::Outages => {
            let mut sections = across_cluster(cluster, "Recover", |live| live.down, Nodes::fail);
            // The list of single nodes is the longest, so it stays last.
            let last = sections.len() - 1;
            sections.splice(last..last, autoscaling::cloud_troubles(cluster));
            sections
        }
    };
    sections.retain(|section| !section.offers.is_empty());
    sections
}

fn for_pod(cluster: &Cluster, pod: PodId) -> Vec<Offer> {
    let name = in_namespace(cluster.pod_name(pod), &cluster.class_of(pod).namespace);
    let delete = match cluster.pods[pod].status.terminating {
        true => offer("Delete by force", format!("delete pod {name} --force")),
        false => offer("Delete", format!("delete pod {name}")),
    };
    vec![
        offer("Describe", format!("describe pod {name}")),
        delete,
        offer("Label…", format!("label pod {name} --overwrite ")),
    ]
}

fn for_workload(cluster: &Cluster, id: WorkloadId) -> Vec<Offer> {
    let Workload { kind, namespace, .. } = &*cluster.workloads[id].spec;
    let mut offers = if kind.can_scale() { scaling(cluster, id) } else { Vec::new() };
    if kind.can_roll() {
        offers.extend(rollouts(cluster, id));
    }
    offers.push(offer("Run the descheduler", "deschedule".into()));
    offers.push(offer("List pods", format!("get {} -o wide", in_namespace("pods", namespace))));
    offers
}

fn scaling(cluster: &Cluster, id: WorkloadId) -> Vec<Offer> {
    let spec = &cluster.workloads[id].spec;
    let (now, line) = (spec.replicas, format!("scale {} --replicas=", spec.target()));
    let mut counts = vec![now * 2, now + 1, now.saturating_sub(1), now / 2];
    counts.retain(|count| *count != now);
    counts.dedup();
    let to = |count| offer(&format!("Scale from {now} to {count}"), format!("{line}{count}"));
    let offers = counts.into_iter().map(to).chain([offer("Scale to…", line.clone())]);
    autoscaling::loads(cluster, spec).into_iter().chain(offers).collect()
}

fn rollouts(cluster: &Cluster, id: WorkloadId) -> Vec<Offer> {
    let live = &cluster.workloads[id];
    let target = live.spec.target();
    if live.spec.update.paused {
        return vec![offer("Resume the rollout", format!("rollout resume {target}"))];
    }
    let mut offers = vec![offer("Restart", format!("rollout restart {target}"))];
    offers.extend(live.spec.template.spec.containers.first().map(|container| {
        let change = shell_word(&format!("{}={}", container.name, next_image(&container.image)));
        offer("Roll out a new image", format!("set image {target} {change}"))
    }));
    if cluster.history(id).len() > 1 {
        offers.push(offer("Undo the last rollout", format!("rollout undo {target}")));
    }
    offers
}

/// `web:1.4` gives `web:1.5`, and an image without a numbered tag gets `v2`.
fn next_image(image: &str) -> String {
    let image = image.split('@').next().unwrap_or(image);
    let (name, tag) =
        image.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((image, ""));
    let (stem, digits) = tag.split_at(tag.trim_end_matches(|it: char| it.is_ascii_digit()).len());
    match digits.parse::<u32>() {
        Ok(number) => format!("{name}:{stem}{}", u64::from(number) + 1),
        Err(_) => format!("{name}:v2"),
    }
}

/// One verb for each zone, rack and node that it has not hit yet, after the way back.
fn across_cluster<'a>(
    cluster: &'a Cluster,
    undo: &str,
    is_hit: fn(&LiveNode) -> bool,
    hit: fn(&Nodes<'a>) -> Offer,
) -> Vec<OfferSection> {
    let live_nodes = || cluster.live_nodes().map(|(_, live)| live);
    let for_each = |groups: &mut dyn Iterator<Item = Nodes<'a>>| {
        let spared = groups.filter(|nodes| !nodes.members.iter().all(|live| is_hit(live)));
        spared.take(MOST).map(|nodes| hit(&nodes)).collect()
    };
    let hit_names: Vec<_> =
        live_nodes().filter(|live| is_hit(live)).map(|live| shell_word(&live.node.name)).collect();
    let back = (!hit_names.is_empty()).then(|| {
        let label = format!("{undo} {}", crate::model::words::list(&hit_names));
        offer(&label, format!("{} {}", undo.to_ascii_lowercase(), hit_names.join(" ")))
    });
    let mut sections =
        vec![OfferSection { title: undo.into(), offers: back.into_iter().collect() }];
    for (title, key) in [("Regions", keys::REGION), ("Zones", keys::ZONE), ("Racks", keys::RACK)] {
        let values: BTreeSet<&str> =
            live_nodes().filter_map(|live| Some(live.node.labels.get(key)?.as_str())).collect();
        if values.len() > 1 {
            let places = values.into_iter().map(|value| Place::default().within(key, Some(value)));
            let offers = for_each(&mut places.map(|place| Nodes::within(cluster, &place)));
            sections.push(OfferSection { title: title.into(), offers });
        }
    }
    let offers = for_each(&mut live_nodes().map(|live| Nodes::named(cluster, &live.node.name)));
    sections.push(OfferSection { title: "Nodes".into(), offers });
    sections
}

/// For each node pool, or for all the nodes if they are in none.
fn upgrades(cluster: &Cluster) -> Vec<OfferSection> {
    let pools = cluster.live_nodes().filter_map(|(_, live)| {
        keys::NODE_POOLS.iter().find_map(|key| Some((live.node.labels.get(key)?, *key)))
    });
    let mut targets: Vec<_> = BTreeSet::from_iter(pools)
        .into_iter()
        .map(|(pool, key)| {
            (format!("Pool {pool}"), format!("-l {}", shell_word(&format!("{key}={pool}"))))
        })
        .collect();
    if targets.is_empty() && !cluster.node_order.is_empty() {
        targets.push(("All nodes".into(), "--all".into()));
    }
    let section = |(title, target)| {
        let ways = [
            ("Replace one by one", ""),
            ("With a surge of 3", " --max-surge=3"),
            ("With no surge", " --max-surge=0 --max-unavailable=1"),
        ];
        let offers = ways.map(|(label, flags)| offer(label, format!("upgrade {target}{flags}")));
        OfferSection { title, offers: offers.into() }
    };
    targets.into_iter().take(MOST).map(section).collect()
}

/// One node, or those of a place.
struct Nodes<'a> {
    cluster: &'a Cluster,
    name: String,
    /// Names them in a command.
    target: String,
    members: Vec<&'a LiveNode>,
}

impl<'a> Nodes<'a> {
    fn named(cluster: &'a Cluster, name: &str) -> Self {
        let members: Vec<_> =
            cluster.node_named(name).map(|id| &cluster.nodes[id]).into_iter().collect();
        Self { cluster, name: name.into(), target: shell_word(name), members }
    }

    fn within(cluster: &'a Cluster, place: &Place) -> Self {
        let is_member = |live: &&LiveNode| {
            place.0.iter().all(|it| {
                live.node.labels.get(&it.key).map(|value| value.as_str()) == it.value.as_deref()
            })
        };
        Self {
            cluster,
            name: place.0.last().and_then(|it| it.value.clone()).unwrap_or("these nodes".into()),
            target: format!("-l {}", place.selector()),
            members: cluster.live_nodes().map(|(_, live)| live).filter(is_member).collect(),
        }
    }

    fn drain(&self) -> Offer {
        let pods = self.members.iter().flat_map(|live| live.pods.iter().copied());
        let line = kubectl::drain_command(&self.target, pods, self.cluster);
        offer(&format!("Drain {}", self.name), line)
    }

    fn fail(&self) -> Offer {
        offer(&format!("Fail {}", self.name), format!("fail {}", self.target))
    }

    fn all_offers(&self) -> Vec<Offer> {
        let target = &self.target;
        let any = |test: &dyn Fn(&LiveNode) -> bool| self.members.iter().any(|live| test(live));
        let is_tainted = |live: &LiveNode| live.node.has_taint(TAINT, Effect::NoSchedule);
        let exist = !self.members.is_empty();
        let taint = format!("taint node {target} {TAINT}");
        let candidates = [
            (any(&|it| !it.node.unschedulable), offer("Cordon", format!("cordon {target}"))),
            (any(&|it| it.node.unschedulable), offer("Uncordon", format!("uncordon {target}"))),
            (exist, self.drain()),
            (any(&|it| !it.down), self.fail()),
            (any(&|it| it.down), offer("Recover", format!("recover {target}"))),
            (exist && !any(&is_tainted), offer("Taint", format!("{taint}=true:NoSchedule"))),
            (exist && !any(&|it| !is_tainted(it)), offer("Remove the taint", format!("{taint}-"))),
            (exist, offer("Label…", format!("label node {target} --overwrite "))),
            (exist, offer("Delete", format!("delete node {target}"))),
        ];
        candidates.into_iter().filter_map(|(fits, offer)| fits.then_some(offer)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simulation::{Ending, Run, Scenario};

    const EXAMPLE: &str = include_str!("../../../../static/example.yaml");

    fn run(commands: &[&str]) -> Run {
        let commands = commands.iter().map(ToString::to_string).collect();
        crate::kubectl::run(Scenario { commands, ..Scenario::new(EXAMPLE) })
    }

    #[test]
    fn every_finished_offer_is_accepted() {
        let histories: [&[&str]; 2] = [
            &[],
            &[
                "rollout restart deploy/inference",
                "cordon gpu-a2",
                "taint node gpu-a1 maintenance=true:NoSchedule",
                "fail gpu-a1",
            ],
        ];
        for history in histories {
            let before = run(history);
            let cluster = before.cluster();
            let mut subjects = vec![
                OfferSubject::Node("gpu-a1".into()),
                OfferSubject::Group(Place::default().within(keys::ZONE, Some("zone-a"))),
                OfferSubject::Workload(0),
                OfferSubject::Scaling,
                OfferSubject::Rollouts,
                OfferSubject::Drains,
                OfferSubject::Outages,
                OfferSubject::Upgrades,
            ];
            subjects.extend(
                cluster.present_pods().map(|(id, _)| OfferSubject::Pod(cluster.pod_key(id))),
            );
            for subject in subjects {
                let sections = offers(cluster, &subject);
                assert!(!sections.is_empty(), "{subject:?}");
                for offer in sections.iter().flat_map(|it| &it.offers).filter(|it| !it.unfinished) {
                    let after = run(&[history, &[&offer.line]].concat());
                    let ending = &after.commands.last().unwrap().ending;
                    assert!(!matches!(ending, Ending::Failed(_)), "{}: {ending:?}", offer.line);
                }
            }
        }
    }

    #[test]
    fn a_drain_has_the_flags_that_its_pods_need() {
        let bare = "{apiVersion: v1, kind: Pod, metadata: {name: cache}, spec: {nodeName: gpu-a1, \
            containers: [{name: main, image: cache}], volumes: [{name: tmp, emptyDir: {}}]}}";
        let run = crate::kubectl::run(Scenario::new(bare));
        let drain = |node| Nodes::named(run.cluster(), node).drain().line;
        assert_eq!(drain("gpu-a1"), "drain gpu-a1 --delete-emptydir-data --force");
        assert_eq!(drain("gpu-a2"), "drain gpu-a2");
    }

    #[test]
    fn what_is_gone_gets_no_offer() {
        let run = run(&["delete node gpu-a1"]);
        for subject in
            [OfferSubject::Node("gpu-a1".into()), OfferSubject::Pod("default/none".into())]
        {
            assert_eq!(offers(run.cluster(), &subject), []);
        }
    }

    #[test]
    fn the_next_image_differs_in_its_tag() {
        for (image, next) in [
            ("web:1.9", "web:1.10"),
            ("web", "web:v2"),
            ("web:latest", "web:v2"),
            ("registry.example:5000/web", "registry.example:5000/web:v2"),
            ("web:v2@sha256:0123", "web:v3"),
        ] {
            assert_eq!(next_image(image), next);
        }
    }
}
