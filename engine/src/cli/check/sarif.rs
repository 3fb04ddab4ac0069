//! SARIF 2.1.0, which code scanning services read.

use std::io::{self, Write};
use std::path::Path;

use serde_json::{Value, json};

use super::annotation::{Annotation, percent_encoded};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn write(annotations: &[Annotation], is_whole: bool, out: &mut dyn Write) -> io::Result<()> {
    let mut codes: Vec<_> = annotations.iter().map(|each| each.code.name()).collect();
    codes.sort_unstable();
    codes.dedup();
    let rule = |code: &&str| json!({"id": code, "shortDescription": {"text": code}});
    let log = json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {
                "name": "skewlab",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": codes.iter().map(rule).collect::<Vec<_>>(),
            }},
            "invocations": [{"executionSuccessful": is_whole}],
            "results": annotations.iter().map(result).collect::<Vec<_>>(),
        }],
    });
    writeln!(out, "{log}")
}

fn result(annotation: &Annotation) -> Value {
    // GitHub refuses a result without a file, and shows none without a line.
    let place = annotation.place.as_ref();
    let (first, last) = place.and_then(|it| it.lines).map_or((1, 1), |it| (it.first, it.last));
    let mut location = json!({"physicalLocation": {
        "artifactLocation": {"uri": uri(place.map_or("input", |place| &place.path))},
        "region": {"startLine": first, "endLine": last},
    }});
    if let Some(workload) = &annotation.workload {
        location["logicalLocations"] =
            json!([{"fullyQualifiedName": workload, "kind": "resource"}]);
    }
    json!({
        "ruleId": annotation.code,
        "level": annotation.severity,
        // In a message, `[text](target)` would be a link.
        "message": {"text": annotation.text().replace("](", "] (")},
        "locations": [location],
    })
}

fn uri(path: &str) -> String {
    match Path::new(path).is_absolute() {
        true => format!("file:///{}", percent_encoded(path.trim_start_matches('/'), "-._~/:")),
        false => percent_encoded(path, "-._~/"),
    }
}
