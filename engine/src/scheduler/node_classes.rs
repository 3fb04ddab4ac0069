//! Classes of nodes that a plan cannot tell apart. A decision filters and scores one node of each.

use std::rc::Rc;

use rustc_hash::FxHashMap;

/// Nodes are known by rank: their place among the plan's candidates, which are in name order.
#[derive(Default)]
pub struct NodeClasses {
    classes: Vec<NodeClass>,
    by_key: FxHashMap<Rc<[i32]>, u32>,
    empty_classes: Vec<u32>,
    class_of: Vec<Option<u32>>,
}

#[derive(Default)]
struct NodeClass {
    key: Rc<[i32]>,
    /// Ascending.
    ranks: Vec<u32>,
}

impl NodeClasses {
    pub fn among(nodes: usize) -> Self {
        Self { class_of: vec![None; nodes], ..Self::default() }
    }

    /// `key` is all that filters and scores read of the node, or `None` if it is ruled out.
    pub fn assign(&mut self, rank: u32, key: Option<&[i32]>) {
        let old = self.class_of[rank as usize];
        if old.map(|old| &*self.classes[old as usize].key) == key {
            return;
        }
        if let Some(old) = old {
            let class = &mut self.classes[old as usize];
            class.ranks.remove(below(&class.ranks, rank));
            if class.ranks.is_empty() {
                self.by_key.remove(&class.key);
                self.empty_classes.push(old);
            }
        }
        self.class_of[rank as usize] = key.map(|key| {
            let new = self.by_key.get(key).copied().unwrap_or_else(|| self.open(key));
            let ranks = &mut self.classes[new as usize].ranks;
            ranks.insert(below(ranks, rank), rank);
            new
        });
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

    /// The first node of each class.
    pub fn first_nodes(&self) -> impl Iterator<Item = u32> {
        self.classes.iter().filter_map(|class| class.ranks.first().copied())
    }

    /// The node's class, itself included.
    pub fn of(&self, rank: u32) -> &[u32] {
        self.class_of[rank as usize].map_or(&[], |class| &self.classes[class as usize].ranks)
    }

    /// The node that has `index` others before it in these classes together.
    pub fn nth_among(&self, classes: &[&[u32]], index: usize) -> u32 {
        if let [only] = classes {
            return only[index];
        }
        let (mut low, mut high) = (0, self.class_of.len() as u32);
        while high - low > 1 {
            let middle = low.midpoint(high);
            let before: usize = classes.iter().map(|ranks| below(ranks, middle)).sum();
            (low, high) = if before <= index { (middle, high) } else { (low, middle) };
        }
        low
    }
}

fn below(ranks: &[u32], rank: u32) -> usize {
    ranks.partition_point(|held| *held < rank)
}
