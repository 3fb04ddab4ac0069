//! Small pieces of English.

/// "1 pod", "2 pods".
pub fn count(number: u32, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// "a, b and 3 more".
pub fn list_with_more(names: &[String], more: u32) -> String {
    let names = names.join(", ");
    if more == 0 { names } else { format!("{names} and {more} more") }
}
