//! What is passed on by default holds only what bears on the run, and gives the same run.

use fastrand::Rng;
use serde_json::{Value, json};
use skewlab::playground::lessons::DraftLesson;
use skewlab::playground::sharing::{Content, Document, Share, ShareOptions};
use skewlab::playground::*;

use crate::support::*;

const MARKER: &str = "hunter2";
const DUMP: &str = include_str!("../../../tests/pastes/cluster-dump.json");

fn shared_manifests(manifests: &str) -> String {
    let original = document(manifests);
    let opened = open_link(&share_by_default(&original).unwrap().fragment.unwrap()).unwrap();
    assert!(!opened.write().contains(MARKER), "{}", opened.scenario.manifests);
    assert_eq!(run_of(&opened), run_of(&original), "{}", opened.scenario.manifests);
    assert_eq!(share_by_default(&opened).unwrap().file, opened.write(), "sharing again changes it");
    opened.scenario.manifests.to_string()
}

/// Adds some of the fields that have no bearing, wherever they are valid.
fn plant(value: &mut Value, place: &str, random: &mut Rng) {
    let secret = format!("{MARKER}-{}", random.u8(..));
    let probe =
        json!({"httpGet": {"port": 80, "httpHeaders": [{"name": "Token", "value": secret}]}});
    let is_pod_spec = value.get("containers").is_some();
    let fields = match place {
        "metadata" => {
            json!({"annotations": {"note": secret, secret.clone(): "two\nlines"}, "finalizers": [secret]})
        }
        "containers" => json!({
            "env": [{"name": secret, "value": secret}], "args": [secret], "command": ["sh", secret],
            "envFrom": [{"secretRef": {"name": secret}}], "workingDir": secret, "livenessProbe": probe,
            "lifecycle": {"postStart": {"exec": {"command": [secret]}}}, "ports": [{"name": secret, "containerPort": 80}],
        }),
        _ if is_pod_spec => json!({
            "serviceAccountName": secret, "imagePullSecrets": [{"name": secret}], "hostname": secret,
            "hostAliases": [{"ip": secret}], "dnsConfig": {"searches": [secret]},
            "volumes": [{"name": "a", "secret": {"secretName": secret}}, {"name": "b", "emptyDir": {"medium": secret}}],
        }),
        _ if value["kind"] == "Node" => json!({"spec": {"providerID": secret, "podCIDR": secret}}),
        "status" if value.get("allocatable").is_some() => {
            json!({"addresses": [{"address": secret}], "nodeInfo": {"machineID": secret}})
        }
        "status" => json!({"podIP": secret, "message": secret}),
        _ => json!({}),
    };
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| plant(item, place, random)),
        Value::Object(map) => {
            map.iter_mut().for_each(|(key, inner)| plant(inner, key, random));
            map.extend(fields.as_object().unwrap().clone().into_iter().filter(|_| random.bool()));
        }
        _ => {}
    }
}

fn objects(random: &mut Rng) -> Vec<Value> {
    let deployment: Value = serde_yaml::from_str(EXAMPLE).unwrap();
    let pod_spec = deployment["spec"]["template"]["spec"].clone();
    let mut job_spec = pod_spec.clone();
    job_spec["restartPolicy"] = json!("Never");
    let mut stateful = deployment.clone();
    stateful["kind"] = json!("StatefulSet");
    let mut objects = match random.usize(..7) {
        0 => serde_json::from_str::<Value>(DUMP).unwrap()["items"].as_array().unwrap().clone(),
        1 => vec![pod_spec],
        2 => vec![json!({"auth": {"password": MARKER}, "api": {"token": MARKER, "replicaCount": 4,
            "topologySpreadConstraints": pod_spec["topologySpreadConstraints"]}})],
        3 => vec![json!({"password": MARKER, "topologySpreadConstraints":
            [{"maxSkew": 1, "topologyKey": "topology.kubernetes.io/zone", "whenUnsatisfiable": "DoNotSchedule"}]})],
        4 => vec![
            json!({"apiVersion": "batch/v1", "kind": "Job", "metadata": {"generateName": "train-"},
            "spec": {"parallelism": 3, "template": {"spec": job_spec}}}),
        ],
        5 => vec![stateful],
        _ => vec![deployment],
    };
    objects.iter_mut().for_each(|object| plant(object, "", random));
    for (version, kind) in [("v1", "ConfigMap"), ("v1", "Secret"), ("example.org/v1", "Database")] {
        let other = json!({"apiVersion": version, "kind": kind, "metadata": {"name": MARKER}, "data": {"a": MARKER}});
        objects.insert(random.usize(..=objects.len()), other);
    }
    objects
}

