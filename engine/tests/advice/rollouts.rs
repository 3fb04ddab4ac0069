//! Every rollout is tried, and one that is stuck gets its cause and its cures.

use serde_json::Value;
use skewlab::playground::advice::LineChange;
use skewlab::playground::{ClusterSource, Recipe, Scenario};

use crate::support::*;

const RESTART: &str = "rollout restart deployment/web";

fn is_stuck(scenario: &Scenario) -> bool {
    let simulation = skewlab::Simulation::new(scenario.manifests.as_str()).seed(scenario.seed);
    let report = scenario.commands.iter().fold(simulation, |all, command| all.then(command)).run();
    let report: Value = serde_json::from_str(&report.json()).unwrap();
    report["commands"].as_array().unwrap().iter().any(|command| command["outcome"] == "stuck")
}

fn with_port(kind: &str, replicas: u32) -> String {
    let port = "image: main, ports: [{containerPort: 80, hostPort: 80}],";
    workload(kind, replicas, &[], "").replace("image: main,", port)
}

#[test]
fn a_surge_pod_can_lack_anything() {
    let quota = "---\n{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {pods: 2}}}\n";
    let surging = "updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}";
    let cases = [
        (reported("rollout-needs-a-spare-gpu.yaml"), "GPUs there are held by model (1)"),
        (nodes("a1 b1") + &web(2, &[]).replace("cpu: 1", "memory: 20Gi"), "short of memory"),
        (nodes("a1 b1") + &with_port("Deployment", 2), "The port is held by web"),
        (nodes("a1 b1") + &with_port("DaemonSet", 0).replace("replicas: 0", surging), "port"),
        (nodes("a1 b1") + quota + &web(2, &[]), "exceeded quota"),
    ];
    for (input, cause) in cases {
        let mut advised = advise(&input, &[]);
        let item = advised.item("blocks-rollout");
        assert!(item.reason.contains(cause), "{item:#?}");
        assert!(is_stuck(&Scenario { commands: item.commands.clone(), ..Scenario::new(&input) }));
        assert!(item.fixes[0].title.contains("maxUnavailable: 1"), "{item:#?}");
        for fix in item.fixes {
            let fixed = Scenario { commands: item.commands.clone(), ..advised.apply(&fix.title) };
            assert!(!is_stuck(&fixed), "{}", fix.title);
        }
    }
}

#[test]
fn one_that_sticks_by_chance_is_found_on_any_seed_with_its_frequency() {
    let input = reported("rollout-sometimes-sticks.yaml");
    for seed in [1, 3] {
        let scenario = Scenario { seed, ..Scenario::new(&input) };
        let item = Advised::new(scenario.clone()).item("blocks-rollout");
        let restarted =
            |seed| Scenario { seed, commands: vec![RESTART.into()], ..scenario.clone() };
        let stuck = (seed..seed + 20).filter(|seed| is_stuck(&restarted(*seed))).count();
        let title = format!("a rollout of web gets stuck on {stuck} of 20 seeds");
        assert_eq!(item.diagnostic.message, title);
        let replay =
            Scenario { seed: item.seed.unwrap_or(seed), commands: item.commands, ..scenario };
        assert!(is_stuck(&replay));
    }
}

#[test]
fn it_is_found_behind_many_workloads_on_many_nodes() {
    let recipe = Recipe { zones: 5, racks_per_zone: None, nodes: 100, has_gpus: false };
    let harmless =
        (0..80).map(|index| web(3, &[hard(ZONE, "")]).replace("web", &format!("app{index}")));
    let faulty = with_port("Deployment", 1)
        .replace("topologySpreadConstraints: []", &format!("nodeSelector: {{{HOST}: NODE}}"));
    let cluster = ClusterSource::Generated(recipe);
    let node = &json("run", &["--cluster", "5x100-cpu"], &web(1, &[]))["pods"][0]["node"];
    let input = harmless.collect::<String>() + &faulty.replace("NODE", node.as_str().unwrap());
    let advised = Advised::new(Scenario { cluster, ..Scenario::new(input) });
    assert_eq!(advised.warnings(), ["blocks-rollout"]);
    assert_eq!(advised.item("blocks-rollout").subject.name, "web");
}

#[test]
fn what_is_already_set_is_not_advised() {
    let item = advise(&reported("cure-already-in-place.yaml"), &[]).item("blocks-rollout");
    let titles = item.fixes.iter().map(|fix| &fix.title);
    let said: Vec<_> = titles.chain(&item.diagnostic.hint).collect();
    assert!(said.iter().any(|text| text.contains("Recreate")), "{said:?}");
    assert!(
        said.iter()
            .all(|text| !text.contains("maxUnavailable") && !text.contains("matchLabelKeys"))
    );
}

