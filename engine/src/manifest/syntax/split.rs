//! Finds the documents in a paste, between separators, fences, prompts and prose.

use std::ops::Range;

use super::prose;

pub struct Region {
    pub kind: RegionKind,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum RegionKind {
    Manifest,
    Prose,
    /// kubectl's table or describe output.
    Printout,
    /// Part of a manifest that an article also gives whole.
    Excerpt,
    Terraform,
}

#[derive(Default)]
struct Splitter {
    regions: Vec<Region>,
    start: usize,
    /// What the open region is, and the indentation of its first line.
    open: Option<(RegionKind, usize)>,
    /// The indentation of a line that began a `|` or `>` scalar, inside which nothing is a marker.
    block_scalar: Option<usize>,
    /// Inside a fence that holds a diagram or a program.
    in_other_language: bool,
    /// The open region has an `apiVersion` or a `kind`.
    is_object: bool,
    has_prose: bool,
    follows_blank_line: bool,
}

pub fn regions(text: &str) -> Vec<Region> {
    let mut splitter = Splitter::default();
    let mut offset = 0;
    for line in text.split_inclusive('\n') {
        splitter.take(line, offset);
        offset += line.len();
    }
    splitter.close(offset, offset);
    let mut regions = splitter.regions;
    if regions.iter().any(|region| matches!(region.kind, RegionKind::Prose | RegionKind::Terraform))
    {
        pick_from_article(text, &mut regions);
    }
    regions
}

/// "Note: ..." in an article looks like YAML, so amid prose a region must earn its place.
fn pick_from_article(text: &str, regions: &mut [Region]) {
    let has_key = |region: &Region, key: &str| {
        let mut words = text[region.range.clone()].split([' ', '\n', '{', ',']);
        words.any(|word| word.split_once(':').is_some_and(|(own, _)| own.trim_matches('"') == key))
    };
    let is_manifest = |region: &Region| region.kind == RegionKind::Manifest;
    // Documentation lists the fields with values such as `<integer>`.
    let is_outline = |region: &Region| {
        ["maxSkew: <", "topologyKey: <"].iter().any(|it| text[region.range.clone()].contains(it))
    };
    let is_object = |region: &Region| {
        is_manifest(region)
            && !is_outline(region)
            && (has_key(region, "kind") || has_key(region, "items"))
    };
    let objects_have = |key| regions.iter().any(|it| is_object(it) && has_key(it, key));
    let (has_workload, has_constraints) = (objects_have("containers"), objects_have("topologyKey"));
    for region in regions.iter_mut().filter(|region| is_manifest(region)) {
        let follows_separator = text[..region.range.start].trim_end().ends_with("---");
        // Constraints that no whole object has are what the article is about.
        let adds_constraints =
            !has_constraints && has_key(region, "topologyKey") && !is_outline(region);
        if !prose::has_manifest_key(&text[region.range.clone()]) {
            region.kind = RegionKind::Prose;
        } else if has_workload && !adds_constraints && !follows_separator && !is_object(region) {
            region.kind = RegionKind::Excerpt;
        }
    }
    if regions.iter().any(is_manifest) {
        let programs = regions.iter_mut().filter(|region| region.kind == RegionKind::Terraform);
        programs.for_each(|region| region.kind = RegionKind::Prose);
    }
}

impl Splitter {
    fn take(&mut self, line: &str, offset: usize) {
        let content = line.trim_ascii();
        let indent = line.len() - line.trim_ascii_start().len();
        let next = offset + line.len();
        let follows_blank_line =
            std::mem::replace(&mut self.follows_blank_line, content.is_empty());
        if content.is_empty() || self.block_scalar.is_some_and(|outer| indent > outer) {
            return;
        }
        self.block_scalar = None;
        if let Some(language) = content.strip_prefix("```").or_else(|| content.strip_prefix("~~~"))
        {
            self.close(offset, next);
            self.in_other_language = prose::is_other_language(language);
            return;
        }
        let kind = self.open.map(|(kind, _)| kind);
        if let Some((RegionKind::Terraform, base)) = self.open
            && (indent > base || content == "}")
        {
            return;
        }
        let in_manifest = kind == Some(RegionKind::Manifest);
        if !in_manifest || self.open.is_some_and(|(_, base)| indent <= base) {
            if let Some(rest) = separator(content) {
                let inline = !rest.is_empty() && !rest.starts_with('#');
                self.close(offset, if inline { offset + indent + 3 } else { next });
                self.open = inline.then_some((RegionKind::Manifest, indent));
                return;
            }
            if is_shell_line(content) || content.starts_with("%YAML") {
                return self.close(offset, next);
            }
            if content.starts_with('#') {
                return;
            }
            let found = self.classify(content, kind, follows_blank_line);
            if Some(found) != kind {
                if kind.is_some() {
                    self.close(offset, offset);
                }
                self.open = Some((found, indent));
            }
            self.has_prose |= found == RegionKind::Prose;
            self.is_object |= content.starts_with("apiVersion:") || content.starts_with("kind:");
        }
        if opens_block_scalar(content) {
            self.block_scalar = Some(indent);
        }
    }

