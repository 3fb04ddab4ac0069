//! Claims, volumes and disks.

use serde_json::{Value, json};
use skewlab::Simulation;

use crate::support::*;

const MOUNT: &str = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}],";
const WAITS: &str = "volumeBindingMode: WaitForFirstConsumer";
const TEMPLATES: &str = "volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: disk, accessModes: [ReadWriteOnce]}}],";

fn class(provisioner: &str, fields: &str) -> String {
    format!(
        "---\n{{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {{name: disk}}, provisioner: {provisioner}, {fields}}}\n"
    )
}

fn claim(mode: &str, fields: &str) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {{name: data}}, \
         spec: {{storageClassName: disk, accessModes: [{mode}], resources: {{requests: {{storage: 2Gi}}}}, {fields}}}}}\n"
    )
}

/// A volume of the class disk that only `host` can reach. It is labelled with that name.
fn volume(host: &str, fields: &str) -> String {
    format!(
        "---\n{{apiVersion: v1, kind: PersistentVolume, metadata: {{name: {host}, labels: {{host: {host}}}}}, \
         spec: {{storageClassName: disk, accessModes: [ReadWriteOnce], {fields}, nodeAffinity: {{required: \
         {{nodeSelectorTerms: [{{matchExpressions: [{{key: kubernetes.io/hostname, operator: In, values: [{host}]}}]}}]}}}}}}}}\n"
    )
}

fn ready(answer: &Answer) -> usize {
    answer.list("pods").iter().filter(|pod| pod["ready"] == true).count()
}

/// In the form of `tests/oracle/volumes.py`, where a node's zone is the first letter of its name.
fn ending(answer: &Answer) -> Value {
    let nodes = answer.nodes();
    let mut zones: Vec<_> =
        nodes.chunk_by(|one, next| one[..1] == next[..1]).map(<[_]>::len).collect();
    zones.sort_by(|one, other| other.cmp(one));
    let attempts = answer.steps("schedule");
    let message = |pod: &Value| {
        let key = format!("default/{}", pod["name"].as_str().unwrap());
        attempts.iter().rfind(|step| step["pod"] == key).unwrap()["message"].as_str().unwrap()
    };
    let unplaced = answer.list("pods").iter().filter(|pod| pod["node"].is_null());
    let mut pending: Vec<_> = unplaced.map(message).collect();
    pending.sort_unstable();
    json!({"zones": zones, "pending": pending, "unattached": nodes.len() - ready(answer)})
}

#[test]
fn every_volume_story_ends_as_on_kubernetes() {
    let text = fixture("recordings/volumes.jsonl");
    for story in text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let list = json!({"apiVersion": "v1", "kind": "List", "items": story["objects"]});
        let commands = story["commands"].as_array().unwrap();
        let commands: Vec<_> = commands.iter().filter_map(Value::as_str).collect();
        for seed in 0..10 {
            let answer = simulate(Simulation::new(list.to_string()).seed(seed), &commands);
            assert_eq!(ending(&answer), story["ending"], "{}, seed {seed}", story["name"]);
        }
    }
    assert_eq!(text.lines().count(), 10);
}

#[test]
fn a_claim_takes_the_smallest_volume_that_matches() {
    let volumes = volume("gpu-a1", "capacity: {storage: 1Gi}")
        + &volume("gpu-a2", "capacity: {storage: 9Gi}")
        + &volume("gpu-b1", "capacity: {storage: 3Gi}")
        + &volume("gpu-b2", "capacity: {storage: 2Gi}, volumeMode: Block")
        + &volume(
            "gpu-c1",
            "capacity: {storage: 2Gi}, claimRef: {namespace: default, name: other}",
        );
    let reserved =
        volume("gpu-c2", "capacity: {storage: 20Gi}, claimRef: {namespace: default, name: data}");
    let cases: [(_, &[&str]); 8] = [
        (claim("ReadWriteOnce", ""), &["gpu-b1"]),
        (claim("ReadWriteOnce", "volumeMode: Block"), &["gpu-b2"]),
        (claim("ReadWriteOnce", "selector: {matchLabels: {host: gpu-a2}}"), &["gpu-a2"]),
        (claim("ReadWriteOnce", "volumeName: gpu-a2"), &["gpu-a2"]),
        (claim("ReadWriteOnce", "") + &reserved, &["gpu-c2"]),
        (claim("ReadWriteOnce", "volumeName: gpu-a1"), &[]),
        (claim("ReadWriteOnce", "volumeName: gpu-c1"), &[]),
        (claim("ReadWriteMany", ""), &[]),
    ];
    for (claim, nodes) in cases {
        let answer = run(&(workload("Deployment", 1, "", MOUNT) + &volumes + &claim), &[]);
        assert_eq!(answer.nodes(), nodes, "{claim}");
    }
}

#[test]
fn a_volume_that_is_applied_later_frees_the_pod() {
    let text = workload("Deployment", 1, "", MOUNT)
        + &class("kubernetes.io/no-provisioner", "")
        + &claim("ReadWriteOnce", "");
    let apply = format!("apply -f - <<EOF\n{}EOF", volume("gpu-c1", "capacity: {storage: 2Gi}"));
    assert_eq!(run(&text, &[]).counts(), (0, 1));
    assert_eq!(run(&text, &[&apply]).nodes(), ["gpu-c1"]);
}

