//! The traps of the Cluster Autoscaler, each with its near miss.

use crate::support::*;

/// A group of 4-CPU nodes in each of three zones. `start` names its first nodes, as "a1 a2 b1".
fn groups(start: &str, max_sizes: [u32; 3]) -> String {
    let group = |(zone, most)| {
        format!(
            "---\n{{apiVersion: skewlab/v1, kind: NodeGroup, metadata: {{name: {zone}}}, spec: {{maxSize: {most}, \
             template: {{metadata: {{labels: {{{ZONE}: zone-{zone}}}}}, status: {{allocatable: {{cpu: 4, memory: 32Gi, pods: 110}}}}}}}}}}\n"
        )
    };
    let member = |name: &str| {
        node(name, &format!("{ZONE}: zone-{0}, skewlab/node-group: {0},", &name[..1]), "", 4)
    };
    let nodes = start.split_whitespace().map(member);
    ["a", "b", "c"].into_iter().zip(max_sizes).map(group).chain(nodes).collect()
}

#[test]
fn a_zone_that_is_never_grown_and_an_ignored_soft_constraint_are_cured_by_min_domains() {
    for (constraint, code) in
        [(hard(ZONE, ""), "zone-never-grown"), (soft(ZONE), "soft-constraint-ignored")]
    {
        let mut advised = advise(&(web(6, &[constraint]) + &groups("", [5; 3])), &[]);
        let first = advised.list.items[0].clone();
        assert_eq!(first.diagnostic.code.name(), code, "{first:#?}");
        assert!(first.fixes[0].title.contains("minDomains to 3"), "{first:#?}");
        let after = placement(&advised.apply(&first.fixes[0].title), "");
        let zones = ["a-", "b-", "c-"].map(|it| after.iter().filter(|n| n.starts_with(it)).count());
        assert_eq!(zones, [2, 2, 2], "{code}");
    }
}

#[test]
fn neither_is_found_where_the_pods_are_even_or_no_group_could_grow() {
    for input in [
        web(6, &[hard(ZONE, "minDomains: 3")]) + &groups("", [5; 3]),
        web(6, &[hard(ZONE, "")]) + &groups("", [5, 0, 0]),
        web(1, &[hard(ZONE, "")]) + &groups("", [5; 3]),
        web(9, &[soft(ZONE)]) + &groups("a1 b1 c1", [5; 3]),
    ] {
        let advised = advise(&input, &[]);
        let codes = advised.codes();
        assert!(!codes.contains(&"zone-never-grown"), "{input}");
        assert!(!codes.contains(&"soft-constraint-ignored"), "{input}");
    }
}

#[test]
fn a_group_at_its_limit_is_the_cause_only_if_it_would_help() {
    let mut full = advise(&(web(18, &[hard(ZONE, "")]) + &groups("a1 b1 c1", [1, 5, 5])), &[]);
    let first = full.list.items[0].clone();
    assert_eq!((first.diagnostic.code.name(), first.pending.len()), ("pool-at-limit", 4));
    assert!(first.reason.starts_with("The group a is at its maxSize of 1"), "{first:#?}");
    let after = placement(&full.apply("Raise maxSize of a to 5"), "");
    assert_eq!(after.iter().filter(|node| node.starts_with('a')).count(), 6);
    let choosy = workload("Deployment", 2, &[], "nodeSelector: {disk: ssd},");
    assert!(!advise(&(choosy + &groups("a1", [1, 0, 0])), &[]).codes().contains(&"pool-at-limit"));
}

#[test]
fn a_node_that_can_never_be_removed() {
    let nodes = groups("a1 a2", [5, 0, 0]);
    let held = advise(&(web(2, &[]) + &budget("web", "maxUnavailable: 0") + &nodes), &[]);
    let is_it = |code: &skewlab::playground::Code| code.name() == "node-never-removed";
    let found = held.list.items.iter().find(|item| is_it(&item.diagnostic.code)).unwrap();
    assert_eq!(found.nodes, ["a1", "a2"]);
    let busy = advise(&(web(6, &[]) + &budget("web", "maxUnavailable: 0") + &nodes), &[]);
    assert!(!busy.codes().contains(&"node-never-removed"));
}
