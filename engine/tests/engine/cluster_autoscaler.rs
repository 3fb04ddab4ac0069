//! The rules of the Cluster Autoscaler that the recordings do not reach.

use skewlab::Simulation;
use skewlab::playground::{Export, ExportFormat, FrameRequest};

use crate::autoscalers::ending;
use crate::support::*;

const KEEP: &str = "scaleDownEnabled: false";

/// "a 2 0 1 5": the zone, the CPUs of a node, and the least, starting and greatest size.
fn group(short: &str) -> String {
    let [zone, cpus, min, start, max] = short.split(' ').collect::<Vec<_>>()[..] else { panic!() };
    let name = format!("{zone}{cpus}");
    let labels = format!("{ZONE}: {zone}, node.kubernetes.io/instance-type: c{cpus}");
    let status = format!("status: {{allocatable: {{cpu: {cpus}, memory: {cpus}Gi, pods: 110}}}}");
    let nodes = (0..start.parse().unwrap()).map(|number: u32| {
        format!(
            "---\n{{apiVersion: v1, kind: Node, metadata: {{name: {name}-old{number}, labels: {{{labels}, \
             kubernetes.io/hostname: {name}-old{number}, skewlab/node-group: {name}}}}}, {status}}}\n"
        )
    });
    format!(
        "---\n{{apiVersion: skewlab/v1, kind: NodeGroup, metadata: {{name: {name}}}, spec: {{minSize: {min}, \
         maxSize: {max}, template: {{metadata: {{labels: {{{labels}}}}}, {status}}}}}}}\n{}",
        nodes.collect::<String>()
    )
}

fn cluster(options: &str, groups: &[&str]) -> String {
    let autoscaler = format!(
        "---\n{{apiVersion: skewlab/v1, kind: ClusterAutoscaler, metadata: {{name: default}}, spec: {{{options}}}}}\n"
    );
    autoscaler + &groups.iter().copied().map(group).collect::<String>()
}

/// Each pod asks for 900m.
fn web(kind: &str, replicas: u32, pod: &str) -> String {
    workload(kind, replicas, "", pod)
        .replace("image: 'web:1'", "image: 'web:1', resources: {requests: {cpu: 900m}}")
}

fn zonal(replicas: u32, more: &str) -> String {
    let constraint = HARD_ZONE.replace("maxSkew: 1,", &format!("maxSkew: 1, {more}"));
    web("Deployment", replicas, &format!("topologySpreadConstraints: [{constraint}],"))
}

#[track_caller]
fn assert_ends(manifests: &str, commands: &[&str], expected: &str) -> Answer {
    let mut answers = (0..4).map(|seed| simulate(Simulation::new(manifests).seed(seed), commands));
    answers.clone().for_each(|answer| {
        assert_eq!(ending(&answer), expected, "{:#}", answer.json["diagnostics"]);
    });
    answers.next().unwrap()
}

fn texts(answer: &Answer, kind: &str) -> String {
    answer.steps(kind).iter().map(|step| format!("{step}\n")).collect()
}

#[test]
fn each_expander_chooses_by_its_own_measure() {
    let priorities = "---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: cluster-autoscaler-priority-expander}\n\
                      data:\n  priorities: |\n    10:\n    - .*\n    50:\n    - ^a3$ # the best\n";
    for (expander, expected) in [
        ("least-waste", "3 c2: 6, 0 pending"),
        ("least-nodes", "1 c8: 6, 0 pending"),
        ("'most-pods,least-nodes'", "1 c8: 6, 0 pending"),
        ("priority", "2 c3: 6, 0 pending"),
    ] {
        let (second, options) = (expander == "priority", format!("{KEEP}, expander: {expander}"));
        let groups = ["a 2 0 0 5", if second { "a 3 0 0 5" } else { "a 5 0 0 5" }, "a 8 0 0 5"];
        let manifests = cluster(&options, &groups) + priorities + &web("Deployment", 6, "");
        assert_ends(&manifests, &[], expected);
    }
}

#[test]
fn balancing_shares_the_nodes_among_similar_groups_only() {
    let options = format!("{KEEP}, balanceSimilarNodeGroups: true");
    let groups = ["a 2 0 0 2", "b 2 0 0 5", "c 2 0 0 5", "d 64 0 0 5"];
    let manifests = cluster(&options, &groups) + &web("Deployment", 12, "");
    let answer = assert_ends(&manifests, &[], "2 c2: 4 | 2 c2: 4 | 2 c2: 4, 0 pending");
    let launch = texts(&answer, "launch");
    assert!(launch.contains("adds 6 nodes to a2, b2 and c2"), "{launch}");
}

