//! Keeps apart pods that want the same host port.

use crate::model::{HostPort, Plugin};
use crate::scheduler::framework::{Filter, NodeInfo, PlanInput, PluginState, Reads};
use crate::scheduler::rejection::{Reason, Rejection};

pub const PORT_TAKEN: Reason = Reason {
    plugin: Plugin::NodePorts,
    message: "node(s) didn't have free ports for the requested pod ports",
    preemption_might_help: true,
};

/// Mirrors `nodeports.NodePorts.Filter`.
#[derive(Clone)]
pub struct NodePorts {
    wanted: Vec<HostPort>,
}

impl PluginState for NodePorts {
    fn new(input: &mut PlanInput) -> Self {
        Self { wanted: input.class.spec.host_ports.clone() }
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::OwnNode
    }
}

impl Filter for NodePorts {
    fn skips_filter(&self) -> bool {
        self.wanted.is_empty()
    }

    fn filter(&self, NodeInfo { load, .. }: NodeInfo) -> Option<Rejection> {
        let is_taken = |wanted| load.ports.iter().any(|held| held.conflicts_with(wanted));
        self.wanted.iter().any(is_taken).then_some(Rejection::PortTaken)
    }

    fn short(&self, _: &Rejection) -> String {
        "port taken".into()
    }

    fn predicate(&self, _: &Rejection, _: NodeInfo) -> String {
        "already has a pod on the same host port".into()
    }
}

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::{OK, TestCluster, container};

    fn port(fields: &str) -> String {
        container(&format!("ports: [{{containerPort: 80, {fields}}}]"))
    }

    #[test]
    fn a_port_clashes_on_the_same_protocol_and_address() {
        let mut cluster = TestCluster::new()
            .node("a", "", "")
            .node("b", "", "")
            .node("c", "", "")
            .pod("a", "db", &port("hostPort: 80"))
            .pod("b", "db", &port("hostPort: 80, hostIP: 10.0.0.1"));
        let cases = [
            (port("hostPort: 80"), ["port taken", "port taken", OK]),
            (port("hostPort: 80, hostIP: 10.0.0.2"), ["port taken", OK, OK]),
            (port("hostPort: 80, protocol: UDP"), [OK, OK, OK]),
            (port("hostPort: 81"), [OK, OK, OK]),
        ];
        for (spec, expected) in cases {
            assert_eq!(cluster.verdicts(Plugin::NodePorts, &spec), expected, "{spec}");
        }
    }
}
