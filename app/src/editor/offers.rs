//! What one click can do to the cluster for these manifests, and what was done unasked.

use leptos::prelude::*;
use skewlab::playground::sharing::FileKind;
use skewlab::playground::{ClusterSource, Edit};

use super::text_input::{Fitted, LeftOut, TextInput};
use crate::cluster::Edits;
use crate::sharing::Navigation;
use crate::state::{Change, RunState, Workspace};
use crate::widgets::Icon;

#[component]
pub fn Offers() -> impl IntoView {
    let outline = expect_context::<RunState>().outline;
    let (edits, input) = (expect_context::<Edits>(), expect_context::<TextInput>());
    let workspace = expect_context::<Workspace>();
    let has_nodes = Memo::new(move |_| outline.read().has_pasted_nodes);
    let fit = Memo::new(move |_| outline.read().fit.clone());
    let fitted = Memo::new(move |_| input.fitted());

    let nodes = move || {
        let adopt = Callback::new(move |()| edits.apply(Edit::AdoptNodes));
        has_nodes.get().then(|| offer("This text holds Nodes.", vec![], "Move to Nodes tab", adopt))
    };
    let fit = move || {
        let apply = Callback::new(move |()| edits.apply(Edit::FitCluster));
        let title = "The cluster lacks what these pods need.";
        Some(offer(title, vec![fit.get()? + "."], "Fit the cluster", apply))
    };
    let meant_keys = Memo::new(move |_| outline.read().meant_keys.clone());
    let correct = move || {
        let apply = Callback::new(move |()| edits.apply(Edit::CorrectKeys));
        let lines = vec![format!("The nodes have {}.", meant_keys.get()?)];
        Some(offer("A key looks misspelt.", lines, "Correct the key", apply))
    };
    let fitted = move || {
        let Fitted { announcement, warnings, .. } = fitted.get()?;
        let hints = warnings.into_iter().filter_map(|warning| warning.hint);
        let lines = [announcement].into_iter().chain(hints).collect();
        let undo = Callback::new(move |()| {
            workspace.change(Change::Alone, |it| it.cluster = ClusterSource::Unchosen);
        });
        Some(offer("The default cluster was fitted to these pods.", lines, "Undo the fit", undo))
    };
    let left_out = Memo::new(move |_| input.left_out());
    let left_out = move || {
        let LeftOut { announcement, before, .. } = left_out.get()?;
        let restore = Callback::new(move |()| {
            workspace.change(Change::Alone, |it| it.manifests = before.clone());
        });
        let title = "The text was shortened, so that it can be edited.";
        Some(offer(title, vec![announcement], "Bring them back", restore))
    };
    let navigation = use_context::<Navigation>();
    let manifests = move || workspace.scenario.read().manifests.clone();
    let is_file =
        Memo::new(move |_| !manifests().is_large() && FileKind::of(&manifests()).is_some());
    let file = move || {
        let navigation = navigation.filter(|_| is_file.get())?;
        let open = Callback::new(move |()| navigation.open_file(untrack(manifests).to_string()));
        Some(offer("This is a whole scenario or lesson file.", vec![], "Open it", open))
    };
    view! {
        {file}
        {nodes}
        <div role="status">{left_out} {fitted}</div>
        {correct}
        {fit}
    }
}

fn offer(
    title: &'static str,
    lines: Vec<String>,
    label: &'static str,
    action: Callback<()>,
) -> impl IntoView {
    view! {
        <div class="notice offer">
            <Icon name="note" />
            <div>
                <p class="message">{title}</p>
                {lines.into_iter().map(|line| view! { <p>{line}</p> }).collect_view()}
                <button class="button" on:click=move |_| action.run(())>
                    {label}
                </button>
            </div>
        </div>
    }
}
