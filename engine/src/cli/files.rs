//! Reads the input files into one text, and remembers where each begins.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};

use crate::manifest::{Finding, limits};
use crate::simulation::command::{Line, first_line, with_manifests};

#[derive(Default)]
pub struct Files {
    /// Each file's name and its first line in the joined text.
    starts: Vec<(String, u32)>,
    pub troubles: Vec<Finding>,
}

fn read_text(path: &str) -> io::Result<String> {
    let source: Box<dyn Read> =
        if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(limits::INPUT_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Cow::into_owned(encoding_rs::UTF_8.decode(&bytes).0))
}

impl Files {
    fn read(&mut self, path: &str) -> String {
        read_text(path).unwrap_or_else(|error| {
            self.troubles
                .push(Finding::error("unreadable", format!("Cannot read {path}: {error}.")));
            String::new()
        })
    }

    pub fn read_all(&mut self, paths: &[String]) -> String {
        let mut joined = String::new();
        for path in paths {
            let text = self.read(path);
            if self.starts.is_empty() {
                self.starts.push((path.clone(), 1));
                joined = text;
            } else if joined.len() <= limits::INPUT_BYTES {
                joined += "\n---\n";
                self.starts.push((path.clone(), joined.lines().count() as u32 + 1));
                joined += &text;
            }
        }
        if self.troubles.is_empty()
            && joined.lines().all(|line| line.trim().is_empty() || line == "---")
        {
            self.troubles.push(Finding::error("no-pods", "The input is empty."));
        }
        joined
    }

    /// Puts the files that `apply -f` names into the command, so that the scenario holds them.
    pub fn inline_into(&mut self, command: &str) -> String {
        let Some(line) = Line::parse(command)
            .ok()
            .filter(|line| line.here_document.is_none() && line.has("filename"))
        else {
            return command.into();
        };
        let texts: Vec<_> = line.values("filename").map(|path| self.read(path)).collect();
        with_manifests(&first_line(command), &texts.join("\n---\n"))
    }

    pub fn place_of(&self, line: u32) -> (Option<&str>, u32) {
        match self.starts.iter().rfind(|(_, start)| *start <= line) {
            Some((path, start)) => ((path != "-").then_some(path), line - start + 1),
            None => (None, line),
        }
    }
}
