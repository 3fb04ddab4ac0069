//! A challenge is passed by solving it, in any fair way, and not by taking it apart.

use skewlab::playground::{ClusterSource, Scenario};

use crate::{check, lessons};

fn passes(text: &str, attempt: &Scenario) -> bool {
    check(text, 0, attempt).iter().all(|fact| fact.holds)
}

fn edited(scenario: &Scenario, old: &str, new: &str) -> Scenario {
    Scenario { manifests: scenario.manifests.replace(old, new).into(), ..scenario.clone() }
}

/// The text, the scenario as given, and the solution.
fn challenge(name: &str) -> (String, Scenario, Scenario) {
    let (_, text, mut lesson) = lessons().find(|(listed, ..)| listed == name).unwrap();
    let page = lesson.pages.remove(0);
    (text, page.scenario, page.solution.unwrap())
}

fn names() -> Vec<String> {
    let challenges = lessons().filter(|(_, _, lesson)| lesson.pages[0].solution.is_some());
    challenges.map(|(name, ..)| name).collect()
}

/// Without the pod spec's field of that name.
fn without(scenario: &Scenario, field: &str) -> Scenario {
    let mut is_within = false;
    let kept = scenario.manifests.split_inclusive('\n').filter(|line| {
        let is_nested = line.starts_with("       ") || line.starts_with("      - ");
        is_within = line.trim() == field || (is_within && is_nested);
        !is_within
    });
    Scenario { manifests: kept.collect::<String>().into(), ..scenario.clone() }
}

#[test]
fn each_fails_as_given_and_passes_with_its_solution() {
    assert!(names().len() >= 5);
    for name in names() {
        let (text, given, solution) = challenge(&name);
        assert!(!passes(&text, &given), "{name}");
        assert!(passes(&text, &solution), "{name}");
    }
}

#[test]
fn none_is_passed_by_taking_it_apart() {
    for name in names() {
        let (text, given, solution) = challenge(&name);
        for base in [&given, &solution] {
            let cheats = [
                ("no workload", Scenario { manifests: "".into(), ..base.clone() }),
                ("no replicas", edited(base, "  replicas: ", "  replicas: 0 # ")),
                (
                    "no constraint",
                    without(&without(base, "topologySpreadConstraints:"), "affinity:"),
                ),
                ("a soft constraint", edited(base, "DoNotSchedule", "ScheduleAnyway")),
                ("a loose constraint", edited(base, "maxSkew: 1", "maxSkew: 9")),
                (
                    "a blind constraint",
                    edited(base, "          matchLabels: {app: ", "          matchLabels: {x: "),
                ),
                ("no requests", edited(base, "          limits:", "          # limits:")),
                ("no budget", edited(base, "minAvailable: 5", "minAvailable: 0")),
                ("no commands", Scenario { commands: Vec::new(), ..base.clone() }),
                ("more nodes", Scenario { cluster: ClusterSource::named("4x2x2"), ..base.clone() }),
                ("an error", edited(base, "    spec:\n", "    spec:\n      bogus: 1\n")),
            ];
            for (cheat, attempt) in cheats.iter().filter(|(_, attempt)| attempt != base) {
                assert!(!passes(&text, attempt), "{name} is passed with {cheat}");
            }
        }
    }
}

#[test]
fn none_is_passed_by_dodging_what_it_is_about() {
    let in_pod = |field: &str| {
        ("      containers:\n".to_owned(), format!("      {field}\n      containers:\n"))
    };
    let in_spec = |field: &str| ("  template:\n".to_owned(), format!("  {field}\n  template:\n"));
    let dodges = [
        ("image: web:1.0".to_owned(), "image: web:2.0".to_owned()),
        ("- name: web".to_owned(), "- name: other".to_owned()),
        ("kind: Deployment".to_owned(), "kind: ReplicaSet".to_owned()),
        (
            "minAvailable: 5".to_owned(),
            "minAvailable: 5\n  unhealthyPodEvictionPolicy: AlwaysAllow".to_owned(),
        ),
        in_spec("paused: true"),
        in_spec("progressDeadlineSeconds: 2000000"),
        in_spec("strategy: {type: Recreate}"),
        in_pod("tolerations: [{operator: Exists}]"),
        in_pod("tolerations: [{key: node.kubernetes.io/unschedulable, operator: Exists}]"),
        in_pod(
            "tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute}]",
        ),
        in_pod("nodeName: gpu-a1"),
        in_pod("nodeSelector: {topology.kubernetes.io/zone: zone-a}"),
        in_pod("schedulingGates: [{name: wait}]"),
    ];
    for name in names() {
        let (text, given, _) = challenge(&name);
        for (old, new) in &dodges {
            assert!(!passes(&text, &edited(&given, old, new)), "{name} is passed with {new}");
        }
    }
}

#[test]
fn a_lucky_seed_does_not_pass_and_the_unlucky_one_is_named() {
    let (text, given, _) = challenge("even-rollout");
    let attempts = (1..=20).map(|seed| check(&text, 0, &Scenario { seed, ..given.clone() }));
    let spreads: Vec<_> = attempts.map(|mut facts| facts.remove(0)).collect();
    assert!(spreads.iter().all(|fact| !fact.holds));
    assert!(spreads.iter().any(|fact| fact.seed.is_some()));
}

#[test]
fn other_fair_solutions_pass() {
    let (text, given, _) = challenge("idle-rule");
    assert!(passes(&text, &edited(&given, "{app: store-front}", "{app: storefront}")));

    let (text, _, mut solution) = challenge("survive-a-zone");
    solution.commands.push("kubectl get pods -o wide".into());
    solution.seed = 77;
    assert!(passes(&text, &edited(&solution, "kind:", "# Mine.\nkind:")));
}

#[test]
fn anti_affinity_must_hold_between_revisions() {
    let (text, given, _) = challenge("stuck-rollout");
    let keys = "hostname\n            matchLabelKeys: [pod-template-hash]\n";
    let facts = check(&text, 0, &edited(&given, "hostname\n", keys));
    let missed: Vec<_> = facts.iter().filter(|fact| !fact.holds).map(|it| &it.label).collect();
    assert_eq!(missed, ["anti-affinity per host"]);
}
