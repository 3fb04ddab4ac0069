//! Applying a fix changes only its lines, whatever the style of the text.

use skewlab::playground::advice::{ApplyFix, LineChange};
use skewlab::playground::{ClusterSource, Refusal, Scenario};

use crate::support::*;

const BLOCK: &str = "\
# The shop's front.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 6   # for the sale
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      topologySpreadConstraints:
        # Zonés first ☃
        - minDomains: 4
          maxSkew: 1 # tight
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: 'DoNotSchedule'   # hard
          labelSelector:
            # whose pods
            matchLabels:
              # copied
              app: web # the label
      containers: [{name: web, image: web}]";

fn fixed(text: &str, commands: &[&str], fix: &str) -> String {
    advise(text, commands).apply(fix).manifests.to_string()
}

#[test]
fn block_yaml_keeps_its_comments_and_line_endings() {
    for text in [BLOCK.to_owned(), format!("\u{feff}{}\r\n", BLOCK.replace('\n', "\r\n"))] {
        let ending = if text.contains('\r') { "\r\n" } else { "\n" };
        assert_eq!(fixed(&text, &[], "minDomains"), text.replace("minDomains: 4", "minDomains: 3"));
        let softened = text
            .replace(&format!("minDomains: 4{ending}          "), "")
            .replace("'DoNotSchedule'", "ScheduleAnyway");
        assert_eq!(fixed(&text, &[], "ScheduleAnyway"), softened);
        let text = text.replace("minDomains: 4", "minDomains: 1");
        let honoring =
            text.replace("# hard", &format!("# hard{ending}          nodeTaintsPolicy: Honor"));
        assert_eq!(fixed(&text, &["drain gpu-a1 gpu-a2"], "nodeTaintsPolicy"), honoring);
    }
}

#[test]
fn a_replaced_selector_keeps_the_comments_within_it() {
    let text = BLOCK.replace("minDomains: 4", "minDomains: 1") + "\n";
    assert_eq!(fixed(&text.replace("app: web #", "app: other #"), &[], "Select"), text);
    let renamed = fixed(&text.replace("app: web #", "name: web #"), &[], "Select");
    assert_eq!(renamed.matches('#').count(), text.matches('#').count(), "{renamed}");
    assert!(renamed.contains("  app: web # the label"), "{renamed}");
}

#[test]
fn flow_yaml_stays_on_its_line() {
    let text = web(6, &[hard(ZONE, "minDomains: 4")]);
    assert_eq!(
        fixed(&text, &[], "ScheduleAnyway"),
        text.replace(", minDomains: 4", "").replace("DoNotSchedule", "ScheduleAnyway")
    );
    let text = web(6, &[hard(ZONE, ""), soft(HOST)]);
    assert_eq!(
        fixed(&text, &[], "matchLabelKeys"),
        text.replace(OWN, &format!("matchLabelKeys: [pod-template-hash], {OWN}"))
    );
    let null = web(6, &[hard(ZONE, "").replace(OWN, "labelSelector: null")]);
    assert_eq!(fixed(&null, &[], "Select"), web(6, &[hard(ZONE, "")]));
}

#[test]
fn json_stays_json() {
    let object: serde_json::Value = serde_yaml::from_str(BLOCK).unwrap();
    for text in [object.to_string(), format!("{object:#}")] {
        let rule = |text: &str, commands: &[&str], fix| {
            let object: serde_json::Value =
                serde_json::from_str(&fixed(text, commands, fix)).unwrap();
            object["spec"]["template"]["spec"]["topologySpreadConstraints"][0].clone()
        };
        assert_eq!(rule(&text, &[], "minDomains")["minDomains"], 3);
        let softened = rule(&text, &[], "ScheduleAnyway");
        assert!(
            softened["whenUnsatisfiable"] == "ScheduleAnyway"
                && softened.get("minDomains").is_none()
        );
        let text = text.replace('4', "1");
        assert_eq!(rule(&text, &[], "matchLabelKeys")["matchLabelKeys"][0], "pod-template-hash");
        assert_eq!(
            fixed(&text, &[], "matchLabelKeys").lines().count() - text.lines().count(),
            usize::from(text.contains('\n'))
        );
    }
}

#[test]
fn a_fragment_and_an_anchor_are_edited_where_they_are_written() {
    let fragment = format!(
        "- maxSkew: 1\n  topologyKey: {ZONE}\n  whenUnsatisfiable: DoNotSchedule\n  minDomains: 4\n  {OWN}\n"
    );
    assert_eq!(fixed(&fragment, &[], "minDomains"), fragment.replace('4', "3"));
    let pod = |name: &str, rule: &str| {
        format!(
            "- {{apiVersion: v1, kind: Pod, metadata: {{name: {name}, labels: {{app: web}}}}, spec: {{topologySpreadConstraints: [{rule}], containers: [{{name: a, image: a}}]}}}}\n"
        )
    };
    let aliases = ["p2", "p3", "p4"].map(|name| pod(name, "*rule")).concat();
    let list = format!(
        "apiVersion: v1\nkind: List\nitems:\n{}{aliases}",
        pod("p1", &format!("&rule {}", hard(ZONE, "minDomains: 4")))
    );
    assert_eq!(fixed(&list, &[], "minDomains"), list.replace("minDomains: 4", "minDomains: 3"));
}

#[test]
fn a_workload_that_a_command_applies_is_edited_in_that_command() {
    let command = format!("apply -f - <<EOF\n{BLOCK}\nEOF");
    let scenario = advise(&running("other", "default", "app: other", "gpu-a1", 1), &[&command])
        .apply("minDomains");
    assert_eq!(scenario.commands, [command.replace("minDomains: 4", "minDomains: 3")]);
}

#[test]
fn every_waiting_copy_is_edited_and_the_diff_is_what_is_applied() {
    let text = case("control-plane-counts-as-empty");
    let mut advised = advise(&text, &[]);
    let after = advised.apply("nodeTaintsPolicy").manifests.to_string();
    assert_eq!(after.matches("nodeTaintsPolicy").count(), text.matches("maxSkew").count());
    assert_eq!(after.replace("    nodeTaintsPolicy: Honor\n", ""), text);
    let diff = advised.fix("nodeTaintsPolicy").diff;
    assert_eq!(diff.iter().filter(|line| line.change == LineChange::Added).count(), 5);
    for line in diff.iter().filter(|line| line.change != LineChange::Gap) {
        let side = if line.change == LineChange::Added { &after } else { &text };
        assert_eq!(side.lines().nth(line.number as usize - 1).unwrap(), line.text);
    }
}

#[test]
fn a_node_is_added_to_the_clusters_text() {
    let scenario = advise(BLOCK, &[]).apply("in zone-d");
    assert_eq!(scenario.manifests.as_str(), BLOCK);
    assert!(matches!(scenario.cluster, ClusterSource::Nodes(_)));
    assert!(placement(&scenario, "").contains(&"new-node-1".into()));
}

#[test]
fn a_fix_is_refused_for_a_text_that_has_changed_since() {
    let mut advised = advise(BLOCK, &[]);
    let (scenario, fix) =
        (Scenario::new(format!("# newer\n{BLOCK}")), advised.fix("minDomains").id);
    let Refusal(reason) = advised.session.ask(ApplyFix { scenario, fix }).unwrap_err();
    assert!(reason.starts_with("The scenario has changed"));
}
