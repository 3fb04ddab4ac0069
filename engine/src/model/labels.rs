use std::fmt;

use super::Text;

/// Sorted by key.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Labels(Vec<(Text, Text)>);

impl Labels {
    pub fn get(&self, key: &str) -> Option<&Text> {
        // Label sets are small, and unequal lengths settle most comparisons at once.
        self.0.iter().find(|(held, _)| held == key).map(|(_, value)| value)
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn set(&mut self, key: impl Into<Text>, value: impl Into<Text>) {
        let key = key.into();
        match self.0.binary_search_by(|(held, _)| held.cmp(&key)) {
            Ok(index) => self.0[index].1 = value.into(),
            Err(index) => self.0.insert(index, (key, value.into())),
        }
    }

    pub fn with(mut self, key: impl Into<Text>, value: impl Into<Text>) -> Self {
        self.set(key, value);
        self
    }

    pub fn remove(&mut self, key: &str) {
        self.0.retain(|(held, _)| held != key);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Text, &Text)> {
        self.0.iter().map(|(key, value)| (key, value))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn to_pairs(&self) -> Vec<(String, String)> {
        self.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()
    }
}

impl<K: Into<Text>, V: Into<Text>> FromIterator<(K, V)> for Labels {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(pairs: I) -> Self {
        pairs.into_iter().fold(Self::default(), |labels, (key, value)| labels.with(key, value))
    }
}

impl fmt::Display for Labels {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let pairs: Vec<_> = self.iter().map(|(key, value)| format!("{key}={value}")).collect();
        out.write_str(&pairs.join(","))
    }
}
