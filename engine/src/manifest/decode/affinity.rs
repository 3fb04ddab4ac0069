use super::at::invalid;
use super::{At, selector, spread};
use crate::model::{Diagnostic, Labels, NodeAffinity, PodTerm, TermRole, names};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub fn node_affinity(affinity: At) -> NodeAffinity {
    let wishes = affinity.get(PREFERRED).items();
    NodeAffinity {
        required: selector::node_terms(affinity.get(REQUIRED)),
        preferred: wishes
            .map(|wish| (weight(wish), selector::node_term(wish.get("preference"))))
            .collect(),
    }
}

pub fn pod_terms(affinity: At) -> Vec<PodTerm> {
    let kinds = [
        ("podAffinity", TermRole::RequiredAffinity, 1),
        ("podAntiAffinity", TermRole::RequiredAntiAffinity, -1),
    ];
    let mut terms = Vec::new();
    for (field, required, sign) in kinds {
        terms.extend(affinity.dig(&[field, REQUIRED]).items().map(|term| pod_term(term, required)));
        let wishes = affinity.dig(&[field, PREFERRED]).items();
        terms.extend(wishes.map(|wish| {
            pod_term(wish.get("podAffinityTerm"), TermRole::Preferred(sign * weight(wish)))
        }));
    }
    terms
}

/// The API server's error for each term that names a key twice once `labels` are merged in.
pub fn clashes<'a, 'd>(
    affinity: At<'a, 'd>,
    terms: &[PodTerm],
    labels: &Labels,
) -> Vec<(At<'a, 'd>, Diagnostic)> {
    let places = ["podAffinity", "podAntiAffinity"].into_iter().flat_map(|field| {
        let wishes = affinity.dig(&[field, PREFERRED]).items();
        let required = affinity.dig(&[field, REQUIRED]).items();
        required.chain(wishes.map(|wish| wish.get("podAffinityTerm")))
    });
    let clash = |(own, place): (&PodTerm, At<'a, 'd>)| {
        let index = own.clash(labels)?;
        let diagnostic = invalid(
            format!("{}[{index}]", place.path()),
            &own.match_label_keys[index],
            "exists in both matchLabelKeys and labelSelector",
        );
        Some((place.get("matchLabelKeys"), diagnostic.hint("Name the key in only one of them.")))
    };
    terms.iter().zip(places).filter_map(clash).collect()
}

fn weight(wish: At) -> i64 {
    let weight = wish.get("weight").integer().unwrap_or(0);
    if !(1..=100).contains(&weight) {
        wish.get("weight").invalid(weight, "must be in the range 1-100");
    }
    weight
}

fn pod_term(term: At, role: TermRole) -> PodTerm {
    let key = term.get("topologyKey");
    match key.str() {
        "" => key.required("can not be empty"),
        text => key.check_syntax(key, text, names::label_key),
    }
    PodTerm {
        role,
        key: key.text(),
        selector: selector::label_selector(term.get("labelSelector")),
        namespaces: term.get("namespaces").texts(),
        namespace_selector: selector::label_selector(term.get("namespaceSelector")),
        match_label_keys: spread::label_keys(term, "matchLabelKeys"),
        mismatch_label_keys: spread::label_keys(term, "mismatchLabelKeys"),
    }
}
