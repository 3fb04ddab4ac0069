//! Lessons, through the requests that the page makes.
#![cfg(not(target_arch = "wasm32"))]

mod challenges;
mod format;
mod gallery;
mod quiz;

use std::fs;
use std::sync::LazyLock;

use skewlab::playground::lessons::{CheckPage, Fact, LessonView, Listing, OpenLesson, ReadGallery};
use skewlab::playground::{Refusal, Request, Scenario, Session};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../static/lessons");

fn ask<R: Request>(request: R) -> Result<R::Reply, String> {
    Session::default().ask(request).map_err(|Refusal(reason)| reason)
}

fn open(text: &str, seeds: u32) -> Result<LessonView, String> {
    ask(OpenLesson { text: text.into(), seeds })
}

fn check(text: &str, page: usize, scenario: &Scenario) -> Vec<Fact> {
    ask(CheckPage { text: text.into(), page: page as u32, scenario: scenario.clone() }).unwrap()
}

fn file(name: &str) -> String {
    fs::read_to_string(format!("{FOLDER}/{name}.yaml")).unwrap()
}

/// Those that have a file.
fn listings() -> Vec<Listing> {
    let sections = ask(ReadGallery(file("index"))).unwrap();
    let listings = sections.into_iter().flat_map(|section| section.lessons);
    listings.filter(|listing| listing.name != "quiz").collect()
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
