//! The workflow commands with which GitHub Actions puts a message beside a line.

use std::io::{self, Write};

use super::annotation::{Annotation, Lines};
use super::problem::totals;
use crate::model::Severity;

pub fn write(annotations: &[Annotation], out: &mut dyn Write) -> io::Result<()> {
    for annotation in annotations {
        let command = match annotation.severity {
            Severity::Note => "notice",
            severity => severity.name(),
        };
        let mut properties = Vec::new();
        if let Some(place) = &annotation.place {
            let Lines { first, last } = place.lines.unwrap_or(Lines { first: 1, last: 1 });
            let file = escaped(&place.path).replace(':', "%3A").replace(',', "%2C");
            properties.push(format!("file={file},line={first},endLine={last}"));
        }
        properties.push(format!("title={}", annotation.code));
        writeln!(out, "::{command} {}::{}", properties.join(","), escaped(&annotation.text()))?;
    }
    writeln!(out, "{}", totals(annotations.iter().map(|annotation| annotation.severity)))
}

fn escaped(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}
