//! Small pieces of English.

use leptos::prelude::*;

/// Keeping a longer name whole would leave half a line empty.
const LONGEST_UNBROKEN: usize = 28;

/// "1 pod", "2 pods".
pub fn count(number: u32, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and 3 more".
pub fn list_with_more(names: &[String], more: u32) -> String {
    let names = names.join(", ");
    if more == 0 { names } else { format!("{names} and {more} more") }
}

/// A sentence in which a name such as gpu-a1 is not broken at its hyphen.
pub fn prose(text: &str) -> impl IntoView + use<> {
    let (mut pieces, mut plain) = (Vec::new(), String::new());
    for word in text.split_inclusive(' ') {
        let name = word.trim_end();
        if name.contains('-') && name.len() <= LONGEST_UNBROKEN {
            pieces
                .push((std::mem::replace(&mut plain, word[name.len()..].into()), name.to_owned()));
        } else {
            plain += word;
        }
    }
    let pieces = pieces
        .into_iter()
        .map(|(before, name)| view! { {before} <span class="unbroken">{name}</span> })
        .collect_view();
    view! { {pieces} {plain} }
}

/// A text without spaces, which may be broken after any of the `marks`.
pub fn breakable(text: &str, marks: &[char]) -> impl IntoView + use<> {
    text.split_inclusive(marks).map(|piece| view! { {piece.to_owned()} <wbr /> }).collect_view()
}
