//! Makes the reader's repairs in an object's own text, one at a time. A field is renamed, moved,
//! corrected or added, and nothing is dropped.

use super::in_text::{
    after_colon, comments, entry_range, is_flow, line_before, line_end, line_start,
};
use super::indentation::shifted;
use super::reader::Reader;
use super::removal::{removal, with_removals};
use super::splice::{Splice, splice, spliced};
use super::syntax::{self, ParsedObject};
use super::{Entry, Options, Tree, Value};
use crate::model::{Diagnostics, Text};

const MOST_REPAIRS: usize = 200;
/// Most people indent by two.
const SHIFTS: [isize; 9] = [2, 4, 6, 8, 10, 12, 1, 3, 5];
const PLACEHOLDER: &str = "the-moved-value";

/// `text` is one object of a known kind. `None` if a repair cannot be made in its lines.
pub fn repaired(text: &str) -> Option<String> {
    let mut draft = Draft::read(text.into())?;
    let wanted = draft.meaning();
    for _ in 0..MOST_REPAIRS {
        let Some(attempts) = draft.next_repair() else { return Some(draft.text) };
        let is_right =
            |new: &Draft| new.meaning() == wanted && new.written_json() != draft.written_json();
        draft = attempts.into_iter().filter_map(Draft::read).find(is_right)?;
    }
    None
}

struct Draft {
    text: String,
    written: Tree,
    repaired: Tree,
}

/// An entry, with the keys that lead to its map.
struct Field<'a> {
    path: Vec<Text>,
    owner: &'a Tree,
    entry: &'a Entry,
}

fn fields_of<'a>(tree: &'a Tree, path: &[Text], all: &mut Vec<Field<'a>>) {
    tree.items().iter().for_each(|item| fields_of(item, path, all));
    for entry in tree.entries() {
        all.push(Field { path: path.into(), owner: tree, entry });
        fields_of(&entry.tree, &[path, std::slice::from_ref(&entry.key)].concat(), all);
    }
}

fn fields(tree: &Tree) -> Vec<Field<'_>> {
    let mut all = Vec::new();
    fields_of(tree, &[], &mut all);
    all
}

impl Field<'_> {
    /// Whether the two were read from the same text.
    fn is(&self, other: &Self) -> bool {
        let spans = |entry: &Entry| (entry.key_span, entry.tree.span);
        spans(self.entry) == spans(other.entry) && self.entry.key_span != self.entry.tree.span
    }

    fn stands_as(&self, other: &Self) -> bool {
        self.is(other) && self.entry.key == other.entry.key && self.path == other.path
    }
}

impl Draft {
    fn read(text: String) -> Option<Self> {
        let written = syntax::document(&text).ok()?;
        let mut reader = Reader::new(Options::default());
        let object = ParsedObject { tree: written.clone(), document: written.span, in_list: false };
        reader.take(object, &mut Diagnostics::default());
        let repaired = match reader.reading.rewrites.pop().map(|rewrite| rewrite.objects) {
            None => written.clone(),
            Some(objects) => <[Tree; 1]>::try_from(objects).map(|[object]| object).ok()?,
        };
        Some(Self { text, written, repaired })
    }

    /// The same for any order of keys.
    fn meaning(&self) -> String {
        let mut sorted = self.repaired.clone();
        sorted.each_mut(&mut |tree| {
            if let Value::Map(entries) = &mut tree.value {
                entries.retain(|entry| !entry.tree.is_null());
                entries.sort_by(|one, other| one.key.cmp(&other.key));
            }
        });
        syntax::to_json(&sorted)
    }

    fn written_json(&self) -> String {
        syntax::to_json(&self.written)
    }

    /// Texts to try for the next repair, the least changed first.
    fn next_repair(&self) -> Option<Vec<String>> {
        let (written, repaired) = (fields(&self.written), fields(&self.repaired));
        let mut gone = written.iter().filter(|old| !repaired.iter().any(|new| new.stands_as(old)));
        match gone.find_map(|old| Some((old, repaired.iter().find(|new| new.is(old))?))) {
            Some((old, new)) if old.entry.key != new.entry.key => Some(self.renamed(old, new)),
            Some((old, new)) => Some(self.moved(old, new)),
            None => self.changed_value(&self.written, &self.repaired),
        }
    }