#[test]
fn a_new_node_must_also_hold_its_daemon_pods() {
    let agent = web("DaemonSet", 0, "").replace("web", "agent");
    for start in ["a 2 0 0 9", "a 2 0 1 9"] {
        let manifests = cluster(KEEP, &[start]) + &agent + &web("Deployment", 3, "");
        let answer = assert_ends(&manifests, &[], "3 c2: 6, 0 pending");
        assert_eq!(answer.steps("launch").len(), 1);
    }
}

#[test]
fn the_pods_of_a_stateful_set_are_given_nodes_where_their_volumes_are() {
    let spec = "podManagementPolicy: Parallel, volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOncePod]}}], selector";
    let set = zonal(6, "minDomains: 3,").replace("Deployment", "StatefulSet");
    let manifests =
        cluster("", &["a 2 0 0 5", "b 2 0 0 5", "c 2 0 0 5"]) + &set.replace(" selector", spec);
    let commands = ["scale sts/web --replicas=0", "scale sts/web --replicas=6"];
    let answer = assert_ends(&manifests, &commands, "1 c2: 2 | 1 c2: 2 | 1 c2: 2, 0 pending");
    assert_eq!((answer.steps("launch").len(), answer.steps("remove").len()), (6, 1));
}

#[test]
fn hosts_that_must_differ_each_get_a_node() {
    let apart = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: \
                 [{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}]}},";
    let five_hosts = SOFT_HOST.replace("ScheduleAnyway", "DoNotSchedule, minDomains: 5");
    for pod in [apart.to_owned(), format!("topologySpreadConstraints: [{five_hosts}],")] {
        let manifests = cluster("", &["a 8 0 0 9"]) + &web("Deployment", 5, &pod);
        assert_ends(&manifests, &[], "5 c8: 5, 0 pending");
    }
}

#[test]
fn each_refusal_says_why_once() {
    let spare = "---\n{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: spare}, value: -11}\n";
    for (options, pod, expected, why) in [
        ("", "", "2 c2: 4, 2 pending", "is at its maxSize of 2"),
        ("maxNodesTotal: 1", "", "1 c2: 2, 4 pending", "is at maxNodesTotal"),
        ("", "priorityClassName: spare,", "no nodes, 6 pending", "they are expendable"),
        ("", "nodeSelector: {disk: ssd},", "no nodes, 6 pending", "A new node of a2"),
    ] {
        let manifests = cluster(options, &["a 2 0 0 2"]) + spare + &web("Deployment", 6, pod);
        let answer = assert_ends(&manifests, &["get pods"], expected);
        assert_eq!(answer.steps("refuse").len(), 1, "{why}");
        assert!(texts(&answer, "refuse").contains(why), "{}", texts(&answer, "refuse"));
    }
}

#[test]
fn a_pod_that_preempts_gets_no_node_and_its_victim_gets_one_unless_it_is_expendable() {
    for (priority, expected) in [(-1, "2 c2: 4, 0 pending"), (-11, "1 c2: 2, 2 pending")] {
        let class = format!(
            "---\n{{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {{name: spare}}, value: {priority}}}\n"
        );
        let slow = "lifecycle: {preStop: {sleep: {seconds: 25}}}, image:";
        let spare = web("Deployment", 2, "priorityClassName: spare,").replace("web", "spare");
        let pods = spare.replace("image:", slow) + &web("Deployment", 0, "");
        let manifests = cluster(KEEP, &["a 2 1 1 5"]) + &class + &pods;
        let answer = assert_ends(&manifests, &["scale deploy/web --replicas=2"], expected);
        let on_old = |pod: &&serde_json::Value| pod["node"] == "a2-old0";
        let mut stayers = answer.list("pods").iter().filter(on_old);
        assert!(stayers.all(|pod| pod["name"].as_str().unwrap().starts_with("web")));
    }
}

#[test]
fn no_node_is_added_in_a_zone_that_has_failed() {
    let manifests = cluster(KEEP, &["a 2 1 1 5", "b 2 1 1 5"]) + &web("Deployment", 4, "");
    let fail = format!("fail nodes -l {ZONE}=a");
    assert_ends(&manifests, &[&fail], "1 c2: 0 | 2 c2: 4, 0 pending");
}

#[test]
fn scale_down_waits_ten_minutes_and_stops_at_min_size() {
    let manifests = cluster("", &["a 4 2 14 20"]) + &web("Deployment", 1, "");
    let answer = assert_ends(&manifests, &[], "2 c4: 1, 0 pending");
    let removals = answer.steps("remove");
    assert_eq!(removals.len(), 2, "ten empty nodes at once, and then two");
    assert!(texts(&answer, "node").contains("waits 10m"));
}

