//! What a pipeline asks of `skewlab check`. `tests/pipeline` has the checks that need other tools.

use std::fs;

use serde_json::Value;

use crate::support::*;

/// Its constraint counts no pod, which is a warning on any cluster.
fn faulty(name: &str) -> String {
    web(3, &[hard(ZONE, "").replace("app: web", "app: other")]).replace("web", name)
}

/// A new directory with these files.
fn directory(name: &str, files: &[(&str, &str)]) -> String {
    let root = format!("{}/pipeline/{name}", env!("CARGO_TARGET_TMPDIR"));
    _ = fs::remove_dir_all(&root);
    for (path, text) in files {
        let path = std::path::Path::new(&root).join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    root
}

fn warnings(report: &Value) -> Vec<&Value> {
    let all = report["diagnostics"].as_array().unwrap().iter();
    all.filter(|each| each["severity"] == "warning").collect()
}

fn workloads_warned(report: &Value) -> Vec<&str> {
    let mut names: Vec<_> =
        warnings(report).iter().map(|each| each["workload"].as_str().unwrap()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

#[test]
fn fail_on_sets_the_severity() {
    let (noted, warned) = (web(6, &[hard(ZONE, "")]), faulty("web"));
    let cases = [
        ("note", &noted, 1),
        ("warning", &noted, 0),
        ("warning", &warned, 1),
        ("error", &warned, 0),
        ("never", &warned, 0),
        ("never", &"kind: [".into(), 2),
    ];
    for (severity, input, status) in cases {
        assert_eq!(skewlab(&["check", "-", "--fail-on", severity], input).0, status, "{severity}");
    }
}

#[test]
fn an_annotation_allows_a_code_for_its_workload_alone() {
    let code = warnings(&json("check", &[], &faulty("web")))[0]["code"].clone();
    let annotation = format!(
        "{{name: web, annotations: {{skewlab/allow: 'no-budget, {}'}}}}",
        code.as_str().unwrap()
    );
    let input = faulty("web").replace("{name: web}", &annotation) + &faulty("api");
    let report = json("check", &[], &input);
    let mut left = warnings(&report).into_iter().filter(|each| each["code"] == code);
    assert_eq!(left.next().unwrap()["workload"], "deployment/api");
    assert_eq!(left.next(), None);
}

#[test]
fn a_directory_is_read_at_any_depth() {
    let files = [
        ("a.yaml", &*budget("other", "minAvailable: 1")),
        ("b.yml", "# No line break at the end"),
        ("deep/er/api.yaml", &faulty("api")),
        (".hidden/web.yaml", &faulty("web")),
        ("README.md", "kind: ["),
    ];
    let root = directory("nested", &files);
    let report: Value =
        serde_json::from_str(&skewlab(&["check", &root, "--format=json"], "").1).unwrap();
    assert_eq!(workloads_warned(&report), ["deployment/api"]);
    let first = warnings(&report)[0];
    assert_eq!(
        (first["file"].as_str(), first["line"].as_u64()),
        (Some(&*format!("{root}/deep/er/api.yaml")), Some(10))
    );
    let chart = directory("chart", &[("web/Chart.yaml", "name: web")]);
    let (status, text) = skewlab(&["check", &chart], "");
    assert!(status == 2 && text.contains("helm template"), "{text}");
}

#[test]
fn github_gets_one_line_for_each_finding_whatever_the_input_holds() {
    let input = faulty("web").replace("  replicas", "  \"a\\n::error::50%\": 1\n  replicas");
    let file = directory("github", &[("a,b.yaml", &input)]) + "/a,b.yaml";
    let (_, text) = skewlab(&["check", &file, "--format=github"], "");
    let count = json("check", &[], &input)["diagnostics"].as_array().unwrap().len();
    assert_eq!(text.lines().count(), count + 1, "{text}");
    assert!(
        text.contains("a%2Cb.yaml,line=11,endLine=11,title=selector-misses-pods::deployment/web: "),
        "{text}"
    );
    assert!(text.contains("50%25"), "{text}");
}

#[test]
fn a_rendered_finding_names_its_template() {
    let input =
        faulty("web").replace("---\n", "---\n# Source: shop/templates/web.yaml\n") + &faulty("api");
    let report = json("check", &[], &input);
    for warning in warnings(&report) {
        let template =
            (warning["workload"] == "deployment/web").then_some("shop/templates/web.yaml");
        assert_eq!(warning["template"].as_str(), template);
    }
    let (_, text) = skewlab(&["check", "-", "--format=github"], &input);
    assert!(text.contains("::warning file=shop/templates/web.yaml,line=1,"), "{text}");
}

#[test]
fn markdown_has_a_figure_and_a_link_that_replays_each_finding() {
    let arguments = [
        "--format=markdown",
        "--base=https://docs.example/lab/",
        "--expect=fewest running after losing any zone: at least 5",
    ];
    let input = web(6, &[hard(ZONE, "")]).replace("  replicas", "  <b>[x](y): 1\n  replicas");
    let (status, text) = skewlab(&[&["check", "-"], &arguments[..]].concat(), &input);
    assert!(
        status == 1 && text.contains("```mermaid\n") && text.contains("- [ ] `fewest"),
        "{text}"
    );
    assert!(text.contains(r"\<b\>\[x\]") && !text.contains("<b>"), "{text}");
    let finding = text.split("### ").find(|part| part.contains("false-expectation")).unwrap();
    let link = finding.split("[Replay it](").nth(1).unwrap().split(')').next().unwrap();
    assert!(link.starts_with("https://docs.example/lab/#"), "{link}");
    let replayed: Value =
        serde_json::from_str(&skewlab(&["run", link, "--format=json"], "").1).unwrap();
    assert_eq!(replayed["commands"][0]["command"], format!("fail -l {ZONE}=zone-a"));
}

#[test]
fn only_what_rests_on_the_stand_in_cluster_says_so() {
    let needs_a_label = workload("Deployment", 2, &[], "nodeSelector: {pool: batch},");
    let says_so = |input: &str| {
        let report = json("check", &[], input);
        let mut marks: Vec<_> = warnings(&report).iter().map(|it| it["standIn"] == true).collect();
        marks.dedup();
        marks
    };
    assert_eq!(says_so(&needs_a_label), [true]);
    assert_eq!(says_so(&(nodes("a1 b1") + &needs_a_label)), [false]);
    let report = json("check", &[], &faulty("web"));
    let own_fault = warnings(&report).into_iter().find(|it| it["code"] == "selector-misses-pods");
    assert_eq!(own_fault.unwrap()["standIn"], false);
    assert!(skewlab(&["check", "-"], &needs_a_label).1.contains("rests on the stand-in cluster"));
}

#[test]
fn against_reports_only_what_changed() {
    let sound = |name| web(3, &[hard(ZONE, "")]).replace("web", name);
    let old = faulty("kept") + &faulty("fixed") + &sound("broken");
    let root = directory("against", &[("old.yaml", &old), ("empty.yaml", "")]);
    let (old_file, empty) = (format!("{root}/old.yaml"), format!("{root}/empty.yaml"));
    let new = faulty("broken") + &sound("fixed") + &faulty("kept");
    let report = json("check", &["--against", &old_file], &new);
    assert_eq!(workloads_warned(&report), ["deployment/broken"]);
    let better = report["changes"]["better"].to_string();
    assert!(better.contains("Gone: warning[selector-misses-pods] of deployment/fixed"), "{better}");
    let status = |old: &str, new| skewlab(&["check", "-", "--against", old], new).0;
    assert_eq!(status(&old_file, &new), 1);
    assert_eq!(status(&old_file, &old), 0);
    assert_eq!(status(&empty, &old), 1, "all is new");
    assert_eq!(status("missing.yaml", &old), 2);
}

#[test]
fn against_reports_a_warning_that_grows() {
    let crowded = |replicas| nodes("a1") + &web(replicas, &[]);
    let old = directory("grows", &[("old.yaml", &crowded(10))]);
    let status = |replicas| skewlab(&["check", "-", "--against", &old], &crowded(replicas)).0;
    assert_eq!([9, 10, 11].map(status), [0, 0, 1]);
}

#[test]
fn against_compares_what_a_loss_leaves() {
    let old = directory("figures", &[("old.yaml", &web(6, &[hard(ZONE, "")]))]);
    let changes = |replicas| {
        json("check", &["--against", &old], &web(replicas, &[hard(ZONE, "")]))["changes"].take()
    };
    let said = "deployment/web: Ready pods in the worst zone loss go from 4 to";
    assert!(changes(9)["better"].to_string().contains(&format!("{said} 6")));
    assert!(changes(3)["worse"].to_string().contains(&format!("{said} 2")));
    assert_eq!(changes(6)["worse"], serde_json::json!([]));
}

#[test]
fn odds_and_capacity() {
    let input = nodes("a1 b1") + &web(2, &[hard(ZONE, "")]) + &web(1, &[]).replace("web", "api");
    let report = json("check", &["--odds", "--capacity", "--workload=default/web"], &input);
    assert_eq!(report["odds"].as_array().unwrap().len(), 1);
    assert_eq!(report["odds"][0]["headline"], "web: All 200 runs end 1-1");
    assert_eq!(report["capacity"][0]["headline"], "There is room for 15 replicas of web");
    assert_eq!(skewlab(&["check", "-", "--capacity", "--workload=wbe"], &input).0, 2);
}

#[test]
fn the_library_gives_typed_results() {
    let input = nodes("a1") + &web(9, &[]).replace("  replicas", "  replcas: 1\n  replicas");
    let report = skewlab::Simulation::new(&input).run();
    let unknown = report.diagnostics().into_iter().find(|it| it.code == "unknown-field").unwrap();
    let line = input.lines().nth(unknown.line.unwrap() as usize - 1);
    assert_eq!(line, Some("  replcas: 1"));
    let pods = report.pods();
    assert_eq!(pods.iter().filter(|pod| pod.node.as_deref() == Some("a1") && pod.ready).count(), 8);
    assert_eq!(pods.iter().filter(|pod| pod.node.is_none()).count(), 1);
    assert!(pods.iter().all(|pod| pod.workload == "web" && pod.labels["app"] == "web"));
}

#[test]
fn an_upgrade_reports_its_time_its_fewest_pods_and_the_budget_that_blocks_it() {
    let upgraded = |limit: &str, command| {
        let input = nodes("a1 b1 c1") + &web(6, &[hard(ZONE, "")]) + &budget("guard", limit);
        skewlab(&["run", "-", "--no-steps", "--then", command], &input)
    };
    for (limit, fewest) in [("minAvailable: 0", "4 of 6"), ("maxUnavailable: 1", "5 of 6")] {
        let (_, text) = upgraded(limit, "upgrade --all");
        assert!(text.contains("The upgrade of 3 nodes takes 3m"), "{text}");
        assert!(text.contains(&format!("The fewest Ready pods are {fewest} for web.")), "{text}");
    }
    // Without a surge, the constraint leaves an evicted pod nowhere to go.
    let (_, text) =
        upgraded("maxUnavailable: 1", "upgrade --all --max-surge=0 --max-unavailable=1");
    assert!(text.contains("with 0 of 3 nodes replaced"), "{text}");
    assert!(text.contains("the PodDisruptionBudget guard allows no disruption"), "{text}");
    for refused in ["upgrade --all --max-surge=0", "upgrade --all --max-surge=-1", "upgrade"] {
        assert_eq!(upgraded("minAvailable: 0", refused).0, 2, "{refused}");
    }
}

#[test]
fn a_blocked_upgrade_fails_the_check() {
    let input =
        nodes("a1 b1 c1") + &web(6, &[hard(ZONE, "")]) + &budget("web", "maxUnavailable: 1");
    let codes = |command| {
        let report = json("check", &["--then", command], &input);
        Vec::from_iter(warnings(&report).iter().map(|each| each["code"].clone()))
    };
    assert!(!codes("upgrade --all").contains(&"stuck-drain".into()));
    assert!(
        codes("upgrade --all --max-surge=0 --max-unavailable=1").contains(&"stuck-drain".into())
    );
}

#[test]
fn an_upgraded_node_stays_in_its_node_group() {
    let group = "{apiVersion: skewlab/v1, kind: NodeGroup, metadata: {name: pool}, spec: {minSize: 0, \
        maxSize: 2, template: {status: {allocatable: {cpu: 4, memory: 16Gi, pods: 110}}}}}\n";
    let commands = ["--then=upgrade --all", "--then=scale deploy/web --replicas=9"];
    let run = json("run", &commands, &(group.to_owned() + &web(8, &[])));
    let names = run["nodes"].as_array().unwrap().iter().map(|node| &node["name"]);
    assert_eq!(Vec::from_iter(names), ["pool-1-v2", "pool-2-v2"], "the group is at its maxSize");
}
