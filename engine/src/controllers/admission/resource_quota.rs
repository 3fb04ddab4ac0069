//! What pods may take up in a namespace. Mirrors the ResourceQuota plugin's `CheckRequest`, with
//! the pod evaluator.

use std::collections::BTreeMap;

use crate::cluster::{Cluster, LivePodClass, PodClass, PodId};
use crate::model::{
    Namespaced, PodSpec, QuotaLimit, QuotaMeasure, ReferencedObjects, Requirement, ResourceQuota,
    Text, amount_text, keys,
};

/// For each quota, an amount for each of its limits.
#[derive(Clone, Default)]
pub struct QuotaUsage {
    /// Counted when first needed, and added to until a pod leaves.
    used: BTreeMap<Namespaced, Vec<i64>>,
    /// What `status.used` holds beyond the pods of the input, by the limit's name.
    unseen: BTreeMap<Namespaced, BTreeMap<Text, i64>>,
}

impl QuotaUsage {
    pub fn is_counted(&self) -> bool {
        !self.used.is_empty()
    }

    pub fn forget(&mut self) {
        self.used.clear();
    }

    /// For when the cluster holds the pods that were running, and no new one.
    pub fn compare_with_status(&mut self, cluster: &Cluster) {
        self.forget();
        for (name, quota) in &cluster.referenced.admission.quotas {
            self.unseen.entry(name.clone()).or_insert_with(|| {
                let seen = quota.limits.iter().zip(count(cluster, &name.0, quota));
                seen.map(|(own, seen)| (own.name.clone(), own.used.saturating_sub(seen).max(0)))
                    .collect()
            });
        }
    }

    /// Counts one more pod of the class, unless a quota refuses it.
    pub fn charge(&mut self, cluster: &Cluster, class: &PodClass) -> Result<(), String> {
        let objects = &cluster.referenced;
        let quotas = objects.admission.quotas_in(&class.namespace);
        let mut totals = Vec::new();
        for (name, quota) in quotas.filter(|(_, quota)| covers(quota, class, objects)) {
            check_is_specified(&name.1, quota, &class.spec)?;
            let used = self.used.entry(name.clone()).or_insert_with(|| {
                let unseen = |own: &QuotaLimit| self.unseen.get(name)?.get(&own.name).copied();
                let seen = quota.limits.iter().zip(count(cluster, &name.0, quota));
                seen.map(|(own, seen)| seen.saturating_add(unseen(own).unwrap_or(0))).collect()
            });
            let asked = usage(quota, &class.spec);
            check_room(&name.1, quota, used, &asked)?;
            let total = used.iter().zip(asked).map(|(used, asked)| used.saturating_add(asked));
            totals.push((name.clone(), total.collect()));
        }
        self.used.extend(totals);
        Ok(())
    }
}

fn count(cluster: &Cluster, namespace: &Text, quota: &ResourceQuota) -> Vec<i64> {
    let mut totals = vec![0i64; quota.limits.len()];
    for (_, live) in cluster.classes.iter() {
        if live.counts.present > 0
            && live.class.namespace == *namespace
            && covers(quota, &live.class, &cluster.referenced)
        {
            let pods = counted_pods(cluster, live);
            for (total, each) in totals.iter_mut().zip(usage(quota, &live.class.spec)) {
                *total = total.saturating_add(each.saturating_mul(pods));
            }
        }
    }
    totals
}

/// A pod that is stuck Terminating stops counting when its grace period is over.
fn counted_pods(cluster: &Cluster, live: &LivePodClass) -> i64 {
    let is_stopping = |pod: &&PodId| {
        let on_node = cluster.pods[**pod].status.presence();
        on_node.is_some_and(|at| at.terminating && cluster.nodes[at.node].is_running())
    };
    let stopping = live.members.iter().filter(is_stopping).take(live.counts.terminating as usize);
    i64::from(live.counts.active) + stopping.count() as i64
}

