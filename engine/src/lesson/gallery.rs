//! The list of the lessons that come with the site.

use serde::Deserialize;

use super::file::{prose, required};
use super::view::{GallerySection, Listing};
use crate::stored::{ParsedFile, Read, WholeNumber};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with the key sections")]
struct GalleryFile {
    sections: Option<Vec<StoredSection>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with the keys title, about and lessons")]
struct StoredSection {
    title: Option<String>,
    about: Option<String>,
    lessons: Option<Vec<StoredListing>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a map with the keys name, title, summary and minutes")]
struct StoredListing {
    name: Option<String>,
    title: Option<String>,
    summary: Option<String>,
    minutes: Option<WholeNumber>,
}

pub fn read_gallery(text: &str) -> Read<Vec<GallerySection>> {
    let parsed = ParsedFile::parse(text)?;
    let file: GalleryFile = parsed.decode()?;
    let mut sections = Vec::new();
    for (index, section) in file.sections.into_iter().flatten().enumerate() {
        let position = parsed.root().key("sections").item(index);
        let mut lessons = Vec::new();
        for (index, lesson) in section.lessons.into_iter().flatten().enumerate() {
            let position = position.key("lessons").item(index);
            lessons.push(Listing {
                name: required(lesson.name, "name", position)?,
                title: required(lesson.title, "title", position)?,
                summary: prose(lesson.summary),
                minutes: lesson.minutes.map(|minutes| minutes.0),
            });
        }
        let title = required(section.title, "title", position)?;
        sections.push(GallerySection { title, about: prose(section.about), lessons });
    }
    Ok(sections)
}
