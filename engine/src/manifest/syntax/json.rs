//! Builds trees from JSON.

use hifijson::num::Lex as _;
use hifijson::str::LexAlloc as _;
use hifijson::token::Lex as _;
use hifijson::{Error, Expect, SliceLexer};
use serde::de::IgnoredAny;

use super::{Parsed, Receiver, too_deep, too_large};
use crate::manifest::{Entry, Scalar, Tree, Value, limits};
use crate::model::{Code, Diagnostic, Span};

/// Whether `text` is JSON values that follow one another. It builds nothing, and so is quick.
pub fn is_valid(text: &str) -> bool {
    serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>().all(|value| value.is_ok())
}

/// Reads the JSON values that follow one another in `text`.
pub fn parse(text: &str, receiver: &mut Receiver) -> Parsed<()> {
    let mut parser = JsonParser::new(text, receiver, limits::VALUES);
    while let Some(next) = parser.lexer.ws_peek() {
        parser.values = 0;
        let tree = parser.object(next, 0, true).map_err(|stop| parser.diagnostic(stop))?;
        parser.receiver.finish(tree);
    }
    Ok(())
}

/// Reads one value whole, however large.
pub fn whole(text: &str, receiver: &mut Receiver) -> Option<Tree> {
    let mut parser = JsonParser::new(text, receiver, usize::MAX);
    let next = parser.lexer.ws_peek()?;
    parser.object(next, 0, false).ok().filter(|_| parser.lexer.ws_peek().is_none())
}

enum Stop {
    Syntax(Error),
    TooDeep,
    TooLarge,
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Syntax(error.into())
    }
}

struct JsonParser<'a, 'b> {
    text: &'a str,
    lexer: SliceLexer<'a>,
    receiver: &'a mut Receiver<'b>,
    values: usize,
    most_values: usize,
}

impl<'a, 'b> JsonParser<'a, 'b> {
    fn new(text: &'a str, receiver: &'a mut Receiver<'b>, most_values: usize) -> Self {
        Self { text, lexer: SliceLexer::new(text.as_bytes()), receiver, values: 0, most_values }
    }

    fn position(&self) -> usize {
        self.text.len() - self.lexer.as_slice().len()
    }

    fn diagnostic(&self, stop: Stop) -> Box<Diagnostic> {
        let last = self.text.trim_end().len().saturating_sub(1);
        let start = self.text.floor_char_boundary(self.position().min(last));
        let here = self.receiver.span(start, self.text.ceil_char_boundary(start + 1));
        let cause = match stop {
            Stop::TooDeep => return too_deep(here),
            Stop::TooLarge => return too_large(here),
            Stop::Syntax(_) if self.position() > last => "it is cut off before its end".into(),
            Stop::Syntax(error) => error.to_string(),
        };
        Diagnostic::error(Code::Syntax, format!("Not valid JSON: {cause}.")).at(here).into()
    }

    /// A value that may be a whole object, whose span then takes in its braces.
    fn object(&mut self, next: u8, depth: usize, streams: bool) -> Result<Tree, Stop> {
        let start = self.position();
        let tree = self.tree(next, depth, streams)?;
        Ok(Tree { span: self.receiver.span(start, self.position()), ..tree })
    }

    /// `streams` is set where a list's items may be whole objects.
    fn tree(&mut self, next: u8, depth: usize, streams: bool) -> Result<Tree, Stop> {
        self.values += 1;
        match () {
            _ if depth > limits::DEPTH => return Err(Stop::TooDeep),
            _ if self.values > self.most_values => return Err(Stop::TooLarge),
            _ => {}
        }
        let start = self.position();
        let value = match next {
            b'"' => Value::Scalar(Scalar::Text, self.lexer.discarded().str_string()?.into()),
            b'[' => Value::List(self.items(depth + 1, streams)?),
            b'{' => Value::Map(self.entries(depth + 1, streams && depth == 0)?),
            b'-' | b'0'..=b'9' => {
                self.lexer.num_ignore().validate()?;
                Value::Scalar(Scalar::Number, self.text[start..self.position()].into())
            }
            _ => {
                self.lexer.null_or_bool().ok_or(Expect::Value)?;
                Value::plain(&self.text[start..self.position()])
            }
        };
        let mut span = self.receiver.span(start, self.position());
        if let Value::Map(entries) = &value {
            span = Span { start: entries.first().map_or(span, |it| it.key_span).start, ..span };
        }
        Ok(Tree { value, span })
    }

    /// The first byte of the next member, or `None` after the closing bracket.
    fn member(&mut self, is_first: bool, closing: u8) -> Result<Option<u8>, Stop> {
        if is_first {
            self.lexer.discarded();
        }
        match self.lexer.ws_peek() {
            Some(next) if next == closing => {
                self.lexer.discarded();
                Ok(None)
            }
            Some(next) if is_first => Ok(Some(next)),
            Some(b',') => Ok(Some(self.lexer.discarded().ws_peek().ok_or(Expect::Value)?)),
            _ => Err(Expect::CommaOrEnd.into()),
        }
    }

    fn items(&mut self, depth: usize, streams: bool) -> Result<Vec<Tree>, Stop> {
        let (mut items, mut is_first) = (Vec::new(), true);
        while let Some(next) = self.member(std::mem::take(&mut is_first), b']')? {
            if !streams {
                items.push(self.tree(next, depth, false)?);
                continue;
            }
            let (values_before, item) = (self.values, self.object(next, depth, false)?);
            match self.receiver.offer_item(item) {
                Some(item) => items.push(item),
                None => self.values = values_before,
            }
        }
        Ok(items)
    }

    fn entries(&mut self, depth: usize, may_hold_items: bool) -> Result<Vec<Entry>, Stop> {
        let mut entries = Vec::<Entry>::new();
        while let Some(next) = self.member(entries.is_empty(), b'}')? {
            let start = self.position();
            self.lexer.expect(|_| Some(next), b'"').ok_or(Expect::String)?;
            let key = self.lexer.str_string()?;
            let key_span = self.receiver.span(start, self.position());
            self.lexer.expect(SliceLexer::ws_peek, b':').ok_or(Expect::Colon)?;
            let next = self.lexer.ws_peek().ok_or(Expect::Value)?;
            let streams = may_hold_items && self.receiver.opens_items(&key, &entries);
            entries.push(Entry {
                key: key.into(),
                key_span,
                tree: self.tree(next, depth, streams)?,
            });
        }
        self.receiver.drop_repeats(&mut entries);
        Ok(entries)
    }
}
