//! Advice on autoscaled workloads, and on drains that end by preemption.

use crate::support::*;

/// zone-c holds two pods, so a hard zone constraint lets eight run.
fn uneven(max: u32) -> String {
    nodes("a1 b1")
        + &node("c1", &format!("{ZONE}: zone-c,"), "", 2)
        + &web(3, &[hard(ZONE, "")])
        + &hpa(3, max)
}

#[test]
fn the_maximum_is_tried_and_each_fix_lets_more_run() {
    for commands in [&[][..], &["load deploy/web --pods=4"]] {
        let item = advise(&uneven(12), commands).item("max-replicas");
        assert!(
            item.diagnostic
                .message
                .starts_with("only 8 replicas of web can run, and maxReplicas is 12")
        );
        assert!(item.reason.contains("zone-c"), "{}", item.reason);
        assert!(!item.fixes.is_empty());
        for fix in &item.fixes {
            assert!(fix.gains.iter().any(|gain| gain.contains("replicas can run")), "{fix:?}");
        }
    }
}

#[test]
fn a_maximum_that_fits_is_a_note() {
    let advised = advise(&uneven(8), &[]);
    assert!(!advised.warnings().contains(&"max-replicas"));
    assert_eq!(advised.item("max-replicas").diagnostic.message, "web can run its maxReplicas of 8");
}

#[test]
fn a_maximum_past_every_limit_still_gets_its_count() {
    let (status, text) =
        skewlab(&["check", "-"], &(nodes("a1") + &web(1, &[]) + &hpa(1, 2_000_000_000)));
    assert!(status == 1 && text.contains("only 8 replicas"), "{text}");
}

#[test]
fn a_quota_can_be_what_stops_the_growth() {
    let quota = "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: '5'}}}\n";
    let item = advise(&(uneven(8) + quota), &[]).item("max-replicas");
    assert!(item.diagnostic.message.starts_with("only 5 replicas"));
    assert!(item.diagnostic.message.ends_with("new pods are refused"));
}

#[test]
fn a_fix_to_values_keeps_their_autoscaler() {
    let values = format!(
        "autoscaling: {{enabled: true, minReplicas: 2, maxReplicas: 12}}\nresources: {{requests: {{cpu: 1}}}}\n\
         topologySpreadConstraints: [{}]\n",
        hard(ZONE, "")
    );
    let item =
        advise(&(values + &nodes("a1") + &node("b1", &format!("{ZONE}: zone-b,"), "", 4)), &[])
            .item("max-replicas");
    assert!(item.diagnostic.message.starts_with("only 9 replicas"));
    assert!(item.fixes.iter().any(|fix| fix.title.contains("ScheduleAnyway")), "{:?}", item.fixes);
}

#[test]
fn max_skew_is_judged_at_the_maximum() {
    let loose = web(2, &[hard(ZONE, "").replace("maxSkew: 1", "maxSkew: 2")]);
    for (max, fires) in [(2, true), (6, false)] {
        assert_eq!(
            advise(&(loose.clone() + &hpa(2, max)), &[]).codes().contains(&"max-skew-too-large"),
            fires
        );
    }
}

#[test]
fn a_drain_that_ends_by_preemption_is_not_blocked() {
    let path =
        concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/reported/spare-room-by-preemption.yaml");
    let input = std::fs::read_to_string(path).unwrap();
    assert!(!advise(&input, &[]).codes().contains(&"blocks-drain"));
    assert!(
        advise(&input.replace("value: -10", "value: 0"), &[]).codes().contains(&"blocks-drain")
    );
}
