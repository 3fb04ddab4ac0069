//! Label selectors and node selector terms.

use super::{At, metadata};
use crate::model::{Code, Diagnostic, NodeTerm, Operator, Requirement, Selector, names};

pub fn label_selector(selector: At) -> Option<Selector> {
    let mut all = Selector::of(&metadata::labels(selector.present()?.get("matchLabels")));
    all.0.extend(selector.get("matchExpressions").items().filter_map(requirement));
    Some(all)
}

pub fn node_terms(selector: At) -> Option<Vec<NodeTerm>> {
    let terms = selector.present()?.get("nodeSelectorTerms");
    if terms.items().next().is_none() {
        terms.required("must have at least one node selector term");
    }
    Some(terms.items().map(node_term).collect())
}

pub fn node_term(term: At) -> NodeTerm {
    for field in term.get("matchFields").items() {
        let key = field.get("key");
        if key.str() != "metadata.name" {
            key.invalid(key.str(), "not a valid field selector key");
        }
        if field.get("values").items().count() != 1 {
            field.get("values").required(
                "must be only one value when `operator` is 'In' or 'NotIn' for node field selector",
            );
        }
    }
    let list = |name| Selector(term.get(name).items().filter_map(requirement).collect());
    NodeTerm { labels: list("matchExpressions"), name: list("matchFields") }
}

pub fn requirement(expression: At) -> Option<Requirement> {
    let (key, listed) = (expression.get("key"), expression.get("values"));
    key.check_syntax(key, key.str(), names::label_key);
    let operator = match expression.get("operator").str() {
        "In" => Operator::In,
        "NotIn" => Operator::NotIn,
        "Exists" => Operator::Exists,
        "DoesNotExist" => Operator::DoesNotExist,
        "Gt" => Operator::Gt,
        "Lt" => Operator::Lt,
        "" => {
            expression.get("operator").invalid("", "not a valid selector operator");
            return None;
        }
        // Already reported by the schema.
        _ => return None,
    };
    let values = listed.texts();
    match (operator, values.len()) {
        (Operator::In | Operator::NotIn, 0) => {
            listed.required("must be specified when `operator` is 'In' or 'NotIn'")
        }
        (Operator::Exists | Operator::DoesNotExist, 1..) => {
            listed.forbidden("may not be specified when `operator` is 'Exists' or 'DoesNotExist'");
        }
        (Operator::Gt | Operator::Lt, 0 | 2..) => {
            listed.required("must be specified single value when `operator` is 'Lt' or 'Gt'")
        }
        (Operator::Gt | Operator::Lt, _) if values[0].parse::<i64>().is_err() => {
            listed.report(Diagnostic::warning(
                Code::NeverMatches,
                "Gt and Lt compare whole numbers, so this term matches no node.",
            ));
        }
        _ => {}
    }
    Some(Requirement { key: key.text(), operator, values })
}
