//! Each problem gets its true cause, and each fix is run again here, apart from the advice.

use skewlab::playground::Severity;

use crate::support::*;

fn is_pending(node: &String) -> bool {
    node == "Pending"
}

/// The first advice has this code, words and nodes, and every fix of it leaves no pod Pending.
fn assert_cured(
    input: &str,
    commands: &[&str],
    (code, words, nodes): (&str, &str, &str),
    fixes: &[&str],
) {
    let mut advised = advise(input, commands);
    let first = advised.list.items[0].clone();
    assert_eq!(
        (first.diagnostic.code.name(), first.diagnostic.severity),
        (code, Severity::Warning),
        "{first:#?}"
    );
    assert!(first.reason.contains(words), "{first:#?}");
    assert_eq!(first.nodes.join(" "), nodes, "{code}");
    let before = placement(&advised.scenario, "");
    assert_eq!(first.pending.len(), before.iter().filter(|node| is_pending(node)).count());
    assert_eq!(first.fixes.len(), fixes.len(), "{first:#?}");
    for (fix, words) in first.fixes.iter().zip(fixes) {
        assert!(fix.title.contains(words), "{first:#?}");
        let after = placement(&advised.apply(&fix.title), "");
        assert!(
            after.len() >= before.len() && !after.iter().any(is_pending),
            "{code}, {words}: {after:?}"
        );
    }
}

#[test]
fn the_cases_with_pending_pods() {
    let cured = |name, cause, fixes: &[&str]| assert_cured(&case(name), &[], cause, fixes);
    cured(
        "control-plane-counts-as-empty",
        ("tainted-domain", "control-plane:NoSchedule", "control-1"),
        &["nodeTaintsPolicy", "ScheduleAnyway", "maxSkew to 2"],
    );
    cured(
        "cordoned-node-blocks-replacements",
        ("cordoned-domain", "it is cordoned", "worker-3"),
        &["nodeTaintsPolicy", "ScheduleAnyway", "maxSkew to 3"],
    );
    cured(
        "dead-zone-blocks-replacements",
        ("dead-domain", "c-1 is down", "c-1"),
        &["nodeTaintsPolicy", "in zone-c", "ScheduleAnyway", "maxSkew to 3"],
    );
    cured(
        "gpus-in-two-of-three-zones",
        ("unequipped-domain", "c-1 has no GPUs", "c-1"),
        &["zone-a and zone-b", "like gpu-a in zone-c", "ScheduleAnyway", "maxSkew to 2"],
    );
    cured(
        "no-node-has-zone-label",
        ("missing-label", ZONE, "worker-1 worker-2 worker-3"),
        &["zone constraint ScheduleAnyway"],
    );
    cured(
        "volume-zone-fights-spread",
        ("unselected-domain", "nodeAffinityPolicy: Ignore", "c-1"),
        &["nodeAffinityPolicy", "ScheduleAnyway", "maxSkew to 2"],
    );
    cured(
        "zone-and-host-deadlock",
        ("rules-conflict", "only zone-b, and the host constraint allows only a-2", "a-1 a-2 b-1"),
        &["host constraint ScheduleAnyway", "maxSkew to 2", "in zone-b"],
    );
}

#[test]
fn the_cases_with_a_broken_spread() {
    // With the most new pods that share a node, before the fix and after it.
    for (name, code, fix, most) in [
        ("no-label-selector", "no-selector", "Select app=shop", [4, 2]),
        ("node-selector-leaves-one-domain", "one-domain", "Take pool out", [4, 2]),
        ("old-revision-skews-rollout", "old-revision-counted", "matchLabelKeys", [2, 1]),
        ("selector-misses-own-pods", "selector-misses-pods", "Select app=billing", [4, 2]),
    ] {
        let mut advised = advise(&case(name), &[]);
        assert_eq!(advised.codes(), [code]);
        let fullest = |scenario| {
            placement(&scenario, "new").chunk_by(|a, b| a == b).map(<[_]>::len).max().unwrap()
        };
        assert_eq!([advised.scenario.clone(), advised.apply(fix)].map(fullest), most, "{name}");
    }
    let mut advised = advise(&case("soft-spread-outscored"), &[]);
    assert!(
        advised.item("soft-rule-outscored").reason.contains("NodeResourcesFit favoured large-1")
    );
    assert_eq!(placement(&advised.scenario, "new"), ["large-1"]);
    assert_eq!(placement(&advised.apply("DoNotSchedule"), "new"), ["small-1"]);
    assert_eq!(advise(&case("max-skew-is-not-a-cap"), &[]).codes(), ["not-a-cap"]);
}

#[test]
fn a_rollout_that_counts_by_revision_gets_no_complaint() {
    assert_eq!(advise(&case("old-revision-with-match-label-keys"), &[]).codes(), [""; 0]);
}

#[test]
fn a_real_volume() {
    let input = include_str!("real-volume.yaml");
    assert_cured(
        input,
        &[],
        ("volume-zone", "is out of reach of the pod's volume", "gpu-c1 gpu-c2"),
        &["ScheduleAnyway", "maxSkew to 2"],
    );
    let stranded = advise(
        &input.replace("nodeName: gpu-a1", "nodeName: gpu-c1").replace(
            "{name: db, image: db}\n",
            "{name: db, image: db, resources: {requests: {cpu: 999}}}\n",
        ),
        &[],
    );
    assert!(stranded.item("volume-zone").reason.contains("only where its volume is"));
}

