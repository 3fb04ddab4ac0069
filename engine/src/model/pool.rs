use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashSet;

/// Keeps one copy of equal values.
#[derive(Clone, Default)]
pub struct Pool<T>(FxHashSet<Rc<T>>);

impl<T: Hash + Eq> Pool<T> {
    pub fn share(&mut self, value: T) -> Rc<T> {
        self.0.get(&value).cloned().unwrap_or_else(|| {
            let value = Rc::new(value);
            self.0.insert(value.clone());
            value
        })
    }
}
