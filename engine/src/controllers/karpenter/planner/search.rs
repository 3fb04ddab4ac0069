//! Finds the first host or claim for a pod without looking again at those that its like have ruled
//! out. Within a batch they only fill up, so a batch costs about as much as its pods and nodes.

use std::collections::{BTreeMap, BTreeSet};

use super::Planner;
use super::claim::{Attempt, Claim, Headroom, Narrowed};
use super::hosts::{Host, has_free_ports, has_room};
use super::plan::Plan;
use super::shape::{Level, Shape};
use super::topology::{RuleKind, Tally};
use crate::cluster::Load;
use crate::model::{Text, keys};

/// For one shape at one level of relaxing.
#[derive(Default)]
pub struct Search {
    /// For each of the level's lists of hosts, how many are ruled out.
    passed: Vec<usize>,
    /// The claims that are not ruled out, by the number of pods that they had when last tried.
    open: BTreeSet<(usize, usize)>,
    claims_seen: usize,
}

impl Search {
    pub fn first_host(&mut self, plan: &Plan, attempt: &Attempt, shape: &Shape) -> Option<usize> {
        let (planner, level) = (plan.planner, attempt.level);
        let lists = level.hosts.get_or_init(|| lists_of_hosts(planner, shape, level));
        self.passed.resize(lists.len(), 0);
        let is_ruled_out = |place: &&usize| {
            let host = &planner.hosts[**place];
            plan.removed.contains(*place)
                || plan.loads.get(*place).is_some_and(|load| !can_take(planner, host, load, shape))
                || attempt.overfull_host_rule(host.domain(keys::HOSTNAME)).is_some()
        };
        let firsts = lists.iter().zip(&mut self.passed).filter_map(|(list, passed)| {
            *passed += list[*passed..].iter().take_while(is_ruled_out).count();
            list.get(*passed).copied()
        });
        let meets_rules = |place: &usize| {
            attempt.rules.iter().all(|(rule, counts)| {
                let name =
                    planner.hosts[*place].domain(&planner.topology.groups[rule.group].census.key);
                name.is_some_and(|name| {
                    counts.contains(&attempt.tally.domain(rule.group, name).pods)
                })
            })
        };
        firsts.filter(meets_rules).min()
    }

    /// The claim with the fewest pods that takes this one.
    pub fn first_claim<'p>(
        &mut self,
        claims: &[Claim<'p>],
        attempt: &Attempt<'_, 'p>,
    ) -> Option<(usize, Narrowed<'p>)> {
        self.open.extend((self.claims_seen..claims.len()).map(|index| (0, index)));
        self.claims_seen = claims.len();
        let (mut kept, mut found) = (Vec::new(), None);
        while found.is_none()
            && let Some((pods, index)) = self.open.pop_first()
        {
            let claim = &claims[index];
            if pods < claim.pods.len() {
                self.open.insert((claim.pods.len(), index));
            } else if let Ok(narrowed) = attempt.by_needs(claim) {
                kept.push((pods, index));
                let narrowed = attempt.by_topology(claim, &narrowed, &Headroom::default());
                found = narrowed.ok().map(|narrowed| (index, narrowed));
            }
        }
        self.open.extend(kept);
        found
    }
}

/// Hosts in one list share their domains, except for rules by hostname that can only get stricter.
fn lists_of_hosts(planner: &Planner, shape: &Shape, level: &Level) -> Vec<Vec<usize>> {
    let shared = level.rules.iter().filter_map(|rule| {
        let census = &planner.topology.groups[rule.group].census;
        (!census.is_by_host() || rule.kind == RuleKind::Affinity).then_some(&census.key)
    });
    // A plan lowers the count only of a host that it removes, so one that is too high stays so.
    let unchanged = Tally::new(&planner.topology.groups);
    let by_host =
        level.rules.iter().filter(|rule| unchanged.groups[rule.group].census.is_by_host());
    let ceilings: Vec<_> = by_host
        .map(|rule| (rule.group, *unchanged.allowed_counts(rule, &level.required).end()))
        .collect();
    let is_overfull =
        |name| ceilings.iter().any(|(group, most)| unchanged.domain(*group, name).pods > *most);
    let mut lists = BTreeMap::<Vec<Option<&Text>>, Vec<usize>>::new();
    for (place, host) in planner.hosts.iter().enumerate() {
        if can_take(planner, host, &host.load, shape)
            && !host.domain(keys::HOSTNAME).is_some_and(is_overfull)
            && level.barring_taint(&host.taints).is_none()
            && level.wanted.matches(&host.node.labels)
        {
            lists
                .entry(shared.clone().map(|key| host.domain(key)).collect())
                .or_default()
                .push(place);
        }
    }
    lists.into_values().collect()
}

fn can_take(planner: &Planner, host: &Host, load: &Load, shape: &Shape) -> bool {
    let can_attach = |(driver, most): &(Text, i64)| {
        let own = shape.volumes.drivers.iter().filter(|own| *own == driver).count();
        let held = load.claims.iter().filter(|held| held.driver.as_ref() == Some(driver)).count();
        own == 0 || (own + held) as i64 <= *most
    };
    let limits = planner.cluster.referenced.volume_limits.get(&host.node.name);
    has_room(&host.node.allocatable, load, &shape.class.spec)
        && has_free_ports(load, &shape.class.spec)
        && limits.into_iter().flatten().all(can_attach)
}