#[test]
fn what_keeps_a_node_that_is_little_used() {
    let annotated = |key: &str, value: &str, pod: &str| {
        let annotations =
            format!("annotations: {{cluster-autoscaler.kubernetes.io/{key}: '{value}'}}");
        web("Deployment", 2, pod)
            .replace("{metadata: {labels:", &format!("{{metadata: {{{annotations}, labels:"))
    };
    let scratch = "volumes: [{name: tmp, emptyDir: {}}],";
    let system =
        web("Deployment", 2, "").replace("{name: web}", "{name: web, namespace: kube-system}");
    for (options, pods, nodes) in [
        ("", web("Deployment", 2, ""), 1),
        ("scaleDownUtilizationThreshold: 0.2", web("Deployment", 2, ""), 2),
        ("", annotated("safe-to-evict", "false", ""), 2),
        ("", web("Deployment", 2, scratch), 2),
        ("skipNodesWithLocalStorage: false", web("Deployment", 2, scratch), 1),
        ("", web("Deployment", 2, "volumes: [{name: tmp, emptyDir: {medium: Memory}}],"), 1),
        ("", annotated("safe-to-evict", "true", scratch), 1),
        ("", annotated("safe-to-evict-local-volumes", "logs,tmp", scratch), 1),
        ("", annotated("safe-to-evict", "true", "") + &budget("web", "maxUnavailable: 0"), 2),
        ("", system, 1),
    ] {
        let manifests = cluster(options, &["a 4 0 2 5"]) + &pods;
        assert_ends(&manifests, &[], &format!("{nodes} c4: 2, 0 pending"));
    }
}

#[test]
fn scale_down_empties_a_zone_unless_min_domains_needs_it() {
    let groups = cluster("", &["a 4 0 1 5", "b 4 0 1 5", "c 4 0 1 5"]);
    let kept = assert_ends(&(groups.clone() + &zonal(3, "minDomains: 3,")), &[], &{
        ["1 c4: 1"; 3].join(" | ") + ", 0 pending"
    });
    assert!(texts(&kept, "refuse").contains("fits no other node"));
    let emptied = run(&(groups + &zonal(3, "")), &[]);
    assert!(emptied.list("nodes").len() < 3, "{}", ending(&emptied));
}

#[test]
fn an_applied_group_grows_for_the_pods_that_wait() {
    let manifests = cluster(KEEP, &["a 2 0 0 1"]) + &web("Deployment", 4, "");
    let apply = format!("apply -f - <<EOF\n{}EOF", group("a 2 0 0 3"));
    assert_ends(&manifests, &[&apply], "2 c2: 4, 0 pending");
}

#[test]
fn an_export_keeps_all_that_the_autoscaler_reads() {
    let volumes = "volumes: [{name: tmp, emptyDir: {medium: Memory}}],";
    let manifests =
        cluster("scaleDownUnneededTime: 3m", &["a 4 0 2 5"]) + &web("Deployment", 2, volumes);
    let frame = FrameRequest::default();
    let (format, grouping) = (ExportFormat::ManifestsYaml, Default::default());
    let exported = Lab::new(&manifests).session.ask(Export { frame, format, grouping }).unwrap();
    let answer = assert_ends(&exported, &[], "1 c4: 2, 0 pending");
    assert!(texts(&answer, "node").contains("waits 3m"));
}

#[test]
fn each_option_that_is_not_simulated_is_named() {
    let options = "expander: 'price,random', enforceNodeGroupMinSize: true, scanInterval: 30s";
    let answer = run(&(cluster(options, &["a 2 0 0 2"]) + &web("Deployment", 1, "")), &[]);
    for name in ["The price expander", "enforceNodeGroupMinSize", "scanInterval"] {
        assert!(answer.says(&format!("{name} is not simulated")), "{name}");
    }
    assert_eq!(answer.of_severity("warning").len(), 3);
}

#[test]
fn a_missing_group_or_list_of_priorities_gets_a_warning() {
    for (objects, missing) in [
        (cluster("", &[]), "no NodeGroup"),
        (cluster("expander: priority", &["a 2 0 0 2"]), "ConfigMap"),
    ] {
        assert!(run(&(objects + &web("Deployment", 1, "")), &[]).says(missing), "{missing}");
    }
}

#[test]
fn a_bad_document_is_refused_at_its_field() {
    let good = cluster("", &["a 2 0 0 2"]);
    for (manifests, path) in [
        (cluster("", &["a 2 3 0 2"]), "spec.minSize"),
        (good.replace("maxSize: 2,", ""), "spec.maxSize"),
        (good.replace("maxSize: 2,", "maxSize: 2, price: free,"), "spec.price"),
        (cluster("expander: cheapest", &[]), "spec.expander"),
        (cluster("scaleDownUnneededTime: soon", &[]), "spec.scaleDownUnneededTime"),
        (cluster("scaleDownUtilizationThreshold: 50", &[]), "spec.scaleDownUtilizationThreshold"),
    ] {
        let answer = run(&(manifests + &web("Deployment", 1, "")), &[]);
        assert!(!answer.simulated, "{path}");
        assert_eq!(answer.of_severity("error")[0]["path"], path);
    }
}
