//! kubectl's flags and verbs.

use serde_json::{Value, json};
use skewlab::Simulation;

use crate::support::*;

/// What the last command printed, and whether it was accepted.
fn last(manifests: &str, commands: &[&str]) -> (String, bool) {
    let (before, after) =
        (run(manifests, &commands[..commands.len() - 1]), run(manifests, commands));
    let refusals = |answer: &Answer| {
        answer.list("diagnostics").iter().filter(|found| found["code"] == "bad-command").count()
    };
    (after.output()[before.output().len()..].to_owned(), refusals(&after) == refusals(&before))
}

/// As words, without the columns that hold times.
fn comparable(text: &str) -> Vec<Vec<&str>> {
    let is_time = |word: &&str| {
        word.starts_with(|letter: char| letter.is_ascii_digit()) && word.ends_with(['s', 'm'])
    };
    let lines = text.lines().filter(|line| !line.is_empty() && !line.starts_with("error"));
    lines.map(|line| line.split_whitespace().filter(|word| !is_time(word)).collect()).collect()
}

#[test]
fn every_command_does_what_the_real_kubectl_did() {
    let text = fixture("recordings/kubectl.jsonl");
    let mut faults = Vec::new();
    for story in text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let objects = json!({"apiVersion": "v1", "kind": "List", "items": story["objects"]});
        let mut commands = Vec::new();
        for step in story["steps"].as_array().unwrap() {
            commands.push(step["command"].as_str().unwrap());
            let Some(real) = step["stdout"].as_str() else { continue };
            let (ours, is_accepted) = last(&objects.to_string(), &commands);
            let agrees = match (real, step["status"] == 0) {
                ("", false) => !is_accepted,
                // kubectl says this on its standard error.
                ("", true) => is_accepted && ours.starts_with("No resources found"),
                _ => is_accepted && comparable(&ours) == comparable(real),
            };
            if !agrees {
                faults.push(format!("{}: {step:#}\nours: {ours}", story["name"]));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert_eq!(text.lines().count(), 10);
}

#[test]
fn a_flag_that_would_have_no_effect_is_refused() {
    let lines = [
        "delete pods --all --dry-run=client",
        "delete pods --all --force=perhaps",
        "scale deploy/web --replicas=2 --force",
        "scale deploy/web --replicas=2 --context=production",
        "drain gpu-a1 --field-selector spec.nodeName=gpu-a1",
        "drain gpu-a1 --grace-period=soon",
        "rollout restart deploy -A",
        "get pods -w",
        "get pods --sort-by=.status.podIP",
        "get events -l app=web",
        "describe pods -o yaml",
        "deschedule -l app=web",
    ];
    for line in lines {
        let answer = run(&spread(3), &[line]);
        let printed = answer.output();
        assert!(!answer.simulated || printed.starts_with("couldn't find"), "{line}: {printed}");
        assert_eq!(answer.list("pods"), run(&spread(3), &[]).list("pods"), "{line}");
    }
    assert!(last(&spread(1), &["get pods -Aowide"]).0.contains("NOMINATED NODE"));
}

#[test]
fn a_drain_gives_up_at_its_timeout() {
    let manifests = spread(12) + &budget("web", "maxUnavailable: 1");
    for (timeout, is_drained) in [("2s", false), ("1m", true), ("0", true)] {
        let (printed, _) = last(&manifests, &[&format!("drain gpu-a1 --timeout={timeout}")]);
        assert_eq!(printed.contains("node/gpu-a1 drained"), is_drained, "{printed}");
        assert_eq!(printed.contains("global timeout reached"), !is_drained, "{printed}");
    }
}

#[test]
fn a_label_value_gets_the_selector_as_a_hint() {
    let answer = run(&spread(3), &["fail zone-a"]);
    assert_eq!(
        answer.with_code("bad-command")["hint"],
        format!("Did you mean: fail -l {ZONE}=zone-a")
    );
}

#[test]
fn a_terminated_machine_leaves_no_domain_behind() {
    let zone = format!("fail -l {ZONE}=zone-a");
    assert_eq!(run(&spread(6), &[&zone]).counts(), (4, 2));
    assert_eq!(run(&spread(6), &[&(zone + " --delete")]).zones(), [0, 3, 3]);
}

#[test]
fn a_node_is_described_with_what_its_pods_request() {
    let manifests = node("n1", "a")
        + &workload("Deployment", 2, "", "")
            .replace("name: web, image", "name: web, resources: {requests: {cpu: 1}}, image");
    let (printed, _) = last(&manifests, &["cordon n1", "describe node n1"]);
    for part in [
        "Taints:         node.kubernetes.io/unschedulable:NoSchedule\n",
        "Non-terminated Pods:  (2 in total)\n",
        "  1 (12%)  ",
        "  cpu                2 (25%)\n",
    ] {
        assert!(printed.contains(part), "{part} in {printed}");
    }
}

#[test]
fn a_patch_keeps_what_other_commands_changed() {
    let patch = format!(
        r#"patch deploy/web -p '{{"spec":{{"template":{{"spec":{{"topologySpreadConstraints":[{{"topologyKey":"{ZONE}","maxSkew":3}}]}}}}}}}}'"#
    );
    let query = "get deploy -o custom-columns=N:.spec.replicas,I:.spec.template.spec.containers[0].image,\
        S:.spec.template.spec.topologySpreadConstraints[0].maxSkew --no-headers";
    let changes = ["scale deploy/web --replicas=5", "set image deploy/web web=web:2", &patch];
    assert_eq!(last(&spread(3), &[&changes[..], &[query]].concat()).0, "5   web:2   3\n");
    let undone = [&changes[..], &["rollout undo deploy/web", query]].concat();
    assert_eq!(last(&spread(3), &undone).0, "5   web:2   1\n");
}

#[test]
fn a_replication_controller_adopts_and_replaces_pods() {
    let manifests =
        "{apiVersion: v1, kind: ReplicationController, metadata: {name: web}, spec: {replicas: 3,
  template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: stray, labels: {app: web}},
  spec: {nodeName: gpu-a1, containers: [{name: web, image: web}]}}";
    assert_eq!(run(manifests, &[]).zones(), [1, 1, 1]);
    assert_eq!(run(manifests, &["drain gpu-a1"]).counts(), (3, 0));
}

