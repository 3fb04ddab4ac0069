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
