//! The prompt.

use skewlab::playground::{PromptReply, Suggest};

use crate::support::*;

fn output(lab: &mut Lab, line: &str) -> String {
    match lab.prompt(line) {
        PromptReply::Output { text, note } => text + &note.unwrap_or_default(),
        other => panic!("{other:?}"),
    }
}

#[test]
fn the_counting_pipe_from_articles_works() {
    let line =
        "kubectl get pods -l app=web -o json | jq -r '.items[] | .spec.nodeName' | sort | uniq -c";
    let expected: String =
        ["a1", "a2", "b1", "b2", "c1", "c2"].map(|node| format!("      2 gpu-{node}\n")).concat();
    assert_eq!(output(&mut Lab::new(&spread(12)), line), expected);
}

#[test]
fn the_describe_pipe_offers_pods_for_its_placeholder() {
    let mut lab = Lab::new(&fixture("cases/dead-zone-blocks-replacements.yaml"));
    let PromptReply::Refused { suggestions, .. } =
        lab.prompt("kubectl describe pod <pod-name> | grep -A 10 Events")
    else {
        panic!()
    };
    assert_eq!(suggestions[0], "kubectl describe pod new-1 | grep -A 10 Events");
    let text = output(&mut lab, &suggestions[0]);
    assert!(
        text.starts_with("Events:\n  Type     Reason            Age")
            && text.contains("default-scheduler  0/5 nodes are available"),
        "{text}"
    );
}

#[test]
fn another_pipe_runs_the_kubectl_part_and_says_so() {
    let text = output(&mut Lab::new(&spread(1)), "get pods | awk '{print $1}'");
    assert!(text.starts_with("NAME ") && text.contains("Only the kubectl part was run"));
}

#[test]
fn tables_are_in_kubectls_layout() {
    let mut lab = Lab::new(&(spread(6) + &budget("web", "maxUnavailable: 25%")))
        .with(|scenario| scenario.commands = vec!["cordon gpu-a1".into()]);
    let nodes = output(&mut lab, &format!("k get no gpu-a1 gpu-b1 \\\n  -L {ZONE} # two of them"));
    assert_eq!(
        nodes,
        "\
NAME     STATUS                     ROLES    AGE   VERSION   ZONE
gpu-a1   Ready,SchedulingDisabled   <none>   60m   v1.34.3   zone-a
gpu-b1   Ready                      <none>   60m   v1.34.3   zone-b
"
    );
    assert!(output(&mut lab, "get pdb").contains("\nweb    N/A             25%               2  "));
    let pods = output(&mut lab, "get po -owide --sort-by=.spec.nodeName --no-headers");
    assert_eq!(
        pods.lines().map(|line| line.split_whitespace().nth(6).unwrap()).collect::<Vec<_>>(),
        ["gpu-a1", "gpu-a2", "gpu-b1", "gpu-b2", "gpu-c1", "gpu-c2"]
    );
    assert_eq!(output(&mut lab, "get events").matches("Successfully assigned").count(), 6);
    assert_eq!(run(&output(&mut lab, "get pods -o yaml"), &[]).zones(), [2, 2, 2]);
}

#[test]
fn a_slip_gets_the_nearest_match() {
    let mut lab = Lab::new(
        &(spread(1) + &spread(1).replace("name: web}\nspec", "name: cart, namespace: shop}\nspec")),
    );
    let slips = [
        ("kubectl drian gpu-a1", "kubectl drain gpu-a1"),
        ("cordon gpu-a", "cordon gpu-a1"),
        ("scale deploymnt/web --replicas=2", "scale deployment/web --replicas=2"),
        ("scale deploy web --replica=2", "scale deploy web --replicas=2"),
        ("rollout restart deploy/cart", "rollout restart deploy/cart -n shop"),
        ("set image deploy/web app=x", "set image deploy/web web=x"),
    ];
    for (typed, meant) in slips {
        let PromptReply::Refused { suggestions, .. } = lab.prompt(typed) else { panic!("{typed}") };
        assert_eq!(suggestions, [meant]);
        assert_eq!(lab.prompt(meant), PromptReply::Append(meant.into()));
    }
}

#[test]
fn a_refused_command_changes_nothing_and_later_ones_run() {
    let answer = run(&spread(3), &["fail nowhere", "scale deploy/web --replicas=6"]);
    assert_eq!((answer.simulated, answer.zones()), (false, [2, 2, 2]));
}

#[test]
fn a_partly_typed_line_is_completed() {
    let mut lab = Lab::new(&spread(1));
    let mut suggest = |line: &str| lab.session.ask(Suggest { step: 0, line: line.into() }).unwrap();
    assert_eq!(suggest("kubectl dr"), ["kubectl drain"]);
    assert_eq!(suggest("fail gpu-b"), ["fail gpu-b1", "fail gpu-b2"]);
}

#[test]
fn set_takes_only_its_own_second_words() {
    let PromptReply::Refused { message, .. } =
        Lab::new(&spread(1)).prompt("set env deploy/web A=b")
    else {
        panic!()
    };
    assert!(message.starts_with("set takes one of image"), "{message}");
}

#[test]
fn a_name_or_label_cannot_forge_a_line() {
    let manifests = r#"
{apiVersion: v1, kind: Node, metadata: {name: "n\nFORGED\u202e", labels: {"k\nFORGED": "v\rFORGED\u2066"}},
 status: {allocatable: {cpu: 8, memory: 8Gi, pods: 9}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: "d\nFORGED\u200f"}, spec: {
 selector: {matchLabels: {app: "a\nFORGED"}}, template: {metadata: {labels: {app: "a\nFORGED"}},
 spec: {containers: [{name: "c\nFORGED", image: "i\u2028FORGED\u202e"}]}}}}
"#;
    let commands = [
        "get pods -o wide --show-labels -L app",
        "get nodes --show-labels",
        "get nodes -o name",
        "get nodes -o yaml",
        "get nodes -o json",
        "get pods -o json | jq -r .items[].metadata.name",
        "get pods -o custom-columns=NAME:.metadata.name",
        "get events",
        "describe pods",
        "rollout restart deploy",
        "set image deploy --all other=x",
        "describe nodes",
        "get deploy -o wide",
        "rollout history deploy",
        "delete pods --all",
        "drain --all",
    ];
    let answer = run(manifests, &commands);
    let printed = answer.output();
    assert!(printed.matches("FORGED").count() > commands.len(), "{printed}");
    for line in printed.split('\n') {
        assert!(!line.trim_start().starts_with("FORGED"), "{line:?}");
        assert!(!line.contains(['\r', '\u{200f}', '\u{2028}', '\u{202e}', '\u{2066}']), "{line:?}");
    }
}
