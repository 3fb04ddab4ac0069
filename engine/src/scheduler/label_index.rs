//! Pod classes by label, so that counting a selector's pods does not try it on every class.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use crate::cluster::{Cluster, PodClassId, Table};
use crate::model::Text;

/// A key is indexed once it is asked for.
#[derive(Clone, Default)]
pub struct LabelIndex(FxHashMap<Text, ClassesByValue>);

#[derive(Clone, Default)]
struct ClassesByValue {
    classes: IndexMap<Text, SmallVec<[PodClassId; 4]>, FxBuildHasher>,
    /// Where each class is in `classes`.
    places: Table<PodClassId, Option<u32>>,
}

impl LabelIndex {
    /// Ascending.
    pub fn classes_with(&mut self, cluster: &Cluster, key: &Text, value: &Text) -> &[PodClassId] {
        self.of_key(cluster, key).classes.get(value).map_or(&[], SmallVec::as_slice)
    }

    /// Tells whether a class has the label.
    pub fn test_for<'a>(
        &'a mut self,
        cluster: &Cluster,
        key: &Text,
        value: &Text,
    ) -> impl Fn(PodClassId) -> bool + use<'a> {
        let ClassesByValue { classes, places } = self.of_key(cluster, key);
        let wanted = classes.get_index_of(value).map(|place| place as u32);
        move |class| wanted.is_some() && places[class] == wanted
    }

    fn of_key(&mut self, cluster: &Cluster, key: &Text) -> &ClassesByValue {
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
