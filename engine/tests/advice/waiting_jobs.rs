//! What would let in a job that Kueue leaves waiting.

use skewlab::playground::{ClusterSource, Scenario};

use crate::support::*;

fn job(name: &str, pods: u32, gpus: u32) -> String {
    format!(
        "---
apiVersion: batch/v1
kind: Job
metadata: {{name: {name}, labels: {{kueue.x-k8s.io/queue-name: gpus}}}}
spec:
  parallelism: {pods}
  template:
    metadata: {{annotations: {{kueue.x-k8s.io/podset-required-topology: {RACK}}}}}
    spec: {{restartPolicy: Never, containers: [{{name: c, image: c, resources: {{limits: {{nvidia.com/gpu: {gpus}}}}}}}]}}
"
    )
}

/// One pod with one GPU in each rack.
fn small_pods() -> String {
    web(2, &[soft(RACK)]).replace("requests: {cpu: 1}", "limits: {nvidia.com/gpu: 1}")
}

fn on_racks(manifests: &[String]) -> Advised {
    Advised::new(Scenario {
        cluster: ClusterSource::named("1x2x3"),
        ..Scenario::new(manifests.concat())
    })
}

#[test]
fn a_moved_pod_or_an_added_node_lets_a_job_in() {
    let mut advised = on_racks(&[small_pods(), job("train", 3, 8)]);
    let advice = advised.item("job-waits");
    assert!(
        advice
            .reason
            .starts_with("It needs 3 free nodes in one rack; the best has 2. Fragmentation")
    );
    assert_eq!((advice.fixes.len(), advice.nodes.len()), (2, 2));
    assert!(advised.fix("Add a node like").title.ends_with(" in rack-a1"));
    assert_eq!(advised.fix("Move web-").commands[0], "kubectl cordon gpu-a1-1 gpu-a1-2 gpu-a1-3");
    for title in ["Move web-", "Add a node like"] {
        let scenario = advised.apply(title);
        assert!(!Advised::new(scenario).codes().contains(&"job-waits"), "{title}");
    }
}

#[test]
fn no_move_is_offered_that_would_put_another_job_out() {
    let advised = on_racks(&[job("a", 2, 8), job("b", 2, 8), job("train", 2, 8)]);
    let titles: Vec<_> = advised.item("job-waits").fixes.into_iter().map(|fix| fix.title).collect();
    assert_eq!(titles, ["Add a node like gpu-a1-1 in rack-a1"]);
}

#[test]
fn quota_is_not_cured_by_nodes() {
    let manifests = job("train", 9, 8).replace("gpus}", "serving}");
    let advised = Advised::new(Scenario {
        cluster: ClusterSource::named("h100-queues"),
        ..Scenario::new(manifests)
    });
    let advice = advised.item("job-waits");
    assert!(
        advice.reason.contains("the whole quota is 64") && advice.fixes.is_empty(),
        "{advice:?}"
    );
}
