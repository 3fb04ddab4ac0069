//! `skewlab run` as a process.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::*;

fn skewlab(arguments: &[&str], input: &[u8]) -> (i32, String) {
    invoke(&[&["run"], arguments].concat(), input)
}

pub fn invoke(arguments: &[&str], input: &[u8]) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skewlab"));
    let mut child = command
        .current_dir(fixture_path("pastes"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let output = child.wait_with_output().unwrap();
    (output.status.code().unwrap(), String::from_utf8(output.stdout).unwrap())
}

#[test]
fn pending_pods_exit_0_and_unusable_input_exits_2_with_json() {
    assert_eq!(skewlab(&["custom-topology-key.yaml"], b"").0, 0);
    for arguments in [
        &["missing.yaml"][..],
        &["-"],
        &["tab-indented.txt"],
        &["anchors.yaml", "--cluster", "eksx"],
        &["anchors.yaml", "--then", "nope"],
    ] {
        let (status, text) = skewlab(&[arguments, &["--format", "json"]].concat(), b"");
        let json: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(
            (status, &json["diagnostics"][0]["severity"]),
            (2, &"error".into()),
            "{arguments:?}"
        );
    }
}

#[test]
fn a_line_is_counted_within_its_own_file() {
    assert!(
        skewlab(&["anchors.yaml", "tab-indented.txt"], b"").1.contains("--> tab-indented.txt:6:")
    );
}

#[test]
fn powershells_utf_16_reads_like_utf_8() {
    let text = spread(3);
    let wide: Vec<_> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(skewlab(&["-"], &wide), skewlab(&["-"], text.as_bytes()));
}

#[test]
fn apply_reads_a_further_file_and_no_steps_leaves_steps_out() {
    let (_, text) = skewlab(
        &["-", "--then", "apply -f anchors.yaml", "--format", "json", "--no-steps"],
        spread(1).as_bytes(),
    );
    let json: serde_json::Value = serde_json::from_str(&text).unwrap();
    assert_eq!((json.get("steps"), json["pods"].as_array().unwrap().len()), (None, 4));
}

#[test]
fn diagrams_are_those_of_the_page() {
    use skewlab::playground::{DiagramGrouping, ExportFormat, FigureDetail, FigureTheme};
    for (name, view, format) in [
        ("mermaid", "cluster", ExportFormat::Mermaid),
        ("mermaid", "storyboard", ExportFormat::StoryboardMermaid),
        ("markdown", "cluster", ExportFormat::Markdown),
        ("svg", "cluster", ExportFormat::Picture(FigureTheme::Light, FigureDetail::Fit)),
        ("svg", "diagram", ExportFormat::Svg { dark: false }),
        ("svg", "storyboard", ExportFormat::Storyboard(FigureTheme::Light)),
    ] {
        assert_eq!(
            skewlab(&["-", "--format", name, "--view", view], spread(4).as_bytes()).1,
            Lab::new(&spread(4)).export(format, DiagramGrouping::Topology)
        );
    }
}

fn json_of(arguments: &[&str], input: &str) -> Answer {
    let (status, text) =
        skewlab(&[&["-", "--format", "json"], arguments].concat(), input.as_bytes());
    Answer { json: serde_json::from_str(&text).unwrap(), simulated: status == 0 }
}

#[test]
fn nodes_are_listed_as_the_run_leaves_them() {
    let text = [node("one", "a"), node("two", "b"), spread(1)].concat();
    let answer = json_of(&["--then", "delete node two", "--then", "label node one a=b"], &text);
    let labels = serde_json::json!({"a": "b", "kubernetes.io/hostname": "one", ZONE: "a"});
    assert_eq!(answer.list("nodes"), [serde_json::json!({"name": "one", "labels": labels})]);
}

#[test]
fn fit_adds_what_the_pods_need_and_keeps_line_numbers() {
    let pods = workload("Deployment", 5, "", "nodeSelector: {team: shop}, dnsPolicyy: None,");
    for text in [pods.clone(), node("one", "a") + &pods] {
        let (plain, fitted) = (json_of(&[], &text), json_of(&["--fit"], &text));
        assert_eq!((plain.counts(), fitted.counts()), ((0, 5), (5, 0)));
        assert_eq!(plain.with_code("unknown-field"), fitted.with_code("unknown-field"));
        assert!(fitted.says("Added team=shop to the nodes.") && !fitted.says("are not used"));
    }
    assert_eq!(json_of(&["--fit"], &spread(3)).json, json_of(&[], &spread(3)).json);
}
