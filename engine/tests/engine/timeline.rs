//! The waits and the charts of a run.

use skewlab::playground::*;

use crate::support::*;

fn after(manifests: &str, command: &str) -> Lab {
    Lab::new(manifests).with(|scenario| scenario.commands = vec![command.into()])
}

/// Each by its name, with its seconds.
fn waits(lab: &Lab) -> Vec<(&'static str, u64)> {
    let waits = &lab.outline.timeline.as_ref().unwrap().waits;
    waits.iter().map(|wait| (wait.kind.name(), wait.duration_ms() / 1000)).collect()
}

#[test]
fn an_outage_waits_for_the_heartbeat_and_then_for_the_toleration() {
    let mut lab = after(&spread(6), "fail gpu-b1");
    assert_eq!(waits(&lab), [("no heartbeat", 50), ("toleration", 300)]);
    for wait in lab.outline.timeline.clone().unwrap().waits {
        assert_eq!(lab.frame(wait.after_step).time_ms, wait.from_ms);
        assert_eq!(lab.frame(wait.after_step + 1).time_ms, wait.to_ms);
    }
}

#[test]
fn slow_pods_make_waits_and_quick_ones_do_not() {
    let sizes = [1, 0].map(|replicas| format!("scale deploy/web --replicas={replicas}"));
    let quick = Lab::new(&spread(0)).with(|scenario| scenario.commands = sizes.into());
    assert_eq!(waits(&quick), []);
    let timing = Timing { start_min_ms: 40_000, start_max_ms: 40_000, stop_ms: 20_000 };
    let slow = quick.with(|scenario| scenario.timing = timing);
    assert_eq!(waits(&slow), [("pod starting", 40), ("pod stopping", 20)]);
}

#[test]
fn a_stuck_rollout_waits_for_its_progress_deadline() {
    let nowhere = workload("Deployment", 2, "", "nodeSelector: {disk: none},");
    assert_eq!(waits(&after(&nowhere, "rollout restart deploy/web")), [("progress deadline", 600)]);
}

#[test]
fn pods_of_a_deleted_node_are_not_said_to_be_stopping() {
    let waits = waits(&after(&spread(6), "delete node gpu-b1"));
    assert_eq!(waits.iter().map(|(name, _)| *name).collect::<Vec<_>>(), ["waiting"]);
}

#[test]
fn charts_are_of_the_chosen_workload_and_name_it_among_several() {
    let availability = |lab: &mut Lab, workload| {
        let chart = lab.session.ask(GetCharts { workload }).unwrap().pop().unwrap();
        (chart.label, chart.points.last().unwrap().value)
    };
    let mut one = after(&spread(6), "scale deploy/web --replicas=4");
    assert_eq!(availability(&mut one, None), ("available".into(), 4));

    let manifests = spread(6) + &spread(2).replace("web", "db");
    let mut two = after(&manifests, "scale deploy/db --replicas=3");
    assert_eq!(availability(&mut two, None), ("web available".into(), 6));
    assert_eq!(availability(&mut two, Some(1)), ("db available".into(), 3));
    assert_eq!(availability(&mut two, Some(9)), ("web available".into(), 6));
    let charts = two.session.ask(GetCharts { workload: Some(1) }).unwrap();
    assert_eq!(charts[0].label, "db zone skew");
}

#[test]
fn a_skew_that_no_constraint_asks_about_is_charted_only_if_it_changes() {
    let labels = |manifests: &str, nodes: &str| -> Vec<_> {
        let mut lab = after(&(manifests.to_owned() + nodes), "scale deploy/web --replicas=3");
        let charts = lab.session.ask(GetCharts { workload: None }).unwrap();
        charts.into_iter().map(|chart| chart.label).collect()
    };
    let (plain, one_zone) = (workload("Deployment", 2, "", ""), node("a1", "a") + &node("a2", "a"));
    assert_eq!(labels(&plain, &one_zone), ["host skew", "available"]);
    assert_eq!(labels(&spread(2), &one_zone), ["zone skew", "host skew", "available"]);
}
