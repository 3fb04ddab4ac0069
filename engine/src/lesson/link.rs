//! A page's links to further reading.

use super::file::{StoredLink, required};
use super::view::Link;
use crate::stored::{Position, Read};

pub fn read_link(link: StoredLink, position: Position) -> Read<Link> {
    let url = required(link.url, "url", position)?;
    let host = host(&url).ok_or_else(|| {
        position.must_be("url", "an https address, such as https://kubernetes.io/docs/")
    })?;
    Ok(Link { title: required(link.title, "title", position)?, host: host.into(), url })
}

/// The reader is shown the host, so an address in which a browser might find another is refused.
fn host(url: &str) -> Option<&str> {
    let host = url.strip_prefix("https://")?.split(['/', '?', '#']).next()?;
    let is_plain = host.chars().all(|it| it.is_ascii_alphanumeric() || ".-:".contains(it));
    (is_plain && !host.is_empty() && !url.contains(char::is_whitespace)).then_some(host)
}
