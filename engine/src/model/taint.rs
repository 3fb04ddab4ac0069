use std::fmt;

use super::{Text, names};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Taint {
    pub key: Text,
    pub value: Text,
    pub effect: Effect,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Effect {
    NoSchedule,
    PreferNoSchedule,
    NoExecute,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Toleration {
    /// Empty for any key.
    pub key: Text,
    /// `None` for the operator `Exists`.
    pub value: Option<Text>,
    /// `None` for any effect.
    pub effect: Option<Effect>,
    pub seconds: Option<i64>,
}

impl Effect {
    pub const NAMES: &[&str] = &["NoSchedule", "PreferNoSchedule", "NoExecute"];

    pub fn named(name: &str) -> Option<Self> {
        let all = [Self::NoSchedule, Self::PreferNoSchedule, Self::NoExecute];
        all.into_iter().find(|effect| effect.name() == name)
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Taint {
    pub fn new(key: &str, effect: Effect) -> Self {
        Self { key: key.into(), value: Text::default(), effect }
    }

    /// Reads `key=value:Effect` or `key:Effect`, with kubectl's errors.
    pub fn parse(text: &str) -> Result<Self, String> {
        let invalid = |why: &str| format!("invalid taint spec: {text}, {why}");
        let (pair, effect) =
            text.split_once(':').ok_or_else(|| invalid("write key=value:Effect"))?;
        let (key, value) = pair.split_once('=').unwrap_or((pair, ""));
        let effect = Effect::named(effect).ok_or_else(|| {
            format!("invalid taint effect: {effect}, use one of {}", Effect::NAMES.join(", "))
        })?;
        names::label_key(key)
            .and_then(|()| names::label_value(value))
            .map_err(|why| invalid(&why))?;
        Ok(Self { key: key.into(), value: value.into(), effect })
    }

    pub fn is(&self, key: &str, effect: Effect) -> bool {
        self.key == key && self.effect == effect
    }

    pub fn is_tolerated_by(&self, tolerations: &[Toleration]) -> bool {
        tolerations.iter().any(|toleration| toleration.tolerates(self))
    }
}

impl Toleration {
    pub fn of_any_value(key: &str, effect: Effect, seconds: Option<i64>) -> Self {
        Self { key: key.into(), value: None, effect: Some(effect), seconds }
    }

    pub fn covers(&self, key: &str, effect: Effect) -> bool {
        self.effect.is_none_or(|own| own == effect) && (self.key.is_empty() || self.key == key)
    }

    pub fn tolerates(&self, taint: &Taint) -> bool {
        self.covers(&taint.key, taint.effect)
            && self.value.as_ref().is_none_or(|own| *own == taint.value)
    }
}

impl fmt::Display for Taint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let equals = if self.value.is_empty() { "" } else { "=" };
        write!(out, "{}{equals}{}:{}", self.key, self.value, self.effect.name())
    }
}