fn usage(quota: &ResourceQuota, spec: &PodSpec) -> Vec<i64> {
    let limits = std::cell::LazyCell::new(|| spec.total_limits());
    let amount = |own: &QuotaLimit| match &own.measure {
        QuotaMeasure::Pods => 1,
        QuotaMeasure::Requests(name) => spec.requests.real.get(name),
        QuotaMeasure::Limits(name) => limits.get(name),
    };
    quota.limits.iter().map(amount).collect()
}

fn covers(quota: &ResourceQuota, class: &PodClass, objects: &ReferencedObjects) -> bool {
    let spec = &*class.spec;
    let is_in = |scope: &Requirement| match scope.key.as_str() {
        "Terminating" => spec.has_deadline,
        "NotTerminating" => !spec.has_deadline,
        "BestEffort" => is_best_effort(spec),
        "NotBestEffort" => !is_best_effort(spec),
        "PriorityClass" => scope.accepts(priority_class_name(spec, objects)),
        "CrossNamespacePodAffinity" => spec.pod_terms.iter().any(|term| {
            term.namespace_selector.is_some()
                || term.namespaces.iter().any(|own| *own != class.namespace)
        }),
        _ => false,
    };
    quota.scopes.iter().all(is_in)
}

fn is_best_effort(spec: &PodSpec) -> bool {
    let mut all = spec.containers.iter().map(|own| &*own.resources).chain([&spec.resources]);
    all.all(|own| {
        let mut amounts = own.requests.iter().chain(&own.limits);
        amounts.all(|(name, amount)| !is_compute(name) || amount.millis() == 0)
    })
}

fn is_compute(resource: &str) -> bool {
    resource == keys::CPU || resource == keys::MEMORY
}

fn priority_class_name<'a>(spec: &'a PodSpec, objects: &'a ReferencedObjects) -> Option<&'a Text> {
    let defaults = objects.priority_classes.iter().filter(|(_, class)| class.is_default);
    let default = || defaults.min_by_key(|(_, class)| class.value).map(|(name, _)| name);
    Some(&spec.priority_class).filter(|name| !name.is_empty()).or_else(default)
}

/// Under a quota on CPU or memory each container must name its own, unless the pod does.
fn check_is_specified(name: &str, quota: &ResourceQuota, spec: &PodSpec) -> Result<(), String> {
    let lack = |limit: &QuotaLimit| {
        let lacking = spec.containers.iter().filter(|own| match &limit.measure {
            QuotaMeasure::Pods => false,
            QuotaMeasure::Requests(name) => !own.resources.requests.contains_key(name),
            QuotaMeasure::Limits(name) => !own.resources.limits.contains_key(name),
        });
        let mut names: Vec<_> = lacking.map(|own| own.name.as_str()).collect();
        names.sort_unstable();
        (!names.is_empty()).then(|| format!("{} for: {}", limit.name, names.join(",")))
    };
    let needed = quota.limits.iter().filter(|limit| is_compute(limit.measure.resource()));
    let lacks: Vec<_> = needed.filter_map(lack).collect();
    if lacks.is_empty() || !spec.resources.requests.is_empty() {
        return Ok(());
    }
    Err(format!("failed quota: {name}: must specify {}", lacks.join("; ")))
}

fn check_room(
    name: &str,
    quota: &ResourceQuota,
    used: &[i64],
    asked: &[i64],
) -> Result<(), String> {
    let rows = quota.limits.iter().zip(asked.iter().zip(used));
    let exceeded: Vec<_> = rows
        .filter(|(limit, (asked, used))| **asked > 0 && asked.saturating_add(**used) > limit.hard)
        .map(|(limit, (asked, used))| (limit, [*asked, *used, limit.hard]))
        .collect();
    if exceeded.is_empty() {
        return Ok(());
    }
    let [requested, used, limited] = [0, 1, 2].map(|column| {
        let entries = exceeded.iter().map(|(limit, amounts)| {
            format!("{}={}", limit.name, amount_text(limit.measure.resource(), amounts[column]))
        });
        entries.collect::<Vec<_>>().join(",")
    });
    Err(format!("exceeded quota: {name}, requested: {requested}, used: {used}, limited: {limited}"))
}
