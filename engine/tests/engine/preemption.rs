//! Preemption over time. `recordings.rs` checks the choice of node and victims.

use skewlab::Simulation;

use crate::support::*;

/// Each is named after its value.
fn classes() -> String {
    let class = |value| {
        format!(
            "---\n{{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {{name: p{value}}}, value: {value}}}\n"
        )
    };
    [1, 2, 3].map(class).concat()
}

/// `spec` is further fields, each ending in a comma.
fn pod(name: &str, priority: u8, cpu: u8, spec: &str) -> String {
    format!(
        "---\napiVersion: v1\nkind: Pod\nmetadata: {{name: {name}}}\nspec: {{{spec} priorityClassName: p{priority}, \
         containers: [{{name: c, image: c, resources: {{requests: {{cpu: {cpu}}}}}}}]}}\n"
    )
}

/// One node with 8 CPUs, on which a pod of priority 1 has 6.
fn one_node(pods: &[String]) -> String {
    classes() + &node("n1", "a") + &pod("low", 1, 6, "nodeName: n1,") + &pods.concat()
}

fn placed(answer: &Answer) -> Vec<&str> {
    let pods = answer.list("pods").iter().filter(|pod| pod["node"].is_string());
    pods.map(|pod| pod["name"].as_str().unwrap()).collect()
}

fn shown(lab: &mut Lab, step: u32, command: &str) -> String {
    let prompt = skewlab::playground::Prompt { step, line: command.into() };
    format!("{:?}", lab.session.ask(prompt).unwrap())
}

#[test]
fn the_pod_waits_for_its_victim_and_the_node_holds_the_room() {
    let answer = run(&one_node(&[pod("high", 2, 8, ""), pod("small", 1, 1, "")]), &[]);
    let kinds: Vec<_> = answer.list("steps").iter().map(|step| &step["kind"]).collect();
    assert_eq!(kinds, ["schedule", "preempt", "schedule", "stop", "schedule"]);
    assert_eq!(placed(&answer), ["high"]);
    let attempts = answer.steps("schedule");
    assert_eq!(attempts[0]["message"], "0/1 nodes are available: 1 Insufficient cpu.");
    assert_eq!(attempts[1]["nodes"][0]["reasons"][0], "Insufficient cpu");
    assert_eq!(attempts[2]["seconds"], 1.0);
    assert!(answer.list("diagnostics").is_empty());
}

#[test]
fn each_step_says_why() {
    let pods = [
        node("n2", "a"),
        pod("mid", 2, 8, "nodeName: n2,"),
        pod("high", 3, 8, ""),
        pod("small", 1, 1, ""),
    ];
    let mut lab = Lab::new(&one_node(&pods));
    let why = lab.frame(2).why;
    assert_eq!(why.title, "high preempts low on n1");
    assert_eq!(why.sentence, "It fits nowhere, and its priority, 3, is above the victim's, 1.");
    assert!(format!("{why:?}").contains(
        "n1 is chosen before n2, because its most important victim has a lower priority."
    ));
    assert!(lab.frame(3).why.summary.contains("n1 holds room for high"));
    assert!(lab.frame(5).why.sentence.starts_with("Its nominated node now passes"));
}

#[test]
fn kubectl_shows_the_nominated_node_and_the_events() {
    let mut lab = Lab::new(&one_node(&[pod("high", 2, 8, "")]));
    let wide = shown(&mut lab, 2, "get pod high -o wide --no-headers");
    assert!(wide.contains("<none>   <none>   n1"), "{wide}");
    let described = shown(&mut lab, 2, "describe pod high");
    assert!(described.contains("NominatedNodeName"));
    assert!(described.contains("not eligible due to a terminating pod on the nominated node."));
    assert!(shown(&mut lab, 2, "get events").contains("Preempted by pod default/high on node n1"));
    assert!(!shown(&mut lab, 4, "get pod high -o yaml").contains("nominatedNodeName"));
}

#[test]
fn a_dump_resumes_its_preemption_and_a_higher_priority_takes_it_over() {
    let victim = pod("low", 1, 8, "nodeName: n1,")
        .replace("{name: low}", "{name: low, deletionTimestamp: '2026-01-01T00:00:00Z'}")
        + "status: {conditions: [{type: DisruptionTarget, status: 'True', reason: PreemptionByScheduler}]}\n";
    let nominee = pod("nominee", 2, 8, "") + "status: {nominatedNodeName: n1}\n";
    let with =
        |rival: String| run(&(classes() + &node("n1", "a") + &victim + &rival + &nominee), &[]);
    let equal = with(pod("equal", 2, 8, ""));
    assert_eq!((placed(&equal), equal.steps("preempt").len()), (vec!["nominee"], 0));
    assert_eq!(placed(&with(pod("higher", 3, 8, ""))), ["higher"]);
}

#[test]
fn pods_that_preempt_together_take_no_more_victims_than_they_need() {
    let mut manifests = classes() + &node("n1", "a") + &node("n2", "a");
    for index in 0..8 {
        manifests += &pod(&format!("low-{index}"), 1, 2, &format!("nodeName: n{},", index % 2 + 1));
    }
    manifests.extend((0..3).map(|index| pod(&format!("high-{index}"), 2, 2, "")));
    for seed in 0..10 {
        assert_eq!(
            simulate(Simulation::new(&manifests).seed(seed), &[]).counts(),
            (8, 0),
            "{seed}"
        );
    }
}

#[test]
fn a_pending_pod_preempts_once_a_change_lets_it() {
    let manifests = one_node(&[]);
    let apply = format!("apply -f - <<EOF\n{}EOF", pod("high", 2, 8, ""));
    assert_eq!(placed(&run(&manifests, &["cordon n1", &apply])), ["low"]);
    assert_eq!(placed(&run(&manifests, &["cordon n1", &apply, "uncordon n1"])), ["high"]);
}

#[test]
fn a_profile_without_the_plugin_preempts_nothing() {
    let profile = "---\napiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n\
        profiles: [{plugins: {postFilter: {disabled: [{name: DefaultPreemption}]}}}]\n";
    assert_eq!(placed(&run(&one_node(&[pod("high", 2, 8, ""), profile.into()]), &[])), ["low"]);
}

#[test]
fn a_victim_that_always_returns_is_named() {
    let returning = workload("Deployment", 1, "", "nodeName: n1,")
        .replace("image:", "resources: {requests: {cpu: 1}}, image:");
    let answer = run(&(classes() + &node("n1", "a") + &returning + &pod("high", 2, 8, "")), &[]);
    assert!(answer.with_code("endless-cycle")["message"].as_str().unwrap().contains("nodeName"));
    assert_eq!((answer.counts(), answer.steps("preempt").len()), ((1, 1), 1));
}
