//! Puts an object in the namespace that kubectl's `-n` names.

use super::Tree;
use crate::model::{Code, Diagnostic, Diagnostics, Text};

/// The reader of a kind that has no namespace does not look at the one that is added.
pub fn assign(object: &mut Tree, namespace: &Text, diagnostics: &mut Diagnostics) {
    const PATH: [&str; 2] = ["metadata", "namespace"];
    match object.str_at(&PATH).filter(|own| !own.is_empty()) {
        None => object.set_text(&PATH, namespace.clone()),
        Some(own) if own == namespace => {}
        Some(own) => {
            let message = format!(
                "the namespace from the provided object {own:?} does not match the namespace {namespace:?}. You must pass '--namespace={own}' to perform this operation."
            );
            diagnostics
                .add(Diagnostic::error(Code::InvalidValue, message).at(object.nearest_span(&PATH)));
        }
    }
}
