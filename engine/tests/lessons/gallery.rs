//! Every lesson that comes with the site says what the engine does.

use std::fs;

use skewlab::playground::lessons::ReadGallery;
use skewlab::playground::{FrameRequest, GetFrame, Group, Load, Session};

use crate::{FOLDER, ask, check, file, lessons, listings, open};

const SEEDS: u32 = 100;

/// Such as 2-1-0.
fn distributions(prose: &str) -> impl Iterator<Item = &str> {
    let runs_of_digits = prose.split(|c: char| !c.is_ascii_digit() && c != '-');
    runs_of_digits.filter(|word| word.trim_matches('-').contains('-'))
}

#[test]
fn every_stated_result_holds_and_every_challenge_needs_its_solution() {
    let mut faults = Vec::new();
    for listing in listings() {
        let found = open(&file(&listing.name), SEEDS).map_or_else(|it| vec![it], |it| it.faults);
        faults.extend(found.iter().map(|fault| format!("{}: {fault}", listing.name)));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn the_index_lists_each_file_once_under_its_title() {
    let mut listed: Vec<_> = listings().iter().map(|it| format!("{}.yaml", it.name)).collect();
    listed.push("index.yaml".into());
    listed.sort();
    let entries = fs::read_dir(FOLDER).unwrap();
    let mut files: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    files.sort();
    assert_eq!(listed, files);
    for (listing, (_, _, lesson)) in listings().iter().zip(lessons()) {
        assert_eq!(listing.title, lesson.title);
    }
}

#[test]
fn every_page_states_a_result_and_every_lesson_ends_with_something_to_try() {
    for (name, text, lesson) in lessons() {
        assert!(!lesson.to_try.is_empty(), "{name}");
        for (index, page) in lesson.pages.iter().enumerate() {
            assert!(!page.result.is_empty(), "{name}: {}", page.title);
            assert!(!check(&text, index, &page.scenario).is_empty(), "{name}: {}", page.title);
        }
    }
}

#[test]
fn each_distribution_in_a_result_is_one_that_is_checked() {
    for (name, text, lesson) in lessons() {
        for (index, page) in lesson.pages.iter().enumerate() {
            let facts = check(&text, index, &page.scenario);
            for said in distributions(&page.result) {
                assert!(facts.iter().any(|fact| fact.wanted == said), "{name}: {said}");
            }
        }
    }
}

#[test]
fn each_distribution_in_a_result_is_in_the_order_of_the_picture() {
    for (name, text, lesson) in lessons() {
        let unsorted = text.replace("    pods per ", "    pods across ");
        for (index, page) in lesson.pages.iter().enumerate() {
            let facts = check(&unsorted, index, page.solution.as_ref().unwrap_or(&page.scenario));
            for said in distributions(&page.result) {
                assert!(facts.iter().any(|fact| fact.found == said), "{name}: {said}");
            }
        }
    }
}

#[test]
fn the_course_takes_an_hour_and_each_lesson_has_a_guess_and_something_to_write() {
    let course = ask(ReadGallery(file("index"))).unwrap().remove(0).lessons;
    assert_eq!(course.iter().map(|listed| listed.minutes.unwrap()).sum::<u32>(), 60);
    let (quiz, course) = course.split_last().unwrap();
    assert_eq!((&*quiz.name, course.len()), ("quiz", 8));
    let manual = include_str!("../../../docs/teaching.md");
    for listed in course {
        let pages = open(&file(&listed.name), 0).unwrap().pages;
        assert!(pages.iter().any(|page| !page.choices.is_empty()), "{}", listed.name);
        assert!(pages.iter().any(|page| page.solution.is_some()), "{}", listed.name);
        assert!(pages.iter().any(|page| !page.links.is_empty()), "{}", listed.name);
        let row = format!("| {} | `{}` | {} |", listed.title, listed.name, listed.minutes.unwrap());
        assert!(manual.contains(&row), "{row}");
    }
}

#[test]
fn before_and_after_differ() {
    for (name, text, lesson) in lessons() {
        for (index, page) in lesson.pages.iter().enumerate().filter(|(_, page)| page.compare) {
            let facts = check(&text, index, &page.scenario);
            let differs = facts.iter().any(|fact| *fact.before.as_ref().unwrap() != fact.found);
            assert!(differs, "{name}: {}", page.title);
        }
    }
}

#[test]
fn what_is_put_down_to_luck_does_vary() {
    for (name, text, _) in lessons().filter(|(_, text, _)| text.contains("expectThisSeed")) {
        let as_certain = text.replace("  expectThisSeed:\n", "");
        assert!(!open(&as_certain, SEEDS).unwrap().faults.is_empty(), "{name}");
    }
}

#[test]
fn each_lit_name_is_in_the_picture() {
    fn has(group: &Group, name: &str) -> bool {
        group.title == name
            || group.nodes.iter().any(|node| node.name == name)
            || group.groups.iter().any(|inner| has(inner, name))
    }
    for (lesson_name, _, lesson) in lessons() {
        for page in lesson.pages {
            let mut session = Session::default();
            session.ask(Load(page.scenario)).unwrap();
            let request = FrameRequest { step: page.step, ..FrameRequest::default() };
            let Ok(frame) = session.ask(GetFrame(request)) else {
                panic!("{lesson_name}: {} has no picture", page.title)
            };
            for name in page.light {
                let is_pending = name == "Pending" && !frame.pending.shown.is_empty();
                assert!(is_pending || has(&frame.root, &name), "{lesson_name}: {name}");
            }
        }
    }
}
