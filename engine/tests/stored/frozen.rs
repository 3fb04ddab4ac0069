//! Samples of format 1, as users hold them. They must open whole in every release: never change
//! one, and change its run only to correct a wrong result.

use skewlab::playground::sharing::{Document, StageTab, StoredView};
use skewlab::playground::*;

use crate::support::*;

const ZONE: &str = "topology.kubernetes.io/zone";
const RULE: &str = "- maxSkew: 1
  topologyKey: topology.kubernetes.io/zone
  whenUnsatisfiable: DoNotSchedule
  labelSelector: {matchLabels: {app: web}}
";

fn place(labels: &[(&str, Option<&str>)]) -> Place {
    let label = |(key, value): &(&str, Option<&str>)| PlaceLabel {
        key: (*key).into(),
        value: value.map(Into::into),
    };
    Place(labels.iter().map(label).collect())
}

fn node(zone: &str) -> String {
    format!(
        "apiVersion: v1\nkind: Node\nmetadata: {{name: {zone}-1, labels: {{{ZONE}: {zone}}}}}\n\
        status: {{allocatable: {{cpu: 4, memory: 8Gi, pods: 110}}}}\n"
    )
}

#[test]
fn every_key_opens_from_a_file_and_from_a_link() {
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: extra}, spec: {containers: [{name: c, image: c}]}}";
    let east = place(&[(ZONE, Some("east"))]);
    let expected = Document {
        scenario: Scenario {
            manifests: format!("# Zonen für alle: 区\n{RULE}").into(),
            cluster: ClusterSource::Nodes([node("east"), node("west")].join("---\n").into()),
            vacant: vec![place(&[(ZONE, Some("north")), ("topology.kubernetes.io/rack", None)])],
            pins: vec![Pin { pod: "default/StatefulSet/web/0".into(), node: "west-1".into() }],
            commands: vec![
                "scale sts/web --replicas=5".into(),
                format!("apply -f - <<EOF\n{pod}\nEOF"),
            ],
            seed: u64::MAX,
            timing: Timing { start_min_ms: 500, start_max_ms: 4000, stop_ms: 2000 },
            assume: Assume { kind: AssumedKind::StatefulSet, replicas: Some(3) },
            expect: Vec::new(),
        },
        pinned: Some(Scenario {
            cluster: ClusterSource::Generated(Recipe {
                zones: 4,
                racks_per_zone: Some(2),
                nodes: 3,
                has_gpus: true,
            }),
            ..Scenario::new("# Pinned\n\u{1b}")
        }),
        view: StoredView {
            step: 4,
            pod: Some("default/web-1".into()),
            group_by: Some(vec![ZONE.into()]),
            unfolded: vec![east.clone()],
            pages: vec![(east, 1)],
            all_workloads: true,
            tab: StageTab::Compare,
            boxes: Some("label=app".into()),
        },
    };
    assert_eq!(open_file(include_str!("frozen/every-key.yaml")).as_ref(), Ok(&expected));
    assert_eq!(open_link(include_str!("frozen/every-key.link")), Ok(expected));
}

#[test]
fn a_save_opens_with_the_defaults_of_format_1() {
    let Document { scenario, view, .. } = open_file(include_str!("frozen/save.yaml")).unwrap();
    assert_eq!(*scenario.manifests, format!("# Saved in format 1.\n{RULE}"));
    assert_eq!((scenario.seed, scenario.cluster), (1, ClusterSource::Unchosen));
    assert_eq!(scenario.timing, Timing { start_min_ms: 1000, start_max_ms: 3000, stop_ms: 1000 });
    assert_eq!(scenario.assume, Assume { kind: AssumedKind::Deployment, replicas: Some(4) });
    assert_eq!((view.step, view.tab.name()), (3, "cluster"));
}

/// Links name presets and step numbers, so those are part of the promise too.
#[cfg(all(feature = "cli", not(target_arch = "wasm32")))]
#[test]
fn each_link_has_the_run_that_it_had() {
    let samples: Vec<serde_json::Value> =
        serde_json::from_str(include_str!("frozen/runs.json")).unwrap();
    assert!(samples.len() >= 10);
    for sample in samples {
        let arguments = ["run", sample["link"].as_str().unwrap(), "--format=json"];
        let (status, json, _) = crate::command_line::skewlab(&arguments, "");
        let run: serde_json::Value = serde_json::from_str(&json).unwrap();
        let line = |step: &serde_json::Value| {
            ["kind", "pod", "node"].map(|key| step[key].as_str().unwrap_or("-")).join(" ")
        };
        let steps: serde_json::Value = run["steps"].as_array().unwrap().iter().map(line).collect();
        assert_eq!((status, &steps), (0, &sample["steps"]), "{}", sample["name"]);
    }
}
