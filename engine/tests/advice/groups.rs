//! Advice on workloads whose pods work in groups.

use skewlab::playground::{ClusterSource, Scenario};

use crate::support::*;

const EXCLUSIVE: &str = "  annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: topology.kubernetes.io/rack}\n";
const PREFERS_ZONE_A: &str = "        affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, \
    preference: {matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [zone-a]}]}}]}}\n";
const CONTAINERS: &str = "        containers:\n";

/// Two groups of four nodes, each with a rack to itself.
fn servers() -> String {
    reported("../leader-worker-set.yaml")
}

fn on_racks(manifests: &str) -> Advised {
    Advised::new(Scenario { cluster: ClusterSource::named("3x2x4"), ..Scenario::new(manifests) })
}

#[test]
fn one_lost_node_takes_its_whole_group() {
    let job = reported("../volcano-job.yaml");
    for (manifests, pods, groups) in [(servers(), [8, 4], [2, 1]), (job, [8, 0], [1, 0])] {
        let report = json("check", &["--cluster", "3x2x4"], &manifests);
        let mut rows = report["survival"].as_array().unwrap().iter();
        let row = rows.find(|row| row["level"] == "node" && row["event"] == "loss").unwrap();
        assert_eq!([&row["before"], &row["atOnce"]], pods);
        let own = &row["workloads"][0]["groups"];
        assert_eq!([&own["before"], &own["atOnce"]], groups);
    }
}

#[test]
fn expectations_count_only_whole_groups() {
    let never_restarts = servers().replace("size: 4", "size: 4\n    restartPolicy: None");
    for (expectation, status) in [
        ("groups running: 2", 0),
        ("groups running after losing any node: at least 1", 0),
        ("groups running after losing any node: at least 2", 1),
        ("fewest running after losing any node: at least 4", 0),
        ("fewest running after losing any node: at least 5", 1),
        ("running after losing any node: at least 5", 1),
    ] {
        let arguments = ["check", "--cluster", "3x2x4", "--expect", expectation, "-"];
        let (found, said) = skewlab(&arguments, &never_restarts);
        assert_eq!(found, status, "{expectation}: {said}");
    }
}

#[test]
fn capacity_is_in_groups() {
    for (manifests, cluster, words) in [
        (servers(), "3x2x4", "room for 6 groups of llm, 4 more than now"),
        (servers().replace(EXCLUSIVE, ""), "3x2x3", "room for 4 groups of llm, 2 more than now"),
        (servers(), "3x2x3", "room for 0 groups of llm"),
    ] {
        let (_, said) = skewlab(&["check", "--cluster", cluster, "--capacity", "-"], &manifests);
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn capacity_is_in_whole_jobs_where_nothing_scales() {
    // Six racks of five nodes. The queued job needs four nodes in one rack, and the gang any eight.
    for (file, words) in [
        (
            "job-for-one-rack",
            ["room for 5 more jobs like train", "it needs 4 free nodes in one rack"],
        ),
        ("volcano-job", ["room for 2 more jobs like train", "The next does not get all its nodes"]),
    ] {
        let path = format!("tests/reported/{file}.yaml");
        let (_, said) = skewlab(&["check", "--cluster", "3x2x5", "--capacity", &path], "");
        assert!(words.iter().all(|words| said.contains(words)), "{said}");
    }
}

#[test]
fn a_constraint_on_leaders_takes_the_groups_out_of_one_zone() {
    assert!(on_racks(&servers()).warnings().is_empty());
    let mut advised =
        on_racks(&servers().replace(CONTAINERS, &[PREFERS_ZONE_A, CONTAINERS].concat()));
    assert_eq!(advised.warnings(), ["groups-share-a-zone"]);
    let title = "Add a hard zone constraint on the leaders";
    assert_eq!(advised.fix(title).gains, ["A zone loss now takes 1 group, not 2"]);
    let fixed = advised.apply(title);
    assert_eq!(placement(&fixed, "llm").iter().filter(|node| node.starts_with("gpu-a")).count(), 4);
    assert_eq!(Advised::new(fixed).warnings(), [""; 0]);
}

#[test]
fn scattered_groups_all_depend_on_one_zone() {
    let mut advised = on_racks(&servers().replace(EXCLUSIVE, ""));
    assert_eq!(advised.warnings(), ["groups-share-a-zone"]);
    let fixed = advised.apply("Give each group a rack of its own and add a hard zone constraint");
    assert_eq!(Advised::new(fixed).warnings(), [""; 0]);
}

#[test]
fn pending_pods_of_groups_get_their_true_cause() {
    assert_eq!(advise(&reported("../volcano-job.yaml"), &[]).warnings(), ["gang-waits"]);
    let too_many = on_racks(&servers().replace("replicas: 2", "replicas: 7"));
    assert_eq!(too_many.warnings(), ["group-does-not-fit"]);
    let title = too_many.item("group-does-not-fit").diagnostic.message;
    assert!(title.ends_with("no rack can take another group"), "{title}");
    let too_large = on_racks(&servers().replace("size: 4", "size: 5"));
    assert_eq!(too_large.warnings(), ["group-does-not-fit"; 2]);
}
