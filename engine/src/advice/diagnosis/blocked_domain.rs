//! A domain that the pod cannot use still counts, and holds a hard rule's minimum down.

use crate::advice::concern::Concern;
use crate::advice::fixes::{Remedy, new_node, remedy};
use crate::advice::subject::{Kin, Subject, domain_names, domain_of};
use crate::cluster::NodeId;
use crate::model::{Gather, keys, words};
use crate::scheduler::{Rejection, SpreadRule, grouped};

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
    fn of(subject: &Subject, node: NodeId, why: &Rejection) -> Self {
        let live = &subject.cluster.nodes[node];
        match why {
            Rejection::Cordoned | Rejection::Tainted if live.down => Self::Dead,
            Rejection::Cordoned => Self::Cordoned,
            Rejection::Tainted => {
                match live.node.barring_taint(&subject.shape().spec.tolerations) {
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
            _ => Self::Neighbours,
        }
    }

    /// The code, and the title with `{}` for the level and `{lack}` for what is short.
    fn naming(self) -> (&'static str, &'static str) {
        match self {
            Self::Volume => ("volume-zone", "its volume ties it to a {} that the rule forbids"),
            Self::Unselected => {
                ("unselected-domain", "its node affinity ties it to a {} that the rule forbids")
            }
            Self::Unequipped => ("unequipped-domain", "a {} that is {lack} still counts"),
            Self::Tainted => ("tainted-domain", "a tainted {} still counts"),
            Self::Dead => ("dead-domain", "a {} that is down still counts"),
            Self::Cordoned => ("cordoned-domain", "a cordoned {} still counts"),
            Self::Full => ("full-domain", "a full {} still counts"),
            Self::Neighbours => ("pod-affinity", "a {} that pod affinity rules out still counts"),
        }
    }
}

/// `usable` are the nodes that only this rule keeps the pod from.
pub fn diagnose(subject: &Subject, rule: &SpreadRule, usable: &[NodeId]) -> Concern {
    let lowest: Vec<_> = rule.lowest_domains().gather();
    let nodes = subject.nodes_in(rule, &lowest);
    let root = |node: &NodeId| {
        let obstacles =
            subject.objections(*node).map(|why| (Obstacle::of(subject, *node, &why), why));
        obstacles
            .min_by_key(|(obstacle, _)| *obstacle)
            .map(|(obstacle, why)| (obstacle, *node, why))
    };
    let roots: Vec<_> = nodes.iter().filter_map(root).gather();
    let obstacle = roots.iter().map(|(obstacle, ..)| *obstacle).max().unwrap_or(Obstacle::Full);
    let meets = |wanted: &[Obstacle]| roots.iter().any(|(obstacle, ..)| wanted.contains(obstacle));
    let telling = roots.iter().find(|(own, ..)| *own == obstacle);
    let lack = telling.map_or(String::new(), |(.., why)| why.short(&subject.plan));
    let objections = roots.iter().map(|(_, node, why)| (*node, why.clone()));
    let (names, account) =
        (domain_names(rule, &lowest), grouped(subject.cluster, &subject.plan, objections));
    // Where the domains are hosts, they have just been named.
    let account = match account.split_once(&format!("{names} ")) {
        Some(("", rest)) => format!("it {rest}"),
        Some(("each of ", rest)) => format!("each {rest}"),
        _ => account,
    };
    let mut reason = format!(
        "{names} {} the {} minimum at {}, but {account}. On {} the skew would pass maxSkew {}.",
        words::agree(lowest.len(), "holds", "hold"),
        rule.level(),
        rule.minimum,
        subject.node_names(usable),
        rule.constraint.max_skew,
    );
    if obstacle == Obstacle::Unselected && !rule.constraint.honors_affinity {
        reason +=
            " With nodeAffinityPolicy: Ignore, the nodes that the pod does not select still count.";
    }
    let counts_old_pods = !subject.counted_by(rule, Kin::OtherRevision).is_empty();
    if counts_old_pods {
        reason += " Pods of an older revision are counted too.";
    }
    let (code, title) = obstacle.naming();
    let title = title.replace("{}", rule.level()).replace("{lack}", &lack);
    let (concern, lines) = (Concern::warning(code, title, reason).on(subject, rule), subject.lines);
    let concern = match obstacle {
        Obstacle::Dead | Obstacle::Cordoned => concern.hint(
            "The pods also run once those nodes are back, or their Node objects are deleted.",
        ),
        Obstacle::Unselected => concern.at(lines.node_choice),
        Obstacle::Unequipped | Obstacle::Full => concern.at(lines.resources),
        Obstacle::Neighbours => concern.at(lines.pod_affinity),
        Obstacle::Tainted | Obstacle::Volume => concern,
    };
    // Each takes one kind of useless node out of the count, and all kinds have to go.
    let exclusions = [
        remedy::honor_taints(subject)
            .filter(|_| meets(&[Obstacle::Tainted, Obstacle::Dead, Obstacle::Cordoned])),
        remedy::honor_affinity(rule).filter(|_| meets(&[Obstacle::Unselected])),
        remedy::select_open_nodes(subject, rule, &nodes).filter(|_| meets(&[Obstacle::Unequipped])),
    ];
    let concern = concern.propose(exclusions.into_iter().flatten().reduce(Remedy::and));
    let first_in =
        |domain: &u32| nodes.iter().copied().find(|node| domain_of(rule, *node) == *domain);
    let wants_nodes = rule.constraint.key != keys::HOSTNAME && obstacle > Obstacle::Unselected;
    let places = lowest.iter().take(new_node::MOST).filter_map(first_in).filter(|_| wants_nodes);
    concern
        .propose(remedy::count_by_revision(subject).filter(|_| counts_old_pods))
        .propose(new_node::beside(subject, &rule.constraint.key, places.gather()))
        .propose(remedy::soften(rule))
        .propose(remedy::raise_max_skew(subject, rule, usable))
        .nodes(nodes)
}
