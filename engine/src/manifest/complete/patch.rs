//! Opens up the two wrappings that hide fields: JSON patches, and YAML kept in a string.

use super::fragment::SCHEDULING;
use super::placeholder;
use crate::manifest::{Tree, Value, syntax};
use crate::model::{Diagnostics, Span};

pub fn unwrap(mut document: Tree) -> Tree {
    document.each_mut(&mut |tree| {
        if tree.as_str().is_some_and(|text| text.contains('\n') && text.contains("topologyKey")) {
            open(tree);
        }
        if let Value::Map(entries) = &mut tree.value {
            let settings = entries.iter_mut().filter(|it| SCHEDULING.contains(&it.key.as_str()));
            settings.for_each(|setting| open(&mut setting.tree));
        }
        if let Some(patched) = applied(tree) {
            *tree = patched;
        }
    });
    document
}

/// Inline kustomize patches and many charts hold YAML in a block of text.
fn open(tree: &mut Tree) {
    // An alias could multiply each such block, outside the budget of the text around it.
    let Some(text) = tree.as_str().filter(|text| text.len() < 1 << 16 && !text.contains('*'))
    else {
        return;
    };
    let inner = match text.contains("{{") {
        true => placeholder::masked_block(text).and_then(|text| syntax::document(&text).ok()),
        false => None,
    };
    if let Some(mut inner) =
        inner.or_else(|| parsed(text, tree.span)).filter(|it| it.as_text().is_none())
    {
        relocate(&mut inner, tree.span);
        *tree = inner;
    }
}

fn parsed(text: &str, span: Span) -> Option<Tree> {
    let (mut found, mut diagnostics) = (None, Diagnostics::default());
    syntax::read(text, span.source, &mut diagnostics, &mut |piece, _| found = Some(piece.tree));
    // Lines of a template that were skipped as prose would change what the rest means.
    found.filter(|_| !text.contains("{{") || diagnostics.iter().next().is_none())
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
