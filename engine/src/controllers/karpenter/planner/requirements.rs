//! The values that a planned node's labels may still take. Mirrors `scheduling.Requirements`.

use crate::model::{Operator, Requirement, Selector, Text};

/// To intersect two sets is to ask for both, so the list only grows.
#[derive(Clone, Debug, Default)]
pub struct Requirements(Selector);

impl Requirements {
    pub fn with(mut self, more: &Selector) -> Self {
        more.0.iter().for_each(|own| self.0.require(own.clone()));
        self
    }

    pub fn limited_to(&self, key: &Text, values: Vec<Text>) -> Self {
        let mut narrower = self.clone();
        narrower.0.require(Requirement { key: key.clone(), operator: Operator::In, values });
        narrower
    }

    pub fn all(&self) -> &[Requirement] {
        &self.0.0
    }

    fn on<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a Requirement> {
        self.all().iter().filter(move |own| own.key == key)
    }

    pub fn mentions(&self, key: &str) -> bool {
        self.on(key).next().is_some()
    }

    pub fn allows(&self, key: &str, value: &Text) -> bool {
        self.on(key).all(|own| own.accepts(Some(value)))
    }

    fn allows_absence(&self, key: &str) -> bool {
        self.on(key).all(|own| own.accepts(None))
    }

    /// The values that are left, if some requirement lists them.
    pub fn listed(&self, key: &str) -> Option<Vec<Text>> {
        let list =
            self.on(key).find(|own| matches!(own.operator, Operator::In | Operator::Equals))?;
        Some(list.values.iter().filter(|value| self.allows(key, value)).cloned().collect())
    }

    /// Values for a label that no instance type sets. None if the node can do without it.
    pub fn possible_values(&self, key: &str) -> Vec<Text> {
        let examples = self.on(key).flat_map(Requirement::examples);
        examples.filter(|value| self.allows(key, value)).collect()
    }

    /// Whether no node could meet all that is asked of this label.
    pub fn is_impossible(&self, key: &str) -> bool {
        !self.allows_absence(key) && self.possible_values(key).is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Operator::*;

    #[test]
    fn two_requirements_conflict_only_if_no_value_meets_both() {
        let cases = [
            ((In, "a"), (In, "a"), false),
            ((In, "a"), (In, "b"), true),
            ((In, "a"), (NotIn, "a"), true),
            ((Exists, ""), (NotIn, "a"), false),
            ((Exists, ""), (DoesNotExist, ""), true),
            ((NotIn, "a"), (DoesNotExist, ""), false),
            ((Gt, "2"), (Lt, "4"), false),
            ((Gt, "2"), (Lt, "3"), true),
        ];
        for (one, other, expected) in cases {
            let both = [one, other].map(|(operator, value)| Requirement::new("k", operator, value));
            let requirements = Requirements::default().with(&Selector(both.into()));
            assert_eq!(requirements.is_impossible("k"), expected, "{one:?} {other:?}");
        }
    }
}
