//! The list of the lessons that come with the site.

use super::read::{prose, required};
use super::view::{Listing, Section};
use crate::stored::{self, Fields, Read};

pub fn read_gallery(text: &str) -> Read<Vec<Section>> {
    let tree = stored::parse(text)?;
    let mut sections = Vec::new();
    for section in Fields::of(&tree, &["sections"])?.list("sections")?.unwrap_or_default() {
        let section = Fields::of(section, &["title", "about", "lessons"])?;
        let mut lessons = Vec::new();
        for lesson in section.list("lessons")?.unwrap_or_default() {
            let lesson = Fields::of(lesson, &["name", "title", "summary"])?;
            lessons.push(Listing {
                name: required(lesson, "name")?,
                title: required(lesson, "title")?,
                summary: prose(lesson, "summary")?,
            });
        }
        let (title, about) = (required(section, "title")?, prose(section, "about")?);
        sections.push(Section { title, about, lessons });
    }
    Ok(sections)
}
