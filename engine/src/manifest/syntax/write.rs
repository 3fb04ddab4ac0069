//! Trees to text. This is the only module that names serde_yaml.

use crate::manifest::{Scalar, Tree, Value};

/// serde_yaml writes YAML 1.2, where `no` and `1_000` are text; kubectl reads 1.1, where they are
/// not. A leading `@` makes the writer quote them, and is taken out again.
const FORCE_QUOTES: &str = "@skewlab-quote@";

pub fn to_yaml(tree: &Tree) -> String {
    let mut marked = tree.clone();
    marked.each_mut(&mut |tree| {
        if let Value::Scalar(Scalar::Text, text) = &mut tree.value
            && !matches!(Value::plain(text), Value::Scalar(Scalar::Text, _))
        {
            *text = format!("{FORCE_QUOTES}{text}").into();
        }
    });
    serde_yaml::to_string(&marked).unwrap_or_default().replace(FORCE_QUOTES, "")
}

pub fn to_json(tree: &Tree) -> String {
    serde_json::to_string(tree).unwrap_or_default()
}
