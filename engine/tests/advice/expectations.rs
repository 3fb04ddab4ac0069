//! Expectations from the flag, a scenario file, a link, a fence and an annotation.

use serde_json::{Value, json};

use crate::support::{self, *};

const ZONE_LOSS: &str = "fewest running of app=web after losing any zone";

/// Three pods in zone-a, and one in each other zone.
fn uneven() -> String {
    nodes("a1 a2 a3 b1 c1") + &web(5, &[hard(HOST, "nodeTaintsPolicy: Honor")])
}

fn annotated(manifests: &str, annotations: &str) -> String {
    manifests.replace("{name: web}", &format!("\n  name: web\n  annotations:\n    {annotations}"))
}

fn verdicts(arguments: &[&str], input: &str) -> Value {
    support::json("check", arguments, input)["expectations"].take()
}

fn verdict(statement: &str, input: &str) -> Value {
    verdicts(&["--expect", statement], input)[0].take()
}

#[test]
fn the_worst_domain_decides() {
    let cases = [
        (ZONE_LOSS, "at least 2", "holds", "2"),
        (ZONE_LOSS, "at least 3", "false", "2"),
        (ZONE_LOSS, "4", "false", "2"),
        ("running after losing any zone", "5", "holds", "5"),
        ("fewest running after losing any node", "at least 4", "holds", "4"),
        ("fewest running after losing any host", "at least 5", "false", "4"),
        ("most per zone after draining any zone", "at most 3", "false", "4"),
        (&format!("pending after draining any {ZONE}"), "0", "holds", "0"),
        ("pods per zone", "3-1-1", "holds", "3-1-1"),
    ];
    let flags = cases.iter().map(|(measure, value, ..)| format!("--expect={measure}: {value}"));
    let flags: Vec<_> = flags.collect();
    let all = verdicts(&Vec::from_iter(flags.iter().map(String::as_str)), &uneven());
    for (index, (measure, value, state, found)) in cases.iter().enumerate() {
        let verdict = &all[index];
        assert!(verdict["state"] == *state, "{measure}: {value}: {verdict}");
        assert!(verdict["found"] == *found, "{measure}: {value}: {verdict}");
    }
}

#[test]
fn a_false_one_quotes_itself_and_gives_a_command_that_breaks_it() {
    let statement = format!("{ZONE_LOSS}: at least 3");
    let (status, text) =
        skewlab(&["check", "-", "--fail-on=error", "--expect", &statement], &uneven());
    assert_eq!(status, 1);
    let said = format!("\"{statement}\" is false: it is 2 after losing zone-a.");
    assert!(text.contains(&said) && text.contains("workload: deployment/web"), "{text}");
    let command = verdict(&statement, &uneven())["command"].take();
    let command = command.as_str().unwrap();
    assert!(text.contains(command), "{text}");
    let replayed = verdicts(&["--then", command, "--expect", "fewest running: 2"], &uneven());
    assert_eq!(replayed[0]["state"], "holds");
}

#[test]
fn a_budget_that_blocks_a_drain_is_a_stuck_command() {
    let statement = "stuck commands after draining any node: 0";
    assert_eq!(
        verdict(statement, &(uneven() + &budget("web", "minAvailable: 4")))["state"],
        "holds"
    );
    let blocked = verdict(statement, &(uneven() + &budget("web", "minAvailable: 5")));
    assert_eq!((&blocked["state"], &blocked["command"]), (&json!("false"), &json!("drain a1")));
}

#[test]
fn one_with_nothing_to_measure_does_not_hold() {
    for statement in ["pending of app=wbe: 0", "pending after losing any rack: 0"] {
        assert_eq!(verdict(statement, &uneven())["state"], "invalid", "{statement}");
        let arguments = ["check", "-", "--fail-on=error", "--expect", statement];
        assert_eq!(skewlab(&arguments, &uneven()).0, 1);
    }
    for statement in ["runing: 1", "running", "running:", "running after losing any: 1"] {
        assert_eq!(skewlab(&["check", "-", "--expect", statement], &uneven()).0, 2, "{statement}");
    }
}

#[test]
fn an_annotation_is_about_its_own_workload_and_line() {
    let own = "skewlab/expect: |\n      running: 5\n      pending: 1\n      running of app=api: 2";
    let input = annotated(&uneven(), own) + &web(2, &[]).replace("web", "api");
    let report = support::json("check", &[], &input);
    let states = report["expectations"].as_array().unwrap().iter().map(|each| &each["state"]);
    assert_eq!(Vec::from_iter(states), ["holds", "false", "holds"]);
    let error = &report["diagnostics"][0];
    assert_eq!(error["code"], "false-expectation");
    let line = input.lines().nth(error["line"].as_u64().unwrap() as usize - 1);
    assert_eq!(line.map(str::trim), Some("pending: 1"));
}

#[test]
fn a_scenario_file_takes_a_map_or_a_list() {
    for expect in ["{running: 5, pending: 1}", "['running: 5', {pending: 1}]"] {
        let file = format!("skewlab: 1\nexpect: {expect}\nmanifests: {}", json!(uneven()));
        let all = verdicts(&[], &file);
        assert_eq!([&all[0]["state"], &all[1]["state"]], ["holds", "false"], "{expect}");
    }
    let (status, text) = skewlab(&["check", "-"], "skewlab: 1\nexpect: {running: [5]}");
    assert!(status == 2 && text.contains("Line 2"), "{text}");
}

#[test]
fn a_link_carries_them_even_with_other_names() {
    let input = annotated(&uneven(), "skewlab/expect: |\n      pods in b1: 1\n      pending: 0");
    for flag in ["--as-written", "--replace-names", "--seed=1"] {
        let (_, link) = skewlab(&["link", "-", flag, "--expect", "pods in a1: 1"], &input);
        let (_, text) = skewlab(&["check", link.trim(), "--format=json"], "");
        let all = serde_json::from_str::<Value>(&text).unwrap()["expectations"].take();
        assert_eq!([0, 1, 2].map(|index| &all[index]["state"]), ["holds"; 3], "{flag}: {all}");
        assert_eq!(all.to_string().contains("b1"), flag != "--replace-names");
    }
}

#[test]
fn a_fence_takes_the_endings() {
    let page = |least| {
        format!("```skewlab\n#| expect:\n#|   {ZONE_LOSS}: at least {least}\n{}```\n", uneven())
    };
    assert_eq!(skewlab(&["check", "-"], &page(2)).0, 0);
    let (status, text) = skewlab(&["check", "-"], &page(3));
    assert!(status == 1 && text.contains("zone-a breaks it: fail -l"), "{text}");
    assert_eq!(verdicts(&["--figure=1"], &page(3))[0]["state"], "false");
}
