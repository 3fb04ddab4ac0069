//! The rules of Karpenter that no recorded story shows.

use std::collections::BTreeMap;

use skewlab::Simulation;

use crate::support::*;

const TYPE: &str = "node.kubernetes.io/instance-type";
const POOL: &str = "karpenter.sh/nodepool";
const NEVER: &str = "disruption: {consolidateAfter: Never},";
const ON_DEMAND: &str = "{key: karpenter.sh/capacity-type, operator: In, values: [on-demand]}";
const ONLY_SMALL: &str = "{key: node.kubernetes.io/instance-type, operator: In, values: [small]}";
const ONLY_IN_A: &str = "{key: topology.kubernetes.io/zone, operator: In, values: [a]}";

/// Small, medium and large have 2, 4 and 8 CPUs. Spot costs half.
fn machines() -> String {
    let machine = |(name, cpus, price): (&str, u32, f64)| {
        let offerings = ["a", "b", "c"].map(|zone| {
            format!(
                "{{zone: {zone}, price: {price}}}, {{zone: {zone}, capacityType: spot, price: {}}}",
                price / 2.0
            )
        });
        format!(
            "---\n{{apiVersion: skewlab/v1, kind: InstanceType, metadata: {{name: {name}}}, spec: \
             {{capacity: {{cpu: {cpus}, memory: 16Gi, pods: 20}}, offerings: [{}]}}}}\n",
            offerings.join(", ")
        )
    };
    [("small", 2, 0.1), ("medium", 4, 0.19), ("large", 8, 0.37)].map(machine).concat()
}

/// `template` and `spec` are further fields, each ending in a comma.
fn pool(name: &str, requirements: &[&str], template: &str, spec: &str) -> String {
    format!(
        "---\n{{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {{name: {name}}}, spec: \
         {{{spec} template: {{spec: {{{template} requirements: [{}]}}}}}}}}\n",
        requirements.join(", ")
    )
}

/// Each pod asks for one CPU.
fn web(replicas: u32, pod: &str) -> String {
    workload("Deployment", replicas, "", pod)
        .replace("image: 'web:1'", "image: 'web:1', resources: {requests: {cpu: 1}}")
}

fn spreading(replicas: u32, constraint: &str) -> String {
    web(replicas, &format!("topologySpreadConstraints: [{constraint}],"))
}

fn protected(manifest: &str, value: &str) -> String {
    let annotated =
        format!("{{metadata: {{annotations: {{karpenter.sh/do-not-disrupt: '{value}'}}, labels");
    manifest.replace("{metadata: {labels", &annotated)
}

fn play(pools: &str, workloads: &str, commands: &[&str]) -> Answer {
    let answer = run(&format!("{}{pools}{workloads}", machines()), commands);
    assert!(answer.of_severity("error").is_empty(), "{:#}", answer.json["diagnostics"]);
    answer
}

/// How many nodes have each value of a label: "2 a, 1 b".
fn fleet(answer: &Answer, key: &str) -> String {
    let mut counts = BTreeMap::<_, u32>::new();
    for node in answer.list("nodes") {
        *counts.entry(node["labels"][key].as_str().unwrap_or("none")).or_default() += 1;
    }
    counts.iter().map(|(value, count)| format!("{count} {value}")).collect::<Vec<_>>().join(", ")
}

fn texts(answer: &Answer, kind: &str) -> String {
    let text = |step: &&serde_json::Value| format!("{}\n", step["message"]);
    answer.steps(kind).iter().map(text).collect::<String>().replace('"', "")
}

#[track_caller]
fn assert_says(answer: &Answer, kind: &str, words: &str) {
    assert!(texts(answer, kind).contains(words), "{}", texts(answer, kind));
}