    fn renamed(&self, old: &Field, new: &Field) -> Vec<String> {
        let range = old.entry.key_span.range();
        let text = self.text[range.clone()].replacen(old.entry.key.as_str(), &new.entry.key, 1);
        vec![spliced(&self.text, vec![Splice { range, text }])]
    }

    /// Most misplaced fields only have the wrong indentation.
    fn moved(&self, old: &Field, new: &Field) -> Vec<String> {
        let (text, range) = (&self.text, entry_range(&self.text, old.entry));
        let start = line_start(text, range.start);
        let mut attempts = Vec::new();
        for end in [line_end(text, start), line_end(text, range.end)] {
            for shift in SHIFTS.into_iter().flat_map(|shift| [shift, -shift]) {
                let lines = shifted(&text[start..end], shift);
                attempts.extend(lines.map(|lines| [&text[..start], &lines, &text[end..]].concat()));
            }
        }
        attempts.extend(self.cut_and_pasted(old, new).into_iter().flatten());
        attempts
    }

    /// With the value as it was written or, failing that, written anew.
    fn cut_and_pasted(&self, old: &Field, new: &Field) -> Option<[String; 2]> {
        let (text, range) = (&self.text, entry_range(&self.text, old.entry));
        let in_brackets = is_flow(text, old.owner);
        let end = if in_brackets { range.end } else { line_end(text, range.end) };
        let value = &text[after_colon(text, old.entry)..end];
        let rest = with_removals(text, vec![removal(text, range.clone(), in_brackets)]);
        let tree = syntax::document(&rest).ok()?;
        let placeholder = Tree::text(PLACEHOLDER, tree.span);
        let (map, path) = counterpart(&tree, &self.repaired, new)?;
        let with = |value| Some(spliced(&rest, vec![splice(&rest, map, &path, Some(value))?]));

        let marked = with(&placeholder)?;
        let (head, tail) = marked.split_once(PLACEHOLDER).unwrap_or_default();
        let head = head.trim_end();
        let column = line_before(head, head.len()).rfind(new.entry.key.as_str()).unwrap_or(0);
        let shift = column as isize - line_before(text, range.start).len() as isize;
        let (first, below) = value.split_at(value.find('\n').unwrap_or(value.len()));
        let below = shifted(below, shift).unwrap_or_default();
        let remarks: String = comments(value).map(|comment| format!("{comment}\n")).collect();
        Some([[head, first, &below, tail].concat(), remarks + &with(&new.entry.tree)?])
    }

    fn changed_value(&self, written: &Tree, repaired: &Tree) -> Option<Vec<String>> {
        let set = |entry: &Entry| {
            let path = std::slice::from_ref(&entry.key);
            let splice = splice(&self.text, written, path, Some(&entry.tree));
            splice.map(|splice| spliced(&self.text, vec![splice])).into_iter().collect()
        };
        repaired.entries().iter().filter(|new| !new.tree.is_null()).find_map(|new| {
            let Some(old) = written.get(&new.key) else { return Some(set(new)) };
            match (&old.value, &new.tree.value) {
                _ if syntax::to_json(old) == syntax::to_json(&new.tree) => None,
                (Value::Map(entries), Value::Map(_)) if !entries.is_empty() => {
                    self.changed_value(old, &new.tree)
                }
                (Value::List(olds), Value::List(news))
                    if olds.len() == news.len()
                        && olds.iter().all(|it| it.is_map() && !it.is_blank()) =>
                {
                    olds.iter().zip(news).find_map(|(old, new)| self.changed_value(old, new))
                }
                _ => Some(set(new)),
            }
        })
    }
}

/// The map in `written` from which a field of `repaired` is reached by keys alone, and those keys.
fn counterpart<'a>(
    written: &'a Tree,
    repaired: &Tree,
    field: &Field,
) -> Option<(&'a Tree, Vec<Text>)> {
    let holds = |tree: &Tree| fields(tree).iter().any(|it| std::ptr::eq(it.entry, field.entry));
    let (mut map, mut path, mut within) = (written, Vec::<Text>::new(), repaired);
    while !std::ptr::eq(within, field.owner) {
        let (index, (key, inner)) = within.members().enumerate().find(|(_, it)| holds(it.1))?;
        match key {
            Some(key) => path.push(key.clone()),
            None => {
                map = path.drain(..).try_fold(map, |map, key| map.get(&key))?.items().get(index)?
            }
        }
        within = inner;
    }
    path.push(field.entry.key.clone());
    Some((map, path))
}
