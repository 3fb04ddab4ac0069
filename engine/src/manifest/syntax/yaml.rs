//! Builds trees from YAML events, within the limits on nesting and aliases.

use rustc_hash::FxHashMap;
use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError, StrInput};

use super::{Parsed, Receiver, too_deep, too_large};
use crate::manifest::{Entry, Scalar, Tree, Value, limits};
use crate::model::{Code, Diagnostic, Span};

struct YamlTreeBuilder<'a, 'b> {
    text: &'a str,
    parser: Parser<'a, StrInput<'a>>,
    receiver: &'a mut Receiver<'b>,
    /// The parser counts characters. This is one such count with its byte offset, unless all is ASCII.
    cursor: Option<(usize, usize)>,
    anchors: FxHashMap<usize, Anchored>,
    /// In the object being built.
    values: usize,
    deepest: usize,
}

struct Anchored {
    tree: Tree,
    values: usize,
    height: usize,
}

pub fn parse(text: &str, receiver: &mut Receiver) -> Parsed<()> {
    let cursor = (!text.is_ascii()).then_some((0, 0));
    let parser = Parser::new_from_str(text);
    let mut builder = YamlTreeBuilder {
        text,
        parser,
        receiver,
        cursor,
        anchors: FxHashMap::default(),
        values: 0,
        deepest: 0,
    };
    loop {
        match builder.next()? {
            (Event::StreamEnd, _) => return Ok(()),
            (Event::StreamStart | Event::DocumentStart(_) | Event::DocumentEnd, _) => {}
            (event, span) => {
                let tree = builder.tree(event, span, 0, true)?;
                builder.receiver.finish(tree);
            }
        }
    }
}