#[test]
fn a_pasted_pool_works_by_itself_on_example_machines() {
    let requirements = [
        "{key: kubernetes.io/arch, operator: In, values: [amd64]}",
        "{key: karpenter.k8s.aws/instance-category, operator: In, values: [c, m, r]}",
        "{key: karpenter.k8s.aws/instance-generation, operator: Gt, values: ['5']}",
        ON_DEMAND,
    ];
    let answer = run(&(pool("default", &requirements, "", "") + &spreading(3, HARD_ZONE)), &[]);
    assert_eq!(fleet(&answer, ZONE), "1 us-east-1a, 1 us-east-1b, 1 us-east-1c");
    assert_eq!(fleet(&answer, TYPE), "3 c6i.large");
    assert!(answer.of_severity("warning").is_empty());
    answer.with_code("example-machines");
    assert_says(&answer, "launch", "at example prices");

    let llm = web(1, "")
        .replace("requests: {cpu: 1}", "limits: {nvidia.com/gpu: 8, vpc.amazonaws.com/efa: 32}");
    assert_eq!(fleet(&run(&(pool("gpu", &[], "", "") + &llm), &[]), TYPE), "1 p5.48xlarge");
}

#[test]
fn a_pool_alone_gets_pods_to_launch_a_node_for() {
    let answer = run(&pool("default", &[], "", ""), &[]);
    assert!(answer.says("Read as a NodePool alone"));
    assert_eq!((fleet(&answer, POOL).as_str(), answer.counts().1), ("1 default", 0));
}

#[test]
fn the_pool_is_chosen_by_weight_then_name_and_never_by_price() {
    let taint = "taints: [{key: gpu, effect: NoSchedule}],";
    let shy = "taints: [{key: gpu, effect: PreferNoSchedule}],";
    let cases = [
        (pool("a", &[], "", NEVER) + &pool("b", &[ON_DEMAND], "", NEVER), "1 b"),
        (
            pool("a", &[ON_DEMAND], "", &format!("weight: 1, {NEVER}"))
                + &pool("b", &[], "", NEVER),
            "1 a",
        ),
        (pool("a", &[], "", NEVER) + &pool("b", &[], taint, NEVER), "1 a"),
        (pool("a", &[], "", NEVER) + &pool("b", &[], shy, NEVER), "1 a"),
        (pool("b", &[], shy, NEVER), "1 b"),
        (
            pool("a", &[ONLY_SMALL], "", NEVER)
                + &pool("b", &[ONLY_SMALL], "", "limits: {nodes: 1},"),
            "1 a, 1 b",
        ),
    ];
    for (pools, expected) in cases {
        assert_eq!(fleet(&play(&pools, &web(4, ""), &[]), POOL), expected, "{pools}");
    }
}

#[test]
fn each_refusal_says_why() {
    let many = "{key: node.kubernetes.io/instance-type, operator: Exists, minValues: 4}";
    let cases = [
        (
            pool("p", &[], "taints: [{key: gpu, effect: NoSchedule}],", ""),
            web(1, ""),
            "has the taint gpu:NoSchedule",
        ),
        (
            pool("p", &[], "", ""),
            web(1, "nodeSelector: {team: ml},"),
            "cannot launch a node with team=ml",
        ),
        (
            pool("p", &[], "", ""),
            web(1, "").replace("cpu: 1", "cpu: 9"),
            "no instance type with enough cpu",
        ),
        (pool("p", &[], "", "limits: {cpu: 1},"), web(1, ""), "would exceed its limit of 1 cpu"),
        (pool("p", &[many], "", ""), web(1, ""), "fewer than 4 values"),
        (pool("p", &[], "", ""), spreading(1, &HARD_ZONE.replace(ZONE, RACK)), "can reach no rack"),
    ];
    for (pools, workloads, why) in cases {
        let answer = play(&pools, &workloads, &["get events"]);
        assert_eq!((answer.counts(), answer.steps("refuse").len()), ((0, 1), 1), "{why}");
        assert_says(&answer, "refuse", why);
        assert!(answer.output().contains("Failed to schedule pod, "));
    }
}

#[test]
fn a_label_that_the_pool_leaves_open_is_set_to_what_the_pod_asks() {
    let pools = pool("p", &["{key: team, operator: In, values: [ml, web]}"], "", "");
    assert_eq!(fleet(&play(&pools, &web(1, "nodeSelector: {team: ml},"), &[]), "team"), "1 ml");
}

