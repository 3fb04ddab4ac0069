//! What holds for any scenario, tried on seeded random ones.

use std::collections::{BTreeMap, BTreeSet};

use regex_lite::Regex;
use serde_json::Value;
use skewlab::playground::advice::{Advice, ApplyFix};
use skewlab::playground::{Scenario, Severity};

use crate::support::*;

const SEEDS: u64 = 24;

/// A linear congruential generator.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

/// A small cluster and a workload named web, which often has a fault.
fn scenario(dice: &mut Dice) -> Scenario {
    let cluster = nodes(dice.pick(&["a1 b1", "a1 b1 c1", "a1 a2 b1", "a1 a2 b1 b2 c1"]));
    let rules = dice.pick(&[
        vec![],
        vec![hard(ZONE, "")],
        vec![hard(ZONE, "minDomains: 3")],
        vec![hard(ZONE, "").replace("app: web", "app: wed")],
        vec![hard(HOST, "matchLabelKeys: [pod-template-hash]")],
    ]);
    let term =
        format!("requiredDuringSchedulingIgnoredDuringExecution: [{{topologyKey: {HOST}, {OWN}}}]");
    let pod = dice.pick(&[
        String::new(),
        String::new(),
        format!("nodeSelector: {{{ZONE}: zone-a}},"),
        format!("affinity: {{podAntiAffinity: {{{term}}}}},"),
    ]);
    let kind = dice.pick(&["Deployment", "Deployment", "StatefulSet"]);
    let pods = workload(kind, dice.pick(&[2, 3, 4]), &rules, &pod);
    let pods = pods.replace("cpu: 1", dice.pick(&["cpu: 1", "cpu: 1", "cpu: 5"]));
    let limit = dice.pick(&[String::new(), budget("web", "maxUnavailable: 1")]);
    let restart = format!("rollout restart {}/web", kind.to_lowercase());
    let commands = dice.pick(&[
        vec![],
        vec![],
        vec!["drain b1".into()],
        vec!["fail b1".into()],
        vec![restart],
    ]);
    Scenario { commands, seed: dice.below(1000) as u64, ..Scenario::new(cluster + &pods + &limit) }
}

fn warnings_of_web(scenario: Scenario) -> BTreeSet<&'static str> {
    let items = Advised::new(scenario).list.items.into_iter();
    let own = items
        .filter(|item| item.subject.name == "web" && item.diagnostic.severity != Severity::Note);
    own.map(|item| item.diagnostic.code.name()).collect()
}

#[test]
fn unrelated_workloads_that_fit_never_remove_a_warning() {
    let mut seen = BTreeSet::new();
    for seed in 0..SEEDS {
        let dice = &mut Dice(seed);
        let alone = scenario(dice);
        let mut text = alone.manifests.to_string();
        for index in 0..=dice.below(8) {
            let other = web(dice.pick(&[1, 2, 3]), &dice.pick(&[vec![], vec![soft(ZONE)]]));
            let other = other
                .replace("web", &format!("app{index}"))
                .replace("cpu: 1", "cpu: 1m, memory: 1Mi");
            text = dice.pick(&[other.clone() + &text, text + &other]);
        }
        let among = warnings_of_web(Scenario { manifests: text.into(), ..alone.clone() });
        let before = warnings_of_web(alone);
        assert!(before.is_subset(&among), "seed {seed}: {before:?} became {among:?}");
        seen.extend(before);
    }
    assert!(seen.len() >= 7, "{seen:?}");
}

/// A run of the fixed scenario, apart from any advice.
struct Rerun(Value);

impl Rerun {
    fn of(scenario: &Scenario, more: &[String]) -> Self {
        let simulation = skewlab::Simulation::new(scenario.manifests.as_str()).seed(scenario.seed);
        let all = scenario.commands.iter().chain(more).fold(simulation, |all, line| all.then(line));
        Self(serde_json::from_str(&all.run().json()).unwrap())
    }

    fn seats(&self) -> impl Iterator<Item = &Value> {
        let pods = self.0["pods"].as_array().unwrap().iter();
        pods.filter(|pod| pod["terminating"] == false).map(|pod| &pod["node"])
    }

    fn pending(&self) -> usize {
        self.seats().filter(|node| node.is_null()).count()
    }

    fn running(&self) -> usize {
        self.seats().count() - self.pending()
    }

    /// Of the domains that have pods, fullest first.
    fn counts(&self, level: &str) -> Vec<usize> {
        let (key, mut counts) = (if level == "zone" { ZONE } else { HOST }, BTreeMap::new());
        for node in self.0["nodes"].as_array().unwrap() {
            let pods = self.seats().filter(|seat| **seat == node["name"]).count();
            *counts.entry(node["labels"][key].as_str()).or_insert(0) += pods;
        }
        sorted(counts.into_values())
    }

