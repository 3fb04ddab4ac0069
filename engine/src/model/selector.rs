//! Label selectors, which node selector terms share.

use std::fmt;

use super::{Labels, Text};

/// All requirements must hold, so the empty selector matches everything.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selector(pub Vec<Requirement>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Requirement {
    pub key: Text,
    pub operator: Operator,
    pub values: Vec<Text>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    /// A `matchLabels` entry. It acts as `In`, but validation tells the two apart.
    Equals,
    In,
    NotIn,
    Exists,
    DoesNotExist,
    Gt,
    Lt,
}

impl Requirement {
    pub fn new(key: impl Into<Text>, operator: Operator, value: impl Into<Text>) -> Self {
        Self { key: key.into(), operator, values: vec![value.into()] }
    }

    pub fn accepts(&self, value: Option<&Text>) -> bool {
        let listed = || value.is_some_and(|value| self.values.contains(value));
        let number = |text: Option<&Text>| text.and_then(|text| text.parse::<i64>().ok());
        let numbers = || number(value).zip(number(self.values.first()));
        match self.operator {
            Operator::Equals | Operator::In => listed(),
            Operator::NotIn => !listed(),
            Operator::Exists => value.is_some(),
            Operator::DoesNotExist => value.is_none(),
            Operator::Gt => numbers().is_some_and(|(value, bound)| value > bound),
            Operator::Lt => numbers().is_some_and(|(value, bound)| value < bound),
        }
    }

    /// Values that meet it. None is needed for NotIn and DoesNotExist.
    pub fn examples(&self) -> Vec<Text> {
        let beside = |by: i64| {
            Some(self.values.first()?.parse::<i64>().ok()?.checked_add(by)?.to_string().into())
        };
        match self.operator {
            Operator::Equals | Operator::In => self.values.clone(),
            Operator::Exists => vec!["true".into()],
            Operator::Gt => Vec::from_iter(beside(1)),
            Operator::Lt => Vec::from_iter(beside(-1)),
            Operator::NotIn | Operator::DoesNotExist => Vec::new(),
        }
    }

    fn asks_for_a_value(&self) -> bool {
        matches!(self.operator, Operator::Equals | Operator::In)
    }
}

impl Selector {
    pub fn of(labels: &Labels) -> Self {
        let equals = |(key, value): (&Text, &Text)| {
            Requirement::new(key.clone(), Operator::Equals, value.clone())
        };
        Self(labels.iter().map(equals).collect())
    }

    pub fn matches(&self, labels: &Labels) -> bool {
        self.0.iter().all(|requirement| requirement.accepts(labels.get(&requirement.key)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The keys and values that every match has.
    pub fn required_labels(&self) -> impl Iterator<Item = (&Text, &Text)> {
        self.0.iter().filter_map(|requirement| match &requirement.values[..] {
            [value] if requirement.asks_for_a_value() => Some((&requirement.key, value)),
            _ => None,
        })
    }

    /// Adds a requirement unless the same is already asked.
    pub fn require(&mut self, new: Requirement) {
        let same = |held: &Requirement| {
            let alike =
                held.operator == new.operator || held.asks_for_a_value() && new.asks_for_a_value();
            alike && held.key == new.key && held.values == new.values
        };
        if !self.0.iter().any(same) {
            self.0.push(new);
        }
    }

    /// Ties each of `keys` that `labels` has to its value there.
    pub fn require_own(&mut self, keys: &[Text], operator: Operator, labels: &Labels) {
        for key in keys {
            if let Some(value) = labels.get(key) {
                self.require(Requirement::new(key.clone(), operator, value.clone()));
            }
        }
    }
}

/// As kubectl's `-l` takes it.
impl fmt::Display for Requirement {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (key, values) = (&self.key, self.values.join(","));
        match (self.operator, self.values.len()) {
            (Operator::Equals | Operator::In, 1) => write!(out, "{key}={values}"),
            (Operator::Equals | Operator::In, _) => write!(out, "{key} in ({values})"),
            (Operator::NotIn, 1) => write!(out, "{key}!={values}"),
            (Operator::NotIn, _) => write!(out, "{key} notin ({values})"),
            (Operator::Exists, _) => write!(out, "{key}"),
            (Operator::DoesNotExist, _) => write!(out, "!{key}"),
            (Operator::Gt, _) => write!(out, "{key}>{values}"),
            (Operator::Lt, _) => write!(out, "{key}<{values}"),
        }
    }
}

impl fmt::Display for Selector {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<_> = self.0.iter().map(Requirement::to_string).collect();
        out.write_str(&parts.join(","))
    }
}