#[test]
fn a_full_zone_needs_a_node_and_no_taints_policy() {
    let input = nodes("a1 b1 c1")
        + &running("hog", "default", "app: hog", "c1", 8)
        + &web(4, &[hard(ZONE, "")]);
    assert_cured(
        &input,
        &[],
        ("full-domain", "c1 is short of CPU (0 free, 1 asked for)", "c1"),
        &["in zone-c", "ScheduleAnyway", "maxSkew to 2"],
    );
}

#[test]
fn min_domains_above_the_eligible_ones() {
    let input = nodes("a1 b1") + &web(6, &[hard(ZONE, "minDomains: 3")]);
    assert_cured(
        &input,
        &[],
        ("min-domains", "asks for 3 zones", "a1 b1"),
        &["minDomains to 2", "in zone-c", "ScheduleAnyway"],
    );
}

#[test]
fn a_misspelt_key_is_corrected() {
    let input = nodes("a1 b1") + &web(2, &[hard("topology.kubernetes.io/zones", "")]);
    assert_cured(
        &input,
        &[],
        ("missing-label", "no node has it", "a1 b1"),
        &["Spread over topology.kubernetes.io/zone", "ScheduleAnyway"],
    );
}

#[test]
fn nodes_without_gpus_are_kept_out_by_a_label_where_one_tells_them_apart() {
    let gpu = |name| {
        node(name, &format!("{ZONE}: zone-{name}, pool: gpu,"), "", 8)
            .replace("pods: 110", "pods: 110, nvidia.com/gpu: 8")
    };
    let pods =
        web(4, &[hard(ZONE, "")]).replace("requests: {cpu: 1}", "limits: {nvidia.com/gpu: 1}");
    let input = gpu("a") + &gpu("b") + &nodes("c1") + &pods;
    assert_cured(
        &input,
        &[],
        ("unequipped-domain", "no GPUs", "c1"),
        &["node selector pool=gpu", "in zone-c", "ScheduleAnyway", "maxSkew to 2"],
    );
}

#[test]
fn an_outage_among_the_commands_is_diagnosed_and_its_fix_has_a_price() {
    let input = nodes("a1 b1 c1") + &web(6, &[hard(ZONE, "")]);
    let commands = [&*format!("fail -l {ZONE}=zone-c")];
    // A node added there would fail with the rest, so that is not offered.
    assert_cured(
        &input,
        &commands,
        ("dead-domain", "c1 is down", "c1"),
        &["nodeTaintsPolicy", "ScheduleAnyway", "maxSkew to 3"],
    );
    let fix = advise(&input, &commands).fix("nodeTaintsPolicy");
    assert_eq!(
        (&*fix.gains[0], &*fix.costs[0]),
        ("All 6 pods run", "A zone loss now takes 3 pods, not 2")
    );
}

#[test]
fn causes_other_than_spread_are_not_blamed_on_it() {
    let input = nodes("a1 b1") + &web(17, &[hard(ZONE, "")]);
    assert_cured(
        &input,
        &[],
        ("no-node-fits", "Spread is not the cause", "a1 b1"),
        &["Add a node"],
    );
    let apart = format!(
        "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{{topologyKey: {HOST}, {OWN}}}]}}}},"
    );
    let input = nodes("a1 b1") + &workload("Deployment", 3, &[], &apart);
    assert_cured(&input, &[], ("pod-affinity", "must avoid", "a1 b1"), &["Add a node"]);
    let gated = workload("Deployment", 1, &[], "schedulingGates: [{name: quota}],");
    assert_cured(&gated, &[], ("scheduling-gate", "quota", ""), &[]);
}

#[test]
fn a_rollout_that_skewed_is_traced_to_the_old_pods() {
    let input = nodes("a1 b1 c1") + &web(3, &[hard(ZONE, "")]);
    let commands = advise(&input, &[]).item("no-match-label-keys").commands;
    let mut advised = advise(&input, &commands.iter().map(String::as_str).collect::<Vec<_>>());
    assert_ne!(placement(&advised.scenario, ""), ["a1", "b1", "c1"]);
    assert_eq!(advised.codes()[0], "old-revision-counted");
    assert_eq!(placement(&advised.apply("matchLabelKeys"), ""), ["a1", "b1", "c1"]);
}

#[test]
fn pods_do_not_move_back_after_an_outage_or_a_new_zone() {
    let input = nodes("a1 b1 c1") + &web(6, &[hard(ZONE, "nodeTaintsPolicy: Honor")]);
    assert!(
        advise(&input, &["fail c1", "recover c1"])
            .item("domain-unavailable")
            .reason
            .contains("c1 is down")
    );
    let added = format!("apply -f - <<EOF\n{}EOF", nodes("d1"));
    assert!(
        advise(&input, &[&added]).item("never-rebalanced").diagnostic.message.contains("2-2-2-0")
    );
}

#[test]
fn pods_of_another_namespace_are_noted_only_if_the_sum_is_skewed() {
    let with_twins = |places: [&str; 2]| {
        let twins = [0, 1].map(|index| {
            running(&format!("twin-{index}"), "staging", "app: web", places[index], 1)
        });
        advise(&(nodes("a1 b1") + &twins.concat() + &web(2, &[hard(ZONE, "")])), &[])
    };
    assert!(with_twins(["a1", "a1"]).item("other-namespace").reason.contains("staging"));
    assert!(!with_twins(["a1", "b1"]).codes().contains(&"other-namespace"));
}
