//! Gives each pod set its flavors, and then its places. Mirrors `FlavorAssigner.Assign`.

use super::queues::{FlavorQuota, Queue, QuotaGroup};
use super::room::{self, RoomRequest};
use super::snapshot::Snapshot;
use crate::cluster::{
    Assignment, Cluster, DomainRoom, FlavorUse, JobAdmission, QueuedJob, QueuedPodSet, Wait,
    WaitCause,
};
use crate::model::{Amounts, Effect, Labels, Selector, Text, amount_text, keys, words};

pub struct Fit {
    pub admission: JobAdmission,
    /// For each pod set, the domains that were weighed.
    pub domains: Vec<Vec<DomainRoom>>,
}

/// A flavor whose topology had no room for a pod set.
struct NoRoom {
    set: usize,
    flavor: Text,
    wait: Wait,
}

/// Quota is tested before topology. A flavor without room is ruled out, and all begins again.
pub fn assign(
    cluster: &Cluster,
    snapshot: &mut Snapshot,
    queue: &Queue,
    job: &QueuedJob,
) -> Result<Fit, Box<Wait>> {
    let mut ruled_out = Vec::<NoRoom>::new();
    loop {
        let mut assigner =
            Assigner { snapshot, queue, ruled_out: &ruled_out, assignments: Vec::new() };
        for set in &job.pod_sets {
            let assignment = assigner.assign(set).map_err(|waits| refusal(job, set, waits))?;
            assigner.assignments.push(assignment);
        }
        let mut assignments = assigner.assignments;
        match place(cluster, snapshot, job, &mut assignments) {
            Ok(domains) => {
                let admission = JobAdmission { cluster_queue: queue.name.clone(), assignments };
                return Ok(Fit { admission, domains });
            }
            Err(no_room) => ruled_out.push(*no_room),
        }
    }
}

/// Each pod set sees the room that the earlier ones took. The snapshot ends as it began.
fn place(
    cluster: &Cluster,
    snapshot: &mut Snapshot,
    job: &QueuedJob,
    assignments: &mut [Assignment],
) -> Result<Vec<Vec<DomainRoom>>, Box<NoRoom>> {
    let sets = job.pod_sets.iter().zip(assignments.iter_mut()).enumerate();
    let placed = sets.map(|(index, (set, assignment))| {
        let Some((flavor, topology)) = assignment.topology() else { return Ok(Vec::new()) };
        let found =
            room::find(cluster, snapshot, &RoomRequest { set, flavor, topology, within: &[] })
                .map_err(|wait| {
                    Box::new(NoRoom { set: index, flavor: flavor.name.clone(), wait: *wait })
                })?;
        assignment.places = found.places;
        snapshot.hold(set, assignment, 1);
        Ok(found.domains)
    });
    let result = placed.collect();
    for (set, assignment) in job.pod_sets.iter().zip(assignments.iter()) {
        snapshot.hold(set, assignment, -1);
    }
    result
}

/// Kueue's message has every flavor's reason. The plain one is that of the flavor that came nearest.
fn refusal(job: &QueuedJob, set: &QueuedPodSet, waits: Vec<Wait>) -> Box<Wait> {
    let mut reasons: Vec<_> = waits.iter().filter_map(|wait| wait.message.as_deref()).collect();
    reasons.sort_unstable();
    let message =
        format!("couldn't assign flavors to pod set {}: {}", set.name(), reasons.join(", "));
    let distance = |wait: &Wait| match wait.cause {
        WaitCause::Fragmentation => 0,
        WaitCause::Capacity => 1,
        WaitCause::Quota => 2,
        WaitCause::Order | WaitCause::Configuration => 3,
    };
    let nearest = waits.into_iter().min_by_key(distance);
    let mut wait = nearest.unwrap_or_else(|| unfit("is in a queue with no flavor", String::new()));
    // Quota is asked for all the pod sets together.
    if job.pod_sets.len() > 1 && wait.cause != WaitCause::Quota {
        wait.reason = format!("has a pod set, {}, that {}", set.name(), wait.reason);
    }
    Box::new(Wait { message: Some(message), ..wait })
}

fn unfit(reason: impl Into<String>, message: String) -> Wait {
    Wait::new(WaitCause::Configuration, reason, Some(message))
}

/// The resource groups that a pod set draws on, with all that it takes of each.
pub fn demands<'a>(queue: &'a Queue, set: &QueuedPodSet) -> Vec<(&'a QuotaGroup, Amounts)> {
    let demand = |group: &'a QuotaGroup| {
        let covered = set.requests().into_iter().filter(|(name, _)| group.covered.contains(name));
        (
            group,
            covered
                .map(|(name, each)| (name, each.saturating_mul(set.count.into())))
                .collect::<Amounts>(),
        )
    };
    let mut demands: Vec<_> = queue.groups.iter().map(demand).collect();
    match demands.iter().all(|(_, amounts)| amounts.is_empty()) {
        // Pods that ask for nothing still need a flavor to be placed by.
        true => demands.truncate(1),
        false => demands.retain(|(_, amounts)| !amounts.is_empty()),
    }
    demands
}

impl FlavorQuota {
    pub fn used_for(&self, usage: Amounts) -> FlavorUse {
        FlavorUse { flavor: self.flavor.clone(), topology: self.topology.clone(), usage }
    }
}

struct Assigner<'a> {
    snapshot: &'a Snapshot,
    queue: &'a Queue,
    ruled_out: &'a [NoRoom],
    /// Of the pod sets so far.
    assignments: Vec<Assignment>,
}

