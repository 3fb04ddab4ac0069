//! `skewlab check` as a process.

use crate::support::*;

const DEADLOCK: &str = "tests/cases/zone-and-host-deadlock.yaml";

#[test]
fn text_and_json() {
    insta::assert_snapshot!("text", skewlab(&["check", DEADLOCK], "").1);
    let report = json("check", &[], &(nodes("a1 b1") + &web(3, &[hard(ZONE, "minDomains: 3")])));
    insta::assert_snapshot!("json", format!("{report:#}"));
}

#[test]
fn exit_codes() {
    let status =
        |arguments: &[&str], input: &str| skewlab(&[&["check"], arguments].concat(), input).0;
    assert_eq!(status(&["-"], &web(6, &[hard(ZONE, "")])), 0, "notes alone");
    assert_eq!(status(&[DEADLOCK], ""), 1, "a Pending pod");
    assert_eq!(status(&[DEADLOCK, "--allow", "no-budget,rules-conflict"], ""), 0);
    assert_eq!(status(&[DEADLOCK, "--allow", "no-budget"], ""), 1);
    let repaired = web(2, &[soft(ZONE).replace("whenUnsatisfiable: ScheduleAnyway,", "")]);
    assert_eq!(status(&["-"], &repaired), 1, "an error that could be repaired");
    let code = json("check", &[], &repaired)["diagnostics"][0]["code"].as_str().unwrap().to_owned();
    assert_eq!(status(&["-", "--allow", &code], &repaired), 1, "errors cannot be allowed");
    assert_eq!(status(&["-"], "kind: ["), 2);
    assert_eq!(status(&["missing.yaml"], ""), 2);
}

#[test]
fn lines_are_those_of_their_own_file() {
    let (_, text) =
        skewlab(&["check", "-", DEADLOCK, "--format", "json"], &budget("other", "minAvailable: 1"));
    let report: serde_json::Value = serde_json::from_str(&text).unwrap();
    let first = &report["diagnostics"][0];
    assert_eq!(first["file"], DEADLOCK);
    let line = first["line"].as_u64().unwrap() as usize;
    assert!(case("zone-and-host-deadlock").lines().nth(line - 1).unwrap().contains("maxSkew"));
}

#[test]
fn what_the_reader_also_says_is_said_once() {
    let report = json("check", &[], &case("no-label-selector"));
    assert_eq!(report["diagnostics"].as_array().unwrap().len(), 1, "{report:#}");
}

#[test]
fn a_long_line_is_quoted_in_part_with_its_true_column() {
    let padding = "x".repeat(1_000_000);
    let before = format!(r#"{{"kind": "Pod", "a": "{padding}", "b": "#);
    let input = format!(r#"{before}@ "{padding}"}}"#);
    let (status, text) = skewlab(&["run", "-"], &input);
    let column = json("run", &[], &input)["diagnostics"][0]["column"].as_u64().unwrap();
    assert!(status == 2 && text.len() < 1000, "{} bytes", text.len());
    assert!(column > 1_000_000 && text.contains(&format!("input:1:{column}")), "{text}");
    assert!(text.contains(r#""b": @"#) && text.contains('^'), "{text}");
}

#[test]
fn colour_is_off_in_a_pipe_and_never_comes_from_the_input() {
    let fixture = concat!(env!("CARGO_TARGET_TMPDIR"), "/escape-codes.yaml");
    let input = "kind: \"Po\\e[35md\" # \u{1b}[35m \u{9b}35m\napiVersion: v1\nspec: [\u{1b}[35m";
    std::fs::write(fixture, input).unwrap();
    let printed = |force: &str| {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_skewlab"));
        command.args(["check", fixture]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", force);
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    let (plain, coloured) = (printed(""), printed("1"));
    assert!(plain.contains("[35m") && !plain.contains(['\u{1b}', '\u{9b}']), "{plain}");
    assert!(coloured.contains('\u{1b}'), "{coloured}");
    assert!(!coloured.contains("\u{1b}[35m") && !coloured.contains('\u{9b}'), "{coloured:?}");
}