#[test]
fn a_stuck_one_is_named_with_its_change_and_each_cure_ends_it() {
    let grow = "set resources deployment/web --requests=cpu=8";
    let mut advised = advise(&(nodes("a1 b1") + &web(2, &[])), &[grow]);
    let item = advised.list.items[0].clone();
    assert!(item.diagnostic.message.starts_with("the rollout of web is stuck"), "{item:#?}");
    assert!(
        item.reason.starts_with("Revision 2 changes the cpu request from 1 to 8."),
        "{item:#?}"
    );
    assert_eq!(item.fixes[0].commands, ["kubectl rollout undo deployment/web"]);
    for words in ["rollout undo", "maxUnavailable", "Recreate"] {
        let after = Advised::new(advised.apply(words));
        assert!(after.list.items.iter().all(|item| item.pending.is_empty()), "{words}");
        assert!(advised.fix(words).gains[0].starts_with("The rollout"), "{words}");
    }
}

#[test]
fn a_stateful_set_goes_back_only_if_its_pending_pod_is_deleted() {
    let set = nodes("a1 b1") + &workload("StatefulSet", 2, &[], "");
    let mut advised = advise(&set, &["set resources statefulset/web --requests=cpu=99"]);
    let commands = ["kubectl rollout undo statefulset/web", "kubectl delete pod web-1"];
    assert_eq!(advised.fix("rollout undo").commands, commands);
    assert_eq!(placement(&advised.apply("rollout undo"), "web"), ["a1", "b1"]);
}

#[test]
fn a_fix_for_a_dump_edits_the_workload_and_its_patch_does_the_same() {
    let whole: Value = serde_json::from_str(&reported("stuck-rollout-dump.json")).unwrap();
    let mut without_sets = whole.clone();
    without_sets["items"].as_array_mut().unwrap().retain(|item| item["kind"] != "ReplicaSet");
    // Without the ReplicaSets, the old pods' own spec still tells what changed.
    for dump in [whole, without_sets] {
        let mut advised = advise(&format!("{dump:#}"), &[]);
        assert!(advised.list.items[0].reason.contains("cpu request from 200m to 3900m"));
        let fix = advised.fix("maxUnavailable");
        assert_eq!(fix.diff.iter().filter(|line| line.change == LineChange::Added).count(), 1);
        assert!(fix.commands[0].starts_with("kubectl patch deployment/search -n shop"), "{fix:#?}");
        let patched = Scenario { commands: fix.commands, ..advised.scenario.clone() };
        for fixed in [patched, advised.apply("maxUnavailable")] {
            let seats = placement(&fixed, "search-7959fd68bd");
            assert!(seats.len() == 3 && !seats.contains(&"Pending".into()), "{seats:?}");
        }
    }
}

#[test]
fn a_fix_of_a_dumped_template_leaves_the_pod_objects_alone() {
    let rule = hard(ZONE, "minDomains: 3");
    for (kind, owner, label) in [
        ("Deployment", "kind: ReplicaSet, name: web-abc", "pod-template-hash: abc"),
        ("StatefulSet", "kind: StatefulSet, name: web", "controller-revision-hash: web-abc"),
    ] {
        let pod = |(index, node): (usize, &str)| {
            let phase = if node.is_empty() {
                "Pending"
            } else {
                "Running, conditions: [{type: Ready, status: 'True'}]"
            };
            format!(
                "---\napiVersion: v1\nkind: Pod\nmetadata: {{name: web-{index}, labels: {{app: web, {label}}}, \
                 ownerReferences: [{{apiVersion: apps/v1, uid: u, controller: true, {owner}}}]}}\n\
                 spec: {{nodeName: '{node}', topologySpreadConstraints: [{rule}], containers: [{{name: main, image: main}}]}}\n\
                 status: {{phase: {phase}}}\n"
            )
        };
        let pods: String = ["a1", "b1", ""].into_iter().enumerate().map(pod).collect();
        let mut advised = advise(
            &(pods.clone() + &nodes("a1 b1") + &workload(kind, 3, std::slice::from_ref(&rule), "")),
            &[],
        );
        let fix = advised.fix("minDomains to 2");
        assert!(
            fix.commands[0].contains("/spec/template/spec/topologySpreadConstraints/0/minDomains")
        );
        let fixed = advised.apply("minDomains to 2");
        assert!(fixed.manifests.as_str().starts_with(&pods), "{kind}");
        let seats = placement(&fixed, "web");
        assert!(seats.len() == 3 && !seats.contains(&"Pending".into()), "{kind}: {seats:?}");
    }
}
