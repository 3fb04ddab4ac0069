//! A run that ends badly has a warning, and causes and gains are told in the user's terms.

use skewlab::playground::Scenario;

use crate::support::*;

#[test]
fn a_stuck_drain_is_a_warning_until_the_node_is_empty() {
    let input =
        nodes("a1 b1 c1") + &web(6, &[hard(ZONE, "")]) + &budget("web", "maxUnavailable: 1");
    let advised = advise(&input, &["drain c1"]);
    assert_eq!(advised.warnings(), ["cordoned-domain", "stuck-drain"]);
    assert!(
        advised
            .item("stuck-drain")
            .reason
            .contains("the budget web needs 5 healthy pods and has 5")
    );
    assert!(advised.fix("nodeTaintsPolicy").gains.contains(&"The drain finishes".into()));
    let loosen = r#"patch pdb web -p '{"spec": {"maxUnavailable": 2}}'"#;
    let emptied = advise(&input, &["drain c1", loosen, "drain c1"]);
    assert!(!emptied.codes().contains(&"stuck-drain"));
    let bare = nodes("a1 b1") + &running("lone", "default", "app: lone", "a1", 1);
    assert!(advise(&bare, &["drain a1"]).item("stuck-drain").reason.contains("--force"));
}

#[test]
fn a_drain_that_will_stick_for_lack_of_room_is_a_warning() {
    let input = web(4, &[]).replace("cpu: 1", "cpu: 4") + &budget("web", "maxUnavailable: 1");
    let item = advise(&(nodes("a1 b1") + &input), &[]).item("blocks-drain");
    assert!(item.reason.contains("short of CPU"), "{item:#?}");
    assert!(!advise(&(nodes("a1 b1 c1") + &input), &[]).codes().contains(&"blocks-drain"));
}

#[test]
fn a_member_left_terminating_is_a_warning_with_its_cure() {
    for replicas in [1, 3] {
        let input = nodes("a1 b1 c1") + &workload("StatefulSet", replicas, &[], "");
        let fail = format!("fail {}", placement(&Scenario::new(&input), "web-0")[0]);
        let mut advised = advise(&input, &[&fail]);
        assert_eq!(advised.warnings(), ["left-terminating"]);
        assert_eq!(placement(&advised.apply("out of service"), "web").len(), replicas as usize);
    }
    assert_eq!(advise(&(nodes("a1 b1 c1") + &web(3, &[])), &["fail a1"]).warnings(), [""; 0]);
}

#[test]
fn a_pod_that_is_pending_in_the_dump_is_a_warning_although_it_fits() {
    let pod = running("lone", "default", "app: lone", "''", 1);
    assert_eq!(advise(&(nodes("a1") + &pod), &[]).warnings(), [""; 0]);
    let dumped = nodes("a1") + &pod + "status: {phase: Pending}\n";
    assert_eq!(advise(&dumped, &[]).warnings(), ["pending-in-dump"]);
    let condition = "conditions: [{type: PodScheduled, status: 'False', reason: Unschedulable, \
        message: '0/1 nodes are available: 1 Insufficient cpu.'}]";
    let advised = advise(&dumped.replace("Pending", &format!("Pending, {condition}")), &[]);
    let of_run: Vec<_> = advised.list.of_run.iter().map(|own| own.code.name()).collect();
    assert_eq!((advised.warnings(), of_run), (vec![], vec!["reported-cause"]));
}

#[test]
fn a_command_that_names_a_pod_follows_it_through_a_fix() {
    let input = nodes("a1 b1") + &web(4, &[hard(ZONE, "minDomains: 3")]);
    let run = json("run", &[], &input);
    let commands = ["describe", "delete"]
        .map(|verb| format!("{verb} pod/{}", run["pods"][0]["name"].as_str().unwrap()));
    let mut advised = advise(&input, &[&commands[0], &commands[1]]);
    let fixed = advised.apply("minDomains to 2");
    assert_ne!(fixed.commands, commands);
    let arguments = ["run", "-", "--then", &fixed.commands[0], "--then", &fixed.commands[1]];
    assert_eq!(skewlab(&arguments, fixed.manifests.as_str()).0, 0);
    assert_eq!(placement(&fixed, "web"), ["a1", "a1", "b1", "b1"]);
}

#[test]
fn a_gain_is_about_the_domain_of_its_warning() {
    let input =
        nodes("a1 b1 c1") + &web(6, &[hard(ZONE, "")]) + &budget("web", "maxUnavailable: 1");
    let item = advise(&input, &[]).item("blocks-drain");
    assert_eq!(item.diagnostic.message, "a drain of a1 gets stuck at web");
    assert_eq!(item.fixes[0].gains, ["A drain of a1 finishes"]);
    let dark = advise(&reported("one-workload-goes-dark.yaml"), &[]).item("all-in-one-domain");
    assert_eq!(dark.diagnostic.message, "losing zone-b takes all 2 pods of search");
    assert_eq!(dark.fixes[0].gains, ["A zone loss now takes 1 pod, not 2"]);
}

#[test]
fn a_full_domain_names_its_holders_and_the_most_that_is_free() {
    let hog =
        |name: &str, node, cpus| running(name, "default", &format!("app: {name}"), node, cpus);
    let input = nodes("a1 b1 c1 c2") + &hog("batch", "c1", 8) + &hog("cache", "c2", 7);
    let pods = web(4, &[hard(ZONE, "")]).replace("cpu: 1", "cpu: 2");
    let reason = advise(&(input + &pods), &[]).item("full-domain").reason;
    let account = "each of c1 and c2 is short of CPU (at most 1 free, 2 asked for). \
        The CPU there is held by batch (8) and cache (7).";
    assert!(reason.contains(account), "{reason}");
}

#[test]
fn a_selector_that_no_node_matches_rules_out_every_node() {
    let pods = workload("Deployment", 1, &[], "nodeSelector: {disk: ssd},");
    let reason = advise(&(nodes("a1 b1") + &pods), &[]).item("no-node-fits").reason;
    assert!(reason.contains("every node is ruled out by the pod's node selector"), "{reason}");
}

#[test]
fn one_domain_so_far_is_offered_min_domains_with_its_price() {
    let fix = advise(&reported("one-node-so-far.yaml"), &[]).fix("minDomains: 2");
    assert!(fix.gains[0].contains("autoscaler"), "{fix:#?}");
    assert_eq!(fix.costs[0], "Only 1 of 4 pods runs");
}

#[test]
fn every_warning_is_listed_however_many_share_its_code() {
    let gated = workload("Deployment", 1, &[], "schedulingGates: [{name: quota}],");
    let input: String = (0..25).map(|index| gated.replace("web", &format!("web{index}"))).collect();
    assert_eq!(advise(&input, &[]).warnings(), ["scheduling-gate"; 25]);
}

#[test]
fn the_page_leaves_out_what_a_workloads_annotation_allows() {
    let allowing = "{name: search, annotations: {skewlab/allow: all-in-one-domain}}";
    let input = reported("one-workload-goes-dark.yaml").replace("{name: search}", allowing);
    assert_eq!(advise(&input, &[]).codes(), ["no-budget"; 2]);
}

#[test]
fn a_budget_that_never_allows_is_not_hidden_by_a_surge_pod() {
    let advised = advise(&reported("stuck-rollout-dump.json"), &[]);
    assert_eq!(advised.warnings(), ["no-node-fits", "budget-never-allows"]);
    assert_eq!(advised.fix("rollout undo").costs, ["The new revision is not rolled out"]);
}