#[test]
fn presets_have_what_real_nodes_have() {
    let asking = |replicas, resources: &str| {
        workload("Deployment", replicas, "", "")
            .replace("name: web, image", &format!("name: web, resources: {resources}, image"))
    };
    let on =
        |cluster: &str, manifests: &str| simulate(Simulation::new(manifests).cluster(cluster), &[]);
    let scratch = asking(3, "{requests: {ephemeral-storage: 1Gi}}");
    for cluster in "default h100-racks mixed one-zone uneven-zones kubeadm eks gke eks-general gke-general 2x1x1".split(' ') {
        assert_eq!(on(cluster, &scratch).counts(), (3, 0), "{cluster}");
    }
    let eighths = asking(48, "{requests: {cpu: 24}, limits: {nvidia.com/gpu: 1}}");
    assert_eq!(on("eks", &eighths).counts(), (42, 6));
    // One fits on each ordinary node, and the GPU pool's taint keeps out the rest.
    for cluster in ["eks-general", "gke-general"] {
        assert_eq!(on(cluster, &asking(7, "{requests: {cpu: 2}}")).counts(), (6, 1), "{cluster}");
        let gpus = asking(4, "{limits: {nvidia.com/gpu: 1}}");
        assert_eq!(on(cluster, &gpus).counts(), (3, 1), "{cluster}");
    }
}

#[test]
fn a_patch_that_undoes_another_returns_to_the_old_pods() {
    let selecting = |value: &str| {
        format!(
            r#"patch deploy/web -p '{{"spec":{{"template":{{"spec":{{"nodeSelector":{value}}}}}}}}}'"#
        )
    };
    let answer = run(&spread(3), &[&selecting(r#"{"pool":"none"}"#), &selecting("null")]);
    assert_eq!(answer.list("pods"), run(&spread(3), &[]).list("pods"));
}
