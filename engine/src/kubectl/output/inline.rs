//! Keeps a user's text on its own line, and in its own place there.

/// Control characters, Unicode's line and paragraph separators, and its direction marks.
pub fn breaks_layout(letter: char) -> bool {
    letter.is_control()
        || matches!(
            letter,
            '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}'
        )
}

/// A name that the API server would refuse is still simulated, so any name may hold these.
pub fn inline(text: &str) -> String {
    text.replace(breaks_layout, "\u{fffd}")
}
