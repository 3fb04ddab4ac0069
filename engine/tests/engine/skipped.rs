//! Texts that are large only because of the documents that are skipped.

use skewlab::playground::sharing::{Content, Document, OpenLink, Share};
use skewlab::playground::{Edit, Scenario};

use crate::support::*;

/// 1.9 MB, of which only the Deployment counts.
fn chart() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut definition = || {
        let fields: String =
            (0..20_000).map(|_| format!("    {:026x}\n", random.u64(..))).collect();
        format!(
            "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  description: |\n{fields}---\n"
        )
    };
    [definition(), definition(), definition(), spread(6)].concat()
}

#[test]
fn the_rest_stays_as_it_was_written() {
    let text = chart();
    assert!(text.len() > 1_850_000);
    assert_eq!(*Lab::new(&text).edit(Edit::LeaveOutSkipped).scenario.manifests, spread(6));
}

#[test]
fn a_text_that_stays_large_is_left_whole() {
    let text = format!("{}# {}\n", chart(), "x".repeat(1 << 20));
    assert!(Lab::new(&text).try_edit(Edit::LeaveOutSkipped).is_err());
}

#[test]
fn a_link_leaves_them_out_and_says_so() {
    let session = &mut Lab::new("").session;
    let content = Content::Scenario(Document::new(Scenario::new(chart())).into());
    let shared = session.ask(Share(content, Default::default())).unwrap();
    assert_eq!(shared.note.unwrap(), "Left out: 3 of kind CustomResourceDefinition.");
    let Ok(Content::Scenario(opened)) = session.ask(OpenLink(shared.fragment.unwrap())) else {
        panic!("the link holds a scenario");
    };
    assert_eq!(format!("---\n{}", opened.scenario.manifests), spread(6));
}