impl<'a> YamlTreeBuilder<'a, '_> {
    fn next(&mut self) -> Parsed<(Event<'a>, Span)> {
        match self.parser.next_event() {
            Some(Ok((event, span))) => {
                let (start, end) = (self.offset(span.start), self.offset(span.end));
                Ok((event, self.receiver.span(start, end.max(start))))
            }
            Some(Err(error)) => Err(self.explain(&error).into()),
            None => Ok((Event::StreamEnd, self.receiver.document)),
        }
    }

    fn offset(&mut self, marker: Marker) -> usize {
        let Some((count, offset)) = &mut self.cursor else {
            return marker.index().min(self.text.len());
        };
        while *count > marker.index() {
            *offset -= self.text[..*offset].chars().next_back().map_or(0, char::len_utf8);
            *count -= 1;
        }
        while let Some(next) =
            self.text[*offset..].chars().next().filter(|_| *count < marker.index())
        {
            *offset += next.len_utf8();
            *count += 1;
        }
        *offset
    }

    /// `streams` is set for the lists whose items may be whole objects.
    fn tree(&mut self, event: Event<'a>, span: Span, depth: usize, streams: bool) -> Parsed<Tree> {
        let (values_before, deepest_before) =
            (self.values, std::mem::replace(&mut self.deepest, depth));
        self.values += 1;
        let (tree, anchor) = match event {
            _ if depth > limits::DEPTH => return Err(too_deep(span)),
            _ if self.values > limits::VALUES => return Err(too_large(span)),
            Event::Scalar(word, style, anchor, tag) => {
                let is_plain =
                    style == ScalarStyle::Plain && tag.is_none_or(|tag| tag.suffix != "str");
                let value = if is_plain {
                    Value::plain(&word)
                } else {
                    Value::Scalar(Scalar::Text, word.as_ref().into())
                };
                let is_quoted =
                    matches!(style, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted);
                (
                    Tree { value, span: if is_quoted { self.within_quotes(span) } else { span } },
                    anchor,
                )
            }
            Event::Alias(anchor) => (self.expand(anchor, span, depth)?, 0),
            Event::SequenceStart(anchor, _) => {
                (self.list(span, depth, streams && anchor == 0)?, anchor)
            }
            Event::MappingStart(anchor, _) => (self.map(span, depth)?, anchor),
            _ => return Err(syntax("the document ends too early").at(span).into()),
        };
        if anchor != 0 {
            let values = self.values.saturating_sub(values_before);
            self.spend(values, span)?;
            self.anchors.insert(
                anchor,
                Anchored { tree: tree.clone(), values, height: self.deepest - depth },
            );
        }
        self.deepest = self.deepest.max(deepest_before);
        Ok(tree)
    }

    fn expand(&mut self, anchor: usize, span: Span, depth: usize) -> Parsed<Tree> {
        let Some(&Anchored { values, height, .. }) = self.anchors.get(&anchor) else {
            return Err(syntax("an alias stands inside its own anchor").at(span).into());
        };
        self.spend(values, span)?;
        self.values += values;
        self.deepest = depth + height;
        if self.deepest > limits::DEPTH {
            return Err(too_deep(span));
        }
        Ok(Tree { span, ..self.anchors[&anchor].tree.clone() })
    }

    fn spend(&mut self, copied_values: usize, span: Span) -> Parsed<()> {
        *self.receiver.aliased_values += copied_values;
        if *self.receiver.aliased_values > limits::VALUES { Err(too_large(span)) } else { Ok(()) }
    }

    fn list(&mut self, mut span: Span, depth: usize, streams: bool) -> Parsed<Tree> {
        let mut items = Vec::new();
        loop {
            let (event, at) = self.next()?;
            if event == Event::SequenceEnd {
                return Ok(Tree::list(items, self.closed(span, at)));
            }
            let values_before = self.values;
            let item = self.tree(event, at, depth + 1, false)?;
            span = span.through(item.span);
            match if streams { self.receiver.offer_item(item) } else { Some(item) } {
                Some(item) => items.push(item),
                None => self.values = values_before,
            }
        }
    }

    fn map(&mut self, mut span: Span, depth: usize) -> Parsed<Tree> {
        let (mut entries, mut merged) = (Vec::<Entry>::new(), Vec::new());
        loop {
            let (event, key_span) = self.next()?;
            if event == Event::MappingEnd {
                span = self.closed(span, key_span);
                break;
            }
            let key = match self.tree(event, key_span, depth + 1, false)?.value {
                Value::Scalar(_, key) => key,
                Value::Null => "null".into(),
                _ => {
                    return Err(syntax("a key must be a plain word, not a list or a map")
                        .at(key_span)
                        .into());
                }
            };
            let streams = depth == 0 && self.receiver.opens_items(&key, &entries);
            let (event, at) = self.next()?;
            let mut tree = self.tree(event, at, depth + 1, streams)?;
            if tree.is_null() {
                tree.span = key_span;
            }
            span = span.through(tree.span);
            match tree.value {
                Value::Map(more) if key == "<<" => merged.extend(more),
                Value::List(maps) if key == "<<" => {
                    merged.extend(maps.iter().flat_map(Tree::entries).cloned())
                }
                _ => entries.push(Entry { key, key_span, tree }),
            }
        }
        self.receiver.drop_repeats(&mut entries);
        if !merged.is_empty() {
            let mut present: rustc_hash::FxHashSet<_> =
                entries.iter().map(|entry| entry.key.clone()).collect();
            entries.extend(merged.into_iter().filter(|entry| present.insert(entry.key.clone())));
        }
        Ok(Tree { value: Value::Map(entries), span })
    }

    /// The parser ends a quoted scalar after any comment that follows it.
    fn within_quotes(&self, span: Span) -> Span {
        let bytes = &self.text.as_bytes()[(span.start - self.receiver.document.start) as usize..];
        let mut index = 1;
        loop {
            index += match (bytes.first(), bytes.get(index..).unwrap_or_default()) {
                (Some(b'"'), [b'\\', ..]) | (Some(b'\''), [b'\'', b'\'', ..]) => 2,
                (Some(quote), [byte, ..]) if byte != quote => 1,
                _ => return Span { end: span.end.min(span.start + index as u32 + 1), ..span },
            };
        }
    }

    /// A bracket belongs to its collection; the end of a block is already the next token.
    fn closed(&self, span: Span, end: Span) -> Span {
        let byte_at = |offset: u32| {
            self.text.as_bytes().get((offset - self.receiver.document.start) as usize)
        };
        match (byte_at(span.start), byte_at(end.start)) {
            (Some(b'{'), Some(b'}')) | (Some(b'['), Some(b']')) => {
                Span { end: end.start + 1, ..span }
            }
            _ => span,
        }
    }

    fn explain(&mut self, error: &ScanError) -> Diagnostic {
        let offset = self.offset(*error.marker()).min(self.text.trim_end().len());
        let line_start = self.text[..offset].rfind('\n').map_or(0, |index| index + 1);
        let line_end =
            offset + self.text[offset..].find(['\r', '\n']).unwrap_or(self.text.len() - offset);
        let span =
            self.receiver.span(if offset == line_end { line_start } else { offset }, line_end);
        let line = &self.text[line_start..line_end];
        let indentation = &line[..line.len() - line.trim_start().len()];
        match error.info() {
            "recursion limit exceeded" => *too_deep(span),
            info if info.contains("tab") || indentation.contains('\t') => {
                syntax("this line is indented with a tab, which YAML forbids").hint("Indent with spaces.").at(span)
            }
            info if info.contains("mapping values are not allowed") || info.contains("did not find expected") => {
                syntax(info).hint("Check the indentation of this line and the one above, and that each key ends in \": \".").at(span)
            }
            info => syntax(info).at(span),
        }
    }
}

fn syntax(what: &str) -> Diagnostic {
    Diagnostic::error(Code::Syntax, format!("Not valid YAML: {what}."))
}
