//! What one click can do to the cluster for these manifests, and what was done unasked.

use skewlab::playground::sharing::Kind;
use skewlab::playground::{ClusterSource, Edit};

use super::intake::{Fitted, Intake};
use crate::cluster::Edits;
use crate::sharing::Address;
use crate::state::{Change, Run, Workspace};
use crate::ui::*;
use crate::widgets::Icon;

#[component]
pub fn Offers() -> impl IntoView {
    let outline = expect_context::<Run>().outline;
    let (edits, intake) = (expect_context::<Edits>(), expect_context::<Intake>());
    let workspace = expect_context::<Workspace>();
    let has_nodes = part(outline, |outline| outline.has_pasted_nodes);
    let fit = part(outline, |outline| outline.fit.clone());
    let fitted = memo(move || intake.fitted());

    let nodes = move || {
        let adopt = Callback::new(move |()| edits.apply(Edit::AdoptNodes));
        has_nodes.get().then(|| offer("This text holds Nodes.", vec![], "Move to Nodes tab", adopt))
    };
    let fit = move || {
        let apply = Callback::new(move |()| edits.apply(Edit::FitCluster));
        let title = "The cluster lacks what these pods need.";
        Some(offer(title, vec![fit.get()? + "."], "Fit the cluster", apply))
    };
    let fitted = move || {
        let Fitted { announcement, warnings, .. } = fitted.get()?;
        let hints = warnings.into_iter().filter_map(|warning| warning.hint);
        let lines = [announcement].into_iter().chain(hints).gather();
        let undo = Callback::new(move |()| {
            workspace.change(Change::Alone, |it| it.cluster = ClusterSource::Unchosen);
        });
        Some(offer("The default cluster was fitted to these pods.", lines, "Undo the fit", undo))
    };
    let address = use_context::<Address>();
    let manifests = move || workspace.scenario.read().manifests.clone();
    let is_file = memo(move || !manifests().is_large() && Kind::of(&manifests()).is_some());
    let file = move || {
        let address = address.filter(|_| is_file.get())?;
        let open = Callback::new(move |()| address.open_file(untrack(manifests).to_string()));
        Some(offer("This is a whole scenario or lesson file.", vec![], "Open it", open))
    };
    view! {
        {file}
        {nodes}
        <div role="status">{fitted}</div>
        {fit}
    }
}

pub fn offer(title: &str, lines: Vec<String>, label: &'static str, action: Callback) -> View {
    view! {
        <div class="notice offer">
            <Icon name="note" />
            <div>
                <p class="message">{title.to_owned()}</p>
                {each(lines, |line| view! { <p>{line}</p> })}
                <button class="button" on:click=move |_| action.run(())>
                    {label}
                </button>
            </div>
        </div>
    }
}