#[test]
fn a_claim_that_is_applied_again_keeps_its_volume() {
    let text = workload("Deployment", 1, "", MOUNT) + &claim("ReadWriteOnce", "");
    let zone = format!("zone-{}", &run(&text, &[]).nodes()[0][4..5]);
    let apply =
        format!("apply -f - <<EOF\n{}EOF", claim("ReadWriteOnce", "").replace("2Gi", "4Gi"));
    assert_eq!(run(&text, &[&apply, &format!("drain -l {ZONE}={zone}")]).counts(), (0, 1));
}

#[test]
fn an_immediate_class_makes_its_disks_before_the_pods_are_placed() {
    let in_zone_a = format!("nodeSelector: {{{ZONE}: zone-a}},");
    let set = workload(
        "StatefulSet",
        3,
        &format!("{TEMPLATES} podManagementPolicy: Parallel,"),
        &in_zone_a,
    );
    let only_a = format!(
        "allowedTopologies: [{{matchLabelExpressions: [{{key: {ZONE}, values: [zone-a]}}]}}]"
    );
    for (fields, counts) in [("", (1, 2)), (&only_a, (3, 0)), (WAITS, (3, 0))] {
        assert_eq!(
            run(&(set.clone() + &class("ebs.csi.aws.com", fields)), &[]).counts(),
            counts,
            "{fields}"
        );
    }
}

#[test]
fn the_driver_decides_how_far_a_pod_can_move() {
    let cases = [
        ("rancher.io/local-path", false, false),
        ("ebs.csi.aws.com", true, false),
        ("driver.longhorn.io", true, true),
        ("efs.csi.aws.com", true, true),
    ];
    for (driver, leaves_node, leaves_zone) in cases {
        let text = workload("StatefulSet", 1, TEMPLATES, "") + &class(driver, WAITS);
        let first = run(&text, &[]);
        let moves = |command: String| ready(&run(&text, &[&command])) == 1;
        let node = first.nodes()[0];
        assert_eq!(moves(format!("drain {node}")), leaves_node, "{driver}");
        assert_eq!(moves(format!("drain -l {ZONE}=zone-{}", &node[4..5])), leaves_zone, "{driver}");
    }
}

#[test]
fn a_disk_blocks_a_surge_and_follows_a_pod_that_leaves_first() {
    let web = |strategy: &str| {
        let apart = format!("{MOUNT} topologySpreadConstraints: [{SOFT_HOST}],");
        node("a1", "a")
            + &node("a2", "a")
            + &workload("Deployment", 1, strategy, &apart)
            + &claim("ReadWriteOnce", "")
    };
    let surged = run(&web(""), &["rollout restart deploy/web"]);
    assert_eq!((surged.counts(), ready(&surged)), ((2, 0), 1));
    assert!(surged.steps("stuck")[0].to_string().contains("ReadWriteOnce"));
    assert_eq!(surged.with_code("multi-attach")["severity"], "warning");

    let drain = format!("drain {}", run(&web(""), &[]).nodes()[0]);
    let recreated = run(&web("strategy: {type: Recreate},"), &["rollout restart deploy/web"]);
    for answer in [recreated, run(&web(""), &[&drain])] {
        assert_eq!((answer.counts(), ready(&answer)), ((1, 0), 1));
        assert!(!answer.says("cannot start"));
    }
}

#[test]
fn a_failed_node_keeps_the_disk_until_its_pod_is_gone() {
    let nodes = node("a1", "a") + &node("a2", "a");
    let text = nodes + &workload("Deployment", 1, "", MOUNT) + &claim("ReadWriteOnce", "");
    let first = run(&text, &[]);
    let (fail, delete) =
        (format!("fail {}", first.nodes()[0]), format!("delete node {}", first.nodes()[0]));
    assert_eq!(ready(&run(&text, &[&fail])), 0);
    assert_eq!(ready(&run(&text, &[&fail, &delete])), 1);
}

#[test]
fn a_claim_for_one_pod_passes_to_the_next() {
    let text = workload("Deployment", 1, "", MOUNT) + &claim("ReadWriteOncePod", "");
    assert_eq!(run(&text, &["rollout restart deploy/web"]).counts(), (1, 1));
    let replaced = run(&text, &["delete pod -l app=web"]);
    assert_eq!((replaced.counts(), ready(&replaced)), ((1, 0), 1));
}

#[test]
fn an_ephemeral_claim_goes_with_its_pod() {
    let scratch =
        "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: disk}}}}],";
    let text = workload("StatefulSet", 3, "", scratch) + &class("ebs.csi.aws.com", WAITS);
    let answer = run(&text, &[&format!("drain -l {ZONE}=zone-c")]);
    assert_eq!((answer.counts(), answer.zones()[2]), ((3, 0), 0));
}

#[test]
fn a_claim_template_replaces_the_volume_of_its_name() {
    let text = workload("StatefulSet", 3, TEMPLATES, &MOUNT.replace("name: v", "name: data"));
    let answer = run(&(text + &claim("ReadWriteOncePod", "")), &[]);
    assert_eq!(ready(&answer), 3);
}
