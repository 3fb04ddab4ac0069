//! Input as people paste it.

use skewlab::playground::{AssumedKind, Code, Edit, Severity};

use crate::support::*;

#[test]
fn every_sample_paste_gives_its_expected_result() {
    let expected: std::collections::BTreeMap<String, serde_json::Value> =
        serde_yaml::from_str(&fixture("pastes/expected.yml")).unwrap();
    for (name, want) in &expected {
        let answer = run(&fixture(&format!("pastes/{name}")), &[]);
        let count = |field: &str| want[field].as_u64().unwrap_or(0) as usize;
        assert_eq!(
            (answer.simulated, answer.counts()),
            (count("exit") == 0, (count("placed"), count("pending"))),
            "{name}"
        );
        assert!(want["says"].as_str().is_none_or(|words| answer.says(words)), "{name}");
    }
    assert_eq!(expected.len(), 23);
}

#[test]
fn completing_any_paste_gives_a_valid_manifest_with_the_same_placement() {
    let mut completed = 0;
    for entry in std::fs::read_dir(fixture_path("pastes")).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        let lab = Lab::new(&text);
        if lab
            .outline
            .completion
            .as_ref()
            .is_some_and(|completion| !completion.assumptions.is_empty())
        {
            let after = lab.edit(Edit::Complete);
            let left: Vec<_> = after
                .outline
                .diagnostics
                .iter()
                .filter(|found| found.severity == Severity::Error || found.code.name() == "assumed")
                .collect();
            assert!(left.is_empty(), "{left:?} in {}", after.scenario.manifests);
            assert_eq!(
                run(&after.scenario.manifests, &[]).nodes(),
                run(&text, &[]).nodes(),
                "{text}"
            );
            completed += 1;
        }
    }
    assert_eq!(completed, 9);
}

#[test]
fn every_form_of_a_fragment_spreads_alike() {
    let rules = format!("topologySpreadConstraints: [{HARD_ZONE}]");
    let forms = [
        format!("- {HARD_ZONE}"),
        HARD_ZONE.to_owned(),
        format!("        {rules}"),
        format!("topologySpreadConstraint: [{HARD_ZONE}]"),
        format!("spec:\n  ...\n  {rules}\n  …"),
        format!("template:\n  spec:\n    {rules}"),
        format!("spec:\n\u{a0}\u{a0}{rules}"),
        format!(
            "- op: add\n  path: /spec/template/spec/topologySpreadConstraints/-\n  value: {HARD_ZONE}"
        ),
        format!(
            "kind: Kustomization\npatches:\n- patch: |\n    spec:\n      template:\n        spec:\n          {rules}"
        ),
        format!(
            "apiVersion: apps/v1\nkind: Deployment\nmetadata: {{name: web}}\nspec:\n  template:\n    spec:\n      {rules}"
        ),
        format!("server:\n  image: x\n  topologySpreadConstraints:\n    zone: {HARD_ZONE}"),
        format!(
            "apiVersion: db.example/v1\nkind: Database\nmetadata: {{name: web}}\nspec:\n  podTemplate:\n    {rules}"
        ),
        format!("user@box:~$ cat rules.yaml\n{rules}\nuser@box:~$"),
        format!(
            "Add this to your pod, then apply it:\n\n```yaml\n{rules}\n```\n\nNote: it is easy: really.\n\n```mermaid\ngraph TD\n  a --> b\n```"
        ),
    ];
    for form in forms {
        let answer = run(&form, &[]);
        assert_eq!(answer.zones(), [2, 2, 2], "{form}\n{:#}", answer.json["diagnostics"]);
        assert!(
            answer.steps("schedule")[1]["nodes"].to_string().contains("topology spread"),
            "{form}"
        );
    }
}

#[test]
fn each_occurrence_in_values_is_a_workload_with_its_nearest_settings() {
    let rule = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: DoNotSchedule}]";
    let values = format!(
        "replicaCount: 2\nnodeSelector: {{{ZONE}: zone-a}}\napi:\n  {rule}\nworker:\n  replicas: 4\n  nodeSelector: {{{ZONE}: zone-c}}\n  {rule}"
    );
    let answer = run(&values, &[]);
    assert_eq!(answer.nodes(), ["gpu-a1", "gpu-a2", "gpu-c1", "gpu-c1", "gpu-c2", "gpu-c2"]);
    assert!(answer.of_severity("warning").is_empty() && answer.says("Charts often add one"));
}

