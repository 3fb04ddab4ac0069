//! Builds trees from JSON. Strings are borrowed from the text, so their addresses say where they are.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::{Parsed, Receiver, too_deep, too_large};
use crate::manifest::{Entry, Finding, Scalar, Tree, Value, limits};
use crate::model::{Span, Text};

/// The JSON values that follow one another in `text`, checked but not yet built.
pub fn values(text: &str, document: Span) -> Parsed<Vec<&RawValue>> {
    let values = serde_json::Deserializer::from_str(text).into_iter().collect::<Result<_, _>>();
    values.map_err(|error| syntax(text, document.start as usize, document, &error))
}

pub fn parse(text: &str, value: &RawValue, receiver: &mut Receiver) -> Parsed<()> {
    let mut builder = Builder { text, receiver, position: 0, values: 0, trouble: None };
    let tree = builder.build(value, 0)?;
    builder.receiver.finish(tree);
    Ok(())
}

fn syntax(text: &str, base: usize, document: Span, error: &serde_json::Error) -> Box<Finding> {
    let lines_before: usize =
        text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
    let end = base + (lines_before + error.column()).min(text.trim_end().len());
    let full = error.to_string();
    let finding = match full.split(" at line ").next() {
        Some(what) if !error.is_eof() => {
            Finding::error("syntax", format!("Not valid JSON: {what}."))
        }
        _ => Finding::error("syntax", "Not valid JSON: it is cut off before its end."),
    };
    finding.at(Span::new(document.source, end.saturating_sub(1).max(base)..end)).into()
}

struct Builder<'a, 'b> {
    text: &'a str,
    receiver: &'a mut Receiver<'b>,
    /// The end of the last string, which stands in for values that have no address.
    position: usize,
    values: usize,
    trouble: Option<Box<Finding>>,
}

impl Builder<'_, '_> {
    fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    fn build(&mut self, raw: &RawValue, depth: usize) -> Parsed<Tree> {
        self.position = self.offset_of(raw.get());
        let span = self.receiver.span(self.position, self.position + raw.get().len());
        let seed = Seed { builder: self, depth, streams: depth == 0 };
        match seed.deserialize(&mut serde_json::Deserializer::from_str(raw.get())) {
            Ok(tree) => Ok(Tree { span, ..tree }),
            Err(error) => Err(self
                .trouble
                .take()
                .unwrap_or_else(|| syntax(raw.get(), span.start as usize, span, &error))),
        }
    }

    fn here(&self) -> Span {
        self.receiver.span(self.position, self.position)
    }

    fn fail<E: de::Error>(&mut self, trouble: Box<Finding>) -> E {
        self.trouble = Some(trouble);
        E::custom("stopped")
    }
}

struct Seed<'s, 'a, 'b> {
    builder: &'s mut Builder<'a, 'b>,
    depth: usize,
    /// Set for the lists whose items may be whole objects.
    streams: bool,
}

impl<'a, 'b> Seed<'_, 'a, 'b> {
    fn inner(&mut self, streams: bool) -> Seed<'_, 'a, 'b> {
        Seed { builder: self.builder, depth: self.depth + 1, streams }
    }

    fn scalar<E>(self, scalar: Scalar, word: impl fmt::Display) -> Result<Tree, E> {
        Ok(Tree {
            value: Value::Scalar(scalar, smol_str::format_smolstr!("{word}")),
            span: self.builder.here(),
        })
    }
}

impl<'de> DeserializeSeed<'de> for Seed<'_, '_, '_> {
    type Value = Tree;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Tree, D::Error> {
        self.builder.values += 1;
        if self.depth > limits::DEPTH {
            return Err(self.builder.fail(too_deep(self.builder.here())));
        }
        if self.builder.values > limits::VALUES {
            return Err(self.builder.fail(too_large(self.builder.here())));
        }
        input.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seed<'_, '_, '_> {
    type Value = Tree;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a JSON value")
    }

    fn visit_unit<E>(self) -> Result<Tree, E> {
        Ok(Tree { value: Value::Null, span: self.builder.here() })
    }

    fn visit_bool<E>(self, truth: bool) -> Result<Tree, E> {
        self.scalar(Scalar::Bool, truth)
    }

    fn visit_i64<E>(self, number: i64) -> Result<Tree, E> {
        self.scalar(Scalar::Number, number)
    }

    fn visit_u64<E>(self, number: u64) -> Result<Tree, E> {
        self.scalar(Scalar::Number, number)
    }

    fn visit_f64<E>(self, number: f64) -> Result<Tree, E> {
        self.scalar(Scalar::Number, number)
    }

    fn visit_str<E>(self, escaped: &str) -> Result<Tree, E> {
        Ok(Tree::text(escaped, self.builder.here()))
    }

    fn visit_borrowed_str<E>(self, text: &'de str) -> Result<Tree, E> {
        let opening_quote = self.builder.offset_of(text) - 1;
        self.builder.position = opening_quote + text.len() + 2;
        Ok(Tree::text(text, self.builder.receiver.span(opening_quote, self.builder.position)))
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut input: A) -> Result<Tree, A::Error> {
        let (start, mut items) = (self.builder.here(), Vec::new());
        if self.streams {
            while let Some(raw) = input.next_element::<&RawValue>()? {
                let values_before = self.builder.values;
                let item = self
                    .builder
                    .build(raw, self.depth + 1)
                    .map_err(|trouble| self.builder.fail(trouble))?;
                match self.builder.receiver.offer_item(item) {
                    Some(item) => items.push(item),
                    None => self.builder.values = values_before,
                }
            }
        } else {
            while let Some(item) = input.next_element_seed(self.inner(false))? {
                items.push(item);
            }
        }
        Ok(Tree::list(items, start.through(self.builder.here())))
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut input: A) -> Result<Tree, A::Error> {
        let mut entries = Vec::<Entry>::new();
        while let Some(name) = input.next_key_seed(self.inner(false))? {
            let key: Text = name.as_text().cloned().unwrap_or_default();
            let streams = self.depth == 0 && self.builder.receiver.opens_items(&key, &entries);
            entries.push(Entry {
                key,
                key_span: name.span,
                tree: input.next_value_seed(self.inner(streams))?,
            });
        }
        self.builder.receiver.drop_repeats(&mut entries);
        let start = entries.first().map_or(self.builder.here(), |entry| entry.key_span);
        Ok(Tree { value: Value::Map(entries), span: start.through(self.builder.here()) })
    }
}
