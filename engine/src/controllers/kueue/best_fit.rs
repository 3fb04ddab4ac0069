//! Shares pods out over a tree of domains. Mirrors `TASFlavorSnapshot.findTopologyAssignment`.

use std::cmp::Reverse;
use std::ops::Range;

pub struct RoomTree {
    pub levels: usize,
    /// The lowest domains in path order. So a smaller index is a smaller path, which wins every tie.
    pub leaves: Vec<LeafRoom>,
}

#[derive(Clone, Copy)]
pub struct LeafRoom {
    /// How many levels, from the top, it has in common with the leaf before it.
    pub shared_levels: usize,
    /// In pods.
    pub room: u64,
}

#[derive(Clone, Debug)]
pub struct Subtree {
    pub leaves: Range<usize>,
    pub room: u64,
}

/// Levels count from 0 at the top.
#[derive(Clone, Copy, Debug)]
pub enum Mode {
    Required(usize),
    Preferred(usize),
    Unconstrained,
}

impl RoomTree {
    pub fn level(&self, level: usize) -> Vec<Subtree> {
        self.domains(0..self.leaves.len(), level)
    }

    pub fn room(&self) -> u64 {
        self.leaves.iter().map(|leaf| leaf.room).sum()
    }

    fn domains(&self, within: Range<usize>, level: usize) -> Vec<Subtree> {
        let mut end = within.start;
        let chunks = self.leaves[within].chunk_by(|_, next| next.shared_levels > level);
        let domain = |chunk: &[LeafRoom]| {
            end += chunk.len();
            Subtree {
                leaves: end - chunk.len()..end,
                room: chunk.iter().map(|leaf| leaf.room).sum(),
            }
        };
        chunks.map(domain).collect()
    }

    /// The pods for each leaf that gets any, in path order, or `None` if they do not fit.
    pub fn assign(&self, mode: Mode, pods: u64) -> Option<Vec<(usize, u64)>> {
        let lowest = self.leaves.first().and(self.levels.checked_sub(1))?;
        let holds_all = |level: &usize| self.level(*level).iter().any(|domain| domain.room >= pods);
        let first = match mode {
            _ if self.room() < pods => return None,
            Mode::Required(level) => Some(level).filter(holds_all)?,
            Mode::Preferred(level) => (0..=level).rev().find(holds_all).unwrap_or(0),
            Mode::Unconstrained => lowest,
        };
        let mut shares = match mode {
            Mode::Unconstrained if !holds_all(&lowest) => {
                least_room_first(self.level(lowest), pods)
            }
            _ => best_fit(self.level(first), pods),
        };
        // Each level pools the children of the chosen domains, and forgets their parents' shares.
        for level in first + 1..=lowest {
            let children =
                shares.iter().flat_map(|(parent, _)| self.domains(parent.leaves.clone(), level));
            shares = best_fit(children.collect(), pods);
        }
        let mut shares: Vec<_> =
            shares.into_iter().map(|(leaf, pods)| (leaf.leaves.start, pods)).collect();
        shares.sort_unstable();
        Some(shares)
    }
}

/// Fills the roomiest domains until one could take all that is left, then takes the tightest such.
fn best_fit(mut domains: Vec<Subtree>, mut left: u64) -> Vec<(Subtree, u64)> {
    domains.sort_by_key(|domain| (Reverse(domain.room), domain.leaves.start));
    let mut shares = Vec::new();
    for (index, roomiest) in domains.iter().enumerate() {
        let enough = domains[index..].iter().take_while(|domain| domain.room >= left);
        if let Some(tightest) = enough.min_by_key(|domain| domain.room) {
            shares.push((tightest.clone(), left));
            break;
        }
        shares.push((roomiest.clone(), roomiest.room));
        left -= roomiest.room;
    }
    shares
}

fn least_room_first(mut domains: Vec<Subtree>, mut left: u64) -> Vec<(Subtree, u64)> {
    domains.sort_by_key(|domain| (domain.room, domain.leaves.start));
    let share = |domain: Subtree| {
        let pods = domain.room.min(left);
        left -= pods;
        (domain, pods)
    };
    domains.into_iter().map(share).filter(|(_, pods)| *pods > 0).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mode_shares_pods_out_in_its_own_way() {
        // Two racks of two nodes.
        let leaves = [(0, 1), (1, 2), (0, 4), (1, 5)]
            .map(|(shared_levels, room)| LeafRoom { shared_levels, room });
        let tree = RoomTree { levels: 2, leaves: leaves.into() };
        let cases: [(_, _, Option<&[_]>); 7] = [
            (Mode::Required(0), 3, Some(&[(0, 1), (1, 2)])),
            (Mode::Required(0), 7, Some(&[(2, 2), (3, 5)])),
            (Mode::Required(0), 10, None),
            (Mode::Preferred(1), 3, Some(&[(2, 3)])),
            (Mode::Preferred(1), 10, Some(&[(0, 1), (2, 4), (3, 5)])),
            (Mode::Unconstrained, 7, Some(&[(0, 1), (1, 2), (2, 4)])),
            (Mode::Unconstrained, 13, None),
        ];
        for (mode, pods, shares) in cases {
            assert_eq!(tree.assign(mode, pods).as_deref(), shares, "{mode:?} {pods}");
        }
    }
}