#[test]
fn an_exhausted_zone_caps_a_hard_constraint_and_relaxes_a_soft_one() {
    let (pools, scale) = (pool("p", &[ONLY_SMALL], "", NEVER), "scale deploy/web --replicas=8");
    let capped = play(&pools, &spreading(0, HARD_ZONE), &["exhaust c", scale]);
    assert_eq!((fleet(&capped, ZONE).as_str(), capped.counts()), ("1 a, 1 b", (4, 4)));
    assert_says(&capped, "refuse", "finds no capacity in zone c");
    let restocked = play(&pools, &spreading(0, HARD_ZONE), &["exhaust c", scale, "restock --all"]);
    assert_eq!(restocked.counts(), (8, 0));
    let soft = spreading(0, &HARD_ZONE.replace("DoNotSchedule", "ScheduleAnyway"));
    assert_eq!(play(&pools, &soft, &["exhaust c", scale]).counts(), (8, 0));
    let dearer = play(&pools, &web(0, ""), &["exhaust small spot", scale]);
    assert_eq!(fleet(&dearer, "karpenter.sh/capacity-type"), "4 on-demand");
}

#[test]
fn pod_affinity_and_anti_affinity_shape_the_nodes() {
    let affinity = |kind: &str, key: &str| {
        format!(
            "affinity: {{{kind}: {{requiredDuringSchedulingIgnoredDuringExecution: \
             [{{topologyKey: {key}, labelSelector: {{matchLabels: {{app: web}}}}}}]}}}},"
        )
    };
    let pools = pool("p", &[ONLY_SMALL], "", NEVER);
    let apart = play(&pools, &web(4, &affinity("podAntiAffinity", ZONE)), &[]);
    assert_eq!((fleet(&apart, ZONE).as_str(), apart.counts()), ("1 a, 1 b, 1 c", (3, 1)));
    assert_eq!(
        apart.steps("launch").len(),
        3,
        "a pod on an unpinned node blocks every zone for its batch"
    );
    let alone = play(&pools, &web(4, &affinity("podAntiAffinity", "kubernetes.io/hostname")), &[]);
    assert_eq!(fleet(&alone, TYPE), "4 small");
    let together = play(&pools, &web(6, &affinity("podAffinity", ZONE)), &[]);
    assert!(["3 a", "3 b", "3 c"].contains(&fleet(&together, ZONE).as_str()));
}

#[test]
fn a_replacement_is_launched_where_the_volume_is() {
    let claims = "volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], \
        resources: {requests: {storage: 1Gi}}}}],";
    let manifests =
        machines() + &pool("p", &[], "", NEVER) + &workload("StatefulSet", 1, claims, "");
    for seed in 0..5 {
        let [before, after] = [&[][..], &["delete node p-1"]]
            .map(|commands| simulate(Simulation::new(&manifests).seed(seed), commands));
        assert_eq!((fleet(&after, ZONE), after.nodes()), (fleet(&before, ZONE), vec!["p-2"]));
    }
}

#[test]
fn consolidation_follows_the_policy_the_budgets_and_the_prices() {
    let cases = [
        (ON_DEMAND, "", "1 small", "none is cheaper"),
        (ON_DEMAND, "disruption: {consolidateAfter: 1h},", "1 small", "none is cheaper"),
        (ON_DEMAND, "disruption: {consolidationPolicy: WhenEmpty},", "1 large", ""),
        (ON_DEMAND, "disruption: {budgets: [{nodes: '0'}]},", "1 large", "let no node go"),
        (ON_DEMAND, "disruption: {budgets: [{nodes: '0', reasons: [Drifted]}]},", "1 small", ""),
        (ONLY_IN_A, "", "1 large", "Spot is not replaced with Spot"),
    ];
    for (requirement, spec, expected, why) in cases {
        let answer = play(
            &pool("p", &[requirement], "", spec),
            &web(8, ""),
            &["scale deploy/web --replicas=1"],
        );
        assert_eq!((fleet(&answer, TYPE).as_str(), answer.counts()), (expected, (1, 0)), "{spec}");
        assert_says(&answer, "refuse", why);
    }
}

