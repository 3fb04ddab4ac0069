//! The annotations and the "why" panel.

use skewlab::playground::*;

use crate::support::*;

fn pinned(replicas: u32, nodes: &[&str]) -> Lab {
    let pins = (1..).zip(nodes).map(|(number, node)| Pin {
        pod: format!("default/Deployment/web/{number}"),
        node: (*node).into(),
    });
    Lab::new(&spread(replicas)).with(|scenario| scenario.pins = pins.collect())
}

#[test]
fn a_staged_three_one_one_shows_its_arithmetic() {
    let frame = pinned(6, &["gpu-a1", "gpu-a1", "gpu-a2", "gpu-b1", "gpu-c1"]).frame(1);
    let zones = &frame.constraints[0].domains;
    assert_eq!(
        zones.iter().map(|zone| zone.text.as_str()).collect::<Vec<_>>(),
        ["3 + 1 − 1 = 3 > 1", "1 + 1 − 1 = 1 ≤ 1", "1 + 1 − 1 = 1 ≤ 1"]
    );
    assert_eq!(
        zones.iter().map(|zone| zone.holds_minimum).collect::<Vec<_>>(),
        [false, true, true]
    );
    assert_eq!(frame.why.tie.unwrap().nodes, ["gpu-b2", "gpu-c2"]);
    assert!(
        frame.constraints[1]
            .domains
            .iter()
            .all(|host| matches!(host.working, Working::Soft { .. }))
    );
}

#[test]
fn each_count_is_the_number_of_pods_that_it_lights() {
    let mut lab = Lab::new(&spread(6)).with(|scenario| {
        scenario.commands = vec!["rollout restart deploy/web".into(), "fail gpu-c1".into()]
    });
    for step in 0..=lab.outline.timeline.clone().unwrap().steps {
        let frame = lab.frame(step);
        let pods: Vec<_> =
            nodes_of(&frame.root).into_iter().flat_map(|node| &node.pods.shown).collect();
        assert_eq!(frame.constraints.len(), 2);
        for domain in frame.constraints.iter().flat_map(|rule| &rule.domains) {
            assert_eq!(
                pods.iter().filter(|pod| pod.counted_in.contains(&domain.id)).count() as u32,
                domain.count,
                "step {step}, {}",
                domain.name
            );
        }
    }
}

#[test]
fn a_reroll_falls_on_another_node() {
    let mut lab = Lab::new(&spread(1));
    let tie = lab.frame(1).why.tie.unwrap();
    assert_ne!(
        lab.with(|scenario| scenario.seed = tie.reroll_seed).frame(1).why.tie.unwrap().chosen,
        tie.chosen
    );
}

#[test]
fn a_pending_pod_names_the_domain_that_holds_the_minimum() {
    let why = Lab::new(&fixture("cases/dead-zone-blocks-replacements.yaml")).frame(1).why;
    assert_eq!(why.blockers[0].text, "zone-c holds the zone minimum at 0, but c-1 is down.");
    assert!(why.event.unwrap().starts_with(
        "0/5 nodes are available: 1 node(s) had untolerated taint(s), 4 node(s) didn't match"
    ));
}

#[test]
fn a_soft_rule_that_loses_says_to_what() {
    let why = Lab::new(&fixture("cases/soft-spread-outscored.yaml")).last_step().why;
    assert!(
        why.summary.contains("the soft constraint prefers") && why.summary.contains("outweighs it"),
        "{}",
        why.summary
    );
}

#[test]
fn nodes_that_are_not_counted_say_why() {
    let pod =
        format!("nodeSelector: {{{ZONE}: zone-a}}, topologySpreadConstraints: [{HARD_ZONE}],");
    let frame = Lab::new(&workload("Deployment", 1, "", &pod)).frame(1);
    assert_eq!(frame.root.groups[1].domains[0].working, Working::NotCounted);
    assert!(nodes_of(&frame.root)[2].uncounted[0].reason.contains("node selector"));
}

#[test]
fn a_pod_can_be_asked_about_at_a_later_step() {
    let mut lab = Lab::new(&spread(4));
    let second = lab.frame(2).why;
    let later =
        lab.ask(FrameRequest { step: 4, pod: second.pod.clone(), ..FrameRequest::default() });
    assert_eq!(later.why, Why { earlier_step: Some(2), ..second });
}

#[test]
fn the_last_good_run_is_still_shown_after_an_error() {
    let mut lab = Lab::new(&spread(3));
    let before = lab.last();
    let Ok(RunProgress::Finished(outline)) = lab.session.ask(Load(Scenario::new("kind: ["))) else {
        panic!()
    };
    assert_eq!((outline.timeline, lab.last()), (None, before));
}

#[test]
fn a_large_cluster_is_folded_until_a_group_is_opened() {
    let recipe = Recipe { zones: 3, racks_per_zone: Some(5), nodes: 10, has_gpus: true };
    let mut lab =
        Lab::new(&spread(3)).with(|scenario| scenario.cluster = ClusterSource::Generated(recipe));
    let zones = lab.frame(0).root.groups;
    assert!(zones.iter().all(|zone| zone.folded && zone.node_count == 50));
    let opened =
        lab.ask(FrameRequest { unfolded: vec![zones[0].place.clone()], ..FrameRequest::default() });
    assert_eq!(opened.root.groups[0].groups.len(), 5);
}

#[test]
fn pods_are_tried_by_priority_then_in_input_order() {
    let class = "---\napiVersion: scheduling.k8s.io/v1\nkind: PriorityClass\nmetadata: {name: low}\nvalue: -5\n";
    let named = |name: &str, pod: &str| workload("Deployment", 1, "", pod).replace("web", name);
    let text = [
        named("slow", "priorityClassName: low,"),
        named("zed", ""),
        named("abe", ""),
        named("dns", "priorityClassName: system-node-critical,"),
    ];
    let answer = run(&(text.concat() + class), &[]);
    let order: Vec<_> = answer
        .steps("schedule")
        .iter()
        .map(|step| step["pod"].as_str().unwrap().split(['/', '-']).nth(1).unwrap())
        .collect();
    assert_eq!(order, ["dns", "zed", "abe", "slow"]);
}
