//! The descheduler's RemovePodsViolatingTopologySpreadConstraint strategy, with its defaults.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::{ActionKind, Context, Controller, StepDescription};
use crate::cluster::{NodeId, PodClass, PodClassId, PodId};
use crate::model::{Node, Text, TopologySpreadConstraint, keys, words};
use crate::scheduler::Rejection;

const SYSTEM_CRITICAL: i32 = 2_000_000_000;

struct DomainPods {
    name: Text,
    nodes: Vec<NodeId>,
    /// Those to be taken first are last.
    pods: Vec<PodId>,
}

/// Whether two pod classes have the same constraint in the descheduler's eyes.
fn is_same_constraint(
    constraint: &TopologySpreadConstraint,
    one: &PodClass,
    other: &PodClass,
) -> bool {
    let (a, b) = (&one.spec, &other.spec);
    one.namespace == other.namespace
        && b.spread.contains(constraint)
        && (!constraint.honors_affinity
            || a.node_selector == b.node_selector
                && a.node_affinity.required == b.node_affinity.required)
        && (!constraint.honors_taints || a.tolerations == b.tolerations)
}

/// Mirrors `RemovePodsViolatingTopologySpreadConstraint.Balance`. It acts only on a command.
#[derive(Clone)]
pub struct Descheduler;

impl Controller for Descheduler {}

impl Descheduler {
    /// One pass. The scheduler alone places the replacements.
    pub fn run(&mut self, context: &mut Context) -> StepDescription {
        let evictable: Vec<_> = context
            .cluster
            .present_pods()
            .map(|(id, _)| id)
            .filter(|pod| is_evictable(context, *pod))
            .collect();
        let mut classes: Vec<_> =
            evictable.iter().map(|pod| context.cluster.pods[*pod].status.class).collect();
        classes.sort();
        classes.dedup();
        let mut constraints: Vec<(PodClassId, TopologySpreadConstraint)> = Vec::new();
        for id in classes {
            let class = &context.cluster.classes[id].class;
            for constraint in class.spec.spread.iter().filter(|constraint| constraint.hard) {
                if !constraints.iter().any(|(known, own)| {
                    own == constraint
                        && is_same_constraint(
                            constraint,
                            class,
                            &context.cluster.classes[*known].class,
                        )
                }) {
                    constraints.push((id, constraint.clone()));
                }
            }
        }
        let (mut marked, mut rows) = (Vec::new(), Vec::new());
        for (class, constraint) in &constraints {
            let mut domains = pods_by_domain(context, *class, constraint, &evictable);
            let counts = |domains: &[DomainPods]| {
                let by_name: BTreeMap<_, _> = domains
                    .iter()
                    .map(|domain| (&domain.name, domain.pods.len().to_string()))
                    .collect();
                by_name.into_values().take(12).collect::<Vec<_>>().join("-")
            };
            let before = counts(&domains);
            marked.extend(balance(context, &mut domains, constraint.max_skew as usize));
            let owner = &context.cluster.workloads[context.cluster.classes[*class].class.workload]
                .spec
                .name;
            rows.push(vec![
                format!("{owner}, {}", keys::level(&constraint.key)),
                before,
                counts(&domains),
            ]);
        }
        marked.sort_by_cached_key(|pod| {
            (context.cluster.pods[*pod].facts.hash.and("deschedule").with(context.seed), *pod)
        });
        marked.dedup();
        let mut output = Vec::new();
        marked.retain(|pod| {
            let refusal = context.evict(*pod).err();
            let key = context.cluster.pod_key(*pod);
            output.push(refusal.as_ref().map_or(format!("Evicted pod {key}"), |why| {
                format!("Error evicting pod {key}: {}", why.message())
            }));
            refusal.is_none()
        });
        let summary = match (marked.len(), output.len()) {
            _ if constraints.is_empty() => "It looks only at DoNotSchedule constraints of pods that have a controller and no local storage, and finds none.".into(),
            (_, 0) => "It finds no pod whose move would bring a skew back within maxSkew.".into(),
            (evicted, wanted) if evicted == wanted => format!("It evicts {} from the fullest domains. The scheduler alone places the replacements.", words::count(evicted, "pod")),
            (evicted, wanted) => format!("It wants {} moved, and budgets allow {evicted}.", words::count(wanted, "pod")),
        };
        let description = StepDescription::new(ActionKind::Command, "", summary).about(marked);
        let head = ["Constraint", "Now", "Planned"];
        StepDescription { output, ..description.table("The descheduler's plan", &head, rows) }
    }
}

