//! A lesson file, in format 1.

use super::claim::Claim;
use super::excerpt::{self, Change};
use super::trial::Moment;
use super::view::PageView;
use super::{Lesson, Page};
use crate::manifest::Tree;
use crate::model::{Diagnostic, Location, Source};
use crate::simulation::Scenario;
use crate::stored::{self, Fields, Read};

pub(super) const FORMAT: u32 = 1;
pub const MOST_BYTES: usize = 256 << 10;
const MOST_PAGES: usize = 20;
/// Of a page's edits, claims, choices or lit names.
const MOST_ITEMS: usize = 20;

const PAGE_KEYS: [&str; 17] = [
    "title",
    "text",
    "scenario",
    "edit",
    "from",
    "step",
    "light",
    "lines",
    "choices",
    "answer",
    "result",
    "expect",
    "expectThisSeed",
    "compare",
    "goal",
    "hint",
    "solution",
];

impl Lesson {
    pub fn read(text: &str) -> Read<Self> {
        if text.len() > MOST_BYTES {
            return Err(Diagnostic::past_limit("kB in a lesson", MOST_BYTES >> 10).into());
        }
        let tree = stored::parse(text)?;
        match Fields(&tree).number("lesson")? {
            Some(FORMAT) => {}
            Some(newer) if newer > FORMAT => {
                let what = "1. This lesson needs a newer release of Skewlab";
                return Err(Fields(&tree).must_be("lesson", what));
            }
            _ => return Err(Fields(&tree).must_be("lesson", "1 in a lesson file")),
        }
        let fields = Fields::of(&tree, &["lesson", "title", "scenario", "pages", "try"])?;
        let mut scenario = with_scenario(fields, stored::blank())?;
        let trees = fields.list("pages")?.unwrap_or_default();
        if !(1..=MOST_PAGES).contains(&trees.len()) {
            return Err(fields.must_be("pages", &format!("a list of 1 to {MOST_PAGES} pages")));
        }
        let mut pages = Vec::new();
        for tree in trees {
            let page = read_page(Fields::of(tree, &PAGE_KEYS)?, scenario, pages.is_empty())?;
            scenario = page.view.solution.as_ref().unwrap_or(&page.view.scenario).clone();
            pages.push(page);
        }
        Ok(Self { title: required(fields, "title")?, pages, to_try: prose(fields, "try")? })
    }
}

fn read_page(fields: Fields, before: Scenario, is_first: bool) -> Read<Page> {
    let tree = fields.0;
    for key in ["edit", "solution", "expect", "expectThisSeed", "goal", "choices", "light"] {
        if tree.get(key).is_some_and(|it| it.items().len() + it.entries().len() > MOST_ITEMS) {
            return Err(fields.must_be(key, &format!("no longer than {MOST_ITEMS} items")));
        }
    }
    let needs = [
        ("goal", "solution"),
        ("solution", "goal"),
        ("hint", "goal"),
        ("choices", "answer"),
        ("answer", "choices"),
    ];
    for (key, needed) in needs {
        if tree.has(key) && tree.get(needed).is_none_or(Tree::is_blank) {
            return Err(fields.must_be(key, &format!("given together with {needed}")));
        }
    }
    for key in ["expect", "expectThisSeed", "choices", "step", "compare"] {
        if tree.has(key) && tree.has("goal") {
            return Err(fields.must_be(key, "left out beside goal"));
        }
    }
    let compare = fields.flag("compare")?.unwrap_or(false);
    if compare && is_first {
        return Err(fields.must_be("compare", "left out on the first page"));
    }

    let scenario = with_edits(fields, "edit", with_scenario(fields, before)?)?;
    let solution = tree.has("solution").then(|| with_edits(fields, "solution", scenario.clone()));
    let choices = fields.texts("choices")?.unwrap_or_default();
    let answer = fields.number("answer")?.unwrap_or(1);
    if answer == 0 || answer as usize > choices.len().max(1) {
        return Err(fields.must_be("answer", "the number of a choice, counted from 1"));
    }
    let mut claims = Claim::read_all(fields, "expect", true)?;
    claims.extend(Claim::read_all(fields, "expectThisSeed", false)?);
    claims.extend(Claim::read_all(fields, "goal", true)?);
    let view = PageView {
        title: required(fields, "title")?,
        text: prose(fields, "text")?,
        result: prose(fields, "result")?,
        from: 0,
        step: 0,
        light: fields.texts("light")?.unwrap_or_default(),
        lines: lit_lines(fields, &scenario.manifests)?,
        choices,
        answer: answer - 1,
        compare,
        hint: prose(fields, "hint")?,
        solution: solution.transpose()?,
        scenario,
    };
    let step = Moment::read(fields, "step")?.unwrap_or(Moment::End);
    Ok(Page { view, from: Moment::read(fields, "from")?, step, claims })
}

fn with_scenario(fields: Fields, base: Scenario) -> Read<Scenario> {
    match fields.0.get("scenario") {
        Some(tree) => stored::read_scenario(tree, base),
        None => Ok(base),
    }
}

fn with_edits(fields: Fields, key: &str, mut scenario: Scenario) -> Read<Scenario> {
    for tree in fields.list(key)?.unwrap_or_default() {
        let edit = Fields::of(tree, &["replace", "with", "above", "below", "add", "remove"])?;
        let (place, change) = match (edit.text("with")?, edit.text("add")?, tree.entries().len()) {
            (Some(new), _, 2) if tree.has("replace") => ("replace", Change::Replace(new)),
            (_, Some(new), 2) if tree.has("above") => ("above", Change::Above(new)),
            (_, Some(new), 2) if tree.has("below") => ("below", Change::Below(new)),
            (_, _, 1) if tree.has("remove") => ("remove", Change::Remove),
            _ => {
                let forms = "replace and with, above and add, below and add, or remove";
                return Err(edit.must_be("Each edit", forms));
            }
        };
        let changed =
            excerpt::change(&scenario.manifests, &required(edit, place)?, change, MOST_BYTES);
        let what = format!("found in the manifests, and leave them within {} kB", MOST_BYTES >> 10);
        scenario.manifests = changed.ok_or_else(|| edit.must_be(place, &what))?.into();
    }
    Ok(scenario)
}

fn lit_lines(fields: Fields, manifests: &str) -> Read<Option<Location>> {
    let Some(quoted) = fields.text("lines")? else { return Ok(None) };
    let (line, last) = excerpt::lines(manifests, quoted)
        .ok_or_else(|| fields.must_be("lines", "found in the manifests"))?;
    let width = manifests.lines().nth(last as usize - 1).map_or(0, |it| it.encode_utf16().count());
    let end_column = width as u32 + 1;
    Ok(Some(Location { source: Source::Manifests, line, column: 1, end_line: last, end_column }))
}

pub(super) fn prose(fields: Fields, key: &str) -> Read<String> {
    Ok(fields.text(key)?.unwrap_or_default().trim().into())
}

pub(super) fn required(fields: Fields, key: &str) -> Read<String> {
    let text = prose(fields, key)?;
    if text.is_empty() { Err(fields.must_be(key, "given")) } else { Ok(text) }
}
