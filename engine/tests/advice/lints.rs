//! Each lint with a case that fires and a near miss that does not.

use skewlab::playground::Severity::{self, Note, Warning};

use crate::support::*;

const BY_REVISION: &str = "matchLabelKeys: [pod-template-hash]";

/// The code, its severity, words of the line that it points at, the case and the near miss.
fn table() -> Vec<(&'static str, Severity, &'static str, String, String)> {
    let three = || nodes("a1 b1 c1");
    let zonal = || web(6, &[hard(ZONE, "")]);
    let ruled = |rule: String| web(6, &[rule]);
    let reselected = |selector| ruled(hard(ZONE, "").replace(OWN, selector));
    let racked = |racks: [&str; 2]| {
        let rack =
            |name: &str, rack| node(name, &format!("{ZONE}: {name}, {RACK}: {rack},"), "", 8);
        rack("a", racks[0])
            + &rack("b", racks[1])
            + &nodes("c1").replace(ZONE, RACK)
            + &ruled(hard(RACK, ""))
    };
    let canary = |labels| running("canary", "default", labels, "a1", 1);
    let crowd: String = ["one", "two", "three"]
        .map(|name| running(name, "default", "app: web, track: canary", "a1", 1))
        .concat();
    let pinned = |key: &str, value: &str| {
        workload("Deployment", 4, &[hard(ZONE, "")], &format!("nodeSelector: {{{key}: {value}}},"))
    };
    let roomy = || {
        node("a1", &format!("{ZONE}: zone-a,"), "", 64)
            + &nodes("b1 c1").replace("cpu: 8", "cpu: 1")
    };
    let apart = format!(
        "affinity: {{podAntiAffinity: {{requiredDuringSchedulingIgnoredDuringExecution: [{{topologyKey: {HOST}, {OWN}}}]}}}},"
    );
    let loose =
        |rule: String, max_skew: u32| rule.replace("maxSkew: 1", &format!("maxSkew: {max_skew}"));
    let one_at_a_time = || budget("web", "maxUnavailable: 1");
    let rule = "maxSkew";
    let servers = |annotations: &str| {
        let near =
            format!("{{matchExpressions: [{{key: {ZONE}, operator: In, values: [zone-a]}}]}}");
        format!(
            "{}---\n{{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, \
             metadata: {{name: llm, annotations: {{{annotations}}}}}, spec: {{replicas: 2, \
             leaderWorkerTemplate: {{size: 2, workerTemplate: {{spec: {{affinity: {{nodeAffinity: \
             {{preferredDuringSchedulingIgnoredDuringExecution: [{{weight: 100, preference: {near}}}]}}}}, \
             containers: [{{name: main, image: main}}]}}}}}}}}}}\n",
            nodes("a1 a2 a3 a4 b1 b2")
        )
    };
    let disk = |replicas, mode: &str| {
        let mount = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}],";
        format!(
            "{}---\n{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: data}}, \
             spec: {{accessModes: [{mode}]}}}}",
            workload("Deployment", replicas, &[], mount)
        )
    };
    let early_disks = reported("disks-made-before-placement.yaml");
    let in_zone_b = workload("Deployment", 2, &[], &format!("nodeSelector: {{{ZONE}: zone-b}},"));
    let large = |replicas| {
        let room = node("a1", "", "", 9000).replace("pods: 110", "pods: 9000");
        room + &web(replicas, &[])
    };
    vec![
        (
            "all-in-one-domain",
            Warning,
            "nodeSelector",
            three() + &in_zone_b,
            nodes("b1 b2") + &in_zone_b,
        ),
        ("multi-attach", Warning, "spec", disk(2, "ReadWriteOnce"), disk(2, "ReadWriteMany")),
        (
            "immediate-binding",
            Warning,
            rule,
            early_disks.clone(),
            early_disks.replace("Immediate", "WaitForFirstConsumer"),
        ),
        ("incomplete-check", Warning, "apiVersion", large(8000), large(80)),
        ("no-selector", Warning, rule, reselected("minDomains: 1"), zonal()),
        (
            "empty-selector",
            Warning,
            rule,
            reselected("labelSelector: {}"),
            ruled(hard(ZONE, BY_REVISION).replace(OWN, "labelSelector: {}")),
        ),
        (
            "selector-misses-pods",
            Warning,
            rule,
            reselected("labelSelector: {matchLabels: {app: wed}}"),
            reselected("labelSelector: {matchExpressions: [{key: app, operator: Exists}]}"),
        ),
        (
            "selector-too-wide",
            Warning,
            rule,
            three() + &crowd + &zonal(),
            three() + &canary("app: other") + &zonal(),
        ),
        (
            "selector-too-wide",
            Note,
            rule,
            three() + &canary("app: web, track: canary") + &web(5, &[hard(ZONE, "")]),
            three() + &canary("app: web").replace("default", "other") + &zonal(),
        ),
        (
            "missing-on-nodes",
            Warning,
            rule,
            three() + &ruled(soft(RACK)),
            three() + &ruled(soft(ZONE)),
        ),
        (
            "partly-labelled",
            Warning,
            rule,
            three() + &node("bare", "", "", 8) + &zonal(),
            three() + &node("bare", "", "taints: [{key: own, effect: NoSchedule}]", 8) + &zonal(),
        ),
        ("one-domain", Warning, rule, pinned(ZONE, "zone-a"), pinned("kubernetes.io/os", "linux")),
        ("one-domain", Note, rule, nodes("a1 a2") + &zonal(), nodes("a1 b1") + &zonal()),
        ("reused-rack-name", Warning, rule, racked(["r1", "r1"]), racked(["a-r1", "b-r1"])),
        ("no-match-label-keys", Note, rule, zonal(), ruled(hard(ZONE, BY_REVISION))),
        (
            "no-match-label-keys",
            Note,
            rule,
            ruled(soft(ZONE)),
            zonal().replace("  replicas", "  strategy: {type: Recreate}\n  replicas"),
        ),
        (
            "unknown-label-key",
            Warning,
            rule,
            members(&[hard(ZONE, BY_REVISION)]),
            members(&[hard(ZONE, "matchLabelKeys: [controller-revision-hash]")]),
        ),
        ("no-budget", Note, "apiVersion", zonal(), zonal() + &one_at_a_time()),
        ("no-budget", Note, "apiVersion", web(2, &[]), web(1, &[])),
        (
            "budget-never-allows",
            Warning,
            "policy/v1",
            zonal() + &budget("web", "minAvailable: 6"),
            zonal() + &budget("web", "minAvailable: 5"),
        ),
        (
            "budget-never-allows",
            Warning,
            "policy/v1",
            zonal() + &budget("web", "minAvailable: 90%"),
            zonal() + &budget("web", "maxUnavailable: 10%"),
        ),
        (
            "budgets-overlap",
            Warning,
            "policy/v1",
            zonal() + &one_at_a_time() + &budget("more", "minAvailable: 1"),
            zonal()
                + &one_at_a_time()
                + &budget("more", "minAvailable: 1").replace("app: web", "app: db"),
        ),
        (
            "blocks-drain",
            Warning,
            rule,
            three() + &zonal() + &one_at_a_time(),
            nodes("a1 a2 b1 b2") + &zonal() + &one_at_a_time(),
        ),
        (
            "blocks-drain",
            Note,
            rule,
            three() + &zonal(),
            three() + &ruled(hard(ZONE, "nodeTaintsPolicy: Honor")),
        ),
        (
            "blocks-rollout",
            Warning,
            "podAntiAffinity",
            three() + &workload("Deployment", 3, &[], &apart),
            three() + &workload("Deployment", 2, &[], &apart),
        ),
        ("pending-in-outage", Note, rule, zonal(), ruled(hard(ZONE, "nodeTaintsPolicy: Honor"))),
        (
            "max-skew-too-large",
            Warning,
            rule,
            ruled(loose(hard(ZONE, ""), 6)),
            ruled(loose(hard(ZONE, ""), 5)),
        ),
        (
            "redundant-rule",
            Note,
            rule,
            web(6, &[hard(ZONE, ""), soft(ZONE)]),
            web(6, &[loose(hard(ZONE, ""), 2), soft(ZONE)]),
        ),
        (
            "redundant-rule",
            Note,
            rule,
            web(6, &[hard(RACK, ""), hard(HOST, "")]),
            web(6, &[hard(ZONE, ""), hard(HOST, "")]),
        ),
        (
            "no-request-to-measure",
            Note,
            "resources",
            web(2, &[]).replace("cpu: 1", "memory: 1Gi") + &hpa(2, 4),
            web(2, &[]) + &hpa(2, 4),
        ),
        (
            "not-a-cap",
            Note,
            rule,
            three() + &web(4, &[hard(HOST, "")]),
            three() + &web(3, &[hard(HOST, "")]),
        ),
        (
            "groups-share-a-zone",
            Warning,
            "workerTemplate",
            servers(""),
            servers(&format!("leaderworkerset.sigs.k8s.io/exclusive-topology: {ZONE}")),
        ),
        (
            "quorum-at-risk",
            Warning,
            rule,
            roomy() + &members(&[loose(hard(ZONE, ""), 2)]),
            roomy() + &members(&[hard(ZONE, "")]),
        ),
        (
            "quorum-at-risk",
            Note,
            rule,
            nodes("a1 a2 b1") + &members(&[hard(ZONE, "")]),
            three() + &members(&[hard(ZONE, "")]),
        ),
    ]
}

