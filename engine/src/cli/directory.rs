//! The files that a directory stands for.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::files::{is_manifest, is_markdown};
use crate::model::{Code, Diagnostic};
use crate::stored::Read;

const MOST_FILES: usize = 10_000;

/// Its manifests at any depth, in name order, or its Markdown pages if it has no manifest.
pub fn files_in(directory: &str) -> Read<Vec<String>> {
    let mut found = Vec::new();
    walk(directory.as_ref(), &mut found)?;
    if found.iter().any(|path| is_manifest(path)) {
        found.retain(|path| is_manifest(path));
    }
    Ok(found)
}

fn walk(directory: &Path, found: &mut Vec<String>) -> Read<()> {
    let name = directory.display();
    if directory.join("Chart.yaml").is_file() {
        let error = Diagnostic::error(Code::HelmTemplate, format!("{name} is a Helm chart."));
        return Err(error.hint("Render it: helm template CHART | skewlab check -").into());
    }
    let entries = entries(directory).map_err(|error| {
        Diagnostic::error(Code::Unreadable, format!("Cannot read {name}: {error}."))
    })?;
    for (path, is_directory) in entries {
        let text = path.to_string_lossy();
        if is_directory {
            walk(&path, found)?;
        } else if is_manifest(&text) || is_markdown(&text) {
            found.push(text.into());
        }
        if found.len() > MOST_FILES {
            return Err(Diagnostic::past_limit("files in a directory", MOST_FILES).into());
        }
    }
    Ok(())
}

/// Without hidden ones. A symbolic link is never taken as a directory, since it could make a loop.
fn entries(directory: &Path) -> io::Result<Vec<(PathBuf, bool)>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(directory)? {
        let entry = entry?;
        if !entry.file_name().to_string_lossy().starts_with('.') {
            entries.push((entry.path(), entry.file_type()?.is_dir()));
        }
    }
    entries.sort();
    Ok(entries)
}