#[test]
fn a_label_key_that_no_controller_adds_makes_two_workloads() {
    let mut lab =
        Lab::new(&HARD_ZONE.replace("maxSkew: 1", "maxSkew: 1, matchLabelKeys: [tenant]"));
    let frame = lab.last_step();
    assert_eq!(
        frame.workloads.iter().map(|workload| workload.name.as_str()).collect::<Vec<_>>(),
        ["web-a", "web-b"]
    );
    assert!(
        frame.constraints[0].counts.contains("tenant=tenant-b")
            && frame.constraints[0].distribution == "2-2-2"
    );
}

#[test]
fn kind_and_replicas_can_be_switched_and_a_lone_pod_multiplied() {
    let mut lab = Lab::new(HARD_ZONE).with(|scenario| {
        (scenario.assume.kind, scenario.assume.replicas) = (AssumedKind::StatefulSet, Some(3))
    });
    assert_eq!(
        (lab.last().workloads[0].kind.as_str(), lab.last().constraints[0].distribution.as_str()),
        ("StatefulSet", "1-1-1")
    );
    let lone = Lab::new(&fixture("pastes/kyaml.yaml"));
    assert!(lone.outline.completion.as_ref().unwrap().lone_pod);
    let many = lone.with(|scenario| scenario.assume.replicas = Some(4)).edit(Edit::Complete);
    assert_eq!(run(&many.scenario.manifests, &[]).counts(), (4, 0));
}

#[test]
fn completing_keeps_comments_and_other_documents_and_drops_prose() {
    let other = budget("web", "minAvailable: 1");
    let lab = Lab::new(&format!(
        "Try this on your own cluster.\n```\n# why\n- {HARD_ZONE}\n{other}```\n"
    ));
    assert!(lab.outline.completion.as_ref().unwrap().has_prose);
    let text = lab.edit(Edit::Complete).scenario.manifests;
    assert!(
        text.starts_with("# why\napiVersion: apps/v1\nkind: Deployment\nmetadata:")
            && text.ends_with(&other),
        "{text}"
    );
}

#[test]
fn markers_inside_a_block_of_text_are_text() {
    let notes = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: notes}\ndata:\n  readme: |\n    ```\n    $ kubectl get pods\n    ---\n    ```\n";
    let answer = run(&format!("{notes}{}", spread(3)), &[]);
    assert_eq!((answer.list("diagnostics").len(), answer.counts()), (1, (3, 0)));
}

#[test]
fn table_and_describe_output_get_the_dump_command() {
    for printed in [
        "NAME    READY   STATUS\nweb-1   0/1     Pending\n",
        "Name:         web-1\nNamespace:    default\nEvents:\n  Type  Reason: x: y\n",
    ] {
        let answer = run(printed, &[]);
        assert!(
            !answer.simulated
                && answer.with_code("printout")["command"].as_str().unwrap().contains("-A -o json")
        );
    }
}

#[test]
fn a_missing_label_gets_near_matches_and_a_cluster_that_fits() {
    let rule = |key: &str| HARD_ZONE.replace(ZONE, key);
    let keys =
        [rule("failure-domain.beta.kubernetes.io/zone"), rule("example.com/cell")].join(", ");
    let text = workload(
        "Deployment",
        6,
        "",
        &format!("nodeSelector: {{pool: 'no'}}, topologySpreadConstraints: [{keys}],"),
    )
    .replace("image: 'web:1'", "image: web, resources: {limits: {amd.com/gpu: 1}}");
    let lab = Lab::new(&text);
    let hints: Vec<_> =
        lab.outline.diagnostics.iter().filter_map(|found| found.hint.as_deref()).collect();
    assert!(
        hints.contains(&"Did you mean topology.kubernetes.io/zone?")
            && hints.contains(&"Did you mean nvidia.com/gpu?"),
        "{hints:?}"
    );
    let mut fitted = lab.edit(Edit::FitCluster);
    let codes: Vec<_> = fitted.outline.diagnostics.iter().map(|it| it.code).collect();
    assert_eq!((&fitted.outline.fit, codes), (&None, vec![Code::Fitted]));
    let frame = fitted.last();
    assert_eq!(
        (frame.constraints[0].domains[2].name.as_str(), frame.constraints[1].domains.len()),
        ("zone-c", 3)
    );
    assert!(frame.root.pod_count >= 5);
}