#[test]
fn each_fires_on_its_case_and_not_on_its_near_miss() {
    for (code, severity, line, fires, near_miss) in table() {
        let item = advise(&fires, &[]).item(code);
        assert_eq!(item.diagnostic.severity, severity, "{item:#?}");
        let text = fires.lines().nth(item.diagnostic.location.unwrap().line as usize - 1).unwrap();
        assert!(text.contains(line), "{code} points at {text}");
        assert!(!advise(&near_miss, &[]).codes().contains(&code), "{code} fires on\n{near_miss}");
    }
}

#[test]
fn each_has_a_file_a_case_and_an_entry_in_the_docs() {
    let docs = include_str!("../../../docs/lints.md");
    let files =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src/advice/lints")).unwrap();
    let names = files
        .map(|file| file.unwrap().path().file_stem().unwrap().to_str().unwrap().replace('_', "-"));
    let cases = table();
    for code in names.filter(|name| name != "mod") {
        assert!(docs.contains(&format!("\n| `{code}` | ")), "{code} is not in the docs");
        assert!(cases.iter().any(|case| case.0 == code), "{code} has no case");
    }
}

#[test]
fn a_fix_ends_the_lint_that_it_is_offered_for() {
    let mut offered = Vec::new();
    for (code, severity, _, fires, _) in table() {
        let mut advised = advise(&fires, &[]);
        for fix in advised.item(code).fixes {
            let after = Advised::new(advised.apply(&fix.title));
            let remains = after.list.items.iter().any(|item| {
                item.diagnostic.code.name() == code && item.diagnostic.severity <= severity
            });
            assert!(!remains, "{code} outlives {}", fix.title);
            offered.push(code);
        }
    }
    for code in [
        "no-selector",
        "empty-selector",
        "selector-misses-pods",
        "one-domain",
        "all-in-one-domain",
        "blocks-rollout",
        "no-match-label-keys",
        "blocks-drain",
        "pending-in-outage",
        "quorum-at-risk",
    ] {
        assert!(offered.contains(&code), "{code} got no fix");
    }
}

