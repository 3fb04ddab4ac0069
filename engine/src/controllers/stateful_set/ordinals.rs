//! A StatefulSet's pods by ordinal, kept up to date from the pods that change.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use smallvec::SmallVec;

use crate::cluster::{Cluster, PodId, RevisionId, WorkloadId};
use crate::controllers::Context;

#[derive(Clone, Default)]
pub struct Ordinals {
    wanted: Range<u32>,
    update: RevisionId,
    /// Oldest first. Of two adopted pods with one number, the later stands.
    pods: BTreeMap<u32, SmallVec<[PodId; 1]>>,
    /// Those whose pod is not of the revision `update`.
    outdated: BTreeSet<u32>,
    /// The wanted ones with no pod, or a finished one.
    pub vacant: BTreeSet<u32>,
    /// The wanted ones with no pod that serves.
    pub unavailable: BTreeSet<u32>,
}

impl Ordinals {
    /// `known` is the result of the last call for this set.
    pub fn update(
        known: Option<Self>,
        context: &mut Context,
        id: WorkloadId,
        wanted: Range<u32>,
        update: RevisionId,
    ) -> Self {
        let (mut ordinals, changed) = match known {
            Some(known) if known.wanted == wanted && known.update == update => {
                (known, context.changed_pods(id))
            }
            _ => {
                let (vacant, unavailable) = (wanted.clone().collect(), wanted.clone().collect());
                let empty = Self { wanted, update, vacant, unavailable, ..Self::default() };
                (empty, context.list_and_watch_pods(id))
            }
        };
        changed.into_iter().for_each(|pod| ordinals.take_in(&context.cluster, pod));
        ordinals
    }

    fn take_in(&mut self, cluster: &Cluster, pod: PodId) {
        let ordinal = cluster.pods[pod].facts.number;
        let held = self.pods.entry(ordinal).or_default();
        match (held.binary_search(&pod), cluster.pods[pod].status.gone) {
            (Ok(place), true) => _ = held.remove(place),
            (Err(place), false) => held.insert(place, pod),
            _ => {}
        }
        let standing = held.last().map(|pod| &cluster.pods[*pod]);
        if standing.is_none() {
            self.pods.remove(&ordinal);
        }
        let is_wanted = self.wanted.contains(&ordinal);
        for (set, is_member) in [
            (&mut self.outdated, standing.is_some_and(|it| it.facts.revision != Some(self.update))),
            (
                &mut self.vacant,
                is_wanted && standing.is_none_or(|it| it.status.phase.is_finished()),
            ),
            (&mut self.unavailable, is_wanted && standing.is_none_or(|it| !it.status.is_serving())),
        ] {
            match is_member {
                true => set.insert(ordinal),
                false => set.remove(&ordinal),
            };
        }
    }

    pub fn get(&self, ordinal: u32) -> Option<PodId> {
        self.pods.get(&ordinal)?.last().copied()
    }

    /// By ascending ordinal.
    pub fn outdated(&self) -> impl Iterator<Item = PodId> {
        self.outdated.iter().filter_map(|ordinal| self.get(*ordinal))
    }

    /// The pods that are not wanted, by ascending ordinal.
    pub fn surplus(&self) -> impl DoubleEndedIterator<Item = (u32, PodId)> {
        let outside =
            self.pods.range(..self.wanted.start).chain(self.pods.range(self.wanted.end..));
        outside.filter_map(|(ordinal, pods)| Some((*ordinal, *pods.last()?)))
    }

    /// The highest wanted ordinal that is outdated or unavailable, where a rolling update stands.
    pub fn highest_unfinished(&self) -> Option<u32> {
        self.outdated.range(self.wanted.clone()).next_back().max(self.unavailable.last()).copied()
    }
}
