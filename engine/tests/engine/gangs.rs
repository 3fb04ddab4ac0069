//! Pods that are placed all or none. The default cluster has six nodes, and each pod fills one.

use fastrand::Rng;
use skewlab::Simulation;

use crate::groups::{TEMPLATE, names, titles};
use crate::support::*;

/// `spec` is further fields, each ending in a comma.
fn volcano(name: &str, replicas: usize, spec: &str) -> String {
    format!(
        "---\n{{apiVersion: batch.volcano.sh/v1alpha1, kind: Job, metadata: {{name: {name}}}, \
         spec: {{{spec} tasks: [{{name: w, replicas: {replicas}, template: {TEMPLATE}}}]}}}}\n"
    )
}

/// A Job whose pods join a PodGroup by Coscheduling's label.
fn coscheduled(name: &str, replicas: usize, minimum: usize) -> String {
    let labelled = format!(
        "{{metadata: {{labels: {{scheduling.x-k8s.io/pod-group: {name}}}}}, spec: {{restartPolicy: Never, "
    );
    let template = TEMPLATE.replacen("{spec: {", &labelled, 1);
    format!(
        "---\n{{apiVersion: scheduling.x-k8s.io/v1alpha1, kind: PodGroup, metadata: {{name: {name}}}, spec: {{minMember: {minimum}}}}}\n\
         ---\n{{apiVersion: batch/v1, kind: Job, metadata: {{name: {name}}}, spec: {{parallelism: {replicas}, template: {template}}}}}\n"
    )
}

#[test]
fn no_pod_is_placed_below_the_minimum_and_the_rest_are_placed_singly() {
    let pytorch = format!(
        "{{apiVersion: kubeflow.org/v1, kind: PyTorchJob, metadata: {{name: train}}, spec: {{runPolicy: \
         {{schedulingPolicy: {{}}}}, pytorchReplicaSpecs: {{Worker: {{replicas: 7, template: {TEMPLATE}}}}}}}}}"
    );
    let by_annotation = coscheduled("train", 7, 7)
        .replace("scheduling.x-k8s.io/v1alpha1", "scheduling.volcano.sh/v1beta1")
        .replace(
            "labels: {scheduling.x-k8s.io/pod-group",
            "annotations: {scheduling.k8s.io/group-name",
        );
    for (manifest, counts) in [
        (volcano("train", 6, ""), (6, 0)),
        (volcano("train", 7, ""), (0, 7)),
        (volcano("train", 8, "minAvailable: 4,"), (6, 2)),
        (volcano("train", 7, "schedulerName: default-scheduler,"), (6, 1)),
        (coscheduled("train", 7, 7), (0, 7)),
        (coscheduled("train", 3, 4), (0, 3)),
        (coscheduled("train", 7, 6), (6, 1)),
        (by_annotation.replace("restartPolicy", "schedulerName: volcano, restartPolicy"), (0, 7)),
        (by_annotation, (6, 1)),
        (pytorch, (0, 7)),
    ] {
        assert_eq!(run(&manifest, &[]).counts(), counts, "{manifest}");
    }
}

#[test]
fn a_waiting_gang_says_why_and_whose_scores_stand_in() {
    let job = volcano("train", 8, "");
    let reason = "train needs 8 pods placed together (minAvailable), and only 6 fit";
    assert_eq!(Lab::new(&job).last().why.sentence, format!("{reason}."));
    let answer = run(&job, &["describe pod train-w-0"]);
    assert!(answer.output().contains(reason), "{}", answer.output());
    assert!(answer.says("kube-scheduler's filters and scores stand in"));
    assert!(answer.of_severity("warning").is_empty());
}

#[test]
fn a_waiting_gang_holds_no_room_and_starts_when_there_is_enough() {
    let jobs =
        [volcano("first", 4, ""), volcano("second", 4, ""), volcano("third", 2, "")].concat();
    assert_eq!(run(&jobs, &[]).counts(), (6, 4));
    let after = run(&jobs, &["delete vcjob first"]);
    assert_eq!((after.counts(), names(&after)[0]), ((6, 0), "second-w-0"));
}

#[test]
fn restart_job_replaces_every_pod_until_max_retry() {
    let job =
        volcano("train", 3, "maxRetry: 2, policies: [{event: PodEvicted, action: RestartJob}],");
    let lose = "delete pod train-w-1";
    let once = run(&job, &[lose]);
    assert_eq!((titles(&once, "delete"), once.counts()), (vec!["train restarts"], (3, 0)));
    let twice = run(&job, &[lose, lose]);
    assert_eq!((titles(&twice, "delete")[1], twice.counts()), ("The Job train fails", (0, 0)));
    assert!(titles(&run(&volcano("train", 3, ""), &[lose]), "delete").is_empty());
}

/// No command here takes single pods from a gang, whose other pods would go on running.
#[test]
fn a_gang_is_never_left_partly_placed() {
    let (mut placed_gangs, mut waiting_gangs) = (0, 0);
    for seed in 0..100 {
        let dice = &mut Rng::with_seed(seed);
        let (mut manifests, mut commands, mut minimums) = (String::new(), Vec::new(), Vec::new());
        for name in ["one", "two", "three", "four"] {
            let replicas = dice.usize(2..9);
            let minimum = dice.usize(2..=replicas);
            let (manifest, target) = match dice.bool() {
                true => (volcano(name, replicas, &format!("minAvailable: {minimum},")), "vcjob"),
                false => (coscheduled(name, replicas, minimum), "job"),
            };
            manifests += &manifest.replace("gpu: 8", &format!("gpu: {}", dice.u8(3..=8)));
            commands.push(match dice.u8(..4) {
                0 => format!("delete {target} {name}"),
                1 => format!("cordon -l {ZONE}=zone-{}", dice.char('a'..='c')),
                2 => "uncordon --all".into(),
                _ => "get pods".into(),
            });
            minimums.push((name, minimum));
        }
        commands.truncate(dice.usize(..=4));
        let commands: Vec<_> = commands.iter().map(String::as_str).collect();
        let answer = simulate(Simulation::new(manifests).seed(seed), &commands);
        assert!(answer.list("commands").iter().all(|own| own["outcome"] == "done"), "seed {seed}");
        for (name, minimum) in minimums {
            let pods = answer
                .list("pods")
                .iter()
                .filter(|pod| pod["name"].as_str().unwrap().starts_with(name));
            let placed = pods.clone().filter(|pod| pod["node"].is_string()).count();
            assert!(
                placed == 0 || placed >= minimum,
                "seed {seed}: {name} has {placed} of {minimum}"
            );
            placed_gangs += u32::from(placed > 0);
            waiting_gangs += u32::from(placed == 0 && pods.count() > 0);
        }
    }
    assert!(placed_gangs > 50 && waiting_gangs > 50, "{placed_gangs}, {waiting_gangs}");
}

#[test]
fn a_gang_is_placed_in_one_step() {
    let manifests = include_str!("../../../tests/reported/volcano-job.yaml");
    let report = skewlab::Simulation::new(manifests).cluster("3x2x5").run();
    let report: serde_json::Value = serde_json::from_str(&report.json()).unwrap();
    let steps = report["steps"].as_array().unwrap();
    let kinds: Vec<_> = steps.iter().map(|step| step["kind"].as_str().unwrap()).collect();
    assert_eq!(kinds, ["admit"]);
    assert!(report["pods"].as_array().unwrap().iter().all(|pod| pod["node"].is_string()));
}