#[test]
fn a_well_made_manifest_gets_no_warning_on_any_preset() {
    let policies = format!("{BY_REVISION}, nodeTaintsPolicy: Honor");
    let rules =
        [hard(ZONE, &policies), hard(HOST, &policies).replace("DoNotSchedule", "ScheduleAnyway")];
    let input = web(6, &rules) + &budget("web", "maxUnavailable: 1");
    assert_eq!(advise(&input, &[]).codes(), [""; 0]);
    for preset in ["h100-racks", "mixed", "one-zone", "uneven-zones", "eks", "gke"] {
        let (status, text) = skewlab(&["check", "-", "--cluster", preset], &input);
        assert_eq!(status, 0, "{preset}: {text}");
    }
    assert_eq!(skewlab(&["check", "static/example.yaml"], "").0, 0);
}

#[test]
fn a_claim_that_only_the_old_pod_can_use_blocks_a_rollout() {
    let mount = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}],";
    let cases = [
        ("ReadWriteOnce", "", true),
        ("ReadWriteOncePod", "", true),
        ("ReadWriteMany", "", false),
        ("ReadWriteOnce", "strategy: {type: Recreate}", false),
        ("ReadWriteOnce", "strategy: {rollingUpdate: {maxUnavailable: 1}}", false),
    ];
    for (mode, strategy, fires) in cases {
        let input = format!(
            "{}  {strategy}\n---\n{{apiVersion: v1, kind: PersistentVolumeClaim, \
             metadata: {{name: data}}, spec: {{accessModes: [{mode}]}}}}",
            workload("Deployment", 1, &[], mount)
        );
        assert_eq!(advise(&input, &[]).codes().contains(&"blocks-rollout"), fires, "{input}");
    }
}