fn written(objects: &[Value], random: &mut Rng) -> String {
    let list = json!({"apiVersion": "v1", "kind": "List", "items": objects, "metadata": {"continue": MARKER}});
    let has_kinds = objects.iter().all(|object| object.get("kind").is_some());
    let each =
        |write: fn(&Value) -> String| objects.iter().map(write).collect::<Vec<_>>().join("\n---\n");
    match random.usize(..if has_kinds { 6 } else { 3 }) {
        0 => each(|object| serde_yaml::to_string(object).unwrap()),
        1 => each(|object| format!("{object:#}")).replace('\n', "\r\n"),
        2 => each(Value::to_string),
        3 => format!("{list:#}"),
        4 => list.to_string(),
        _ => serde_yaml::to_string(&list).unwrap(),
    }
}

fn planted_document(seed: u64) -> Document {
    let random = &mut Rng::with_seed(seed);
    let prompt = format!("$ kubectl create secret generic db --from-literal=key={MARKER}\n");
    let mut document = document(&(prompt + &written(&objects(random), random)));
    let mut update: Value = serde_yaml::from_str(EXAMPLE).unwrap();
    plant(&mut update, "", random);
    let apply = with_manifests("apply -f -", &serde_yaml::to_string(&update).unwrap());
    document.scenario.commands = vec![apply, format!("annotate pods --all note={MARKER}")];
    document.scenario.seed = seed;
    document
}

#[test]
fn a_marker_in_a_field_with_no_bearing_is_in_no_link_file_export_or_draft() {
    for seed in 0..60 {
        let mut original = planted_document(seed);
        original.pinned = Some(planted_document(seed + 1).scenario);
        let shared = share_by_default(&original).unwrap();
        let opened = open_link(&shared.fragment.unwrap()).unwrap();
        assert_eq!(open_file(&shared.file).as_ref(), Ok(&opened));
        let without_commands = |mut run: Value| [run["pods"].take(), run["nodes"].take()];
        assert_eq!(
            without_commands(run_of(&opened)),
            without_commands(run_of(&original)),
            "{}",
            shared.file
        );

        original.scenario.commands.truncate(0);
        let mut session = Session::default();
        assert!(matches!(
            session.ask(Load(original.scenario.clone())),
            Ok(RunProgress::Finished(_))
        ));
        let [manifests, nodes] =
            [ExportFormat::ManifestsYaml, ExportFormat::NodesYaml].map(|format| {
                session
                    .ask(Export {
                        frame: FrameRequest::default(),
                        format,
                        grouping: Default::default(),
                    })
                    .unwrap()
            });
        let mut exported = document(&manifests);
        exported.scenario.seed = seed;
        assert_eq!(run_of(&exported)["pods"], run_of(&original)["pods"], "{manifests}");
        let draft = ask(DraftLesson(original.scenario)).unwrap();
        for text in [shared.file, manifests, nodes, draft] {
            assert!(!text.contains(MARKER), "seed {seed}: {text}");
        }
    }
}

