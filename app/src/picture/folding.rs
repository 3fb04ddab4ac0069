//! The controls that open a large cluster a part at a time.

use skewlab::playground::{Group, Page};

use super::heat::heat_map;
use crate::state::Viewpoint;
use crate::ui::*;
use crate::widgets::{Icon, IconButton, count};

/// What stands above a group's members.
pub fn folding(group: Memo<Group>) -> View {
    let view = expect_context::<Viewpoint>();
    let cells = part(group, |group| group.heat.clone());
    let range = part(view.frame, |frame| frame.heat_range.unwrap_or_default());
    let heat = move || (!cells.read().is_empty()).then(|| heat_map(&cells.read(), range.get()));
    let is_paged = part(group, |group| group.page.is_some());
    let place = group.read_untracked().place.clone();
    let can_fold = part(view.request, move |request| request.unfolded.contains(&place));
    let has_switch = part(group, move |group| group.folded || can_fold.get());
    view! {
        {heat}
        {move || has_switch.get().then(|| untrack(|| switch(group, view)))}
        {move || is_paged.get().then(|| untrack(|| pager(group, view)))}
    }
}

fn switch(group: Memo<Group>, view: Viewpoint) -> impl IntoView {
    let folded = part(group, |group| group.folded.then_some(group.node_count));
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

fn pager(group: Memo<Group>, view: Viewpoint) -> impl IntoView {
    let page = part(group, |group| group.page.unwrap_or_default());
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
                off=memo(move || page.get().number == 0)
            />
            <span>{words}</span>
            <IconButton
                icon="next"
                label="Next page"
                action=move || turn_to(page.get().number + 1)
                off=memo(move || page.get().end == page.get().total)
            />
        </div>
    }
}