impl Assigner<'_> {
    fn assign(&self, set: &QueuedPodSet) -> Result<Assignment, Vec<Wait>> {
        let is_covered =
            |name: &Text| self.queue.groups.iter().any(|group| group.covered.contains(name));
        if let Some(name) =
            set.requests().keys().find(|name| *name != keys::PODS && !is_covered(name))
        {
            let reason = format!("asks for {name}, which its ClusterQueue does not cover");
            return Err(vec![unfit(
                reason,
                format!("resource {name} unavailable in ClusterQueue"),
            )]);
        }
        let demands = demands(self.queue, set).into_iter();
        let flavors = demands.map(|(group, demand)| self.first_flavor(set, group, demand));
        Ok(Assignment { flavors: flavors.collect::<Result<_, _>>()?, places: Vec::new() })
    }

    fn first_flavor(
        &self,
        set: &QueuedPodSet,
        group: &QuotaGroup,
        demand: Amounts,
    ) -> Result<FlavorUse, Vec<Wait>> {
        let mut waits = Vec::new();
        for offer in &group.offers {
            let is_this = |own: &&NoRoom| {
                own.set == self.assignments.len() && own.flavor == offer.flavor.name
            };
            let no_room = self.ruled_out.iter().find(is_this).map(|own| own.wait.clone());
            let against: Vec<_> = match no_room.or_else(|| self.mismatch(set, offer)) {
                Some(wait) => vec![wait],
                None => demand
                    .iter()
                    .filter_map(|(name, asked)| self.lack_of_quota(offer, name, *asked))
                    .collect(),
            };
            if against.is_empty() {
                return Ok(offer.used_for(demand));
            }
            waits.extend(against);
        }
        Err(waits)
    }

    /// Mirrors `checkFlavorForPodSets`.
    fn mismatch(&self, set: &QueuedPodSet, offer: &FlavorQuota) -> Option<Wait> {
        let (flavor, name) = (&offer.flavor, &offer.flavor.name);
        let tolerations = room::tolerations(set, flavor);
        let mut taints =
            flavor.node_taints.iter().filter(|taint| taint.effect != Effect::PreferNoSchedule);
        if let Some(taint) = taints.find(|taint| !taint.is_tolerated_by(&tolerations)) {
            let printed =
                format!("{{{} {} {} <nil>}}", taint.key, taint.value, taint.effect.name());
            let reason = format!("does not tolerate the taint {taint} of the flavor {name}");
            return Some(unfit(reason, format!("untolerated taint {printed} in flavor {name}")));
        }
        if contradicts(set, &flavor.node_labels) {
            let reason = format!("selects other nodes than those of the flavor {name}");
            return Some(unfit(reason, format!("flavor {name} doesn't match node affinity")));
        }
        let mut offers = self.queue.groups.iter().flat_map(|group| &group.offers);
        let (reason, message) = match (&set.spec.topology_request, &offer.topology) {
            (Some(_), None) => (
                format!("asks for a topology, and the flavor {name} has no topologyName"),
                "does not support TopologyAwareScheduling",
            ),
            (Some(request), Some(topology)) => {
                let level = request.level().filter(|level| !topology.levels.contains(level))?;
                let reason = format!(
                    "asks for the level {level}, which the Topology {} lacks",
                    topology.name
                );
                (reason, "does not contain the requested level")
            }
            (None, Some(_)) if offers.any(|other| other.topology.is_none()) => (
                format!("has no topology annotation, which the flavor {name} needs"),
                "supports only TopologyAwareScheduling",
            ),
            (None, _) => return None,
        };
        Some(unfit(reason, format!("Flavor \"{name}\" {message}")))
    }

    /// Mirrors `fitsResourceQuota`.
    fn lack_of_quota(&self, offer: &FlavorQuota, resource: &Text, asked: i64) -> Option<Wait> {
        let (flavor, nominal) =
            (&offer.flavor.name, offer.nominal.get(resource).copied().unwrap_or(0));
        let uses = self.assignments.iter().flat_map(|earlier| &earlier.flavors);
        let earlier = (uses.filter(|used| used.flavor.name == *flavor))
            .filter_map(|used| used.usage.get(resource))
            .fold(0, |sum: i64, amount| sum.saturating_add(*amount));
        let total = earlier.saturating_add(asked);
        let unused =
            nominal.saturating_sub(self.snapshot.usage(&self.queue.name, flavor, resource)).max(0);
        if total <= unused {
            return None;
        }
        let text = |amount| amount_text(resource, amount);
        let needs = match resource.as_str() {
            keys::GPU => format!("needs quota for {}", words::count(total, "GPU")),
            _ => format!("needs quota for {} of {resource}", text(total)),
        };
        let (reason, message) = if total > nominal {
            let message = format!(
                "insufficient quota for {resource} in flavor {flavor}, previously considered podsets requests ({}) + current podset request ({}) > maximum capacity ({})",
                text(earlier),
                text(asked),
                text(nominal)
            );
            (format!("{needs}; the whole quota is {}", text(nominal)), message)
        } else {
            let message = format!(
                "insufficient unused quota for {resource} in flavor {flavor}, {} more needed",
                text(total - unused)
            );
            (format!("{needs}; its queue has {} of {} left", text(unused), text(nominal)), message)
        };
        Some(Wait::new(WaitCause::Quota, reason, Some(message)))
    }
}

/// Only what the pods ask of the flavor's own label keys is compared.
fn contradicts(set: &QueuedPodSet, labels: &Labels) -> bool {
    let agrees = |selector: &Selector| {
        selector
            .0
            .iter()
            .all(|asked| !labels.has(&asked.key) || asked.accepts(labels.get(&asked.key)))
    };
    let terms = set.spec.node_affinity.required.as_ref();
    !agrees(&set.spec.node_selector)
        || terms.is_some_and(|terms| !terms.iter().any(|term| agrees(&term.labels)))
}