    fn last_is_done(&self) -> bool {
        self.0["commands"].as_array().unwrap().last().unwrap()["outcome"] == "done"
    }
}

fn sorted(counts: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut counts: Vec<_> = counts.filter(|count| *count > 0).collect();
    counts.sort_by(|one, other| other.cmp(one));
    counts
}

/// The words of the pattern's groups, if the gain matches it.
fn read(pattern: &str, gain: &str) -> Option<Vec<String>> {
    let groups = Regex::new(&format!("^(?:{pattern})$")).unwrap().captures(gain)?;
    Some(groups.iter().skip(1).flatten().map(|group| group.as_str().into()).collect())
}

/// Whether the gain is true, and a name for its kind. One that this test cannot measure fails it.
fn measure(gain: &str, fixed: &Scenario, item: &Advice) -> (bool, &'static str) {
    let (run, number) = (Rerun::of(fixed, &[]), |word: &str| word.parse::<usize>().unwrap());
    let then = |commands: &[String]| Rerun::of(fixed, commands);
    if let Some(words) = read(r"(The) pod runs|(Both) pods run|All (\d+) pods run", gain) {
        let count = words[0].parse().unwrap_or(if words[0] == "The" { 1 } else { 2 });
        ((run.running(), run.pending()) == (count, 0), "all run")
    } else if let Some(words) = read(r"(\d+) of \d+ pods run, up from \d+", gain) {
        (run.running() == number(&words[0]), "more run")
    } else if read("The (?:rollout|drain) finishes|The rollout is no longer stuck", gain).is_some()
    {
        (run.last_is_done(), "the command finishes")
    } else if let Some(words) = read(r"A rollout finishes(?: on all (\d+) seeds)?", gain) {
        let seeds = fixed.seed..fixed.seed + words.first().map_or(1, |count| number(count)) as u64;
        let on = |seed| Rerun::of(&Scenario { seed, ..fixed.clone() }, &item.commands[..1]);
        (seeds.map(on).all(|run| run.last_is_done()), "a rollout finishes")
    } else if read(r"A drain of \S+ finishes", gain).is_some() {
        (then(&item.commands).last_is_done(), "a drain finishes")
    } else if read(r".* no longer leaves \d+ pods? Pending", gain).is_some() {
        (then(&item.commands).pending() == 0, "none is left Pending")
    } else if let Some(words) = read(r"A (\w+) loss now takes (\d+) pods?, not \d+", gain) {
        (run.counts(&words[0])[0] == number(&words[1]), "a smaller loss")
    } else if let Some(words) = read(r"The (\w+) spread goes from \S+ to (\S+)", gain) {
        (run.counts(&words[0]) == sorted(words[1].split('-').map(number)), "a better spread")
    } else if let Some(words) =
        read(r"(\d+) rollouts in a row end within maxSkew, .* by (\w+)", gain)
    {
        let after = |count| then(&vec![item.commands[0].clone(); count]).counts(&words[1]);
        (
            (1..=number(&words[0])).all(|count| after(count) == run.counts(&words[1])),
            "even rollouts",
        )
    } else if let Some(words) = read(r"New pods keep the (\w+) skew within (\d+)", gain) {
        let scale = format!("scale {}/web --replicas=9", item.subject.kind.to_lowercase());
        let counts = then(&[scale]).counts(&words[0]);
        (counts[0] - counts[counts.len() - 1] <= number(&words[1]), "a working constraint")
    } else if read(r"Pods wait for another \w+, .*", gain).is_some() {
        (run.pending() > 0, "pods wait")
    } else {
        panic!("no measure for: {gain}")
    }
}

#[test]
fn each_offered_fix_has_the_gains_that_it_lists() {
    let mut kinds = BTreeSet::new();
    for seed in 0..2 * SEEDS {
        let mut advised = Advised::new(scenario(&mut Dice(seed)));
        for item in &advised.list.items {
            for fix in &item.fixes {
                let apply = ApplyFix { scenario: advised.scenario.clone(), fix: fix.id };
                let fixed = advised.session.ask(apply).unwrap();
                for gain in &fix.gains {
                    let (is_true, kind) = measure(gain, &fixed, item);
                    assert!(is_true, "seed {seed}, {}: {gain}\n{fixed:#?}", fix.title);
                    kinds.insert(kind);
                }
            }
        }
    }
    assert!(kinds.len() >= 7, "{kinds:?}");
}
