//! What the recorded stories cannot show, since they hold only how a run ends.

use skewlab::Simulation;
use skewlab::playground::{WorkingPart, WorkingTable};

use crate::support::*;

const ONE_A_NODE: &str = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}},";

#[test]
fn a_failed_zone_loses_its_pods_at_350_and_360_seconds() {
    let answer = run(&spread(6), &[&format!("fail -l {ZONE}=zone-c")]);
    let start = answer.steps("command")[0]["seconds"].as_f64().unwrap();
    let after = |kind| {
        answer
            .steps(kind)
            .iter()
            .map(|step| (step["seconds"].as_f64().unwrap() - start).round() as i64)
            .collect::<Vec<_>>()
    };
    assert_eq!((after("node"), after("evict")), (vec![50, 50, 60], vec![350, 360]));
}

#[test]
fn a_blocked_drain_shows_its_chain_and_the_next_command_goes_ahead() {
    let answer = run(
        &(spread(6) + &budget("web", "minAvailable: 5")),
        &["drain gpu-c1 gpu-c2", "uncordon gpu-c1"],
    );
    let causes = answer.steps("stuck")[0]["causes"].to_string();
    for link in [
        "is refused",
        "needs 5 healthy pods and has 5",
        "is Pending",
        "zone-c still counts",
        "is cordoned",
    ] {
        assert!(causes.contains(link), "{link} in {causes}");
    }
    assert!(answer.output().contains(
        "(will retry after 5s): Cannot evict pod as it would violate the pod's disruption budget."
    ));
    assert_eq!(
        (&answer.json["commands"][0]["outcome"], answer.counts()),
        (&"stuck".into(), (6, 0))
    );
}

#[test]
fn a_drain_stops_at_what_kubectl_refuses() {
    let overlapping = spread(6) + &budget("a", "minAvailable: 1") + &budget("b", "minAvailable: 1");
    let daemons = workload("DaemonSet", 0, "", "");
    for (text, words) in
        [(&overlapping, "more than one PodDisruptionBudget"), (&daemons, "use --ignore-daemonsets")]
    {
        let answer = run(text, &["drain gpu-a1"]);
        assert!(
            answer.output().contains(words) && answer.nodes().contains(&"gpu-a1"),
            "{}",
            answer.output()
        );
    }
    assert!(
        run(&daemons, &["drain gpu-a1 --ignore-daemonsets"])
            .output()
            .contains("node/gpu-a1 drained")
    );
}

#[test]
fn an_unready_pod_is_evicted_only_if_the_budget_is_met_or_always_allows() {
    let pod = |name, ready| {
        format!(
            "---\napiVersion: v1\nkind: Pod\nmetadata: {{name: {name}, labels: {{app: web}}}}\nspec: {{nodeName: gpu-{name}, containers: [{{name: c, image: c}}]}}\nstatus: {{conditions: [{{type: Ready, status: '{ready}'}}]}}\n"
        )
    };
    for (limit, left) in [
        ("minAvailable: 1", 1),
        ("minAvailable: 2", 2),
        ("minAvailable: 2, unhealthyPodEvictionPolicy: AlwaysAllow", 1),
    ] {
        let answer = run(
            &(pod("a1", "False") + &pod("b1", "True") + &budget("web", limit)),
            &["drain gpu-a1 --force"],
        );
        assert_eq!(answer.counts().0, left, "{limit}");
    }
}

#[test]
fn a_stalled_rollout_passes_its_deadline() {
    let answer = run(
        &workload("Deployment", 6, "strategy: {rollingUpdate: {maxUnavailable: 0}},", ONE_A_NODE),
        &["rollout restart deploy/web", "rollout status deploy/web"],
    );
    let waited = answer.steps("stuck")[0]["seconds"].as_f64().unwrap()
        - answer.steps("command")[0]["seconds"].as_f64().unwrap();
    assert_eq!(waited.round(), 600.0);
    assert!(answer.output().contains("error: deployment \"web\" exceeded its progress deadline"));
}

