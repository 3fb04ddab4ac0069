//! Groups of nodes that a plan cannot tell apart. A decision filters and scores one node of each.

use std::rc::Rc;

use rustc_hash::FxHashMap;

/// Nodes are known by rank: their place among the plan's candidates, which are in name order.
#[derive(Default)]
pub struct NodeClasses {
    groups: Vec<Group>,
    by_traits: FxHashMap<Rc<[i32]>, u32>,
    empty_groups: Vec<u32>,
    group_of: Vec<Option<u32>>,
}

#[derive(Default)]
struct Group {
    traits: Rc<[i32]>,
    /// Ascending.
    ranks: Vec<u32>,
}

impl NodeClasses {
    pub fn among(nodes: usize) -> Self {
        Self { group_of: vec![None; nodes], ..Self::default() }
    }

    /// `traits` is all that filters and scores read of the node, or `None` if it is ruled out.
    pub fn describe(&mut self, rank: u32, traits: Option<&[i32]>) {
        let old = self.group_of[rank as usize];
        if old.map(|old| &*self.groups[old as usize].traits) == traits {
            return;
        }
        if let Some(old) = old {
            let group = &mut self.groups[old as usize];
            group.ranks.remove(below(&group.ranks, rank));
            if group.ranks.is_empty() {
                self.by_traits.remove(&group.traits);
                self.empty_groups.push(old);
            }
        }
        self.group_of[rank as usize] = traits.map(|traits| {
            let new = self.by_traits.get(traits).copied().unwrap_or_else(|| self.open(traits));
            let ranks = &mut self.groups[new as usize].ranks;
            ranks.insert(below(ranks, rank), rank);
            new
        });
    }

    fn open(&mut self, traits: &[i32]) -> u32 {
        let index = self.empty_groups.pop().unwrap_or_else(|| {
            self.groups.push(Group::default());
            self.groups.len() as u32 - 1
        });
        let group = &mut self.groups[index as usize];
        group.traits = traits.into();
        self.by_traits.insert(group.traits.clone(), index);
        index
    }

    /// The first node of each group.
    pub fn leaders(&self) -> impl Iterator<Item = u32> {
        self.groups.iter().filter_map(|group| group.ranks.first().copied())
    }

    /// The node's group, itself included.
    pub fn of(&self, rank: u32) -> &[u32] {
        self.group_of[rank as usize].map_or(&[], |group| &self.groups[group as usize].ranks)
    }

    /// The node that has `index` others before it in these groups together.
    pub fn nth_among(&self, groups: &[&[u32]], index: usize) -> u32 {
        if let [only] = groups {
            return only[index];
        }
        let (mut low, mut high) = (0, self.group_of.len() as u32);
        while high - low > 1 {
            let middle = low.midpoint(high);
            let before: usize = groups.iter().map(|ranks| below(ranks, middle)).sum();
            (low, high) = if before <= index { (middle, high) } else { (low, middle) };
        }
        low
    }
}

fn below(ranks: &[u32], rank: u32) -> usize {
    ranks.partition_point(|held| *held < rank)
}
