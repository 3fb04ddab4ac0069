//! The diagnoses of Karpenter's traps.

use crate::support::*;

/// With one instance type of 2 CPUs in `zones`, and a pool that allows a, b and c.
fn karpenter(zones: &str, spec: &str) -> String {
    let offerings: String =
        zones.chars().map(|zone| format!("{{zone: {zone}, price: 1}},")).collect();
    format!(
        "---\n{{apiVersion: skewlab/v1, kind: InstanceType, metadata: {{name: small}}, spec: \
         {{capacity: {{cpu: 2, memory: 8Gi, pods: 20}}, offerings: [{offerings}]}}}}\n\
         ---\n{{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {{name: pool}}, spec: {{{spec} \
         template: {{spec: {{requirements: [{{key: {ZONE}, operator: In, values: [a, b, c]}}]}}}}}}}}\n"
    )
}

#[test]
fn a_zone_without_the_machine_holds_the_minimum_until_the_pod_leaves_it_out() {
    let mut advised = advise(&(karpenter("ab", "") + &web(6, &[hard(ZONE, "")])), &[]);
    let title = advised.item("zone-not-offered").diagnostic.message;
    assert_eq!(title, "2 pods of web are Pending: zone c has no instance type for it");
    assert!(!placement(&advised.apply("Require zone a or b"), "web").contains(&"Pending".into()));

    let commands = ["exhaust c", "scale deploy/web --replicas=6"];
    let exhausted = advise(&(karpenter("abc", "") + &web(0, &[hard(ZONE, "")])), &commands);
    assert!(
        exhausted.item("zone-not-offered").diagnostic.message.ends_with("zone c has no capacity")
    );
}

#[test]
fn a_pool_at_its_limit_is_named() {
    let advised = advise(&(karpenter("abc", "limits: {cpu: 4},") + &web(6, &[])), &[]);
    let title = advised.item("pool-at-limit").diagnostic.message;
    assert_eq!(title, "2 pods of web are Pending: the NodePool pool is at its limit");
}

#[test]
fn a_node_is_never_removed_only_if_it_would_otherwise_go() {
    let drift = r#"patch nodepool pool --type=json -p '[{"op":"replace","path":"/spec/template/spec/requirements/0/values","value":["b"]}]'"#;
    let commands = ["exhaust b", "scale deploy/web --replicas=2", "restock b", drift];
    let cases = [
        (karpenter("ab", "") + &budget("web", "maxUnavailable: 0"), 4, true),
        (karpenter("ab", "disruption: {budgets: [{nodes: '0'}]},"), 4, true),
        (karpenter("ab", "") + &budget("web", "maxUnavailable: 0"), 3, false),
        (karpenter("ab", "") + &budget("web", "maxUnavailable: 1"), 4, false),
    ];
    for (manifests, count, expected) in cases {
        let advised = advise(&(web(0, &[]) + &manifests), &commands[..count]);
        assert_eq!(advised.codes().contains(&"node-never-removed"), expected, "{manifests}");
    }
}

#[test]
fn a_pool_that_works_gets_no_warning() {
    let manifests = karpenter("abc", "") + &web(6, &[hard(ZONE, "")]);
    let codes = advise(&manifests, &[]).codes().join(" ");
    for code in ["zone-not-offered", "pool-at-limit", "node-never-removed", "missing-on-nodes"] {
        assert!(!codes.contains(code), "{codes}");
    }
}
