//! Checks one value against its type, and converts it where only one reading makes sense.

use super::{CONSTRAINT, Struct, Type};
use crate::manifest::{Scalar, Tree, Value};
use crate::model::{Code, Diagnostic, Quantity, words};

/// A value that cannot be converted becomes null, so that it raises no second error.
pub fn to_type(tree: &mut Tree, kind: Type, path: &str, owner: &str) -> Option<Diagnostic> {
    let fits = match (kind, &tree.value) {
        (_, Value::Null) => true,
        (Type::Choice(choices), Value::Scalar(Scalar::Text, _)) => {
            return to_choice(tree, choices, path);
        }
        (Type::Quantity, _) => return to_quantity(tree, path),
        (Type::Text | Type::IntOrText, Value::Scalar(Scalar::Text, _)) => true,
        (Type::Int32 | Type::IntOrText, _) => {
            tree.as_integer().is_some_and(|whole| i32::try_from(whole).is_ok())
        }
        (Type::Int64, _) => tree.as_integer().is_some(),
        (Type::Bool, Value::Scalar(Scalar::Bool, _)) | (Type::List(_), Value::List(_)) => true,
        (Type::TextMap | Type::QuantityMap | Type::Object(_), Value::Map(_)) => true,
        _ => false,
    };
    if fits {
        return None;
    }
    let diagnostic = Diagnostic::error(Code::WrongType, mismatch(tree, kind, path, owner));
    let old = Tree { value: std::mem::replace(&mut tree.value, Value::Null), span: tree.span };
    Some(match convert(old, kind) {
        Some((value, hint, repair)) => {
            tree.value = value;
            diagnostic.hint(hint).repair(repair)
        }
        None => diagnostic,
    })
}

fn convert(old: Tree, kind: Type) -> Option<(Value, &'static str, &'static str)> {
    let unquoted = old.as_str().map(|word| Tree::plain(word.trim(), old.span));
    match (kind, &old.value) {
        (Type::Text, Value::Scalar(_, word)) => Some((
            Value::Scalar(Scalar::Text, word.clone()),
            "Put the value in quotes.",
            "Read as text.",
        )),
        (Type::Int32 | Type::Int64, Value::Scalar(Scalar::Text, _)) => {
            let number = unquoted.filter(|tree| {
                tree.as_integer().is_some_and(|whole| i32::try_from(whole).is_ok())
            })?;
            Some((number.value, "Remove the quotes.", "Read as a number."))
        }
        (Type::Bool, Value::Scalar(Scalar::Text, _)) => Some((
            unquoted.filter(|tree| tree.as_bool().is_some())?.value,
            "Remove the quotes.",
            "Read as a truth value.",
        )),
        (Type::List(Type::Object(element)), Value::Map(_)) => Some((
            as_list(old, element).value,
            "This is a list: start each entry with \"- \".",
            "Read as a list.",
        )),
        (Type::List(Type::Text), Value::Scalar(..)) => Some((
            Value::List(vec![old]),
            "This is a list: write [value].",
            "Read as a list of one.",
        )),
        (Type::Object(_) | Type::TextMap | Type::QuantityMap, Value::List(items))
            if items.iter().all(Tree::is_map) =>
        {
            let entries: Vec<_> = items.iter().flat_map(Tree::entries).cloned().collect();
            let keys: rustc_hash::FxHashSet<_> = entries.iter().map(|entry| &entry.key).collect();
            (keys.len() == entries.len()).then(|| {
                (
                    Value::Map(entries.clone()),
                    "This is no list: remove the \"- \".",
                    "Read as a map.",
                )
            })
        }
        _ => None,
    }
}

/// A map in a list's place is its one element, or holds the elements under names of their own.
fn as_list(map: Tree, element: &Struct) -> Tree {
    let span = map.span;
    let names_elements =
        map.entries().iter().all(|entry| entry.tree.is_map() && !element.knows(&entry.key));
    let items = if names_elements {
        map.entries().iter().map(|entry| entry.tree.clone()).collect()
    } else {
        vec![map]
    };
    Tree::list(items, span)
}

/// Charts take constraints in either form, so there a map is no error.
pub fn as_constraint_list(tree: Tree) -> Tree {
    if tree.is_map() { as_list(tree, &CONSTRAINT) } else { tree }
}

fn mismatch(tree: &Tree, kind: Type, path: &str, owner: &str) -> String {
    let found = match &tree.value {
        Value::Scalar(Scalar::Text, _) => "string".into(),
        Value::Scalar(Scalar::Number, number) if matches!(kind, Type::Int32 | Type::Int64) => {
            format!("number {number}")
        }
        Value::Scalar(Scalar::Number, _) => "number".into(),
        Value::Scalar(Scalar::Bool, _) => "bool".into(),
        Value::List(_) => "array".into(),
        Value::Map(_) | Value::Null => "object".to_owned(),
    };
    let fields: Vec<_> = path.split('.').filter_map(|part| part.split('[').next()).collect();
    format!(
        "cannot unmarshal {found} into Go struct field {owner}.{} of type {}",
        fields.join("."),
        go_type(kind)
    )
}

fn go_type(kind: Type) -> String {
    match kind {
        Type::Text | Type::Choice(_) | Type::Quantity => "string".into(),
        Type::Int32 | Type::IntOrText => "int32".into(),
        Type::Int64 => "int64".into(),
        Type::Bool => "bool".into(),
        Type::TextMap => "map[string]string".into(),
        Type::QuantityMap => "v1.ResourceList".into(),
        Type::List(element) => format!("[]{}", go_type(*element)),
        Type::Object(schema) => format!("v1.{}", schema.name),
    }
}

pub fn unsupported(path: &str, value: &str, choices: &[&str]) -> String {
    let quoted: Vec<_> = choices.iter().map(|choice| format!("{choice:?}")).collect();
    format!("{path}: Unsupported value: {value:?}: supported values: {}", quoted.join(", "))
}

fn to_choice(tree: &mut Tree, choices: &[&str], path: &str) -> Option<Diagnostic> {
    let word = tree
        .as_text()
        .filter(|word| !word.is_empty() && !choices.contains(&word.as_str()))?
        .clone();
    let message = match choices {
        _ if choices == super::LABEL_OPERATORS || choices == super::NODE_OPERATORS => {
            format!("{path}: Invalid value: {word:?}: not a valid selector operator")
        }
        _ => unsupported(path, &word, choices),
    };
    let diagnostic = Diagnostic::error(Code::UnsupportedValue, message);
    Some(match words::nearest(&word, choices.iter().copied()) {
        Some(meant) => {
            tree.value = Value::Scalar(Scalar::Text, meant.into());
            diagnostic.hint(format!("Did you mean {meant}?")).repair(format!("Read as {meant}."))
        }
        None => diagnostic.hint(format!("Use one of {}.", choices.join(", "))),
    })
}

fn to_quantity(tree: &mut Tree, path: &str) -> Option<Diagnostic> {
    if let Some(whole) = tree.as_integer() {
        *tree = Tree::plain(whole, tree.span);
    }
    let written = tree.as_str().unwrap_or_default().trim();
    let why = Quantity::parse(written).err()?;
    let diagnostic =
        Diagnostic::error(Code::BadQuantity, format!("{path}: Invalid value: {written:?}: {why}"));
    tree.value = Value::Null;
    Some(diagnostic.hint("Write a number with a suffix such as m, Mi, Gi or G: 500m, 512Mi, 2G."))
}
