//! What the page and the figures show of nodes that come and go, and of their cost.

use skewlab::playground::offers::{GetOffers, OfferSubject};
use skewlab::playground::resilience::{Analyse, ResilienceSection, Topic};
use skewlab::playground::sharing::{Content, Document, OpenLink, Share, ShareOptions};
use skewlab::playground::*;

use crate::support::*;

/// An m5.large holds two of its pods, and costs $0.096 an hour.
fn web_and_pool() -> String {
    fixture("autoscaling/web-and-pool.yaml")
}

fn lab(manifests: &str, commands: &[&str]) -> Lab {
    let commands = commands.iter().map(ToString::to_string).collect();
    Lab::of(Scenario { commands, ..Scenario::new(manifests) })
}

fn first_frame(lab: &mut Lab, is_wanted: impl Fn(&Frame) -> bool) -> Frame {
    let steps = lab.outline.timeline.as_ref().unwrap().steps;
    (0..=steps).map(|step| lab.frame(step)).find(is_wanted).expect("no step is as wanted")
}

fn launch(lab: &mut Lab) -> Frame {
    first_frame(lab, |frame| frame.root.fleet.arriving == 3)
}

fn export(lab: &mut Lab, step: u32, format: ExportFormat) -> String {
    let frame = FrameRequest { step, ..FrameRequest::default() };
    lab.session.ask(Export { frame, format, grouping: DiagramGrouping::Topology }).unwrap()
}

fn capacity_and_cost(lab: &mut Lab) -> Vec<ResilienceSection> {
    loop {
        let report = lab.session.ask(Analyse { topic: Topic::Capacity, workload: None }).unwrap();
        if report.progress.is_none() {
            return report.sections;
        }
    }
}

fn offered(lab: &mut Lab, subject: OfferSubject) -> Vec<String> {
    let sections = lab.session.ask(GetOffers(subject)).unwrap();
    let offers = sections.into_iter().flat_map(|section| section.offers);
    offers.filter(|offer| !offer.unfinished).map(|offer| offer.line).collect()
}

#[test]
fn a_pool_needs_no_cluster_and_shows_the_zones_that_could_have_nodes() {
    let mut lab = Lab::new(&web_and_pool());
    assert!(lab.outline.starts_empty && lab.outline.fit.is_none());
    let start = lab.frame(0).root;
    assert_eq!((start.node_count, start.groups.len()), (0, 3));
    assert!(start.groups.iter().all(|zone| zone.is_vacant() && zone.fleet.can_grow));
}

#[test]
fn a_node_is_drawn_from_its_launch_and_is_a_domain_once_it_registers() {
    let mut lab = Lab::new(&web_and_pool());
    let countdown = |frame: &Frame| {
        let node = nodes_of(&frame.root)[0];
        assert_eq!((node.health, node.taints.len()), (Health::Ready, 0));
        (node.arrival().unwrap().countdown(frame.time_ms), frame.root.groups[0].domains.len())
    };
    assert_eq!(countdown(&launch(&mut lab)), ("ready in 1:00".into(), 0));
    let registered = first_frame(&mut lab, |frame| frame.root.node_count == 3);
    assert_eq!(countdown(&registered), ("ready in 0:15".into(), 1));
    assert_eq!(lab.outline.timeline.as_ref().unwrap().waits[0].kind, WaitKind::NodeStarting);
}

#[test]
fn the_working_sets_the_autoscalers_domains_beside_the_schedulers() {
    let lines: Vec<_> = (launch(&mut Lab::new(&web_and_pool())).why.working.iter())
        .flat_map(WorkingPart::lines)
        .collect();
    let has = |start: &str| lines.iter().any(|line| line.starts_with(start));
    assert!(has("How each counts by zone (Zone, Karpenter, Scheduler"), "{lines:#?}");
    assert!(has("- us-east-1a, 2 pods, not seen"), "{lines:#?}");
}

#[test]
fn a_pending_pod_is_explained_by_the_refusal() {
    let why = Lab::new(&(web_and_pool() + "  limits: {cpu: 2}\n")).last().why;
    assert!(why.sentence.starts_with("Karpenter adds no node."), "{}", why.sentence);
    assert!(why.sentence.contains("limit") && why.event.is_some(), "{}", why.sentence);
}

#[test]
fn the_cost_is_given_by_zone_and_over_time() {
    let mut lab = lab(&web_and_pool(), &["scale deploy/web --replicas=0"]);
    let root = launch(&mut lab).root;
    assert_eq!(root.fleet_summary().unwrap(), "3 nodes on their way, $0.288/h at example prices");
    assert_eq!(root.groups[0].fleet.cost, Some(Price::from_dollars(0.096)));
    let chart = lab.session.ask(GetCharts { workload: None }).unwrap().pop().unwrap();
    let values: Vec<_> = chart.points.iter().map(|point| chart.value_text(point.value)).collect();
    assert_eq!((&*chart.label, chart.note.as_deref()), ("cost", Some("example prices")));
    assert_eq!(values, ["$0/h", "$0.288/h", "$0.192/h", "$0.096/h", "$0/h"]);
}

#[test]
fn every_kind_of_figure_has_the_nodes_on_their_way_and_labels_example_prices() {
    let mut lab = Lab::new(&web_and_pool());
    let (step, theme, detail) = (launch(&mut lab).step, FigureTheme::Light, FigureDetail::Fit);
    let of_step = ["ready in 1:00", "$0.096/h", "at example prices"];
    let of_run = ["3 nodes on their way", "$0.288/h", "The prices are examples"];
    for (format, step, texts) in [
        (ExportFormat::Picture(theme, detail), step, of_step),
        (ExportFormat::Animation(theme, detail), 0, ["could have nodes", of_step[0], of_step[2]]),
        (ExportFormat::Svg { dark: false }, step, of_step),
        (ExportFormat::Mermaid, step, of_step),
        (ExportFormat::Storyboard(theme), 0, of_run),
        (ExportFormat::StoryboardMermaid, 0, of_run),
    ] {
        let figure = export(&mut lab, step, format).replace("#58;", ":").replace("#36;", "$");
        assert!(texts.iter().all(|text| figure.contains(text)), "{format:?}: {figure}");
    }
}

