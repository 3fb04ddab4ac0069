//! Checks a lesson file and works out each page's scenario.

use super::excerpt::{self, ExcerptEdit};
use super::expectation::Expectation;
use super::file::{FORMAT, LessonFile, LessonFormat, StoredEdit, StoredPage, prose, required};
use super::link::read_link;
use super::trial::PageStep;
use super::view::PageView;
use super::{Lesson, LessonPage};
use crate::model::{Diagnostic, Location, Source};
use crate::simulation::Scenario;
use crate::stored::{self, ParsedFile, Position, Read};

pub const MOST_BYTES: usize = 256 << 10;
const MOST_PAGES: usize = 20;
/// Of a page's edits, expectations, choices, links or lit names.
const MOST_ITEMS: usize = 20;

impl Lesson {
    pub fn read(text: &str) -> Read<Self> {
        if text.len() > MOST_BYTES {
            return Err(Diagnostic::past_limit("kB in a lesson", MOST_BYTES >> 10).into());
        }
        let parsed = ParsedFile::parse(text)?;
        let root = parsed.root();
        match parsed.decode::<LessonFormat>()?.lesson.map(|format| format.0) {
            Some(FORMAT) => {}
            Some(newer) if newer > FORMAT => {
                return Err(
                    root.must_be("lesson", "1. This lesson needs a newer release of Skewlab")
                );
            }
            _ => return Err(root.must_be("lesson", "1 in a lesson file")),
        }
        let file: LessonFile = parsed.decode()?;
        let mut scenario =
            file.scenario.unwrap_or_default().apply_to(stored::blank(), root.key("scenario"))?;
        let stored_pages = file.pages.unwrap_or_default();
        if !(1..=MOST_PAGES).contains(&stored_pages.len()) {
            return Err(root.must_be("pages", &format!("a list of 1 to {MOST_PAGES} pages")));
        }
        let mut pages = Vec::new();
        for (index, page) in stored_pages.into_iter().enumerate() {
            let position = root.key("pages").item(index);
            check_lengths(&page, position)?;
            check_combinations(&page, position)?;
            let page = read_page(page, scenario, position)?;
            if page.view.compare && index == 0 {
                return Err(position.must_be("compare", "left out on the first page"));
            }
            scenario = page.view.solution.as_ref().unwrap_or(&page.view.scenario).clone();
            pages.push(page);
        }
        let is_quiz = file.quiz.is_some_and(|quiz| quiz.0);
        if is_quiz && pages.iter().all(|page| page.view.choices.is_empty()) {
            return Err(root.must_be("quiz", "left out if no page has choices"));
        }
        Ok(Self {
            title: required(file.title, "title", root)?,
            is_quiz,
            pages,
            to_try: prose(file.to_try),
        })
    }
}

fn check_lengths(page: &StoredPage, position: Position) -> Read<()> {
    let lengths = [
        ("edit", page.edit.iter().flatten().count()),
        ("solution", page.solution.iter().flatten().count()),
        ("expect", page.expect.iter().flatten().count()),
        ("expectThisSeed", page.expect_this_seed.iter().flatten().count()),
        ("goal", page.goal.iter().flatten().count()),
        ("choices", page.choices.iter().flatten().count()),
        ("links", page.links.iter().flatten().count()),
        ("light", page.light.iter().flatten().count()),
    ];
    match lengths.iter().find(|(_, length)| *length > MOST_ITEMS) {
        Some((key, _)) => Err(position.must_be(key, &format!("no longer than {MOST_ITEMS} items"))),
        None => Ok(()),
    }
}

fn check_combinations(page: &StoredPage, position: Position) -> Read<()> {
    let lacks_goal = page.goal.as_ref().is_none_or(|goal| goal.is_empty());
    let lacks_solution = page.solution.as_ref().is_none_or(Vec::is_empty);
    let lacks_choices = page.choices.as_ref().is_none_or(Vec::is_empty);
    let incomplete = [
        ("goal", "solution", page.goal.is_some() && lacks_solution),
        ("solution", "goal", page.solution.is_some() && lacks_goal),
        ("hint", "goal", page.hint.is_some() && lacks_goal),
        ("choices", "answer", page.choices.is_some() && page.answer.is_none()),
        ("answer", "choices", page.answer.is_some() && lacks_choices),
    ];
    if let Some((key, needed, _)) = incomplete.iter().find(|(.., is_incomplete)| *is_incomplete) {
        return Err(position.must_be(key, &format!("given together with {needed}")));
    }
    let not_for_challenges = [
        ("expect", page.expect.is_some()),
        ("expectThisSeed", page.expect_this_seed.is_some()),
        ("choices", page.choices.is_some()),
        ("step", page.step.is_some()),
        ("compare", page.compare.is_some()),
    ];
    match not_for_challenges.iter().find(|(_, is_given)| *is_given && page.goal.is_some()) {
        Some((key, _)) => Err(position.must_be(key, "left out beside goal")),
        None => Ok(()),
    }
}