/// It sees, and so counts, only the pods that it could evict, on Ready nodes.
fn is_evictable(context: &Context, pod: PodId) -> bool {
    let (live, class) = (&context.cluster.pods[pod], context.cluster.class_of(pod));
    let workload = &context.cluster.workloads[live.facts.workload].spec;
    let is_replaceable = !matches!(workload.controller_kind(), None | Some("DaemonSet" | "Node"));
    let is_seen = live.status.node.is_some_and(|node| {
        context.cluster.nodes[node].exists && context.cluster.nodes[node].node.ready
    });
    let has_local_storage = class.spec.has_empty_dir || class.spec.has_host_path;
    let is_protected = !is_replaceable || class.priority >= SYSTEM_CRITICAL || has_local_storage;
    is_seen && live.status.is_active() && (!is_protected || class.spec.is_always_descheduled)
}

fn pods_by_domain(
    context: &Context,
    class: PodClassId,
    constraint: &TopologySpreadConstraint,
    evictable: &[PodId],
) -> Vec<DomainPods> {
    let (cluster, class) = (&context.cluster, &context.cluster.classes[class].class);
    let passes = |node: &Node| {
        (!constraint.honors_affinity || class.spec.selects(node))
            && (!constraint.honors_taints || node.barring_taint(&class.spec.tolerations).is_none())
    };
    let mut domains = BTreeMap::<Text, (Vec<NodeId>, Vec<PodId>)>::default();
    for (id, live) in cluster.live_nodes().filter(|(_, live)| live.node.ready && passes(&live.node))
    {
        if let Some(value) = live.node.labels.get(&constraint.key) {
            domains.entry(value.clone()).or_default().0.push(id);
        }
    }
    for &pod in evictable {
        let own = cluster.class_of(pod);
        let is_selected = own.namespace == class.namespace
            && constraint.selector.as_ref().is_some_and(|selector| selector.matches(&own.labels));
        if let Some(value) = cluster.pods[pod]
            .status
            .node
            .filter(|_| is_selected)
            .and_then(|node| cluster.nodes[node].node.labels.get(&constraint.key))
        {
            domains.entry(value.clone()).or_default().1.push(pod);
        }
    }
    domains.into_iter().map(|(name, (nodes, pods))| DomainPods { name, nodes, pods }).collect()
}

/// Moves pods on paper from the fullest domains to the emptiest, and returns those to evict.
fn balance(context: &mut Context, domains: &mut [DomainPods], max_skew: usize) -> Vec<PodId> {
    domains.sort_by_cached_key(|domain| {
        (domain.pods.len(), crate::model::StableHash::of(&domain.name).with(context.seed))
    });
    let (mut low, mut high, mut marked) = (0, domains.len().saturating_sub(1), Vec::new());
    if domains.is_empty() || domains[high].pods.len() - domains[low].pods.len() <= max_skew {
        return marked;
    }
    let average =
        domains.iter().map(|domain| domain.pods.len()).sum::<usize>() as f64 / domains.len() as f64;
    let targets: Vec<_> = domains
        .iter()
        .filter(|domain| (domain.pods.len() as f64) < average)
        .flat_map(|domain| domain.nodes.clone())
        .collect();
    for domain in domains.iter_mut() {
        domain.pods.sort_by_cached_key(|pod| {
            let fits = fits_one_of(context, *pod, &targets);
            let class = context.cluster.class_of(*pod);
            let is_picky = !class.spec.node_selector.is_empty()
                || class.spec.node_affinity != Default::default();
            (
                fits,
                Reverse(is_picky),
                class.priority,
                context.cluster.pods[*pod].facts.hash.with(context.seed),
            )
        });
    }
    while low < high {
        if domains[high].pods.len() as f64 <= average {
            high -= 1;
        }
        let (small, large) = (domains[low].pods.len() as f64, domains[high].pods.len() as f64);
        let count = [large - average, average - small, (large - small - max_skew as f64) / 2.0]
            .map(libm::ceil)
            .into_iter()
            .fold(f64::MAX, f64::min);
        if count <= 0.0 {
            low += 1;
            continue;
        }
        let moved = domains[high].pods.split_off((large - count) as usize);
        marked.extend(moved.iter().copied().filter(|pod| fits_one_of(context, *pod, &targets)));
        domains[low].pods.extend(moved);
    }
    marked
}