    fn classify(
        &self,
        content: &str,
        open: Option<RegionKind>,
        starts_paragraph: bool,
    ) -> RegionKind {
        let starts_data =
            is_key_line(content) || content.starts_with(['{', '[']) && !content.contains("](");
        let is_yaml = starts_data || content.starts_with(['-', '"', '\'', '}', ']', '&', '!', ',']);
        let is_sentence = || {
            content.split(' ').count() > 3
                || content.contains(' ') && content.ends_with(['.', ':', '!', '?'])
        };
        let is_diagram = content.starts_with("graph ") || content.starts_with("flowchart ");
        let first_keys = ["apiVersion", "kind:", "spec:", "topologySpreadConstraints:"];
        let opens_manifest = first_keys.iter().any(|key| content.starts_with(key));
        match open {
            _ if prose::opens_terraform_block(content) => RegionKind::Terraform,
            _ if self.in_other_language || is_diagram => RegionKind::Prose,
            _ if is_printout_head(content) => RegionKind::Printout,
            Some(RegionKind::Printout) if !opens_manifest => RegionKind::Printout,
            Some(RegionKind::Prose | RegionKind::Terraform)
                if !starts_data || prose::is_remark(content) || prose::is_caption(content) =>
            {
                RegionKind::Prose
            }
            Some(RegionKind::Manifest)
                if starts_paragraph && self.ends_manifest(content, is_yaml) =>
            {
                RegionKind::Prose
            }
            Some(RegionKind::Manifest) if !is_yaml && is_sentence() => RegionKind::Prose,
            None if !is_yaml => RegionKind::Prose,
            _ => RegionKind::Manifest,
        }
    }

    /// Whether an article goes on with this line, after a manifest and a blank line.
    fn ends_manifest(&self, content: &str, is_yaml: bool) -> bool {
        let is_heading = !is_yaml && !content.contains([':', '=']);
        let is_text = is_heading || prose::is_remark(content) || prose::is_bullet(content);
        (self.is_object || self.has_prose) && is_text
            || self.has_prose && prose::is_caption(content)
    }

    fn close(&mut self, end: usize, next_start: usize) {
        self.is_object = false;
        if let Some((kind, _)) = self.open.take() {
            self.regions.push(Region { kind, range: self.start..end });
        }
        self.start = next_start;
    }
}

/// What follows a `---` or `...` marker on its line.
fn separator(content: &str) -> Option<&str> {
    let rest = content.strip_prefix("---").or_else(|| content.strip_prefix("..."))?;
    (rest.is_empty() || rest.starts_with([' ', '\t'])).then(|| rest.trim_start())
}

/// `key:` or `- key:`.
fn is_key_line(content: &str) -> bool {
    let content = content.trim_start_matches(['-', ' ']);
    let end = content.find(|c: char| !c.is_ascii_alphanumeric() && !"._/-<\"'".contains(c));
    let rest =
        end.filter(|end| *end > 0).and_then(|end| content[end..].trim_start().strip_prefix(':'));
    rest.is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', '\t']))
}

fn opens_block_scalar(content: &str) -> bool {
    let header = content.trim_end_matches(|c: char| c.is_ascii_digit() || c == '-' || c == '+');
    header
        .strip_suffix(['|', '>'])
        .is_some_and(|before| before.ends_with(' ') && before.trim_end().ends_with([':', '-']))
}

fn is_shell_line(content: &str) -> bool {
    if content.starts_with(['#', '-', '{', '[', '"']) && !content.contains('@')
        || is_key_line(content)
    {
        return false;
    }
    let first_word = content.split(' ').next().unwrap_or_default();
    let is_program = ["kubectl", "k", "oc", "helm", "kustomize", "cat"].contains(&first_word);
    let is_prompt = ["$", "%", ">", "❯", "➜", "PS"].contains(&first_word);
    let is_login = first_word.contains('@')
        && !content.starts_with(['#', '-', '{', '"'])
        && !content.starts_with("[{")
        && content.split(' ').take(3).any(|word| word.ends_with(['$', '#', '%']));
    is_program || is_prompt || is_login || content == "EOF"
}

fn is_printout_head(content: &str) -> bool {
    let is_table =
        ["NAME  ", "NAMESPACE  ", "LAST SEEN  "].iter().any(|head| content.starts_with(head));
    is_table || content.starts_with("Name:  ") || content == "Events:"
}
