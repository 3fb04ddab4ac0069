use serde_json::{Value, json};

use crate::support::{self, *};

fn table(input: &str) -> Vec<Value> {
    support::json("check", &[], input)["survival"].as_array().unwrap().clone()
}

fn row(input: &str, event: &str, name: &str) -> Value {
    let found = table(input).into_iter().find(|row| row["event"] == event && row["name"] == name);
    let row = found.unwrap();
    json!([row["atOnce"], row["after"], row["pending"], row["budgetHolds"], row["quorumHolds"]])
}

#[test]
fn rows_end_as_the_recorded_stories_do() {
    let six = nodes("a1 a2 b1 b2 c1 c2");
    let strict = six.clone() + &web(6, &[hard(ZONE, ""), soft(HOST)]);
    assert_eq!(row(&strict, "loss", "zone-c"), json!([4, 4, 2, null, null]));
    assert_eq!(row(&strict, "loss", "b1"), json!([5, 6, 0, null, null]));
    let guarded = strict + &budget("web", "minAvailable: 5");
    assert_eq!(row(&guarded, "drain", "zone-c"), json!([5, 5, 1, false, null]));
    assert_eq!(row(&guarded, "loss", "zone-c"), json!([4, 4, 2, false, null]));
    assert_eq!(row(&guarded, "loss", "b1"), json!([5, 6, 0, true, null]));
    let loose = six + &web(6, &[soft(ZONE), soft(HOST)]) + &budget("web", "minAvailable: 4");
    assert_eq!(row(&loose, "drain", "zone-c"), json!([4, 6, 0, true, null]));
}

#[test]
fn a_stateful_set_keeps_or_loses_its_majority() {
    let members = members(&[hard(ZONE, "")]);
    assert_eq!(
        row(&(nodes("a1 b1 c1") + &members), "loss", "zone-c"),
        json!([2, 2, 0, null, true])
    );
    let worst = &table(&(nodes("a1 b1") + &members))[0];
    assert_eq!((&worst["atOnce"], &worst["quorumHolds"]), (&json!(1), &json!(false)));
}

#[test]
fn every_rows_command_plays_to_the_same_ending() {
    let agent =
        workload("DaemonSet", 0, &[], "").replace("web", "agent").replace("  replicas: 0\n", "");
    let input =
        web(7, &[hard(ZONE, ""), soft(HOST)]) + &budget("web", "maxUnavailable: 1") + &agent;
    let rows = table(&input);
    // Six nodes, six racks and three zones, each lost and drained.
    assert_eq!(rows.len(), 30);
    assert!(rows.is_sorted_by_key(|row| row["atOnce"].as_u64()));
    for row in rows {
        let played = support::json(
            "run",
            &["--no-steps", "--then", row["command"].as_str().unwrap()],
            &input,
        );
        let pods = played["pods"].as_array().unwrap().iter();
        let own = pods.filter(|pod| pod["name"].as_str().unwrap().starts_with("web"));
        let ready = own.clone().filter(|pod| pod["ready"] == true && pod["terminating"] == false);
        let pending = own.filter(|pod| pod["node"].is_null());
        assert_eq!(
            json!([ready.count(), pending.count()]),
            json!([row["after"], row["pending"]]),
            "{row}"
        );
        let is_stuck = played["commands"][0]["outcome"] == "stuck";
        assert_eq!(is_stuck, row["event"] == "drain" && row["budgetHolds"] == false, "{row}");
    }
}

#[test]
fn regions_are_rows_where_there_are_several() {
    let region =
        |name: &str| node(name, &format!("topology.kubernetes.io/region: {name}-region,"), "", 8);
    let input = region("east") + &region("west") + &web(4, &[soft(HOST)]);
    assert_eq!(row(&input, "loss", "west-region"), json!([2, 4, 0, null, null]));
}

#[test]
fn only_a_workload_with_a_quorum_can_lose_one() {
    let set = |replicas| workload("StatefulSet", replicas, &[hard(ZONE, "")], "");
    let operated =
        |labels| set(3).replace("{labels: {app: web", &format!("{{labels: {{{labels}, app: web"));
    let search = |config: &str| {
        format!(
            "---\n{{apiVersion: elasticsearch.k8s.elastic.co/v1, kind: Elasticsearch, \
             metadata: {{name: logs}}, spec: {{nodeSets: [{{name: all, count: 3, config: {config}}}]}}}}"
        )
    };
    let cases = [
        (set(3), false),
        (members(&[hard(ZONE, "")]), true),
        (set(3) + &budget("web", "minAvailable: 2"), true),
        (set(5) + &budget("web", "maxUnavailable: 2"), true),
        (set(5) + &budget("web", "maxUnavailable: 1"), false),
        (members(&[]).replace("'true'", "'false'") + &budget("web", "minAvailable: 2"), false),
        (operated("strimzi.io/controller-role: 'true'"), true),
        (operated("strimzi.io/controller-role: 'false'"), false),
        (search("{}"), true),
        (search("{node.roles: [data]}"), false),
    ];
    for (input, has_quorum) in cases {
        let report = support::json("check", &[], &(nodes("a1 b1") + &input));
        assert_eq!(report["survival"][0]["quorumHolds"] == false, has_quorum, "{input}");
        assert_eq!(report.to_string().contains("quorum-at-risk"), has_quorum, "{input}");
    }
}

#[test]
fn a_row_has_each_workloads_own_figures_and_the_hardest_hit_comes_first() {
    let search = workload("Deployment", 2, &[], &format!("nodeSelector: {{{ZONE}: zone-b}},"));
    let input =
        nodes("a1 b1 b2 c1") + &web(9, &[hard(ZONE, "")]) + &search.replace("web", "search");
    let worst = &table(&input)[0];
    assert_eq!(worst["name"], "zone-b");
    let own = json!({"name": "search", "before": 2, "atOnce": 0, "after": 0, "pending": 2});
    assert_eq!((&worst["workloads"][0], &worst["workloads"][1]["atOnce"]), (&own, &json!(6)));
    let text = skewlab(&["check", "-"], &input).1;
    let line = text.lines().find(|line| line.contains("lose zone zone-b")).unwrap();
    assert!(line.contains("search") && line.contains("0 of 2"), "{text}");
}

#[test]
fn all_spot_nodes_are_lost_together() {
    let spot_row = |labels: [&str; 3]| {
        let cluster: String =
            (0..3).map(|index| node(&format!("n{index}"), labels[index], "", 8)).collect();
        let report =
            json("check", &[], &(cluster + &workload("StatefulSet", 3, &[hard(HOST, "")], "")));
        let mut rows = report["survival"].as_array().unwrap().iter();
        let row = rows.find(|row| row["level"] == "spot")?;
        assert_eq!([&row["atOnce"], &row["after"]], [1, 3], "{row}");
        row["command"].as_str().map(String::from)
    };
    let (karpenter, eks) =
        ("karpenter.sh/capacity-type: spot,", "eks.amazonaws.com/capacityType: SPOT,");
    let on_demand = "karpenter.sh/capacity-type: on-demand,";
    let by_label = "fail -l karpenter.sh/capacity-type=spot --delete";
    assert_eq!(spot_row([karpenter, karpenter, on_demand]).unwrap(), by_label);
    assert_eq!(spot_row([karpenter, "", eks]).unwrap(), "fail n0 n2 --delete");
    assert_eq!(spot_row([on_demand, "", ""]), None);
}
