//! Inputs after public reports and real charts, against the `expected.yml` of their folders.

use std::collections::BTreeMap;
use std::process::{Command, Output};

use regex_lite::Regex;
use serde::Deserialize;
use serde_json::Value;

use crate::support::*;

/// `tests/reported/README.md` describes the keys.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Expected {
    args: String,
    exit: Option<i32>,
    placed: Option<usize>,
    pending: Option<usize>,
    racks: Option<Vec<usize>>,
    zones: Option<Vec<usize>>,
    says: Option<String>,
    never: Option<String>,
}

impl Default for Expected {
    fn default() -> Self {
        let (placed, pending, racks, zones, says, never) = Default::default();
        Self { args: "run".into(), exit: Some(0), placed, pending, racks, zones, says, never }
    }
}

const FOLDERS: [&str; 2] = ["reported", "reported/advice"];

fn expectations(folder: &str) -> BTreeMap<String, Expected> {
    serde_yaml::from_str(&fixture(&format!("{folder}/expected.yml"))).unwrap()
}

fn skewlab(folder: &str, args: &str, name: &str, more: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skewlab"));
    command.current_dir(fixture_path(folder)).args(shlex::split(args).unwrap());
    command.arg(name).args(more).output().unwrap()
}

/// The pods in each domain that has any, largest first.
fn pods_by(key: &str, run: &Value, pods: &[&Value]) -> Vec<usize> {
    let mut counts = BTreeMap::<_, usize>::new();
    for node in run["nodes"].as_array().into_iter().flatten() {
        let on_node = pods.iter().filter(|pod| pod["node"] == node["name"]).count();
        *counts.entry(node["labels"][key].as_str()).or_default() += on_node;
    }
    let mut counts: Vec<_> = counts.into_values().filter(|count| *count > 0).collect();
    counts.sort_by(|one, other| other.cmp(one));
    counts
}

fn difference<T: PartialEq + std::fmt::Debug>(
    what: &str,
    want: Option<T>,
    got: Option<T>,
) -> Option<String> {
    (want.is_some() && want != got).then(|| format!("{what} is {got:?}, not {want:?}"))
}

fn faults(folder: &str, name: &str, want: Expected) -> Vec<String> {
    let output = skewlab(folder, &want.args, name, &[]);
    let said =
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap().replace(name, "");
    let says = |pattern: &String| Regex::new(pattern).unwrap().is_match(&said);
    let json = skewlab(folder, &want.args, name, &["--format", "json"]).stdout;
    let run: Value = serde_json::from_slice(&json).unwrap_or_default();
    let is_live = |pod: &&Value| pod["terminating"] == false;
    let pods: Option<Vec<_>> =
        run["pods"].as_array().map(|all| all.iter().filter(is_live).collect());
    let pods = pods.as_deref();
    let count =
        |placed| pods.map(|all| all.iter().filter(|pod| pod["node"].is_string() == placed).count());
    let found = [
        difference("exit", want.exit, output.status.code()),
        difference("placed", want.placed, count(true)),
        difference("pending", want.pending, count(false)),
        difference("racks", want.racks, pods.map(|pods| pods_by(RACK, &run, pods))),
        difference("zones", want.zones, pods.map(|pods| pods_by(ZONE, &run, pods))),
        want.says.filter(|words| !says(words)).map(|words| format!("does not say {words:?}")),
        want.never.filter(says).map(|words| format!("says {words:?}")),
    ];
    found.into_iter().flatten().map(|fault| format!("{name}: {fault}")).collect()
}

#[test]
fn every_reported_input_comes_out_right() {
    for folder in FOLDERS {
        let all = expectations(folder).into_iter();
        let wrong: Vec<_> = all.flat_map(|(name, want)| faults(folder, &name, want)).collect();
        assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    }
}

#[test]
fn every_reported_input_has_an_expectation() {
    for folder in FOLDERS {
        let entries = std::fs::read_dir(fixture_path(folder)).unwrap().map(Result::unwrap);
        let files = entries.filter(|entry| entry.path().is_file());
        let mut inputs: Vec<_> =
            files.map(|file| file.file_name().into_string().unwrap()).collect();
        inputs.retain(|name| name != "expected.yml" && name != "README.md");
        inputs.sort();
        assert_eq!(inputs, Vec::from_iter(expectations(folder).into_keys()));
    }
}
