use std::borrow::Borrow;
use std::fmt;

use super::ranking::{Place, Ranking};
use super::sort::permute;
use crate::model::Gather;

#[derive(Clone)]
pub struct OrderedMap<K, V> {
    /// In no order.
    entries: Vec<(K, V)>,
    ranking: Ranking,
}

impl<K, V> Default for OrderedMap<K, V> {
    fn default() -> Self {
        Self { entries: Vec::new(), ranking: Ranking::default() }
    }
}

impl<K, V> OrderedMap<K, V> {
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&K, &V)> + Clone {
        self.onward_from((0, 0))
    }

    pub fn keys(&self) -> impl Iterator<Item = &K> + Clone {
        self.iter().map(|(key, _)| key)
    }

    pub fn values(&self) -> impl Iterator<Item = &V> + Clone {
        self.iter().map(|(_, value)| value)
    }

    pub fn into_values(self) -> impl Iterator<Item = V> {
        self.into_iter().map(|(_, value)| value)
    }

    fn onward_from(&self, place: Place) -> impl Iterator<Item = (&K, &V)> + Clone {
        self.ranking.onward_from(place).map(|index| {
            let (key, value) = &self.entries[index];
            (key, value)
        })
    }
}

impl<K: Ord, V> OrderedMap<K, V> {
    fn search<Q: Ord + ?Sized>(&self, key: &Q) -> Result<Place, Place>
    where
        K: Borrow<Q>,
    {
        self.ranking.search(&|index| self.entries[index].0.borrow().cmp(key))
    }

    pub fn get<Q: Ord + ?Sized>(&self, key: &Q) -> Option<&V>
    where
        K: Borrow<Q>,
    {
        Some(&self.entries[self.ranking.at(self.search(key).ok()?)].1)
    }

    pub fn contains_key<Q: Ord + ?Sized>(&self, key: &Q) -> bool
    where
        K: Borrow<Q>,
    {
        self.search(key).is_ok()
    }

    pub fn get_mut(&mut self, key: &K) -> Option<&mut V> {
        let index = self.ranking.at(self.search(key).ok()?);
        Some(&mut self.entries[index].1)
    }

    /// The entries whose keys are `least` or greater.
    pub fn iter_from<'a>(
        &'a self,
        least: &K,
    ) -> impl Iterator<Item = (&'a K, &'a V)> + use<'a, K, V> {
        let (Ok(place) | Err(place)) = self.search(least);
        self.onward_from(place)
    }

    /// Returns the value that it replaces.
    pub fn insert(&mut self, key: K, value: V) -> Option<V> {
        match self.search(&key) {
            Ok(place) => {
                Some(std::mem::replace(&mut self.entries[self.ranking.at(place)].1, value))
            }
            Err(place) => {
                self.add(place, key, value);
                None
            }
        }
    }

    pub fn get_or_insert(&mut self, key: K, value: V) -> &mut V {
        let index = match self.search(&key) {
            Ok(place) => self.ranking.at(place),
            Err(place) => self.add(place, key, value),
        };
        &mut self.entries[index].1
    }

    pub fn get_or_default(&mut self, key: K) -> &mut V
    where
        V: Default,
    {
        self.get_or_insert(key, V::default())
    }

    pub fn remove(&mut self, key: &K) -> Option<V> {
        Some(self.take(self.search(key).ok()?).1)
    }

    pub fn pop_first(&mut self) -> Option<(K, V)> {
        (!self.is_empty()).then(|| self.take((0, 0)))
    }

    fn add(&mut self, place: Place, key: K, value: V) -> usize {
        let index = self.entries.len();
        self.ranking.insert(place, index);
        self.entries.push((key, value));
        index
    }

    /// The last entry fills the gap.
    fn take(&mut self, place: Place) -> (K, V) {
        let index = self.ranking.remove(place);
        if let Ok(last) = self.search(&self.entries[self.entries.len() - 1].0) {
            self.ranking.set(last, index);
        }
        self.entries.swap_remove(index)
    }
}

impl<K, V> IntoIterator for OrderedMap<K, V> {
    type Item = (K, V);
    type IntoIter = std::vec::IntoIter<(K, V)>;

    fn into_iter(mut self) -> Self::IntoIter {
        let sources = self.ranking.onward_from((0, 0)).gather();
        permute(sources, &mut |one, other| self.entries.swap(one, other));
        self.entries.into_iter()
    }
}

impl<K: Ord, V> Extend<(K, V)> for OrderedMap<K, V> {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl<K: Ord, V> FromIterator<(K, V)> for OrderedMap<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::default();
        map.extend(entries);
        map
    }
}

impl<K: PartialEq, V: PartialEq> PartialEq for OrderedMap<K, V> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<K: fmt::Debug, V: fmt::Debug> fmt::Debug for OrderedMap<K, V> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_map().entries(self.iter()).finish()
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn it_agrees_with_the_standard_b_tree_as_it_grows_and_empties() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut ours, mut theirs) = (OrderedMap::default(), BTreeMap::new());
        for turn in 0..40_000 {
            let key = random.u32(..5000);
            match random.u8(..if turn < 20_000 { 6 } else { 20 }) {
                0..=2 => assert_eq!(ours.insert(key, turn), theirs.insert(key, turn)),
                3 => assert_eq!(ours.get_or_insert(key, turn), theirs.entry(key).or_insert(turn)),
                4 => assert_eq!(ours.remove(&key), theirs.remove(&key)),
                _ => assert_eq!(ours.pop_first(), theirs.pop_first()),
            }
            let key = random.u32(..5001);
            assert_eq!(ours.get(&key), theirs.get(&key));
            assert_eq!(ours.iter_from(&key).next(), theirs.range(key..).next());
            if turn % 1000 == 0 {
                assert!(ours.iter().eq(&theirs) && ours.clone().into_iter().eq(theirs.clone()));
            }
        }
    }
}
