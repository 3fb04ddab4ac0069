//! Building the values that `-o json` shows, and following paths in them.

use crate::manifest::{Scalar, Tree, Value, syntax};
use crate::model::{Labels, Span, Text};

pub const NULL: &Tree = &Tree { value: Value::Null, span: Span::NOWHERE };

/// Its fields are in name order, without nulls and empty lists, as the API server gives them.
macro_rules! object {
    ($($key:literal: $value:expr),* $(,)?) => {{
        let mut object = $crate::kubectl::output::json::Object::default();
        $(object.add($key, $crate::kubectl::output::json::Json::json($value));)*
        object.finish()
    }};
}

pub(super) use object;

#[derive(Default)]
pub struct Object<'a>(Vec<(&'a str, Tree)>);

impl<'a> Object<'a> {
    pub fn add(&mut self, key: &'a str, field: Tree) {
        if !field.is_null() && !matches!(&field.value, Value::List(items) if items.is_empty()) {
            self.0.push((key, field));
        }
    }

    pub fn finish(mut self) -> Tree {
        self.0.sort_by(|one, other| one.0.cmp(other.0));
        Tree::map(self.0, Span::NOWHERE)
    }
}

pub fn list(items: impl IntoIterator<Item: Json>) -> Tree {
    Tree::list(items.into_iter().map(Json::json).collect(), Span::NOWHERE)
}

pub trait Json {
    fn json(self) -> Tree;
}

impl Json for Tree {
    fn json(self) -> Tree {
        self
    }
}

impl Json for &str {
    fn json(self) -> Tree {
        Tree::text(self, Span::NOWHERE)
    }
}

impl Json for &Text {
    fn json(self) -> Tree {
        self.as_str().json()
    }
}

impl Json for String {
    fn json(self) -> Tree {
        self.as_str().json()
    }
}

impl Json for &Labels {
    fn json(self) -> Tree {
        Tree::of_labels(self, Span::NOWHERE)
    }
}

impl<T: Json> Json for Option<T> {
    fn json(self) -> Tree {
        self.map_or_else(|| NULL.clone(), T::json)
    }
}

macro_rules! plain {
    ($($plain:ty),*) => {$(
        impl Json for $plain {
            fn json(self) -> Tree {
                Tree::plain(self, Span::NOWHERE)
            }
        }
    )*};
}

plain!(bool, i32, u32);

/// Follows a path such as `.spec.nodeName`, `{.metadata.labels.a\.b/c}` or `.metadata.labels["a.b/c"]`.
pub fn at_path<'a>(object: &'a Tree, path: &str) -> &'a Tree {
    let path = path.trim_matches(['{', '}', ' ']);
    let (plain, quoted) = path.split_once(['"', '\'']).unwrap_or((path, ""));
    let plain = plain.replace("\\.", "\0");
    let steps = plain
        .split(['.', '[', ']'])
        .chain([quoted.trim_end_matches(['"', '\'', ']'])])
        .filter(|step| !step.is_empty());
    steps.fold(object, |tree, step| {
        let item = step.parse::<usize>().ok().and_then(|index| tree.items().get(index));
        item.or_else(|| tree.get(&step.replace('\0', "."))).unwrap_or(NULL)
    })
}

/// Text without its quotes, and anything else as JSON.
pub fn raw(tree: &Tree) -> String {
    match &tree.value {
        Value::Scalar(Scalar::Text, text) => text.to_string(),
        _ => syntax::to_json(tree),
    }
}
