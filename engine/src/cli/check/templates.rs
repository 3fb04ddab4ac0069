//! The Helm template behind a line of rendered manifests, from the `# Source:` comments.

use std::path::{Component, Path, PathBuf};

use crate::model::{Location, Source};

/// From each line on, the template or the lack of one.
pub struct Templates<'a>(Vec<(u32, Option<&'a str>)>);

impl<'a> Templates<'a> {
    pub fn find(manifests: &'a str) -> Self {
        const MARK: &str = "# Source: ";
        let rendered = if manifests.contains(MARK) { manifests } else { "" };
        let lines = (1..).zip(rendered.lines());
        let starts = lines.filter_map(|(number, line)| match line.strip_prefix(MARK) {
            Some(template) => Some((number, Some(template.trim()))),
            None => line.starts_with("---").then_some((number, None)),
        });
        Self(starts.collect())
    }

    pub fn at(&self, location: Location) -> Option<&'a str> {
        let begun = self.0.partition_point(|(line, _)| *line <= location.line);
        self.0[..begun].last().filter(|_| location.source == Source::Manifests)?.1
    }
}

/// Helm's path starts with the chart's name. The chart may be a folder here, be under `charts`,
/// or be the working directory. The path comes from the input, so it may not lead out of these.
pub fn file_of(template: &str) -> Option<PathBuf> {
    let path = Path::new(template);
    if !path.components().all(|part| matches!(part, Component::Normal(_))) {
        return None;
    }
    let places = [path.into(), Path::new("charts").join(path), path.iter().skip(1).collect()];
    places.into_iter().find(|place: &PathBuf| place.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_template_ends_with_its_document() {
        let templates = Templates::find("a: 1\n---\n# Source: c/templates/b.yaml\nb: 1\n---\nc: 1");
        let at = |source, line| {
            templates.at(Location { source, line, column: 1, end_line: line, end_column: 2 })
        };
        let found = [1, 4, 6].map(|line| at(Source::Manifests, line));
        assert_eq!(found, [None, Some("c/templates/b.yaml"), None]);
        assert_eq!(at(Source::Nodes, 4), None);
    }

    #[test]
    fn a_path_stays_under_the_working_directory() {
        assert_eq!(file_of("chart/Cargo.toml"), Some("Cargo.toml".into()));
        assert_eq!(file_of("../Cargo.toml"), None);
    }
}
