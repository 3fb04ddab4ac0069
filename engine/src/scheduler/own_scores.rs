//! Each node's *own score*: the weighted sum of its scores that depend on no other node.

use super::rank_set::{RankMask, RankSet};

#[derive(Clone, Default)]
pub struct OwnScores {
    by_rank: Vec<u64>,
    /// Lowest first.
    digits: Vec<Digit>,
}

/// The nodes whose score has a 1 at one binary digit.
#[derive(Clone)]
struct Digit {
    nodes: RankMask,
    count: usize,
}

impl OwnScores {
    pub fn among(nodes: usize) -> Self {
        Self { by_rank: vec![0; nodes], digits: Vec::new() }
    }

    pub fn of(&self, rank: u32) -> u64 {
        self.by_rank[rank as usize]
    }

    pub fn set(&mut self, rank: u32, score: u64) {
        let changed = std::mem::replace(&mut self.by_rank[rank as usize], score) ^ score;
        while self.digits.len() < (u64::BITS - score.leading_zeros()) as usize {
            self.digits.push(Digit { nodes: RankMask::among(self.by_rank.len()), count: 0 });
        }
        let digits = self.digits.iter_mut().enumerate();
        for (place, digit) in digits.filter(|(place, _)| (changed >> place) & 1 == 1) {
            let is_one = (score >> place) & 1 == 1;
            digit.nodes.set(rank, is_one);
            digit.count = if is_one { digit.count + 1 } else { digit.count - 1 };
        }
    }

    /// Those with the highest score. From the highest digit down, a 1 beats a 0.
    pub fn best_of(&self, nodes: &RankSet) -> RankSet {
        let tells_apart = |digit: &&Digit| (1..self.by_rank.len()).contains(&digit.count);
        nodes.narrowed(self.digits.iter().rev().filter(tells_apart).map(|digit| &digit.nodes))
    }
}

#[cfg(test)]
mod tests {
    use super::{OwnScores, RankSet};

    #[test]
    fn the_best_of_any_nodes_have_their_highest_score() {
        let (mut rng, mut scores) = (fastrand::Rng::with_seed(1), OwnScores::among(200));
        for _ in 0..2000 {
            scores.set(rng.u32(..200), 37 * rng.u64(..9));
            let mut nodes = RankSet::default();
            (0..rng.u8(1..40)).for_each(|_| nodes.insert(rng.u32(..200)));
            let top = nodes.starting_at(0).map(|rank| scores.of(rank)).max();
            let expected = nodes.starting_at(0).filter(|rank| Some(scores.of(*rank)) == top);
            assert!(scores.best_of(&nodes).starting_at(0).eq(expected));
        }
    }
}
