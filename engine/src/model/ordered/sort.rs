//! Stable sorting.

use std::cmp::Ordering;

use crate::model::Gather;

pub trait Order<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// Each key is made once.
    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let sources = sorted_indexes(self.len(), &|one, other| compare(&self[one], &self[other]));
        permute(sources, &mut |one, other| self.swap(one, other));
    }

    fn order_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).gather();
        let sources = sorted_indexes(keys.len(), &|one, other| keys[one].cmp(&keys[other]));
        permute(sources, &mut |one, other| self.swap(one, other));
    }
}

fn sorted_indexes(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indexes: Vec<_> = (0..length).gather();
    indexes.sort_by(|one, other| compare(*one, *other));
    indexes
}

/// Brings the item at `sources[i]` to `i`, a cycle at a time.
pub(super) fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in 0..200 {
            let mut items: Vec<_> = (0..length).map(|place| (random.u8(..20), place)).collect();
            let (mut by_key, mut by_comparing) = (items.clone(), items.clone());
            by_key.order_by_key(|item| item.0);
            by_comparing.order_by(|one, other| one.0.cmp(&other.0));
            items.sort_by_key(|item| item.0);
            assert_eq!((&by_key, &by_comparing), (&items, &items));
        }
    }
}
