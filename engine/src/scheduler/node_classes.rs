//! Classes of nodes that a plan treats alike. A decision filters and scores one node of each.
//!
//! The nodes of a class may differ in their *own score*: the weighted sum of the scores that
//! depend on no other node. Only those with the highest can win.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// Nodes are known by rank: their place among the plan's candidates, which are in name order.
#[derive(Clone, Default)]
pub struct NodeClasses {
    classes: Vec<NodeClass>,
    by_key: FxHashMap<Rc<[i32]>, u32>,
    empty_classes: Vec<u32>,
    class_of: Vec<Option<u32>>,
}

#[derive(Clone, Default)]
struct NodeClass {
    key: Rc<[i32]>,
    /// Ascending.
    ranks: Vec<u32>,
    /// Found on demand, and then kept up to date for as long as any of them is left.
    best: OnceCell<BestNodes>,
}

#[derive(Clone)]
struct BestNodes {
    own_score: i64,
    /// Ascending.
    ranks: Vec<u32>,
}

impl NodeClasses {
    pub fn among(nodes: usize) -> Self {
        Self { class_of: vec![None; nodes], ..Self::default() }
    }

    /// Takes the node's key and its own score, or `None` if it is ruled out. The key is all else
    /// that filters and scores read of it.
    pub fn assign(&mut self, rank: u32, new: Option<(&[i32], i64)>) {
        let old = self.class_of[rank as usize];
        let stays = match (old, new) {
            // Keys are short, so a call of memcmp would cost more than this.
            (Some(old), Some((key, _))) => self.classes[old as usize].key.iter().eq(key),
            _ => old.is_none() && new.is_none(),
        };
        if !stays {
            old.into_iter().for_each(|old| self.leave(old, rank));
            self.class_of[rank as usize] = new.map(|(key, _)| self.join(key, rank));
        }
        if let Some((class, (_, own_score))) = self.class_of[rank as usize].zip(new) {
            self.classes[class as usize].rescore(rank, own_score);
        }
    }

    /// For when own scores have changed without `assign`.
    pub fn forget_best(&mut self) {
        self.classes.iter_mut().for_each(|class| drop(class.best.take()));
    }

    fn leave(&mut self, index: u32, rank: u32) {
        let class = &mut self.classes[index as usize];
        class.ranks.remove(below(&class.ranks, rank));
        class.rescore(rank, i64::MIN);
        if class.ranks.is_empty() {
            self.by_key.remove(&class.key);
            self.empty_classes.push(index);
        }
    }

    fn join(&mut self, key: &[i32], rank: u32) -> u32 {
        let index = self.by_key.get(key).copied().unwrap_or_else(|| self.open(key));
        let ranks = &mut self.classes[index as usize].ranks;
        // A new plan's nodes come in order.
        match ranks.last() {
            Some(last) if *last > rank => ranks.insert(below(ranks, rank), rank),
            _ => ranks.push(rank),
        }
        index
    }

    fn open(&mut self, key: &[i32]) -> u32 {
        let index = self.empty_classes.pop().unwrap_or_else(|| {
            self.classes.push(NodeClass::default());
            self.classes.len() as u32 - 1
        });
        let class = &mut self.classes[index as usize];
        class.key = key.into();
        self.by_key.insert(class.key.clone(), index);
        index
    }

    /// One node of each class.
    pub fn samples(&self) -> impl Iterator<Item = u32> {
        self.classes.iter().filter_map(|class| class.ranks.first().copied())
    }

    /// The node's class, itself included.
    pub fn of(&self, rank: u32) -> &[u32] {
        self.class_of[rank as usize].map_or(&[], |class| &self.classes[class as usize].ranks)
    }

    /// The nodes with the highest own score in the node's class.
    pub fn best_beside(&self, rank: u32, own_scores: &[i64]) -> &[u32] {
        let class = self.class_of[rank as usize].map(|class| &self.classes[class as usize]);
        class.map_or(&[], |class| class.best(own_scores))
    }

    /// The node that has `index` others before it in these lists together.
    pub fn nth_among(&self, lists: &[&[u32]], mut index: usize) -> u32 {
        if let [only] = lists {
            return only[index];
        }
        // Each list is cut down to its ranks from `low` to `high`.
        let mut lists = SmallVec::<[_; 8]>::from_slice(lists);
        let (mut low, mut high) = (0, self.class_of.len() as u32);
        while high - low > 1 {
            let middle = low.midpoint(high);
            let cuts: SmallVec<[_; 8]> = lists.iter().map(|ranks| below(ranks, middle)).collect();
            let later = index.checked_sub(cuts.iter().sum());
            for (ranks, cut) in lists.iter_mut().zip(cuts) {
                *ranks = if later.is_some() { &ranks[cut..] } else { &ranks[..cut] };
            }
            (low, high, index) = later.map_or((low, middle, index), |rest| (middle, high, rest));
        }
        low
    }
}

impl NodeClass {
    fn best(&self, own_scores: &[i64]) -> &[u32] {
        let find = || {
            let score_of = |rank: &u32| own_scores[*rank as usize];
            let own_score = self.ranks.iter().map(score_of).max().unwrap_or(0);
            // A filter without a branch, which ties would make unpredictable.
            let (mut ranks, mut kept) = (self.ranks.clone(), 0);
            for rank in &self.ranks {
                ranks[kept] = *rank;
                kept += usize::from(score_of(rank) == own_score);
            }
            ranks.truncate(kept);
            BestNodes { own_score, ranks }
        };
        &self.best.get_or_init(find).ranks
    }

    fn rescore(&mut self, rank: u32, own_score: i64) {
        let Some(best) = self.best.get_mut() else { return };
        match (own_score.cmp(&best.own_score), best.ranks.binary_search(&rank)) {
            (Ordering::Greater, _) => *best = BestNodes { own_score, ranks: vec![rank] },
            (Ordering::Equal, Err(place)) => best.ranks.insert(place, rank),
            (Ordering::Less, Ok(_)) if best.ranks.len() == 1 => drop(self.best.take()),
            (Ordering::Less, Ok(place)) => drop(best.ranks.remove(place)),
            _ => {}
        }
    }
}

fn below(ranks: &[u32], rank: u32) -> usize {
    ranks.partition_point(|held| *held < rank)
}
