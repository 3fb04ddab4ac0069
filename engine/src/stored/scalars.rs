//! Numbers and booleans in a file. They are read from their spelling, with or without quotes.

use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::manifest::truth_of;

/// Reads a scalar with `parse`. `expected` ends the sentence "KEY must be".
pub fn parse_scalar<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    expected: &str,
    parse: impl FnOnce(&str) -> Option<T>,
) -> Result<T, D::Error> {
    let parsed = String::deserialize(deserializer).ok().and_then(|word| parse(&word));
    parsed.ok_or_else(|| D::Error::invalid_value(Unexpected::Other("value"), &expected))
}

/// A decimal number, even with a leading zero.
#[derive(Clone, Copy, Serialize)]
pub struct WholeNumber(pub u32);

impl<'de> Deserialize<'de> for WholeNumber {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let expected = format!("a whole number from 0 to {}", u32::MAX);
        parse_scalar(deserializer, &expected, |word| word.parse().ok().map(Self))
    }
}

#[derive(Clone, Copy)]
pub struct Seed(pub u64);

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let expected = format!("a whole number from 0 to {}", u64::MAX);
        parse_scalar(deserializer, &expected, |word| word.parse().ok().map(Self))
    }
}

impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Many YAML readers round an integer that is larger than an i64.
        match i64::try_from(self.0) {
            Ok(seed) => serializer.serialize_i64(seed),
            Err(_) => serializer.collect_str(&self.0),
        }
    }
}

/// Any of YAML 1.1's booleans, such as `yes` or `off`.
#[derive(Clone, Copy, Serialize)]
pub struct Boolean(pub bool);

impl<'de> Deserialize<'de> for Boolean {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse_scalar(deserializer, "true or false", |word| truth_of(word).map(Self))
    }
}