#[test]
fn a_victim_and_the_room_that_it_leaves_are_marked() {
    let pod = |name, field| {
        format!(
            "---\n{{apiVersion: v1, kind: Pod, metadata: {{name: {name}}}, spec: {{{field}, \
             containers: [{{name: main, image: x, resources: {{requests: {{cpu: 6}}}}}}]}}}}\n"
        )
    };
    let mut lab = Lab::new(
        &(node("n1", "a")
            + &pod("low", "nodeName: n1")
            + &pod("high", "priorityClassName: system-node-critical")),
    );
    let frame = first_frame(&mut lab, |frame| nodes_of(&frame.root)[0].held.is_some());
    assert!(nodes_of(&frame.root)[0].pods.shown[0].is_preempted);
    for format in
        [ExportFormat::Mermaid, ExportFormat::Picture(FigureTheme::Light, FigureDetail::Fit)]
    {
        let figure = export(&mut lab, frame.step, format);
        assert!(figure.contains("preempted") && figure.contains("held for high"), "{figure}");
    }
}

#[test]
fn a_link_keeps_every_autoscalers_documents_and_gives_the_same_run() {
    let hpa = "---\n{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: \
        {minReplicas: 6, maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}\n";
    let machine = "---\n{apiVersion: skewlab/v1, kind: InstanceType, metadata: {name: m5.large}, spec: \
        {capacity: {cpu: 2, memory: 8Gi, pods: 20}, offerings: [{zone: east, price: 0.5}]}}\n";
    let group = "---\n{apiVersion: skewlab/v1, kind: NodeGroup, metadata: {name: small}, spec: {maxSize: 9, \
        price: 0.25, template: {metadata: {labels: {topology.kubernetes.io/zone: east}}, \
        status: {allocatable: {cpu: 2, memory: 8Gi, pods: 20}}}}}\n";
    let web = web_and_pool().split("---").next().unwrap().to_owned();
    for (manifests, cost) in [
        (web_and_pool() + hpa, "$0.576/h"),
        (web_and_pool() + hpa + machine, "$2.50/h"),
        (web + hpa + group, "$1.25/h"),
    ] {
        let mut before = lab(&manifests, &["load deploy/web --pods=9"]);
        let content = Content::Scenario(Document::new(before.scenario.clone()).into());
        let link = before.session.ask(Share(content, ShareOptions::default())).unwrap().fragment;
        let Ok(Content::Scenario(opened)) = before.session.ask(OpenLink(link.unwrap())) else {
            panic!("the link does not open")
        };
        let mut after = Lab::of(opened.scenario);
        assert_eq!(after.outline.timeline, before.outline.timeline);
        assert_eq!(after.last().root, before.last().root);
        assert_eq!(after.last().root.fleet.cost.unwrap().to_string(), cost);
    }
}

#[test]
fn surviving_a_zone_and_each_max_skew_have_a_cost() {
    let sections = capacity_and_cost(&mut Lab::new(&web_and_pool()));
    assert_eq!(sections[0].headline, "There is room for at least 96 replicas of web");
    let cells = |section: &ResilienceSection, row: usize| -> Vec<String> {
        section.rows[row].cells.iter().map(|cell| cell.text.clone()).collect()
    };
    assert_eq!(sections[1].headline, "Surviving the loss of a zone costs $0.288/h more");
    assert_eq!(cells(&sections[1], 0), ["2-2-2", "4", "3", "$0.288/h"]);
    assert_eq!(cells(&sections[1], 1), ["3-3-3", "6", "6", "$0.576/h"]);
    assert_eq!(cells(&sections[2], 0).last().unwrap(), "$0.288/h");
    assert!(sections[1..].iter().all(|it| it.notes.concat().contains("prices are examples")));
    let fixed = capacity_and_cost(&mut Lab::new(&spread(3)));
    assert!(fixed.iter().all(|section| !section.head.contains(&"Cost".into())));
}

#[test]
fn the_new_commands_are_offered_only_with_their_objects() {
    let hpa = "---\n{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: \
        {maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}}\n";
    let new_offers = |lab: &mut Lab| -> Vec<String> {
        let lines = [OfferSubject::Scaling, OfferSubject::Outages].map(|it| offered(lab, it));
        let is_new = |line: &String| {
            ["load", "exhaust", "restock", "interrupt"].iter().any(|verb| line.starts_with(verb))
        };
        lines.concat().into_iter().filter(is_new).collect()
    };
    assert!(new_offers(&mut Lab::new(&spread(3))).is_empty());
    let (manifests, first) =
        (web_and_pool().replace("on-demand", "spot") + hpa, "exhaust us-east-1c");
    let lines = new_offers(&mut lab(&manifests, &[first]));
    for wanted in
        ["load deployment/web --pods=9", "restock --all", "exhaust m5.large", "interrupt general-1"]
    {
        assert!(lines.iter().any(|line| line == wanted), "{wanted}: {lines:#?}");
    }
    assert!(!lines.iter().any(|line| line == first));
    for line in lines {
        assert_eq!(
            run(&manifests, &[first, &line]).list("commands")[1]["outcome"],
            "done",
            "{line}"
        );
    }
}
