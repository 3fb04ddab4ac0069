//! Classes of nodes that a plan treats alike. A decision filters and scores one node of each.
//!
//! The nodes of a class may differ in their own scores. Only those with the highest can win.

use std::cell::OnceCell;
use std::cmp::Ordering;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::own_scores::OwnScores;
use super::rank_set::{RankMask, RankSet};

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
    ranks: RankSet,
    /// Found on demand, and then kept up to date for as long as any of them is left.
    best: OnceCell<BestNodes>,
    /// It then counts as ruled out.
    is_closed: bool,
}

#[derive(Clone)]
struct BestNodes {
    own_score: u64,
    ranks: RankSet,
}

impl NodeClasses {
    pub fn among(nodes: usize) -> Self {
        Self { class_of: vec![None; nodes], ..Self::default() }
    }

    /// Takes the node's key and its own score, or `None` if it is ruled out. The key is all else
    /// that filters and scores read of it.
    pub fn assign(&mut self, rank: u32, new: Option<(&[i32], u64)>) {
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
        class.ranks.remove(rank);
        class.drop_from_best(rank);
        if class.ranks.is_empty() {
            self.by_key.remove(&class.key);
            self.empty_classes.push(index);
        }
    }

    fn join(&mut self, key: &[i32], rank: u32) -> u32 {
        let index = self.by_key.get(key).copied().unwrap_or_else(|| self.open(key));
        self.classes[index as usize].ranks.insert(rank);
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

    /// Moves the node to the class whose key goes on with `more`.
    pub fn extend_key(&mut self, rank: u32, more: impl Iterator<Item = i32>, own_score: u64) {
        let Some(class) = self.class(rank) else { return };
        let key: Vec<_> = class.key.iter().copied().chain(more).collect();
        self.assign(rank, Some((&key, own_score)));
    }

    /// For the node's whole class. No node may be assigned while one is closed.
    pub fn set_closed(&mut self, rank: u32, is_closed: bool) {
        if let Some(class) = self.class_of[rank as usize] {
            self.classes[class as usize].is_closed = is_closed;
        }
    }

    /// One node of each class.
    pub fn samples(&self) -> impl Iterator<Item = u32> {
        self.classes.iter().filter(|class| !class.is_closed).filter_map(|class| class.ranks.first())
    }

    /// The node's class, itself included.
    pub fn of(&self, rank: u32) -> &RankSet {
        self.class(rank).map_or(RankSet::EMPTY, |class| &class.ranks)
    }

    /// The nodes with the highest own score in the node's class.
    pub fn best_beside(&self, rank: u32, own_scores: &OwnScores) -> &RankSet {
        self.class(rank).map_or(RankSet::EMPTY, |class| class.best(own_scores))
    }

    fn class(&self, rank: u32) -> Option<&NodeClass> {
        Some(&self.classes[self.class_of[rank as usize]? as usize]).filter(|class| !class.is_closed)
    }

    /// The nodes of classes, or of parts of them, with their number.
    pub fn union<'a>(&self, parts: impl Iterator<Item = &'a RankSet>) -> (RankMask, usize) {
        let (mut all, mut count) = (RankMask::among(self.class_of.len()), 0);
        for part in parts {
            all.add(part);
            count += part.len();
        }
        (all, count)
    }
}

impl NodeClass {
    fn best(&self, own_scores: &OwnScores) -> &RankSet {
        let find = || {
            let ranks = own_scores.best_of(&self.ranks);
            BestNodes { own_score: ranks.first().map_or(0, |rank| own_scores.of(rank)), ranks }
        };
        &self.best.get_or_init(find).ranks
    }

    fn rescore(&mut self, rank: u32, own_score: u64) {
        let Some(best) = self.best.get_mut() else { return };
        match own_score.cmp(&best.own_score) {
            Ordering::Greater => {
                best.own_score = own_score;
                best.ranks.clear();
                best.ranks.insert(rank);
            }
            Ordering::Equal => best.ranks.insert(rank),
            Ordering::Less => self.drop_from_best(rank),
        }
    }

    fn drop_from_best(&mut self, rank: u32) {
        let Some(best) = self.best.get_mut() else { return };
        best.ranks.remove(rank);
        if best.ranks.is_empty() {
            self.best.take();
        }
    }
}
