//! A set of nodes as bits, so that 64 of them are compared or counted at once.

/// Nodes are known by rank: their place among a plan's candidates, which are in name order.
#[derive(Clone, Default)]
pub struct RankSet {
    /// Ascending, and without those that hold no rank.
    words: Vec<Word>,
    len: usize,
}

/// Bit `n` stands for the rank 64 × `index` + `n`.
#[derive(Clone, Copy)]
struct Word {
    index: usize,
    bits: u64,
}

/// Like a `RankSet` with room for every rank, which makes a lookup direct.
#[derive(Clone)]
pub struct RankMask(Vec<u64>);

impl Word {
    fn of(rank: u32) -> Self {
        Self { index: rank as usize / 64, bits: 1 << (rank % 64) }
    }

    fn ranks(self) -> impl Iterator<Item = u32> {
        let without_lowest = |bits: &u64| Some(bits & bits.wrapping_sub(1));
        let rests = std::iter::successors(Some(self.bits), without_lowest);
        let rests = rests.take_while(|bits| *bits != 0);
        rests.map(move |bits| 64 * self.index as u32 + bits.trailing_zeros())
    }
}

impl RankSet {
    pub const EMPTY: &Self = &Self { words: Vec::new(), len: 0 };

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn first(&self) -> Option<u32> {
        self.words.first()?.ranks().next()
    }

    /// Ascending.
    pub fn starting_at(&self, start: u32) -> impl Iterator<Item = u32> {
        let (Ok(place) | Err(place)) = self.place_of(Word::of(start));
        let ranks = self.words[place..].iter().flat_map(|word| word.ranks());
        ranks.skip_while(move |rank| *rank < start)
    }

    pub fn insert(&mut self, rank: u32) {
        let new = Word::of(rank);
        match self.place_of(new) {
            Ok(place) if self.words[place].bits & new.bits != 0 => return,
            Ok(place) => self.words[place].bits |= new.bits,
            Err(place) => self.words.insert(place, new),
        }
        self.len += 1;
    }

    pub fn remove(&mut self, rank: u32) {
        let old = Word::of(rank);
        match self.place_of(old) {
            Ok(place) if self.words[place].bits == old.bits => drop(self.words.remove(place)),
            Ok(place) if self.words[place].bits & old.bits != 0 => {
                self.words[place].bits ^= old.bits
            }
            _ => return,
        }
        self.len -= 1;
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.len = 0;
    }

    /// Keeps only the ranks of each mask in turn, but passes over a mask that would leave none.
    pub fn narrowed<'a>(&self, masks: impl Iterator<Item = &'a RankMask>) -> Self {
        let mut words = self.words.clone();
        for RankMask(mask) in masks {
            if words.iter().any(|word| word.bits & mask[word.index] != 0) {
                words.retain_mut(|word| {
                    word.bits &= mask[word.index];
                    word.bits != 0
                });
            }
        }
        Self { len: words.iter().map(|word| word.bits.count_ones() as usize).sum(), words }
    }

    fn place_of(&self, word: Word) -> Result<usize, usize> {
        match self.words.last() {
            // A new plan's nodes come in order.
            Some(last) if last.index == word.index => Ok(self.words.len() - 1),
            _ => self.words.binary_search_by_key(&word.index, |held| held.index),
        }
    }
}

impl RankMask {
    pub fn among(nodes: usize) -> Self {
        Self(vec![0; nodes.div_ceil(64)])
    }

    pub fn set(&mut self, rank: u32, is_member: bool) {
        let Word { index, bits } = Word::of(rank);
        self.0[index] = if is_member { self.0[index] | bits } else { self.0[index] & !bits };
    }

    pub fn add(&mut self, set: &RankSet) {
        set.words.iter().for_each(|word| self.0[word.index] |= word.bits);
    }

    /// Ascending, and without the first `skipped` of them.
    pub fn after(&self, mut skipped: usize) -> impl Iterator<Item = u32> {
        let mut first = 0;
        while let Some(bits) = self.0.get(first)
            && let Some(rest) = skipped.checked_sub(bits.count_ones() as usize)
        {
            (first, skipped) = (first + 1, rest);
        }
        let words = (first..self.0.len()).map(|index| Word { index, bits: self.0[index] });
        words.flat_map(Word::ranks).skip(skipped)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::{RankMask, RankSet};

    #[test]
    fn it_holds_what_a_tree_set_holds() {
        let (mut rng, mut set) = (fastrand::Rng::with_seed(1), RankSet::default());
        let mut expected = BTreeSet::new();
        for round in 0..6000 {
            let rank = rng.u32(..200);
            if round / 1500 % 2 == 0 {
                set.insert(rank);
                expected.insert(rank);
            } else {
                set.remove(rank);
                expected.remove(&rank);
            }
            assert_eq!((set.len(), set.first()), (expected.len(), expected.first().copied()));
            assert!(set.starting_at(rank).eq(expected.range(rank..).copied()));
            let (mut mask, skipped) = (RankMask::among(200), rng.usize(..=expected.len()));
            mask.add(&set);
            assert!(mask.after(skipped).eq(expected.iter().copied().skip(skipped)));
        }
    }
}