#[test]
fn kept_parts_keep_their_layout_and_comments() {
    assert_eq!(shared_manifests(EXAMPLE), EXAMPLE);
    let private = EXAMPLE
        .replace("      - name: server\n", "      - args: [hunter2]\n        name: server\n")
        .replace(
            "        resources:\n",
            "        # The password is hunter2.\n        env: # hunter2\n        - {name: A, value: hunter2}\n        # Two of eight.\n        resources:\n",
        )
        + "        # command: [hunter2]\n";
    let shared = shared_manifests(&private);
    let own_lines =
        shared.lines().filter(|line| !line.contains("annotations:") && !line.contains("skewlab/"));
    let expected =
        EXAMPLE.replace("        resources:\n", "        # Two of eight.\n        resources:\n");
    assert_eq!(own_lines.collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
    let note = share_by_default(&document(&private)).unwrap().note.unwrap();
    assert_eq!(note, "Left out: the fields args, env; YAML in comments.");
}

#[test]
fn annotations_that_the_engine_reads_stay() {
    let annotations =
        "      annotations: {note: hunter2, controller.kubernetes.io/pod-deletion-cost: '5'}\n";
    let shared =
        shared_manifests(&EXAMPLE.replace("      labels:", &format!("{annotations}      labels:")));
    assert!(
        shared.contains("annotations: {controller.kubernetes.io/pod-deletion-cost: '5'}"),
        "{shared}"
    );
}

#[test]
fn a_sleep_before_stopping_is_kept_as_seconds() {
    let hook = "        lifecycle:\n          preStop:\n            exec: {command: [sh, -c, 'sleep 20; notify hunter2']}\n";
    let shared = shared_manifests(&format!("{EXAMPLE}{hook}"));
    assert!(
        shared.starts_with("# Edit") && shared.ends_with("preStop: {sleep: {seconds: 20}}\n"),
        "{shared}"
    );
}

#[test]
fn anchors_merges_repeated_keys_and_embedded_yaml_give_a_whole_link() {
    let with_container = |lines: &str| EXAMPLE.replace("        image: inference:1.4\n", lines);
    let indented = EXAMPLE.replace('\n', "\n    ");
    for manifests in [
        with_container("        args: [&image hunter, hunter2]\n        image: *image\n"),
        with_container(
            "        env: [&first {name: a, value: hunter2}]\n        <<: {image: a, workingDir: hunter2}\n",
        ),
        with_container("        image: a\n        args: [hunter2]\n        args: [b]\n"),
        EXAMPLE
            .replacen("matchLabels: {", "matchLabels: &own {", 1)
            .replace(" labels: {app: inference}", " labels: *own")
            + "        args: [hunter2]\n",
        format!("patches:\n- patch: |\n    {indented}        args: [hunter2]\n"),
    ] {
        shared_manifests(&manifests);
    }
}

#[test]
fn a_change_to_a_field_that_is_left_out_still_rolls_out() {
    let with_env = |value| format!("{EXAMPLE}        env: [{{name: A, value: {value}}}]\n");
    let mut original = document(&with_env("one"));
    original.scenario.commands = vec![with_manifests("apply -f -", &with_env("two"))];
    let opened = open_file(&share_by_default(&original).unwrap().file).unwrap();
    assert_eq!(run_of(&opened)["steps"], run_of(&original)["steps"]);
    assert_ne!(run_of(&opened)["pods"], run_of(&document(&with_env("one")))["pods"]);
}

#[test]
fn a_lone_pod_that_is_multiplied_keeps_its_names() {
    let mut original = document(
        "{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {containers: [{name: a, image: a, args: [hunter2]}]}}",
    );
    original.scenario.assume.replicas = Some(4);
    assert_eq!(
        run_of(&open_file(&share_by_default(&original).unwrap().file).unwrap()),
        run_of(&original)
    );
}

#[test]
fn an_error_in_a_manifest_can_be_shared_but_text_that_cannot_be_read_is_refused() {
    for (old, new) in [
        ("maxSkew: 1", "maxSkew: one"),
        ("whenUnsatisfiable", "whenUnsatisfable"),
        ("gpu: 2", "gpu: 2GB"),
    ] {
        let original = document(&EXAMPLE.replacen(old, new, 1));
        assert_eq!(open_file(&share_by_default(&original).unwrap().file), Ok(original));
    }
    for manifests in
        [format!("{EXAMPLE}kind: Secret\ndata: {{a: hunter2}}\n"), format!("{EXAMPLE} a: [")]
    {
        assert!(share_by_default(&document(&manifests)).unwrap_err().contains("as written"));
    }
}

#[test]
fn names_are_replaced_wherever_they_stand() {
    let dump = DUMP
        .replace("\"n0\"", "\"acme-db-0\"")
        .replace("\"n1\"", "\"acme-db-1\"")
        .replace("\"n2\"", "\"acme-db-2\"");
    let dump = dump
        .replace("example/cart", "acme.io/cart")
        .replace("\"name\": \"cart", "\"namespace\": \"acme\", \"name\": \"cart");
    let mut original = document(&dump);
    original.scenario.commands = vec![
        "drain node/acme-db-0".into(),
        "set image deploy/cart cart=acme.io/cart:3 -n acme".into(),
    ];
    let options = ShareOptions { replaces_names: true, ..ShareOptions::default() };
    let file = ask(Share(Content::Scenario(original.clone().into()), options)).unwrap().file;
    assert!(!file.contains("acme"), "{file}");
    let opened = open_file(&file).unwrap();
    assert_eq!(
        opened.scenario.commands,
        ["drain node/node-1", "set image deploy/cart cart=image-1:3 -n namespace-1"]
    );
    let outcomes = |run: Value| [0, 1].map(|index| run["commands"][index]["outcome"].clone());
    assert_eq!(outcomes(run_of(&opened)), outcomes(run_of(&original)));
}

#[test]
fn a_shared_lesson_is_cut_too_unless_a_page_quotes_what_would_go() {
    let manifests = format!("{EXAMPLE}        args: [hunter2]\n").replace('\n', "\n    ");
    let lesson = |page| {
        format!(
            "lesson: 1\ntitle: A\npages: [{{title: B, {page}}}]\nscenario:\n  manifests: |\n    {manifests}"
        )
    };
    let share = |page| ask(Share(Content::Lesson(lesson(page)), ShareOptions::default()));
    assert!(!share("lines: replicas").unwrap().file.contains(MARKER));
    assert!(share("lines: args").unwrap_err().contains("as written"));
}

#[test]
fn a_patch_is_shared_without_its_private_text() {
    let container = |fields: Value| {
        let patch = json!({"spec": {"template": {"spec": {"containers": [fields]}}}});
        format!("patch deploy/web -p '{patch}'")
    };
    let env = |value: String| json!({"name": "web", "env": [{"name": MARKER, "value": value}]});
    let argument =
        json!([{"op": "add", "path": "/spec/template/spec/containers/0/args/-", "value": MARKER}]);
    let mut original = document(&format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: web}}, spec: {{selector: \
         {{matchLabels: {{app: web}}}}, template: {{metadata: {{labels: {{app: web}}}}, spec: \
         {{containers: [{{name: web, image: web, args: [{MARKER}]}}]}}}}}}}}"
    ));
    original.scenario.commands = vec![
        container(env(format!("{MARKER}-1"))),
        container(env(format!("{MARKER}-2"))),
        format!("patch deploy/web --type=json -p '{argument}'"),
        container(json!({"name": "web", "resources": {"requests": {"cpu": "500"}}})),
        "rollout undo deploy/web".into(),
        "set resources deploy/web --requests=cpu=1".into(),
    ];
    let opened = open_link(&share_by_default(&original).unwrap().fragment.unwrap()).unwrap();
    assert!(!opened.write().contains(MARKER), "{}", opened.write());
    let (ours, theirs) = (run_of(&original), run_of(&opened));
    assert_eq!(ours["commands"][3]["outcome"], "stuck");
    assert_eq!(ours["pods"], theirs["pods"]);
    assert_eq!(ours["steps"].as_array().unwrap().len(), theirs["steps"].as_array().unwrap().len());
}

#[test]
fn a_node_pool_and_its_patch_are_shared_with_all_that_karpenter_reads() {
    let lesson = include_str!("../../../static/lessons/karpenter-and-spread.yaml");
    let (_, manifests) = lesson.split_once("manifests: |\n").unwrap();
    let lines = manifests.lines().map_while(|line| line.strip_prefix("    "));
    let mut original = document(&lines.collect::<Vec<_>>().join("\n"));
    let requirement =
        json!({"key": "topology.kubernetes.io/zone", "operator": "In", "values": ["zone-c"]});
    let template = json!({"spec": {"requirements": [requirement], "expireAfter": "48h"}});
    let patch = json!({"spec": {"template": template, "disruption": {"consolidateAfter": "1m"}}});
    original.scenario.commands = vec![format!("patch nodepool gpu --type=merge -p '{patch}'")];
    let opened = open_link(&share_by_default(&original).unwrap().fragment.unwrap()).unwrap();
    assert_eq!(run_of(&original)["nodes"].as_array().unwrap().len(), 6);
    assert_eq!(run_of(&opened), run_of(&original));
}
