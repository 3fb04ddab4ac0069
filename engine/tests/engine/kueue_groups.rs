//! Kueue with the workloads that have several pod sets, and groups and queues in the picture.

use skewlab::playground::*;

use crate::kueue::{ONE_RACK, admitted, job, job_of, on_racks, queue};
use crate::support::*;

const QUEUED: &str = "labels: {kueue.x-k8s.io/queue-name: gpus}";

fn template(gpus: u32) -> String {
    format!(
        "{{metadata: {{annotations: {{{ONE_RACK}}}}}, spec: {{containers: \
         [{{name: c, image: 'c:1', resources: {{limits: {{nvidia.com/gpu: {gpus}}}}}}}]}}}}"
    )
}

fn resource(version: &str, kind: &str, spec: &str) -> String {
    format!(
        "---\n{{apiVersion: {version}, kind: {kind}, metadata: {{name: llm, {QUEUED}}}, spec: {{{spec}}}}}\n"
    )
}

fn leader_worker_set(replicas: u32, size: u32) -> String {
    let spec = format!(
        "replicas: {replicas}, leaderWorkerTemplate: {{size: {size}, workerTemplate: {}}}",
        template(8)
    );
    resource("leaderworkerset.x-k8s.io/v1", "LeaderWorkerSet", &spec)
}

