//! Opens up the two wrappings that hide fields: JSON patches, and YAML kept in a string.

use crate::manifest::{Tree, Value, syntax};
use crate::model::{Diagnostics, Span};

pub fn unwrap(mut document: Tree) -> Tree {
    document.each_mut(&mut |tree| {
        if let Some(inner) = embedded(tree) {
            *tree = inner;
        }
        if let Some(patched) = applied(tree) {
            *tree = patched;
        }
    });
    document
}

/// Inline kustomize patches and many charts hold YAML in a block of text.
fn embedded(tree: &Tree) -> Option<Tree> {
    let text = tree.as_str().filter(|text| {
        text.contains('\n') && text.contains("topologyKey") && text.len() < 1 << 16
    })?;
    // An alias could multiply each such block, outside the budget of the text around it.
    if text.contains('*') {
        return None;
    }
    let mut found = None;
    syntax::read(text, tree.span.source, &mut Diagnostics::default(), &mut |piece, _| {
        found = Some(piece.tree)
    });
    let mut inner = found.filter(|inner| inner.as_text().is_none())?;
    relocate(&mut inner, tree.span);
    Some(inner)
}

fn relocate(tree: &mut Tree, span: Span) {
    tree.each_mut(&mut |part| {
        part.span = span;
        if let Value::Map(entries) = &mut part.value {
            entries.iter_mut().for_each(|entry| entry.key_span = span);
        }
    });
}

/// What a JSON patch makes of an empty object.
fn applied(patch: &Tree) -> Option<Tree> {
    let operations = patch.items();
    if operations.is_empty()
        || !operations.iter().all(|operation| operation.has("op") && operation.has("path"))
    {
        return None;
    }
    let mut object = Tree::map([], patch.span);
    for operation in operations {
        let (Some(path), Some(value)) = (operation.str_at(&["path"]), operation.get("value"))
        else {
            continue;
        };
        let steps: Vec<_> =
            path.split('/').skip(1).take(8).map(|step| step.replace("~1", "/")).collect();
        let steps: Vec<_> = steps.iter().map(String::as_str).collect();
        match steps.iter().position(|step| *step == "-" || step.parse::<usize>().is_ok()) {
            None => object.set(&steps, value.clone()),
            Some(index) if index + 1 == steps.len() => {
                let list = object.reach(&steps[..index]);
                *list =
                    Tree::list([list.items(), std::slice::from_ref(value)].concat(), value.span);
            }
            // It edits an entry of a list that the patch does not show.
            Some(_) => {}
        }
    }
    Some(object)
}