#[test]
fn empty_nodes_go_as_many_at_a_time_as_the_budget_allows() {
    for (spec, removals) in
        [("", 4), ("disruption: {budgets: [{nodes: 50%}]},", 3), ("disruption: {budgets: []},", 1)]
    {
        let answer = play(
            &pool("p", &[ONLY_SMALL], "", spec),
            &web(8, ""),
            &["scale deploy/web --replicas=0"],
        );
        assert_eq!(
            (fleet(&answer, TYPE).as_str(), answer.steps("remove").len()),
            ("", removals),
            "{spec}"
        );
    }
}

#[test]
fn several_nodes_are_replaced_by_one_that_costs_less() {
    let pools = pool("p", &[ON_DEMAND], "", "disruption: {budgets: [{nodes: 100%}]},");
    let answer = play(&pools, &web(2, ""), &["scale deploy/web --replicas=4"]);
    assert_says(
        &answer,
        "launch",
        "with p-3. The pods fit with 1 × medium for $0.19/h, in place of $0.20/h.",
    );
    assert_eq!(answer.nodes(), ["p-3"; 4]);
}

#[test]
fn a_budget_or_an_annotation_holds_a_node_until_its_time_is_up() {
    let (pools, shrink) = (pool("p", &[ON_DEMAND], "", ""), ["scale deploy/web --replicas=1"]);
    let held = play(&pools, &(web(8, "") + &budget("web", "minAvailable: 1")), &shrink);
    assert_eq!(fleet(&held, TYPE), "1 large");
    assert_says(&held, "refuse", "The PodDisruptionBudget web does not let");
    assert_eq!(fleet(&play(&pools, &protected(&web(8, ""), "2h"), &shrink), TYPE), "1 small");
}

