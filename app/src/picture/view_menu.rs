//! The menu of how the picture is drawn.

use leptos::prelude::*;

use crate::state::{ConstraintKey, Detail, DisplayOptions, RunState, Viewpoint};
use crate::widgets::{Menu, MenuGroup, MenuItem};

const LEVELS: [(Option<Detail>, &str); 5] = [
    (None, "Fit the screen"),
    (Some(Detail::Cards), "Cards"),
    (Some(Detail::Compact), "Compact nodes"),
    (Some(Detail::Dots), "Dots"),
    (Some(Detail::Heat), "Heat map"),
];
const ZOOMS: [u32; 3] = [100, 150, 200];

#[component]
pub fn ViewMenu() -> impl IntoView {
    let options = expect_context::<DisplayOptions>();
    let level = move |(level, label): (Option<Detail>, &'static str)| {
        let checked = options.detail.get_untracked() == level;
        view! { <MenuItem label checked action=move || options.detail.set(level) /> }
    };
    let zoom = move |percent: u32| {
        let (label, checked) =
            (format!("{percent}%"), options.zoom_percent.get_untracked() == percent);
        view! { <MenuItem label checked action=move || options.zoom_percent.set(percent) /> }
    };
    let extra = |label: &'static str, shown: RwSignal<bool>| {
        view! { <MenuItem label checked=shown toggles=true action=move || shown.update(|it| *it ^= true) /> }
    };
    view! {
        <Menu label="View" class="to-left quiet view-menu">
            <ConstraintChoices />
            <MenuGroup label="Detail">{LEVELS.map(level)}</MenuGroup>
            <MenuGroup label="Zoom">{ZOOMS.map(zoom)}</MenuGroup>
            <MenuGroup label="Always draw">
                {extra("GPUs and CPU", options.resources)}
                {extra("Regions", options.regions)}
                {extra("Scores", options.scores)}
            </MenuGroup>
            <GroupingChoices />
        </Menu>
    }
}

#[component]
fn ConstraintChoices() -> impl IntoView {
    let options = expect_context::<DisplayOptions>();
    let frame = expect_context::<Viewpoint>().frame.get_untracked();
    let shown = untrack(|| options.shown_constraint(&frame));
    let choices = (0..).zip(&frame.constraints).map(|(index, constraint): (u32, _)| {
        let label = match constraint.hard {
            true => format!("{}, maxSkew {}", constraint.level, constraint.max_skew),
            false => format!("{}, soft", constraint.level),
        };
        let (key, checked) = (ConstraintKey::of(constraint), index == shown);
        view! { <MenuItem label checked action=move || options.constraint.set(Some(key.clone())) /> }
    });
    let choices: Vec<_> = choices.collect();
    (choices.len() > 1).then(|| view! { <MenuGroup label="Constraint">{choices}</MenuGroup> })
}

/// The node labels that the picture nests by.
#[component]
fn GroupingChoices() -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let keys = Memo::new(move |_| {
        view.request.read().group_by.clone().unwrap_or_else(|| view.frame.read().group_by.clone())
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
    let mut offered = expect_context::<RunState>().outline.read_untracked().node_label_keys.clone();
    let unknown: Vec<_> =
        keys.get_untracked().into_iter().filter(|key| !offered.contains(key)).collect();
    offered.extend(unknown);
    view! {
        <MenuGroup label="Group by">
            <MenuItem
                label="Follow the manifests"
                detail="Or tick labels below, outermost first."
                checked=Signal::derive(move || view.request.read().group_by.is_none())
                action=move || set(None)
            />
            {offered.into_iter().map(choice).collect_view()}
        </MenuGroup>
    }
}
