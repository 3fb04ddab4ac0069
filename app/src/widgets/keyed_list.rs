//! A list whose items are replaced whole, drawn without replacing their elements.

use std::hash::Hash;

use leptos::prelude::*;

/// A `For` whose rows follow their items. A row lasts, and so keeps the focus, as long as its key
/// is in the list. Keys must be distinct.
#[component]
pub fn KeyedList<T, K, V>(
    each: Memo<Vec<T>>,
    key: fn(&T) -> K,
    children: impl Fn(Memo<T>) -> V + Clone + Send + 'static,
) -> impl IntoView
where
    T: Clone + PartialEq + Send + Sync + 'static,
    K: Clone + Eq + Hash + Send + Sync + 'static,
    V: IntoView + 'static,
{
    let keys = Memo::new(move |_| each.read().iter().map(key).collect::<Vec<_>>());
    let row = move |wanted: K| {
        // A row's effects may run once more after its item has left the list.
        let item = Memo::new(move |last| {
            let items = each.read();
            let item = items.iter().find(|item| key(item) == wanted).or(last);
            item.expect("a row is first drawn while its key is listed").clone()
        });
        // A memo is lazy, so it is read now, while the key is sure to be listed.
        item.with_untracked(|_| ());
        untrack(|| children(item))
    };
    view! { <For each=move || keys.get() key=K::clone children=row /> }
}
