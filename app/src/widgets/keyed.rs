//! Drawing from plain data that is replaced whole, while keeping elements and so the focus.

use leptos::prelude::*;

use super::part;

/// One view for each key, which lasts as long as the key is in the list. Keys must be distinct.
pub fn keyed<T>(list: Memo<Vec<T>>, key: fn(&T) -> String, draw: fn(Memo<T>) -> AnyView) -> AnyView
where
    T: Clone + PartialEq + Send + Sync + 'static,
{
    let keys = part(list, move |list| list.iter().map(key).collect());
    let draw_key = Callback::new(move |wanted: String| {
        let find = move || list.read().iter().find(|item| key(item) == wanted).cloned();
        let Some(first) = untrack(&find) else { return ().into_any() };
        // A row's effects may run once more after its item has left the list.
        draw(Memo::new(move |last| find().unwrap_or_else(|| last.unwrap_or(&first).clone())))
    });
    by_key(keys, draw_key)
}

/// Not generic, so that the list diffing is compiled once.
fn by_key(keys: Memo<Vec<String>>, draw: Callback<String, AnyView>) -> AnyView {
    view! { <For each=move || keys.get() key=String::clone children=move |key| draw.run(key) /> }
        .into_any()
}

/// Views of items that are drawn once. Every list has one type, which keeps the wasm small.
pub fn each<T, V: IntoView + 'static>(
    items: impl IntoIterator<Item = T>,
    mut draw: impl FnMut(T) -> V,
) -> Vec<AnyView> {
    items.into_iter().map(|item| draw(item).into_any()).collect()
}
