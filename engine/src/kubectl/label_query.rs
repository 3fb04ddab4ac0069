//! The syntax of `-l`.

use super::CommandError;
use crate::model::{Operator, Requirement, Selector, names};

pub fn parse(query: &str) -> Result<Selector, CommandError> {
    let mut in_set = false;
    let is_separator = |letter: char| {
        in_set = letter == '(' || in_set && letter != ')';
        letter == ',' && !in_set
    };
    let parts = query.split(is_separator).map(str::trim).filter(|part| !part.is_empty());
    let parsed = parts.map(|part| {
        requirement(part).map_err(|why| {
            CommandError::new(format!("unable to parse requirement {part:?}: {why}"))
        })
    });
    Ok(Selector(parsed.collect::<Result<_, _>>()?))
}

fn requirement(part: &str) -> Result<Requirement, String> {
    let signs = [
        (" notin", Operator::NotIn),
        (" in", Operator::In),
        ("!=", Operator::NotIn),
        ("==", Operator::Equals),
        ("=", Operator::Equals),
        (">", Operator::Gt),
        ("<", Operator::Lt),
    ];
    let found = signs.iter().find_map(|(sign, operator)| Some((part.split_once(sign)?, *operator)));
    let (key, operator, values) = match (found, part.strip_prefix('!')) {
        (Some(((key, values), operator)), _) => (
            key,
            operator,
            values
                .trim()
                .trim_matches(['(', ')'])
                .split(',')
                .map(|value| value.trim().into())
                .collect(),
        ),
        (None, Some(key)) => (key, Operator::DoesNotExist, Vec::new()),
        (None, None) => (part, Operator::Exists, Vec::new()),
    };
    names::label_key(key.trim())?;
    Ok(Requirement { key: key.trim().into(), operator, values })
}
