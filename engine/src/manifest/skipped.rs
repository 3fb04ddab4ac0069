//! Takes out of a text the documents that the reader skips, such as a chart's CRDs.

use std::collections::BTreeSet;

use super::complete::fragments;
use super::kinds::{Class, classify, impossible_kind};
use super::{Tree, syntax};
use crate::model::{Diagnostics, Span, words};

pub struct Shortened {
    pub text: String,
    /// "3 documents with no bearing on placement (ConfigMap and Role)".
    pub left_out: String,
}

/// `None` if no document is skipped. The items of a List stay, and so does all else, byte for byte.
pub fn without_skipped(text: &str) -> Option<Shortened> {
    // Each document, with its kind if it is one skipped object.
    let mut documents = Vec::<(Span, Option<String>)>::new();
    let mut pod_owners = BTreeSet::new();
    syntax::read_as_written(text, &mut |object| {
        pod_owners.extend(owner_kinds(&object.tree).map(str::to_owned));
        match documents.last_mut() {
            Some((last, kind)) if *last == object.document => *kind = None,
            _ if object.in_list => documents.push((object.document, None)),
            _ => documents.push((object.document, skipped_kind(object.tree))),
        }
    });
    let (mut kept, mut from, mut kinds) = (String::new(), 0, Vec::new());
    for (document, kind) in documents {
        let Some(kind) = kind.filter(|kind| !pod_owners.contains(kind)) else { continue };
        let next_line = text[document.range().end..].split_inclusive('\n').next();
        let separator = next_line.filter(|line| line.trim() == "---").map_or(0, str::len);
        kept += &text[from..document.range().start];
        from = document.range().end + separator;
        kinds.push(kind);
    }
    let count = words::count(kinds.len(), "document");
    let names = words::list(kinds.iter().collect::<BTreeSet<_>>());
    (!kinds.is_empty()).then(|| Shortened {
        text: kept + &text[from..],
        left_out: format!("{count} with no bearing on placement ({names})"),
    })
}

/// Empty unless the object is a Pod.
fn owner_kinds(object: &Tree) -> impl Iterator<Item = &str> {
    let is_pod = object.str_at(&["kind"]) == Some("Pod");
    let owners = object.dig(&["metadata", "ownerReferences"]).filter(|_| is_pod);
    owners.map_or(&[][..], Tree::items).iter().filter_map(|owner| owner.str_at(&["kind"]))
}

fn skipped_kind(mut object: Tree) -> Option<String> {
    let kind = object.str_at(&["kind"])?.to_owned();
    let is_skipped = match classify(&mut object, &mut Diagnostics::default()) {
        Class::Irrelevant => true,
        Class::Other => impossible_kind(&object).is_none() && fragments(object).is_empty(),
        _ => false,
    };
    is_skipped.then_some(kind)
}