#[test]
fn undo_returns_to_the_earlier_hash() {
    let hash = |commands: &[&str]| {
        run(&spread(1), commands).list("pods")[0]["name"]
            .as_str()
            .unwrap()
            .split('-')
            .nth(1)
            .unwrap()
            .to_owned()
    };
    assert_ne!(hash(&[]), hash(&["set image deploy/web web=web:2"]));
    assert_eq!(hash(&[]), hash(&["set image deploy/web web=web:2", "rollout undo deploy/web"]));
}

#[test]
fn scale_down_gives_the_reason_for_each_victim() {
    let mut lab = Lab::new(&spread(7))
        .with(|scenario| scenario.commands = vec!["scale deploy/web --replicas=5".into()]);
    let WorkingPart::Table(WorkingTable { rows, .. }) = lab.frame(9).why.working.remove(0) else {
        panic!("the working is a table")
    };
    assert_eq!(
        rows.iter().map(|row| row[2].as_str()).take(3).collect::<Vec<_>>(),
        ["goes: its node has more of these pods", "goes: its node has more of these pods", "stays"]
    );
}

#[test]
fn a_stateful_set_updates_from_the_top_down_to_its_partition() {
    let text = workload("StatefulSet", 4, "updateStrategy: {rollingUpdate: {partition: 1}},", "");
    let answer = run(&text, &["rollout restart sts/web"]);
    assert_eq!(
        answer
            .steps("delete")
            .iter()
            .map(|step| step["pods"][0].as_str().unwrap())
            .collect::<Vec<_>>(),
        ["default/web-3", "default/web-2", "default/web-1"]
    );
    assert_eq!(answer.json["commands"][0]["outcome"], "done");
}

#[test]
fn a_claim_ties_its_ordinal_to_a_zone() {
    let text = workload(
        "StatefulSet",
        3,
        "volumeClaimTemplates: [{metadata: {name: data}}],",
        &format!(
            "topologySpreadConstraints: [{}],",
            HARD_ZONE.replace("Do", "").replace("NotSchedule", "ScheduleAnyway")
        ),
    );
    let answer = run(&text, &[&format!("drain -l {ZONE}=zone-c")]);
    assert_eq!(answer.counts(), (2, 1));
    assert!(
        answer.says("zonal disk")
            && answer.steps("schedule")[3]["message"]
                .as_str()
                .unwrap()
                .contains("4 node(s) didn't match PersistentVolume's node affinity")
    );
}

#[test]
fn a_daemon_set_follows_the_nodes() {
    let joins = format!("apply -f - <<EOF\n{}EOF", node("new", "zone-d"));
    let answer = run(
        &workload("DaemonSet", 0, "", ""),
        &[&joins, "delete node gpu-a1", "taint node gpu-b1 x:NoExecute", "rollout restart ds/web"],
    );
    assert_eq!(answer.nodes(), ["gpu-a2", "gpu-b2", "gpu-c1", "gpu-c2", "new"]);
    assert!(answer.list("commands").iter().all(|command| command["outcome"] == "done"));
}

#[test]
fn the_descheduler_evens_out_what_an_outage_left() {
    let text = spread(6).replacen("maxSkew: 1", "maxSkew: 1, nodeTaintsPolicy: Honor", 1);
    let outage = ["fail gpu-c1 gpu-c2", "recover gpu-c1 gpu-c2"];
    assert_eq!(run(&text, &outage).zones(), [3, 3, 0]);
    for seed in 0..20 {
        let zones = simulate(
            Simulation::new(&text).seed(seed),
            &[outage[0], outage[1], "deschedule", "deschedule"],
        )
        .zones();
        assert_eq!(zones, [2, 2, 2], "seed {seed}");
    }
}

#[test]
fn applying_rolls_out_only_a_changed_template() {
    let apply = |text: String| format!("kubectl apply -f - <<'EOF'\n{text}EOF");
    let answer = run(
        &spread(3),
        &[
            "rollout restart deploy/web",
            &apply(spread(3)),
            &apply(spread(3).replace("web:1", "web:2")),
        ],
    );
    assert!(
        answer
            .output()
            .ends_with("deployment.apps/web unchanged\ndeployment.apps/web configured\n"),
        "{}",
        answer.output()
    );
    assert_eq!(answer.steps("schedule").len(), 9);
    assert!(
        run(&spread(3), &[&apply(spread(3).replace("app: web", "app: api"))])
            .says("field is immutable")
    );
}
