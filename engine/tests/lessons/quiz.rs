//! A quiz is the same for everyone who has its seed, and its answers do not depend on luck.

use std::collections::BTreeSet;

use skewlab::playground::lessons::{PageView, WriteQuiz};
use skewlab::playground::sharing::{Content, Share, ShareOptions};

use crate::{ask, check, open};

fn quiz(seed: u32) -> String {
    ask(WriteQuiz(seed)).unwrap()
}

fn pages(seed: u32) -> Vec<PageView> {
    open(&quiz(seed), 0).unwrap().pages
}

#[test]
fn every_answer_holds_on_100_seeds() {
    let mut asked = BTreeSet::new();
    for seed in (0..50).chain([u32::MAX]) {
        let text = quiz(seed);
        let (head, questions) = text.split_once("pages:\n").unwrap();
        let questions = questions.lines().filter(|line| line.starts_with("- "));
        for (question, page) in questions.zip(pages(seed)) {
            if asked.insert(page.text) {
                let alone = open(&format!("{head}pages:\n{question}\n"), 100).unwrap();
                assert_eq!(alone.faults, [""; 0], "{question}");
            }
        }
    }
    assert!(asked.len() > 50, "{}", asked.len());
}

#[test]
fn the_marked_choice_is_what_the_run_gives() {
    let mut places = BTreeSet::new();
    for seed in 1..=10 {
        let text = quiz(seed);
        let lesson = open(&text, 0).unwrap();
        assert!(lesson.is_quiz);
        assert_eq!(lesson.pages.len(), 8);
        for (index, page) in lesson.pages.iter().enumerate() {
            assert_eq!(BTreeSet::from_iter(&page.choices).len(), 4);
            let found = check(&text, index, &page.scenario).remove(0).found;
            assert_eq!(page.choices[page.answer as usize], found, "{}", page.text);
            places.insert(page.answer);
        }
    }
    assert_eq!(places.len(), 4);
}

#[test]
fn each_seed_has_its_own_quiz() {
    let questions = |seed| Vec::from_iter(pages(seed).into_iter().map(|page| page.text));
    assert_eq!(BTreeSet::from_iter((1..=10).map(questions)).len(), 10);
}

#[test]
fn a_shared_quiz_is_the_same_quiz() {
    let shared = ask(Share(Content::Lesson(quiz(7)), ShareOptions::default())).unwrap();
    assert!(shared.fragment.is_some());
    assert_eq!(open(&shared.file, 0).unwrap(), open(&quiz(7), 0).unwrap());
}

/// Teachers hand out addresses, so a seed must keep its questions.
#[test]
fn a_seed_keeps_its_questions() {
    let lines = pages(7).into_iter().map(|page| {
        let answer = &page.choices[page.answer as usize];
        format!("{}\n{answer}, of {}\n", page.text, page.choices.join(" "))
    });
    insta::assert_snapshot!(Vec::from_iter(lines).join("\n"));
}
