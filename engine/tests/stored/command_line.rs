use std::io::Write;
use std::process::{Command, Stdio};

use skewlab::playground::ClusterSource;

use crate::support::*;

/// The exit status, the output and the errors.
pub fn skewlab(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    let mut child = Command::new(env!("CARGO_BIN_EXE_skewlab"))
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_ref()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

const OPTIONS: [&str; 6] =
    ["--cluster", "mixed", "--seed", "9", "--then", "scale deploy/inference --replicas=2"];

#[test]
fn link_prints_the_url_that_the_page_makes() {
    let mut document = document(EXAMPLE);
    document.scenario.cluster = ClusterSource::Preset("mixed".into());
    document.scenario.seed = 9;
    document.scenario.commands = vec![OPTIONS[5].into()];
    let url = format!("https://example.org/lab/#{}\n", fragment(&document));
    let arguments = [&["link", "-", "--base", "https://example.org/lab/"], &OPTIONS[..]].concat();
    let windows = format!("\u{feff}{}", EXAMPLE.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for input in [EXAMPLE.as_bytes(), windows.as_bytes(), &utf16] {
        assert_eq!(skewlab(&arguments, input), (0, url.clone(), String::new()));
    }
}

#[test]
fn a_link_and_a_scenario_file_run_as_their_manifests_do() {
    let (_, url, _) = skewlab(&[&["link", "-"], &OPTIONS[..]].concat(), EXAMPLE);
    let file = shared(&open_link(&url).unwrap()).file;
    let pods = |(status, json, _): (i32, String, String)| {
        assert_eq!(status, 0, "{json}");
        serde_json::from_str::<serde_json::Value>(&json).unwrap()["pods"].take()
    };
    let direct = pods(skewlab(&[&["run", "-", "--format=json"], &OPTIONS[..]].concat(), EXAMPLE));
    assert_eq!(direct.as_array().unwrap().len(), 2);
    assert_eq!(pods(skewlab(&["run", url.trim(), "--format=json"], "")), direct);
    assert_eq!(pods(skewlab(&["run", "-", "--format=json"], &file)), direct);
    let further =
        ["run", url.trim(), "--format=json", "--then", "scale deploy/inference --replicas=3"];
    assert_eq!(pods(skewlab(&further, "")).as_array().unwrap().len(), 3);
}

#[test]
fn an_error_in_a_scenario_file_has_the_files_own_line() {
    let file = shared(&document(&EXAMPLE.replacen("maxSkew: 1", "maxSkew: 0", 1))).file;
    let line = file.lines().position(|line| line.contains("maxSkew: 0")).unwrap() + 1;
    let (_, text, _) = skewlab(&["run", "-"], file);
    assert!(text.contains(&format!("input:{line}:")), "{text}");
}

#[test]
fn bad_links_exit_2_with_the_reason() {
    let url = format!("https://example.org/#{}", fragment(&document(EXAMPLE)));
    for (arguments, reason) in [
        (&["run", &url[..200]][..], "cut off"),
        (&["run", &url, &url], "one link or scenario file at a time"),
        (&["run", "https://example.org/app.yaml"], "holds no scenario"),
    ] {
        let (status, text, _) = skewlab(arguments, "");
        assert!(status == 2 && text.contains(reason), "{reason}: {status} {text}");
    }
}

#[test]
fn link_prints_nothing_for_what_it_cannot_share() {
    for (arguments, input, reason) in [
        (&["link", "-"][..], format!("# {}\n{EXAMPLE}", noise(40_000)), "too long for a link"),
        (&["link", "-", "--cluster", "ekz"], EXAMPLE.into(), "Did you mean eks?"),
        (&["link", "-"], String::new(), "empty"),
    ] {
        let (status, url, errors) = skewlab(arguments, input);
        assert!(status == 2 && url.is_empty() && errors.contains(reason), "{reason}: {errors}");
    }
}

#[test]
fn link_says_what_it_left_out_and_keeps_more_as_written() {
    let input = format!(
        "{EXAMPLE}        env: [{{name: A, value: hunter2}}]\n---\nkind: Secret\ndata: {{a: b}}\n"
    );
    for (arguments, note, has_env) in [
        (&["link", "-"][..], "note: Left out: 1 Secret; the field env.\n", false),
        (&["link", "-", "--as-written"], "note: Left out: 1 Secret.\n", true),
    ] {
        let (status, url, errors) = skewlab(arguments, &input);
        assert_eq!((status, errors.as_str()), (0, note));
        assert_eq!(open_link(&url).unwrap().scenario.manifests.contains("hunter2"), has_env);
    }
}

#[test]
fn link_prints_its_url_although_nobody_reads_its_notes() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut child = Command::new(env!("CARGO_BIN_EXE_skewlab"))
        .args(["link", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(writer)
        .spawn()
        .unwrap();
    write!(child.stdin.take().unwrap(), "{EXAMPLE}---\nkind: Secret\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stdout.starts_with(b"http"), "{output:?}");
}

#[test]
fn a_name_forges_no_line_and_turns_no_text_around() {
    let forged = r#""x\n::error::forged \u202e\u2028""#;
    for place in ["name: inference", "topology.kubernetes.io/zone", "inference:1.4", "server"] {
        let key = if place.starts_with("name") { "name: " } else { "" };
        let input = EXAMPLE.replace(place, &format!("{key}{forged}"));
        for arguments in
            [&["check", "-"][..], &["run", "-", "--then=get pods", "--then=describe pods"]]
        {
            let (_, text, _) = skewlab(arguments, &input);
            assert!(text.lines().all(|line| !line.trim_start().starts_with("::")), "{text}");
            assert!(!text.contains(['\u{202e}', '\u{2028}']), "{text}");
        }
    }
}
