//! Keeps pods off nodes whose taints they do not tolerate.

use std::rc::Rc;

use crate::model::{Effect, Plugin, PodSpec, keys};
use crate::scheduler::framework::{
    Filter, NodeBatch, NodeInfo, PlanInput, PluginState, Reads, Score, scale_to_highest,
};
use crate::scheduler::rejection::{Reason, Rejection};

pub const TAINTED: Reason = Reason {
    plugin: Plugin::TaintToleration,
    message: "node(s) had untolerated taint(s)",
    preemption_might_help: false,
};

/// Mirrors `tainttoleration.TaintToleration.Filter` and `Score`.
#[derive(Clone)]
pub struct TaintToleration {
    spec: Rc<PodSpec>,
}

impl PluginState for TaintToleration {
    fn new(input: &mut PlanInput) -> Self {
        Self { spec: input.class.spec.clone() }
    }

    fn reads(&mut self) -> Reads<'_> {
        Reads::NodeObject
    }
}

impl Filter for TaintToleration {
    fn filter(&self, NodeInfo { node, .. }: NodeInfo) -> Option<Rejection> {
        node.barring_taint(&self.spec.tolerations).map(|_| Rejection::Tainted)
    }

    fn short(&self, _: &Rejection) -> String {
        "tainted".into()
    }

    fn predicate(&self, _: &Rejection, node: NodeInfo) -> String {
        match node.node.barring_taint(&self.spec.tolerations) {
            Some(taint) if taint.key == keys::UNREACHABLE => "is down".into(),
            Some(taint) if taint.key == keys::NOT_READY => "is not Ready".into(),
            Some(taint) => format!("has the taint {taint}, which the pod does not tolerate"),
            None => "is tainted".into(),
        }
    }
}

impl Score for TaintToleration {
    /// The PreferNoSchedule taints that the pod does not tolerate.
    fn score(&self, nodes: &NodeBatch, scores: &mut Vec<i32>) {
        scores.extend(nodes.iter().map(|NodeInfo { node, .. }| {
            let soft = node.taints.iter().filter(|taint| taint.effect == Effect::PreferNoSchedule);
            soft.filter(|taint| !taint.is_tolerated_by(&self.spec.tolerations)).count() as i32
        }));
    }

    fn normalizer(&self) -> Option<fn(&mut [i32])> {
        Some(|scores| {
            scale_to_highest(scores);
            scores.iter_mut().for_each(|score| *score = 100 - *score);
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::model::Plugin;
    use crate::scheduler::test_cluster::{OK, TestCluster};

    #[test]
    fn hard_taints_must_be_tolerated() {
        let mut cluster = TestCluster::new()
            .node("a", "", "spec: {taints: [{key: k, effect: NoSchedule}]}")
            .node("b", "", "spec: {taints: [{key: k, effect: NoExecute}]}")
            .node("c", "", "spec: {taints: [{key: k, effect: PreferNoSchedule}]}");
        let cases = [
            ("", ["tainted", "tainted", OK]),
            ("tolerations: [{key: k, effect: NoSchedule}]", [OK, "tainted", OK]),
            ("tolerations: [{operator: Exists}]", [OK, OK, OK]),
        ];
        for (spec, expected) in cases {
            assert_eq!(cluster.verdicts(Plugin::TaintToleration, spec), expected, "{spec}");
        }
    }

    #[test]
    fn fewer_soft_taints_score_higher() {
        let mut cluster = TestCluster::new()
            .node("a", "", "")
            .node("b", "", "spec: {taints: [{key: k, effect: PreferNoSchedule}]}")
            .node(
                "c",
                "",
                "spec: {taints: [{key: k, effect: PreferNoSchedule}, \
                {key: l, effect: PreferNoSchedule}]}",
            );
        let cases = [
            ("", Some(vec![100, 50, 0])),
            ("tolerations: [{key: k}]", Some(vec![100, 100, 0])),
            ("tolerations: [{operator: Exists}]", Some(vec![100, 100, 100])),
        ];
        for (spec, expected) in cases {
            assert_eq!(cluster.scores(Plugin::TaintToleration, spec), expected, "{spec}");
        }
    }
}
