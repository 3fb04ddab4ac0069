//! A domain that the pod cannot use still counts, and holds a hard constraint's minimum down.

use crate::advice::context::{LintContext, Relation, domain_names, domain_of};
use crate::advice::finding::Finding;
use crate::advice::fixes::{CandidateFix, candidates, new_node};
use crate::cluster::NodeId;
use crate::model::{Code, Plugin, keys, words};
use crate::scheduler::{Rejection, SpreadConstraint, grouped};

/// Why a node is of no use. Where a domain's nodes differ, the one that comes nearest to taking the
/// pod explains it, which is the last in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Obstacle {
    Volume,
    Unselected,
    Tainted,
    Unequipped,
    Dead,
    Cordoned,
    Full,
    Neighbours,
}

impl Obstacle {
    fn of(context: &LintContext, node: NodeId, why: &Rejection) -> Self {
        let live = &context.cluster.nodes[node];
        match why {
            Rejection::Cordoned | Rejection::Tainted if live.down => Self::Dead,
            Rejection::Cordoned => Self::Cordoned,
            Rejection::Tainted => {
                match live.node.barring_taint(&context.class().spec.tolerations) {
                    Some(taint) if taint.key == keys::UNSCHEDULABLE => Self::Cordoned,
                    _ => Self::Tainted,
                }
            }
            Rejection::NotNamed | Rejection::Unselected | Rejection::UnselectedByProfile => {
                Self::Unselected
            }
            Rejection::Insufficient { beyond_capacity: true, .. } => Self::Unequipped,
            Rejection::Insufficient { .. } | Rejection::PortTaken => Self::Full,
            Rejection::VolumeElsewhere | Rejection::VolumeZone | Rejection::VolumeCannotBeMade => {
                Self::Volume
            }
            _ if why.plugin() == Plugin::NodeVolumeLimits => Self::Full,
            _ if why.plugin() == Plugin::VolumeRestrictions => Self::Volume,
            _ => Self::Neighbours,
        }
    }

    /// The code, and the title with `{}` for the level and `{lack}` for what is short.
    fn naming(self) -> (Code, &'static str) {
        match self {
            Self::Volume => {
                (Code::VolumeZone, "its volume ties it to a {} that the constraint forbids")
            }
            Self::Unselected => (
                Code::UnselectedDomain,
                "its node affinity ties it to a {} that the constraint forbids",
            ),
            Self::Unequipped => (Code::UnequippedDomain, "a {} that is {lack} still counts"),
            Self::Tainted => (Code::TaintedDomain, "a tainted {} still counts"),
            Self::Dead => (Code::DeadDomain, "a {} that is down still counts"),
            Self::Cordoned => (Code::CordonedDomain, "a cordoned {} still counts"),
            Self::Full => (Code::FullDomain, "a full {} still counts"),
            Self::Neighbours => {
                (Code::PodAffinity, "a {} that pod affinity rules out still counts")
            }
        }
    }
}

/// `usable` are the nodes that only this constraint keeps the pod from.
pub fn diagnose(
    context: &LintContext,
    constraint: &SpreadConstraint,
    usable: &[NodeId],
) -> Finding {
    let lowest: Vec<_> = constraint.lowest_domains().collect();
    let nodes = context.nodes_in(constraint, &lowest);
    let root = |node: &NodeId| {
        let obstacles =
            context.objections(*node).map(|why| (Obstacle::of(context, *node, &why), why));
        obstacles
            .min_by_key(|(obstacle, _)| *obstacle)
            .map(|(obstacle, why)| (obstacle, *node, why))
    };
    let roots: Vec<_> = nodes.iter().filter_map(root).collect();
    let obstacle = roots.iter().map(|(obstacle, ..)| *obstacle).max().unwrap_or(Obstacle::Full);
    let meets = |wanted: &[Obstacle]| roots.iter().any(|(obstacle, ..)| wanted.contains(obstacle));
    let root = roots.iter().find(|(own, ..)| *own == obstacle);
    let lack = root.map_or(String::new(), |(.., why)| why.short(&context.plan));
    let objections: Vec<_> = roots.iter().map(|(_, node, why)| (*node, why.clone())).collect();
    let holders = super::occupants::sentence(context, &objections);
    let (names, account) = (
        domain_names(constraint, &lowest),
        grouped(context.cluster, &context.plan, objections.into_iter()),
    );
    // Where the domains are hosts, they have just been named.
    let account = match account.split_once(&format!("{names} ")) {
        Some(("", rest)) => format!("it {rest}"),
        Some(("each of ", rest)) => format!("each {rest}"),
        _ => account,
    };
    let mut reason = format!(
        "{names} {} the {} minimum at {}, but {account}.{holders} On {} the skew would exceed maxSkew {}.",
        words::agree(lowest.len(), "holds", "hold"),
        constraint.level(),
        constraint.minimum,
        context.node_names(usable),
        constraint.spec.max_skew,
    );
    if obstacle == Obstacle::Unselected && !constraint.spec.honors_affinity {
        reason +=
            " With nodeAffinityPolicy: Ignore, the nodes that the pod does not select still count.";
    }
    let counts_old_pods = !context.counted_by(constraint, Relation::OtherRevision).is_empty();
    if counts_old_pods {
        reason += " Pods of an older revision are counted too.";
    }
    let (code, title) = obstacle.naming();
    let title = match root {
        Some((.., Rejection::VolumeCannotBeMade)) => "a {} where it can get no volume still counts",
        _ => title,
    };
    let title = title.replace("{}", constraint.level()).replace("{lack}", &lack);
    let (finding, lines) =
        (Finding::warning(code, title, reason).on(context, constraint), context.lines);
    let finding = match obstacle {
        Obstacle::Dead | Obstacle::Cordoned => finding.hint(
            "The pods also run once those nodes are back, or their Node objects are deleted.",
        ),
        Obstacle::Unselected => finding.at(lines.node_choice),
        Obstacle::Unequipped | Obstacle::Full => finding.at(lines.resources),
        Obstacle::Neighbours => finding.at(lines.pod_affinity),
        Obstacle::Tainted | Obstacle::Volume => finding,
    };
    // Each takes one kind of useless node out of the count, and all kinds have to go.
    let exclusions = [
        candidates::honor_taints(context)
            .filter(|_| meets(&[Obstacle::Tainted, Obstacle::Dead, Obstacle::Cordoned])),
        candidates::honor_affinity(constraint).filter(|_| meets(&[Obstacle::Unselected])),
        candidates::select_open_nodes(context, constraint, &nodes)
            .filter(|_| meets(&[Obstacle::Unequipped])),
    ];
    let finding = finding.propose(exclusions.into_iter().flatten().reduce(CandidateFix::and));
    let first_in =
        |domain: &u32| nodes.iter().copied().find(|node| domain_of(constraint, *node) == *domain);
    let wants_nodes = constraint.spec.key != keys::HOSTNAME && obstacle > Obstacle::Unselected;
    let places = lowest.iter().take(new_node::MOST).filter_map(first_in).filter(|_| wants_nodes);
    finding
        .propose(candidates::count_by_revision(context).filter(|_| counts_old_pods))
        .propose(new_node::beside(context, &constraint.spec.key, places.collect()))
        .propose(candidates::soften(constraint))
        .propose(candidates::raise_max_skew(context, constraint, usable))
        .nodes(nodes)
}
