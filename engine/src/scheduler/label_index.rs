//! Pod classes by label, so that counting a selector's pods does not try it on every class.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::cluster::{Cluster, PodClassId};
use crate::model::Text;

/// A key is indexed once it is asked for.
#[derive(Clone, Default)]
pub struct LabelIndex(FxHashMap<Text, ClassesByValue>);

#[derive(Clone, Default)]
struct ClassesByValue {
    classes: FxHashMap<Text, SmallVec<[PodClassId; 4]>>,
    seen: u32,
}

impl LabelIndex {
    /// Ascending.
    pub fn classes_with(&mut self, cluster: &Cluster, key: &Text, value: &Text) -> &[PodClassId] {
        let ClassesByValue { classes, seen } = self.0.entry(key.clone()).or_default();
        let known = cluster.classes.next_id().0;
        for id in (std::mem::replace(seen, known)..known).map(PodClassId) {
            if let Some(own) = cluster.classes[id].class.labels.get(key) {
                classes.entry(own.clone()).or_default().push(id);
            }
        }
        classes.get(value).map_or(&[], SmallVec::as_slice)
    }
}
