//! Lessons, through the requests that the page makes.
#![cfg(not(target_arch = "wasm32"))]

mod challenges;
mod format;
mod gallery;

use std::fs;
use std::sync::LazyLock;

use skewlab::playground::lessons::{Answer, Fact, LessonView, Listing, Question};
use skewlab::playground::{Request, Response, Scenario, Session};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../static/lessons");

fn ask(question: Question) -> Result<Answer, String> {
    match Session::default().answer(Request::Lessons(question.into())) {
        Response::Lessons(answer) => Ok(*answer),
        Response::Refused(reason) => Err(reason),
        other => panic!("{other:?}"),
    }
}

fn open(text: &str, seeds: u32) -> Result<LessonView, String> {
    match ask(Question::Open { text: text.into(), seeds })? {
        Answer::Lesson(lesson) => Ok(lesson),
        other => panic!("{other:?}"),
    }
}

fn check(text: &str, page: usize, scenario: &Scenario) -> Vec<Fact> {
    match ask(Question::Check { text: text.into(), page: page as u32, scenario: scenario.clone() })
    {
        Ok(Answer::Facts(facts)) => facts,
        other => panic!("{other:?}"),
    }
}

fn file(name: &str) -> String {
    fs::read_to_string(format!("{FOLDER}/{name}.yaml")).unwrap()
}

fn listings() -> Vec<Listing> {
    let Ok(Answer::Gallery(sections)) = ask(Question::Gallery(file("index"))) else {
        panic!("the index cannot be read")
    };
    sections.into_iter().flat_map(|section| section.lessons).collect()
}

/// Each lesson of the gallery, with its name and its text.
fn lessons() -> impl Iterator<Item = (String, String, LessonView)> {
    static OPENED: LazyLock<Vec<(String, String, LessonView)>> = LazyLock::new(|| {
        let opened = listings().into_iter().map(|Listing { name, .. }| {
            let text = file(&name);
            let lesson = open(&text, 0).unwrap_or_else(|reason| panic!("{name}: {reason}"));
            (name, text, lesson)
        });
        opened.collect()
    });
    OPENED.iter().cloned()
}