fn read_page(page: StoredPage, before: Scenario, position: Position) -> Read<LessonPage> {
    let scenario = page.scenario.unwrap_or_default().apply_to(before, position.key("scenario"))?;
    let scenario = with_edits(scenario, page.edit.unwrap_or_default(), position.key("edit"))?;
    let solution =
        page.solution.map(|edits| with_edits(scenario.clone(), edits, position.key("solution")));
    let choices = page.choices.unwrap_or_default();
    let answer = page.answer.map_or(1, |answer| answer.0);
    if answer == 0 || answer as usize > choices.len().max(1) {
        return Err(position.must_be("answer", "the number of a choice, counted from 1"));
    }
    let mut expectations = Vec::new();
    for (key, stated, is_certain) in [
        ("expect", page.expect, true),
        ("expectThisSeed", page.expect_this_seed, false),
        ("goal", page.goal, true),
    ] {
        for (label, wanted) in stated.into_iter().flatten() {
            let expectation = Expectation::new(&label, &wanted.unwrap_or_default(), is_certain);
            expectations
                .push(expectation.map_err(|message| position.key(key).error(&label, message))?);
        }
    }
    let lines = page.lines.map(|quoted| {
        lit_lines(&scenario.manifests, &quoted)
            .ok_or_else(|| position.must_be("lines", "found in the manifests"))
    });
    let links = page.links.into_iter().flatten().enumerate();
    let links = links.map(|(index, link)| read_link(link, position.key("links").item(index)));
    let view = PageView {
        title: required(page.title, "title", position)?,
        text: prose(page.text),
        result: prose(page.result),
        from: 0,
        step: 0,
        light: page.light.unwrap_or_default(),
        lines: lines.transpose()?,
        choices,
        answer: answer - 1,
        compare: page.compare.is_some_and(|compare| compare.0),
        hint: prose(page.hint),
        solution: solution.transpose()?,
        links: links.collect::<Read<_>>()?,
        scenario,
    };
    Ok(LessonPage { view, from: page.from, step: page.step.unwrap_or(PageStep::End), expectations })
}

fn with_edits(mut scenario: Scenario, edits: Vec<StoredEdit>, list: Position) -> Read<Scenario> {
    for (index, edit) in edits.into_iter().enumerate() {
        let position = list.item(index);
        let StoredEdit { replace, with, above, below, add, remove } = edit;
        let (key, quoted, change) = match (replace, above, below, remove, &with, &add) {
            (Some(old), None, None, None, Some(new), None) => {
                ("replace", old, ExcerptEdit::Replace(new))
            }
            (None, Some(old), None, None, None, Some(new)) => {
                ("above", old, ExcerptEdit::Above(new))
            }
            (None, None, Some(old), None, None, Some(new)) => {
                ("below", old, ExcerptEdit::Below(new))
            }
            (None, None, None, Some(old), None, None) => ("remove", old, ExcerptEdit::Remove),
            _ => {
                let forms = "replace and with, above and add, below and add, or remove";
                return Err(position.must_be("Each edit", forms));
            }
        };
        let quoted = required(Some(quoted), key, position)?;
        let changed = excerpt::change(&scenario.manifests, &quoted, change, MOST_BYTES);
        let what = format!("found in the manifests, and leave them within {} kB", MOST_BYTES >> 10);
        scenario.manifests = changed.ok_or_else(|| position.must_be(key, &what))?.into();
    }
    Ok(scenario)
}

fn lit_lines(manifests: &str, quoted: &str) -> Option<Location> {
    let (line, last) = excerpt::lines(manifests, quoted)?;
    let width = manifests.lines().nth(last as usize - 1).map_or(0, |it| it.encode_utf16().count());
    let end_column = width as u32 + 1;
    Some(Location { source: Source::Manifests, line, column: 1, end_line: last, end_column })
}
