//! `set resources`.

use serde_json::{Map, Value, json};

use super::Checked;
use super::patch::change_manifests;
use super::workloads::workloads_that;
use crate::cluster::Cluster;
use crate::kubectl::suggest::{self, fixed};
use crate::kubectl::targets::Targets;
use crate::kubectl::{CommandError, CommandLine, live, merge};
use crate::model::Kind;
use crate::simulation::Update;

pub fn set_resources(words: &[&str], line: &CommandLine, cluster: &Cluster) -> Checked<Update> {
    let mut resources = Map::new();
    for flag in ["requests", "limits"] {
        if let Some(list) = line.value(flag).filter(|list| !list.is_empty()) {
            resources.insert(flag.into(), amounts(list)?);
        }
    }
    if resources.is_empty() {
        return Err(CommandError::new(
            "you must specify an update to requests or limits (in the form of --requests/--limits)",
        ));
    }
    let (patch, pattern) =
        (json!({"resources": resources}), line.value("containers").unwrap_or("*"));
    let workloads = workloads_that(|_| true, "", Targets::parse(words, line)?, cluster)?;
    change_manifests(&workloads, "resource requirements updated", cluster, |object, kind| {
        let is_named = |own: &&mut Value| matches(pattern, own["name"].as_str().unwrap_or(""));
        let named = live::containers_of(object, kind).filter(is_named);
        match named.map(|container| merge::merge_patch(container, &patch)).count() {
            0 => Err(format!("unable to find container named {pattern}")),
            _ => Ok(()),
        }
    })
}

/// Reads `cpu=100m,memory=1Gi`.
fn amounts(list: &str) -> Checked<Value> {
    let pair = |text: &str| {
        let (name, amount) = text.split_once('=').ok_or_else(|| {
            CommandError::new(format!(
                "Invalid argument syntax {text}, expected <resource>=<value>"
            ))
        })?;
        Ok((name.to_owned(), amount.to_owned()))
    };
    list.split(',').map(pair).collect()
}

/// A `*` stands for any text.
fn matches(pattern: &str, name: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == name };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name.strip_prefix(first).and_then(|left| left.strip_suffix(last));
    let after =
        |left| middle.split('*').try_fold(left, |left: &str, part| Some(left.split_once(part)?.1));
    between.and_then(after).is_some()
}

pub fn complete(words: &[&str], cluster: &Cluster) -> Vec<String> {
    match words {
        [] => suggest::workloads(Kind::can_roll, cluster),
        _ => fixed(&["--requests=", "--limits=", "-c"]),
    }
}
