//! The key `expect`: a map of measures to values, a `measure: value` text, or a list of either.

use std::fmt;

use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

/// It is written as a list of texts, since a measure may be there twice.
#[derive(Serialize)]
pub(super) struct StoredExpect(pub Vec<String>);

impl<'de> Deserialize<'de> for StoredExpect {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ExpectVisitor).map(Self)
    }
}

struct ExpectVisitor;

impl<'de> Visitor<'de> for ExpectVisitor {
    type Value = Vec<String>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a measure and its value, as in \"running: at least 6\"")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(vec![text.into()])
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        let mut statements = Vec::new();
        while let Some(StoredExpect(more)) = items.next_element()? {
            statements.extend(more);
        }
        Ok(statements)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut statements = Vec::new();
        while let Some((measure, value)) = entries.next_entry::<String, String>()? {
            statements.push(format!("{measure}: {value}"));
        }
        Ok(statements)
    }
}