#[test]
fn a_changed_template_replaces_nodes_and_a_grace_period_overrides_their_pods() {
    let patch = [
        r#"patch nodepool p --type=merge -p '{"spec":{"template":{"metadata":{"labels":{"v":"2"}}}}}'"#,
    ];
    let cases = [
        ("", web(2, ""), "1 2"),
        ("", protected(&web(2, ""), "true"), "1 none"),
        ("terminationGracePeriod: 1h,", protected(&web(2, ""), "true"), "1 2"),
    ];
    for (template, workloads, expected) in cases {
        let answer = play(&pool("p", &[], template, NEVER), &workloads, &patch);
        assert_eq!(
            (fleet(&answer, "v").as_str(), answer.counts()),
            (expected, (2, 0)),
            "{workloads}"
        );
    }
    let limit = [r#"patch nodepool p --type=merge -p '{"spec":{"limits":{"cpu":"9"}}}'"#];
    assert_eq!(play(&pool("p", &[], "", NEVER), &web(2, ""), &limit).nodes(), ["p-1"; 2]);
}

#[test]
fn nodes_expire_while_time_passes_whatever_the_pools_budget() {
    let pools = pool("p", &[], "expireAfter: 24h,", "disruption: {budgets: [{nodes: '0'}]},");
    for (command, node) in [
        ("get nodepools", "p-1"),
        ("sleep 23h", "p-1"),
        ("sleep 25h", "p-2"),
        ("sleep 130h", "p-6"),
    ] {
        let answer = play(&pools, &web(2, ""), &[command]);
        assert_eq!(answer.nodes(), [node; 2], "{command}");
        assert!(answer.of_severity("warning").is_empty());
    }
    let stalled = play(&pools, &protected(&web(2, ""), "true"), &["sleep 25h"]);
    assert_eq!((stalled.nodes(), stalled.list("nodes").len()), (vec!["p-1"; 2], 2));
}

#[test]
fn an_interrupted_node_goes_in_two_minutes_whatever_its_budget() {
    let workloads = web(2, "") + &budget("web", "maxUnavailable: 0");
    let answer = play(&pool("p", &[], "", NEVER), &workloads, &["interrupt --all"]);
    assert_eq!(answer.nodes(), ["p-2"; 2]);
    assert_says(&answer, "node", "Its time is up");
}

#[test]
fn nothing_is_launched_in_a_zone_that_has_failed() {
    let fail = format!("fail -l {ZONE}=a");
    let answer = play(&pool("p", &[], "", NEVER), &spreading(6, HARD_ZONE), &[&fail]);
    assert_eq!((fleet(&answer, ZONE).as_str(), answer.counts()), ("1 a, 1 b, 1 c", (4, 2)));
}

#[test]
fn a_dumped_node_is_not_replaced_on_example_prices() {
    let dumped = |name: &str| {
        node(name, "eu-west-1a")
            .replace("labels: {", &format!("uid: x, labels: {{{POOL}: p, {TYPE}: m5.2xlarge, "))
    };
    let answer =
        run(&(dumped("one") + &dumped("two") + &pool("p", &[], "", "") + &web(2, "")), &[]);
    assert_eq!((fleet(&answer, TYPE).as_str(), answer.counts()), ("1 m5.2xlarge", (2, 0)));
    assert_says(&answer, "refuse", "no InstanceType gives the real prices");
}

#[test]
fn each_option_that_is_not_simulated_is_named() {
    let requiring = |key: &str, value: &str| {
        pool("p", &[&format!("{{key: {key}, operator: In, values: [{value}]}}")], "", "")
    };
    let cases = [
        (
            pool(
                "p",
                &[],
                "",
                "disruption: {budgets: [{nodes: '0', schedule: '@daily', duration: 1h}]},",
            ),
            "schedule",
        ),
        (pool("p", &[], "", "replicas: 2,"), "A NodePool with replicas"),
        (
            pool("p", &[], "", "").replace("sh/v1", "sh/v1beta1"),
            "only a NodePool of karpenter.sh/v1",
        ),
        (requiring("karpenter.sh/capacity-type", "reserved, spot"), "Reserved capacity"),
        (requiring(TYPE, "x2iedn.metal, m5.large"), "The instance type x2iedn.metal is"),
        (requiring("karpenter.k8s.aws/instance-local-nvme", "'900'"), "instance-local-nvme"),
    ];
    for (pools, words) in cases {
        let answer = run(&(pools + &web(1, "")), &[]);
        assert!(
            answer.with_code("not-simulated")["message"].as_str().unwrap().contains(words),
            "{words}"
        );
    }
}

#[test]
fn bad_documents_and_commands_are_refused() {
    let documents = [
        (pool("p", &[], "expireAfter: 30d,", ""), "spec.template.spec.expireAfter"),
        (pool("p", &[], "", "weight: 101,"), "spec.weight"),
        (
            pool("p", &[], "", "disruption: {budgets: [{nodes: many}]},"),
            "spec.disruption.budgets[0].nodes",
        ),
        (machines().replace("price: 0.1}", "price: cheap}"), "spec.offerings[0].price"),
        (machines().replace(", pods: 20", ""), "spec.capacity.pods"),
    ];
    for (manifest, path) in documents {
        assert_eq!(run(&(manifest + &web(1, "")), &[]).of_severity("error")[0]["path"], path);
    }
    let commands = [
        ("exhaust smal", "No zone, instance type or capacity type is named"),
        ("exhaust", "Name zones"),
        ("interrupt p-1", "Only Spot nodes"),
        ("sleep soon", "Give a time"),
        ("sleep 99999h", "The limit is 20 times"),
    ];
    for (command, words) in commands {
        let answer =
            run(&(machines() + &pool("p", &[ON_DEMAND], "", "") + &web(1, "")), &[command]);
        assert!(answer.says(words), "{command}");
    }
}

#[test]
fn every_step_can_be_shown() {
    let manifests = machines() + &pool("p", &[ON_DEMAND], "", "") + &spreading(12, HARD_ZONE);
    let commands = [
        "scale deploy/web --replicas=4",
        "exhaust c",
        "sleep 2000h",
        "scale deploy/web --replicas=0",
    ];
    let mut lab =
        Lab::new(&manifests).with(|scenario| scenario.commands = commands.map(String::from).into());
    let steps = lab.outline.timeline.as_ref().unwrap().steps;
    assert!(steps > 40);
    (0..=steps).for_each(|step| drop(lab.frame(step)));
}
