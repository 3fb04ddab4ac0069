//! Judges an attempt at a challenge.

use super::view::Fact;
use super::{LessonPage, measure, trial};
use crate::cluster::Cluster;
use crate::kubectl;
use crate::simulation::{Ending, Replay, Run, Scenario};

/// A goal must be met on the seeds from 1 to this, so that luck cannot pass it.
const SEEDS: u32 = 20;

/// The parts of the goal, and after them the rule of the challenge that the attempt breaks, if any.
pub fn judge(page: &LessonPage, attempt: &Scenario) -> Result<Vec<Fact>, String> {
    let given = &page.view.scenario;
    let run = trial::run(attempt, attempt.seed)?;
    let mut facts: Vec<_> =
        page.expectations.iter().map(|it| it.check(&run, run.last_step())).collect();
    if let Some(found) = forbidden_change(&trial::run(given, given.seed)?, &run) {
        let (label, wanted, sentence) = ("fair play".into(), String::new(), found.clone());
        facts.push(Fact { label, wanted, sentence, found, holds: false, before: None, seed: None });
        return Ok(facts);
    }
    for seed in trial::seeds(attempt, SEEDS).skip(1) {
        let run = trial::run(attempt, seed)?;
        for (fact, expectation) in
            facts.iter_mut().zip(&page.expectations).filter(|(fact, _)| fact.holds)
        {
            let other = expectation.check(&run, run.last_step());
            if !other.holds {
                *fact = Fact { seed: Some(seed), ..other };
            }
        }
    }
    Ok(facts)
}

/// A learner may change how pods are placed and replaced, but not what is run, on what, or what
/// happens to it.
fn forbidden_change(given: &Run, attempt: &Run) -> Option<String> {
    if measure::first_error(attempt).is_some() {
        return Some("Fix the error first: Kubernetes would refuse this.".into());
    }
    let (one, other) = (&given.scenario, &attempt.scenario);
    let start = |run| Replay::at_step(run, 0).cluster;
    let (before, after) = (start(given), start(attempt));
    let changed = match () {
        _ if !changing_commands(one).eq(changing_commands(other)) => "the commands",
        _ if !same_nodes(&before, &after) => "the cluster",
        _ if !same_workloads(&before, &after) => "the workloads' names, replicas and requests",
        _ if !same_budgets(&before, &after) => "the disruption budgets",
        _ if one.pins != other.pins || one.timing != other.timing => "the pins and the timing",
        _ if !commands_act_alike(given, attempt) => {
            return Some(
                "Leave the commands something to do: one is now refused or changes nothing.".into(),
            );
        }
        _ => return None,
    };
    Some(format!("Leave {changed} as given."))
}

/// A rollout is not finished by keeping it from starting, as by writing its new image beforehand.
fn commands_act_alike(given: &Run, attempt: &Run) -> bool {
    let refused = |run: &Run| {
        let commands = run.commands.iter().filter(|command| !command.is_query);
        commands.filter(|command| matches!(command.ending, Ending::Failed(_))).count()
    };
    let rollouts = |run: &Run| {
        let placed = Replay::at_step(run, run.placement_steps).cluster;
        run.cluster().revisions.len() - placed.revisions.len()
    };
    refused(attempt) <= refused(given) && rollouts(attempt) >= rollouts(given)
}

fn changing_commands(scenario: &Scenario) -> impl Iterator<Item = &String> {
    scenario.commands.iter().filter(|line| !kubectl::is_query(line))
}

fn same_nodes(one: &Cluster, other: &Cluster) -> bool {
    one.live_nodes().map(|(_, live)| &live.node).eq(other.live_nodes().map(|(_, live)| &live.node))
}

fn same_workloads(one: &Cluster, other: &Cluster) -> bool {
    one.workloads.len() == other.workloads.len()
        && one.workloads.iter().all(|(id, given)| {
            other.workloads.iter().any(|(own_id, own)| {
                let (given, own) = (&given.spec, &own.spec);
                given.target() == own.target()
                    && one.wanted_pods(id) == other.wanted_pods(own_id)
                    && given.template.spec.requests == own.template.spec.requests
                    && given.template.node == own.template.node
            })
        })
}

/// Each given budget must also go on covering its pods. New ones may be added.
fn same_budgets(one: &Cluster, other: &Cluster) -> bool {
    one.budgets.iter().all(|given| {
        let covered = |cluster: &Cluster| {
            let specs = cluster.workloads.iter().map(|(_, live)| &live.spec);
            specs.filter(|spec| given.covers(&spec.namespace, &spec.template.labels)).count()
        };
        covered(one) == covered(other)
            && other.budgets.iter().any(|own| {
                (&own.namespace, &own.selector, own.constraint())
                    == (&given.namespace, &given.selector, given.constraint())
            })
    })
}