/// The descheduler's own test of fit, which knows nothing of spread, ports or volumes.
fn fits_one_of(context: &mut Context, pod: PodId, targets: &[NodeId]) -> bool {
    let status = context.cluster.pods[pod].status;
    let plan = context.scheduler.plan(&context.cluster, status.class);
    let matters = |why: Rejection| {
        matches!(
            why,
            Rejection::Tainted
                | Rejection::Unselected
                | Rejection::Insufficient { .. }
                | Rejection::AntiAffinity
        )
    };
    targets.iter().filter(|target| Some(**target) != status.node).any(|target| {
        let live = &context.cluster.nodes[*target];
        !live.node.unschedulable && !plan.rejections(*target, &live.node, &live.load).any(matters)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::controllers::testing::{TestCluster, budget, workload};

    #[test]
    fn it_evens_out_hard_constraints_as_far_as_budgets_allow() {
        let cases = [
            ("DoNotSchedule", 0, [2, 2]),
            ("DoNotSchedule", 3, [3, 1]),
            ("ScheduleAnyway", 0, [4, 0]),
        ];
        for (when, min_available, pods) in cases {
            let spread = format!(
                "topologySpreadConstraints: [{{maxSkew: 1, topologyKey: {}, \
                 whenUnsatisfiable: {when}, labelSelector: {{matchLabels: {{app: web}}}}}}],",
                keys::ZONE
            );
            let web = workload("Deployment", "replicas: 4,", &spread) + &budget(min_available);
            let new_node = TestCluster::new("ab", &web).cluster().nodes[NodeId(1)].node.clone();
            let after = TestCluster::new("a", &web).then(|plane| {
                plane.change(|context| context.set_node(NodeId(1), (*new_node).clone()));
                plane.call(Descheduler::run);
            });
            assert_eq!(after.pods_by_node(), pods, "{when}, minAvailable {min_available}");
        }
    }

    #[test]
    fn it_spares_local_storage_unless_the_pod_allows_eviction() {
        let allowed = "annotations: {descheduler.alpha.kubernetes.io/evict: ''},";
        let cases = [
            ("emptyDir: {}", "", [4, 0]),
            ("hostPath: {path: /var/log}", "", [4, 0]),
            ("hostPath: {path: /var/log}", allowed, [2, 2]),
        ];
        for (volume, annotations, pods) in cases {
            let fields = format!(
                "volumes: [{{name: data, {volume}}}], topologySpreadConstraints: [{{maxSkew: 1, \
                 topologyKey: {}, whenUnsatisfiable: DoNotSchedule, \
                 labelSelector: {{matchLabels: {{app: web}}}}}}],",
                keys::ZONE
            );
            let web = workload("Deployment", "replicas: 4,", &fields)
                .replace("metadata: {labels", &format!("metadata: {{{annotations} labels"));
            let new_node = TestCluster::new("ab", &web).cluster().nodes[NodeId(1)].node.clone();
            let after = TestCluster::new("a", &web).then(|plane| {
                plane.change(|context| context.set_node(NodeId(1), (*new_node).clone()));
                plane.call(Descheduler::run);
            });
            assert_eq!(after.pods_by_node(), pods, "{volume} {annotations}");
        }
    }
}
