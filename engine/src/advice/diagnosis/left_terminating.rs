//! A pod that stays Terminating on a dead node, and that its controller waits for.

use crate::advice::context::{LintContext, terminating};
use crate::advice::finding::Finding;
use crate::advice::fixes::candidates;
use crate::model::{Code, keys, words};

pub fn diagnose(context: &LintContext) -> Option<Finding> {
    let (cluster, workload) = (context.cluster, context.workload);
    let counts = cluster.workloads[context.id].counts;
    if counts.terminating == 0
        || counts.active >= workload.total_replicas()
        || workload.kind.is_bare()
        || workload.kind.is_one_per_node()
    {
        return None;
    }
    let pods: Vec<_> = terminating(cluster, context.id).collect();
    let mut nodes: Vec<_> = pods.iter().filter_map(|pod| cluster.pods[*pod].status.node).collect();
    nodes.sort();
    nodes.dedup();
    let (count, noun) = (pods.len(), if workload.kind.has_ordinals() { "member" } else { "pod" });
    let title = format!(
        "{} of {} {} left Terminating",
        words::count(count, noun),
        context.name(),
        words::agree(count, "is", "are")
    );
    let reason = format!(
        "No kubelet on {} confirms that {} stopped, and the {} makes no replacement until then.",
        context.node_names(&nodes),
        words::list(pods.iter().map(|pod| cluster.pod_title(*pod)))
            + words::agree(count, " has", " have"),
        workload.kind.name(),
    );
    let dead = nodes.iter().filter(|node| cluster.nodes[**node].down);
    let taint = dead.map(|node| {
        let name = words::shell_word(cluster.node_name(*node));
        format!("taint node {name} {}=nodeshutdown:NoExecute", keys::OUT_OF_SERVICE)
    });
    let fix = candidates::running(
        format!("Mark {} out of service", context.node_names(&nodes)),
        "If the node is in fact still running, two pods can write the same data",
        taint.collect(),
    );
    let finding = Finding::warning(Code::LeftTerminating, title, reason)
        .hint("The pod also goes when its node comes back, or when the Node object is deleted.");
    Some(finding.at(Some(context.first_line())).propose(fix).nodes(nodes))
}
