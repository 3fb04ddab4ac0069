//! Pod classes and changes by label, so that counting a selector's pods does not try it on all.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::cluster::{Cluster, ClusterChange, PodClassId, Table};
use crate::model::Text;

/// A key is indexed once it is asked for.
#[derive(Clone, Default)]
pub struct LabelIndex(FxHashMap<Text, ClassesByValue>);

#[derive(Clone, Default)]
struct ClassesByValue {
    classes: IndexMap<Text, SmallVec<[PodClassId; 4]>, FxBuildHasher>,
    /// Where each class is in `classes`.
    places: Table<PodClassId, Option<u32>>,
    changes: ChangesByValue,
}

/// The changes to the pods of each value, as a chain of places in the journal.
#[derive(Clone, Default)]
struct ChangesByValue {
    /// In the order of `classes`.
    latest: Vec<Option<u32>>,
    /// For each change, the one before it in its chain.
    previous: Vec<Option<u32>>,
}

impl LabelIndex {
    /// Ascending.
    pub fn classes_with(&mut self, cluster: &Cluster, key: &Text, value: &Text) -> &[PodClassId] {
        self.of_key(cluster, key).classes.get(value).map_or(&[], SmallVec::as_slice)
    }

    /// The places in the journal where a pod with the label came or went, latest first.
    pub fn changes_with<'a>(
        &'a mut self,
        cluster: &Cluster,
        key: &Text,
        value: &Text,
        journal: &[ClusterChange],
    ) -> impl Iterator<Item = usize> + use<'a> {
        let ClassesByValue { classes, places, changes } = self.of_key(cluster, key);
        changes.latest.resize(classes.len(), None);
        for (at, change) in journal.iter().enumerate().skip(changes.previous.len()) {
            let place = match change {
                ClusterChange::Pod(presence, _) => places[presence.class],
                _ => None,
            };
            let previous =
                place.and_then(|place| changes.latest[place as usize].replace(at as u32));
            changes.previous.push(previous);
        }
        let latest = classes.get_index_of(value).and_then(|place| changes.latest[place]);
        std::iter::successors(latest, |at| changes.previous[*at as usize]).map(|at| at as usize)
    }

    /// For a journal that begins anew.
    pub fn forget_changes(&mut self) {
        self.0.values_mut().for_each(|index| index.changes = ChangesByValue::default());
    }

    fn of_key(&mut self, cluster: &Cluster, key: &Text) -> &mut ClassesByValue {
        let index = self.0.entry(key.clone()).or_default();
        for id in (index.places.next_id().0..cluster.classes.next_id().0).map(PodClassId) {
            let place = cluster.classes[id].class.labels.get(key).map(|value| {
                let entry = index.classes.entry(value.clone());
                let place = entry.index() as u32;
                entry.or_default().push(id);
                place
            });
            index.places.push(place);
        }
        index
    }
}
