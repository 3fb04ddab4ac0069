//! The controls that open a large cluster a part at a time.

use leptos::prelude::*;
use skewlab::playground::{Group, Page};

use super::heat::{HeatRange, heat_map};
use crate::state::Viewpoint;
use crate::widgets::{Icon, IconButton, count};

/// What stands above a group's members.
pub fn folding(group: Memo<Group>) -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let cells = Memo::new(move |_| group.read().heat.clone());
    let range = expect_context::<HeatRange>().0;
    let heat = move || (!cells.read().is_empty()).then(|| heat_map(&cells.read(), range.get()));
    let place = group.read_untracked().place.clone();
    let can_fold = Memo::new(move |_| view.request.read().unfolded.contains(&place));
    let has_switch = Memo::new(move |_| group.read().folded || can_fold.get());
    view! {
        {heat}
        <Show when=move || has_switch.get()>
            <FoldSwitch group view />
        </Show>
        <Show when=move || group.read().page.is_some()>
            <Pager group view />
        </Show>
    }
}

#[component]
fn FoldSwitch(group: Memo<Group>, view: Viewpoint) -> impl IntoView {
    let folded = Memo::new(move |_| group.with(|group| group.folded.then_some(group.node_count)));
    let toggle = move |_| {
        let (place, open) =
            (group.read_untracked().place.clone(), folded.get_untracked().is_some());
        view.request.update(|request| {
            request.unfolded.retain(|other| *other != place);
            request.unfolded.extend(open.then_some(place));
        });
    };
    view! {
        <button
            class="button fold"
            aria-expanded=move || folded.get().is_none().to_string()
            on:click=toggle
        >
            {move || folded.get().map_or("Fold".into(), |nodes| format!("Show {}", count(nodes, "node")))}
            <Icon name="down" />
        </button>
    }
}

#[component]
fn Pager(group: Memo<Group>, view: Viewpoint) -> impl IntoView {
    let page = Memo::new(move |_| group.read().page.unwrap_or_default());
    let turn_to = move |number: u32| {
        let place = group.read_untracked().place.clone();
        view.request.update(|request| {
            request.pages.retain(|(other, _)| *other != place);
            request.pages.push((place, number));
        });
    };
    let words = move || {
        let Page { start, end, total, .. } = page.get();
        format!("{} to {end} of {total}", start + 1)
    };
    view! {
        <div class="pager">
            <IconButton
                icon="previous"
                label="Previous page"
                action=move || turn_to(page.get().number - 1)
                off=Signal::derive(move || page.get().number == 0)
            />
            <span>{words}</span>
            <IconButton
                icon="next"
                label="Next page"
                action=move || turn_to(page.get().number + 1)
                off=Signal::derive(move || page.get().end == page.get().total)
            />
        </div>
    }
}