/// Each has one pod set of one pod and one of `workers` pods, with the latter's name.
fn of_two_pod_sets(workers: u32) -> [(String, &'static str); 3] {
    let pod = template(8);
    let entry = |name, pods| {
        format!(
            "{{name: {name}, template: {{spec: {{parallelism: {pods}, completions: {pods}, template: {pod}}}}}}}"
        )
    };
    let job_set = format!(
        "suspend: true, replicatedJobs: [{}, {}]",
        entry("driver", 1),
        entry("crew", workers)
    );
    let ray = format!(
        "headGroupSpec: {{template: {pod}}}, workerGroupSpecs: [{{groupName: crew, replicas: {workers}, template: {pod}}}]"
    );
    let torch = format!(
        "pytorchReplicaSpecs: {{Master: {{template: {pod}}}, Worker: {{replicas: {workers}, template: {pod}}}}}"
    );
    [
        (resource("jobset.x-k8s.io/v1alpha2", "JobSet", &job_set), "crew"),
        (resource("ray.io/v1", "RayCluster", &ray), "crew"),
        (resource("kubeflow.org/v1", "PyTorchJob", &torch), "worker"),
    ]
}

#[test]
fn pod_sets_are_placed_in_order_and_one_failure_fails_all() {
    for (manifest, _) in of_two_pod_sets(3) {
        let answer = on_racks(&[queue(48), manifest.clone()], &[]);
        assert_eq!(answer.nodes(), ["gpu-a1-1", "gpu-a2-1", "gpu-a2-2", "gpu-a2-3"], "{manifest}");
        assert_eq!(answer.list("steps").len(), 1, "{manifest}");
    }
    for (manifest, set) in of_two_pod_sets(3) {
        let answer = on_racks(&[queue(24), manifest], &[]);
        let message = format!(
            "couldn't assign flavors to pod set {set}: insufficient quota for nvidia.com/gpu in flavor h100, \
             previously considered podsets requests (8) + current podset request (24) > maximum capacity (24)"
        );
        assert_eq!(job_of(&answer, "llm")["message"], message);
        assert_eq!(answer.counts(), (0, 0));
    }
}

#[test]
fn an_eviction_is_no_failure_of_the_workload() {
    for (manifest, _) in of_two_pod_sets(2) {
        let answer = on_racks(&[queue(48), manifest.clone()], &["drain gpu-a1-2"]);
        assert_eq!((admitted(&answer), answer.counts()), (vec!["llm"], (3, 0)), "{manifest}");
        assert!(!answer.nodes().contains(&"gpu-a1-2"), "{manifest}");
    }
}

#[test]
fn each_group_of_a_leader_worker_set_is_admitted_on_its_own() {
    let manifests = [queue(48), leader_worker_set(3, 3)];
    let answer = on_racks(&manifests, &[]);
    assert_eq!((admitted(&answer), answer.counts()), (vec!["llm-0", "llm-1"], (6, 3)));
    let answer = on_racks(&manifests, &["scale lws/llm --replicas=1"]);
    assert_eq!((answer.list("jobs").len(), answer.counts()), (1, (3, 0)));
    let surging = leader_worker_set(2, 2).replace(
        "replicas: 2,",
        "replicas: 2, rolloutStrategy: {rollingUpdateConfiguration: {maxSurge: 1}},",
    );
    let update = format!(
        "apply -f - <<EOF\n{}EOF",
        surging.replace("c:1", "c:2").replace("gpu: 8", "gpu: 4")
    );
    let answer = on_racks(&[queue(48), surging], &[&update]);
    assert_eq!((admitted(&answer), answer.counts()), (vec!["llm-0", "llm-1"], (4, 0)));
}

#[test]
fn a_deleted_job_frees_its_quota() {
    let answer = on_racks(
        &[queue(16), job("a", 2, 8, ONE_RACK), job("b", 2, 8, ONE_RACK)],
        &["delete job a"],
    );
    assert_eq!((admitted(&answer), answer.counts()), (vec!["b"], (2, 0)));
}

fn lab(manifests: &[String], cluster: &str) -> Lab {
    Lab::of(Scenario {
        cluster: ClusterSource::named(cluster),
        ..Scenario::new(manifests.concat())
    })
}

fn fragmented() -> Lab {
    lab(&[job("a", 2, 5, ONE_RACK), job("b", 2, 8, ONE_RACK), job("big", 2, 8, ONE_RACK)], "1x2x3")
}

#[test]
fn the_picture_has_cells_outlines_and_the_queue() {
    let mut lab = fragmented();
    assert_eq!(lab.frame(0).queues[0].jobs.len(), 3);
    let frame = lab.last();
    assert_eq!(frame.outcome.headline, "2 jobs are admitted; big waits in the queue gpus");
    assert_eq!(frame.why.sentence, "big needs 2 free nodes in one rack; the best has 1.");
    assert_eq!(frame.queues[0].jobs[0].size, "2 × 8 GPUs");
    let summary = frame.gpus.unwrap();
    assert_eq!(
        (&*summary.totals, &*summary.stranded.unwrap()),
        ("GPUs: 26 used, 22 free", "14 of them stranded for big")
    );
    let racks = frame.root.groups[0].groups.iter();
    let labels: Vec<_> =
        racks.flat_map(|rack| &rack.pod_groups).map(|group| &group.label).collect();
    assert_eq!(labels, ["a", "b"]);
    let letter = |cell: &GpuCell| match cell {
        GpuCell::Used { workload, .. } => char::from(b'a' + *workload as u8),
        GpuCell::Free => '.',
        GpuCell::Stranded => 'x',
    };
    let cells: Vec<String> = nodes_of(&frame.root)
        .iter()
        .map(|node| node.gpu_cells.iter().map(letter).collect())
        .collect();
    assert_eq!(cells, ["aaaaaxxx", "aaaaaxxx", "........", "bbbbbbbb", "bbbbbbbb", "xxxxxxxx"]);
}

#[test]
fn a_figure_has_them_too() {
    let format = ExportFormat::Picture(FigureTheme::Light, FigureDetail::Fit);
    let svg = fragmented().export(format, DiagramGrouping::default());
    for words in
        ["Queue gpus", "big · 2 × 8 GPUs", "GPUs: 26 used, 22 free, 14 of them stranded for big."]
    {
        assert!(svg.contains(words), "{words}");
    }
    assert_eq!((svg.matches("data-pod=").count(), svg.matches("rx=\"2\"").count()), (4, 48));
}

#[test]
fn a_group_that_kueue_holds_stands_in_the_queue_and_is_not_pending() {
    let frame = lab(&[leader_worker_set(3, 3)], "1x2x3").last();
    assert_eq!((frame.pending.total(), &*frame.queues[0].jobs[0].name), (0, "llm-2"));
    assert!(frame.constraints.is_empty());
    assert!(frame.outcome.headline.ends_with("llm-2 waits in the queue gpus"));
}

#[test]
fn the_preset_keeps_its_queues_when_it_is_edited() {
    let lab = lab(&[job("train", 9, 8, "").replace("gpus}", "serving}")], "h100-queues");
    assert!(lab.outline.diagnostics.is_empty(), "{:?}", lab.outline.diagnostics);
    let mut lab = lab.edit(Edit::Delete(vec![Item::Node("gpu-a1-1".into())]));
    assert!(lab.last().why.sentence.ends_with("the whole quota is 64."));
}
