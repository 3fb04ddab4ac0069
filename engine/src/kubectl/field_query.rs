//! The syntax of `--field-selector`.

use super::{CommandError, CommandLine};

/// Each term is a field, whether it must be equal, and a value.
pub struct FieldQuery<'a>(Vec<(&'a str, bool, &'a str)>);

impl<'a> FieldQuery<'a> {
    /// The API server selects by only a few `fields` of each resource.
    pub fn of(line: &'a CommandLine, fields: &[&str]) -> Result<Self, CommandError> {
        let term = |text: &'a str| {
            let signs = [("!=", false), ("==", true), ("=", true)];
            let found = signs.iter().find_map(|(sign, is)| Some((text.split_once(sign)?, *is)));
            let ((field, value), is_equal) = found.ok_or_else(|| {
                CommandError::new(format!("invalid field selector {text:?}: write field=value"))
            })?;
            if !fields.contains(&field) {
                let all = fields.join(", ");
                let message = format!("field label not supported: {field}. These are: {all}.");
                return Err(line.unknown(message, field, fields.iter().copied()));
            }
            Ok((field, is_equal, value))
        };
        let terms = line.value("field-selector").unwrap_or_default().split(',');
        terms.filter(|text| !text.is_empty()).map(term).collect::<Result<_, _>>().map(Self)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, value_of: impl Fn(&str) -> String) -> bool {
        self.0.iter().all(|(field, is_equal, value)| (value_of(field) == *value) == *is_equal)
    }
}
