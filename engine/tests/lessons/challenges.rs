//! A challenge is passed by solving it, in any fair way, and not by taking it apart.

use skewlab::playground::lessons::Fact;
use skewlab::playground::{ClusterSource, Scenario};

use crate::{check, lessons};

struct Challenge {
    name: String,
    text: String,
    page: usize,
    given: Scenario,
    solution: Scenario,
}

impl Challenge {
    fn judge(&self, attempt: &Scenario) -> Vec<Fact> {
        check(&self.text, self.page, attempt)
    }

    fn passes(&self, attempt: &Scenario) -> bool {
        self.judge(attempt).iter().all(|fact| fact.holds)
    }
}

fn edited(scenario: &Scenario, old: &str, new: &str) -> Scenario {
    Scenario { manifests: scenario.manifests.replace(old, new).into(), ..scenario.clone() }
}

/// Those on every page of every lesson.
fn challenges() -> impl Iterator<Item = Challenge> {
    lessons().flat_map(|(name, text, lesson)| {
        lesson.pages.into_iter().enumerate().filter_map(move |(page, view)| {
            let (given, solution) = (view.scenario, view.solution?);
            Some(Challenge { name: name.clone(), text: text.clone(), page, given, solution })
        })
    })
}

fn challenge(name: &str) -> Challenge {
    challenges().find(|challenge| challenge.name == name).unwrap()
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
    assert!(challenges().count() >= 15);
    for challenge in challenges() {
        let Challenge { name, given, solution, .. } = &challenge;
        assert!(!challenge.passes(given), "{name}");
        assert!(challenge.passes(solution), "{name}");
    }
}

#[test]
fn none_is_passed_by_taking_it_apart() {
    for challenge in challenges() {
        let Challenge { name, given, solution, .. } = &challenge;
        for base in [given, solution] {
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
                assert!(!challenge.passes(attempt), "{name} is passed with {cheat}");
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
    for challenge in challenges() {
        let Challenge { name, given, .. } = &challenge;
        for (old, new) in &dodges {
            assert!(!challenge.passes(&edited(given, old, new)), "{name} is passed with {new}");
        }
    }
}

#[test]
fn a_lucky_seed_does_not_pass_and_the_unlucky_one_is_named() {
    let challenge = challenge("even-rollout");
    let given = &challenge.given;
    let attempts = (1..=20).map(|seed| challenge.judge(&Scenario { seed, ..given.clone() }));
    let spreads: Vec<_> = attempts.map(|mut facts| facts.remove(0)).collect();
    assert!(spreads.iter().all(|fact| !fact.holds));
    assert!(spreads.iter().any(|fact| fact.seed.is_some()));
}

#[test]
fn other_fair_solutions_pass() {
    let idle = challenge("idle-rule");
    assert!(idle.passes(&edited(&idle.given, "{app: store-front}", "{app: storefront}")));

    let challenge = challenge("survive-a-zone");
    let mut solution = challenge.solution.clone();
    solution.commands.push("kubectl get pods -o wide".into());
    solution.seed = 77;
    assert!(challenge.passes(&edited(&solution, "kind:", "# Mine.\nkind:")));
}

#[test]
fn anti_affinity_must_hold_between_revisions() {
    let challenge = challenge("stuck-rollout");
    let given = &challenge.given;
    let keys = "hostname\n            matchLabelKeys: [pod-template-hash]\n";
    let facts = challenge.judge(&edited(given, "hostname\n", keys));
    let missed: Vec<_> = facts.iter().filter(|fact| !fact.holds).map(|it| &it.label).collect();
    assert_eq!(missed, ["anti-affinity per host"]);
}

#[test]
fn the_likely_mistakes_in_the_course_do_not_pass() {
    let mistakes = [
        ("no-rule", "maxSkew: 1", "maxSkew: 2"),
        ("first-rule", "topology.kubernetes.io/zone", "kubernetes.io/hostname"),
        ("first-rule", "topology.kubernetes.io/zone", "zone"),
        ("hard-or-soft", "maxSkew: 1", "maxSkew: 2"),
        ("pending-pod", "Honor", "Ignore"),
        ("rollouts", "[pod-template-hash]", "[app]"),
        ("zone-fails", "Honor", "Ignore"),
        ("drains-and-budgets", "minAvailable: 5", "minAvailable: 4"),
        ("drains-and-budgets", "minAvailable: 5", "minAvailable: 6"),
        ("gpu-racks", "topology.kubernetes.io/zone", "kubernetes.io/hostname"),
    ];
    for (name, old, new) in mistakes {
        let challenge = challenge(name);
        assert!(!challenge.passes(&edited(&challenge.solution, old, new)), "{name}: {new}");
    }
    let budget = challenge("drains-and-budgets");
    assert!(budget.passes(&edited(&budget.solution, "minAvailable: 5", "maxUnavailable: 1")));
}

#[test]
fn a_goal_reads_as_sentences() {
    let challenge = challenge("stuck-drain");
    let facts = challenge.judge(&challenge.given);
    assert_eq!(
        Vec::from_iter(facts.iter().map(|fact| &fact.sentence)),
        [
            "At first, each zone has 2 pods.",
            "Every drain and rollout finishes.",
            "No pod is in zone-c.",
            "At least 5 pods are running at the worst moment.",
            "6 pods are running.",
            "A hard zone constraint has a maxSkew of at most 2.",
        ]
    );
}
