//! Dumps of live clusters.

use serde_json::{Value, json};
use skewlab::playground::{Edit, FrameRequest};

use crate::support::*;

fn dump(change: impl FnOnce(&mut Vec<Value>)) -> String {
    let mut list: Value = serde_json::from_str(&fixture("pastes/cluster-dump.json")).unwrap();
    change(list["items"].as_array_mut().unwrap());
    format!("{list:#}")
}

/// Cordons the empty zone, and takes the last pod off its node with this message.
fn make_pending(items: &mut [Value], message: &str) {
    items[2]["spec"]["unschedulable"] = json!(true);
    items[8]["spec"]["nodeName"] = Value::Null;
    items[8]["status"] = json!({"phase": "Pending", "conditions": [{"type": "PodScheduled", "status": "False", "message": message}]});
}

#[test]
fn nothing_is_created_twice_with_or_without_the_replica_sets() {
    for text in [dump(|_| {}), dump(|items| drop(items.remove(4)))] {
        let answer = run(&text, &[]);
        assert_eq!(answer.nodes(), ["n0", "n0", "n1", "n1"]);
        assert!(answer.list("steps").is_empty());
        assert_eq!(Lab::new(&text).last().constraints[0].skew, 2);
    }
}

#[test]
fn a_dump_opens_on_its_pending_pod_beside_the_recorded_message() {
    let same = "0/3 nodes are available: 1 node(s) were unschedulable, 2 node(s) didn't match pod topology spread constraints. preemption: x";
    for (message, agrees) in [(same, true), ("0/3 nodes are available: 3 Insufficient cpu.", false)]
    {
        let other = json!({"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "dns"}, "spec": {"nodeName": "n0", "containers": [{"name": "c", "image": "c"}]}});
        let mut lab = Lab::new(&dump(|items| {
            make_pending(items, message);
            items.push(other);
        }));
        let (step, pod) = lab.outline.timeline.clone().unwrap().opens_on.unwrap();
        let frame = lab.ask(FrameRequest { step, pod: Some(pod), ..FrameRequest::default() });
        assert_eq!(
            (frame.why.title.as_str(), frame.why.recorded.unwrap().agrees),
            ("cart-6c9f-3x is Pending", agrees)
        );
        assert_eq!(
            frame.workloads.iter().map(|workload| workload.folded).collect::<Vec<_>>(),
            [false, true]
        );
    }
}

#[test]
fn label_keys_that_are_already_merged_are_not_merged_again() {
    let text = dump(|items| {
        for pod in &mut items[5..] {
            let rule = &mut pod["spec"]["topologySpreadConstraints"][0];
            rule["matchLabelKeys"] = json!(["pod-template-hash"]);
            rule["labelSelector"]["matchExpressions"] =
                json!([{"key": "pod-template-hash", "operator": "In", "values": ["6c9f"]}]);
        }
    });
    let mut lab = Lab::new(&text);
    assert_eq!(lab.outline.diagnostics, []);
    assert_eq!(
        lab.last().constraints[0].counts,
        "Counts pods with app=cart,pod-template-hash=6c9f in the namespace default."
    );
}

#[test]
fn nodes_without_their_pods_get_a_warning() {
    assert!(run(&dump(|items| items.truncate(4)), &[]).says("without their pods"));
}

#[test]
fn a_changed_deployment_added_to_a_dump_rolls_out() {
    let mut edited = Value::Null;
    let text = dump(|items| edited = items[3].clone());
    edited["spec"]["template"]["spec"]["containers"][0]["image"] = json!("example/cart:3");
    let answer = run(&format!("{text}\n---\n{edited}"), &[]);
    assert_eq!(answer.counts(), (4, 0));
    assert!(answer.list("pods").iter().all(|pod| !pod["name"].as_str().unwrap().contains("6c9f")));
}

#[test]
fn nodes_move_out_of_any_list_and_the_run_stays_the_same() {
    let in_yaml =
        |text: &str| serde_yaml::to_string(&serde_json::from_str::<Value>(text).unwrap()).unwrap();
    let [first, last, mixed] = [0, 3, 1].map(|turn| dump(|items| items.rotate_left(turn)));
    for text in [
        in_yaml(&first),
        in_yaml(&last),
        in_yaml(&mixed),
        first,
        last,
        mixed,
        fixture("cases/dead-zone-blocks-replacements.yaml"),
    ] {
        let mut before = Lab::new(&text);
        let mut after = before.try_edit(Edit::AdoptNodes).unwrap();
        assert!(
            before.outline.has_pasted_nodes && !after.outline.has_pasted_nodes,
            "{}",
            after.scenario.manifests
        );
        assert_eq!(after.last().root, before.last().root);
    }
}
