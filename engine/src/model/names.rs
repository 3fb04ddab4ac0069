//! The syntax of names and labels. Errors are in the API server's words.

type Checked = Result<(), String>;

const NAME_PART: &str = "consist of alphanumeric characters, '-', '_' or '.', and must start and \
    end with an alphanumeric character";

fn is_shaped(text: &str, edge: impl Fn(u8) -> bool, inner: &[u8]) -> bool {
    let bytes = text.as_bytes();
    let ends_fit =
        bytes.first().is_some_and(|c| edge(*c)) && bytes.last().is_some_and(|c| edge(*c));
    ends_fit && bytes.iter().all(|c| edge(*c) || inner.contains(c))
}

fn is_name_part(text: &str) -> bool {
    is_shaped(text, |c| c.is_ascii_alphanumeric(), b"-_.")
}

fn is_dns_label(text: &str) -> bool {
    is_shaped(text, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), b"-")
}

fn at_most(limit: usize, text: &str) -> Checked {
    if text.len() > limit {
        Err(format!("must be no more than {limit} characters"))
    } else {
        Ok(())
    }
}

/// The name of a node, pod or workload.
pub fn subdomain(text: &str) -> Checked {
    at_most(253, text)?;
    if text.split('.').all(is_dns_label) {
        return Ok(());
    }
    Err("a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or \
         '.', and must start and end with an alphanumeric character"
        .into())
}

/// The name of a namespace or container.
pub fn dns_label(text: &str) -> Checked {
    at_most(63, text)?;
    if is_dns_label(text) {
        return Ok(());
    }
    Err("a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and \
         must start and end with an alphanumeric character"
        .into())
}

pub fn label_key(text: &str) -> Checked {
    let name = match text.split_once('/') {
        Some((prefix, name)) => {
            subdomain(prefix).map_err(|why| format!("prefix part {why}"))?;
            name
        }
        None => text,
    };
    at_most(63, name).map_err(|why| format!("name part {why}"))?;
    match name {
        "" => Err("name part must be non-empty".into()),
        _ if is_name_part(name) => Ok(()),
        _ => Err(format!("name part must {NAME_PART}")),
    }
}

pub fn label_value(text: &str) -> Checked {
    at_most(63, text)?;
    if text.is_empty() || is_name_part(text) {
        return Ok(());
    }
    Err(format!("a valid label must be an empty string or {NAME_PART}"))
}

/// Any text as a DNS label, or `None` if nothing of it is left.
pub fn slug(text: &str) -> Option<String> {
    let lower = text.to_ascii_lowercase();
    let words: Vec<_> =
        lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let mut slug = words.join("-");
    slug.truncate(40);
    Some(slug.trim_end_matches('-').to_owned()).filter(|slug| !slug.is_empty())
}
