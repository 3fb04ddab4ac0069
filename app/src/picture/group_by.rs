//! Chooses the node labels that the picture nests by.

use leptos::prelude::*;

use crate::state::{RunState, Viewpoint};
use crate::widgets::{Menu, MenuItem};

#[component]
pub fn GroupByMenu() -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let run = expect_context::<RunState>();
    let offered = Memo::new(move |_| run.outline.read().node_label_keys.clone());
    let keys = Memo::new(move |_| {
        view.request.read().group_by.clone().unwrap_or_else(|| view.frame.read().group_by.clone())
    });
    let label = Memo::new(move |_| {
        let keys = keys.read();
        let names: Vec<_> = keys.iter().filter_map(|key| key.rsplit('/').next()).collect();
        if names.is_empty() {
            "Not grouped".into()
        } else {
            format!("Group by {}", names.join(" › "))
        }
    });
    let set = move |keys| {
        view.request.update(|request| {
            request.group_by = keys;
            request.unfolded.clear();
            request.pages.clear();
        });
    };
    let choice = move |key: String| {
        let key = StoredValue::new(key);
        let checked = Memo::new(move |_| keys.read().contains(&key.read_value()));
        let toggle = move || {
            let mut keys = keys.get_untracked();
            keys.retain(|other| *other != *key.read_value());
            keys.extend((!checked.get_untracked()).then(|| key.get_value()));
            set(Some(keys));
        };
        view! { <MenuItem label=key.get_value() checked toggles=true action=toggle /> }
    };
    // A key stays on offer while it is in use, even if no node has it.
    let choices = move || {
        let mut all = offered.get();
        all.extend(keys.get_untracked().into_iter().filter(|key| !offered.read().contains(key)));
        all.into_iter().map(choice).collect_view()
    };
    view! {
        <Menu label class="to-left quiet">
            <MenuItem
                label="Follow the manifests"
                detail="Or tick labels below, outermost first."
                checked=Signal::derive(move || view.request.read().group_by.is_none())
                action=move || set(None)
            />
            <hr />
            {choices}
        </Menu>
    }
}
