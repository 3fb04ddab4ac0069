//! The labels, taints and capacity of the selected nodes. Of several, it shows what they share.

use leptos::prelude::*;
use skewlab::playground::{Edit, InspectNodes, NodeChange, NodeDetails};

use super::edits::Edits;
use super::field::Field;
use crate::engine::{Engine, follow};
use crate::state::RunState;
use crate::widgets::{IconButton, KeyedList};

type Capacity = (&'static str, fn(&NodeDetails) -> &String, fn(String) -> NodeChange);

const CAPACITIES: [Capacity; 4] = [
    ("CPU", |node| &node.cpu, NodeChange::Cpu),
    ("Memory", |node| &node.memory, NodeChange::Memory),
    ("GPUs", |node| &node.gpus, NodeChange::Gpus),
    ("Pod limit", |node| &node.pod_limit, NodeChange::PodLimit),
];

#[derive(Clone, Copy)]
struct SelectedNodes(Memo<Vec<String>>);

impl SelectedNodes {
    fn edit(self, change: NodeChange) -> Edit {
        Edit::ChangeNodes { nodes: self.0.get_untracked(), change }
    }
}

#[component]
pub fn NodeFields(nodes: Memo<Vec<String>>) -> impl IntoView {
    let selected = SelectedNodes(nodes);
    provide_context(selected);
    let details = inspect(nodes);
    // Drawn anew for other nodes, so that no refused text is carried over to them.
    let shown =
        Memo::new(move |_| details.read().iter().map(|node| node.name.clone()).collect::<Vec<_>>());
    move || (!shown.read().is_empty()).then(|| fields(selected, details))
}

fn inspect(nodes: Memo<Vec<String>>) -> RwSignal<Vec<NodeDetails>> {
    let engine = expect_context::<Engine>();
    let run = expect_context::<RunState>();
    let details = RwSignal::new(Vec::new());
    follow(
        move || (!run.busy.get()).then(|| nodes.get()),
        move |nodes, _| async move {
            let Some(nodes) = nodes else { return };
            details.set(engine.ask(InspectNodes(nodes)).await.unwrap_or_default());
        },
    );
    details
}

fn fields(selected: SelectedNodes, details: RwSignal<Vec<NodeDetails>>) -> impl IntoView {
    let edits = expect_context::<Edits>();
    let capacities = CAPACITIES.into_iter().map(|(label, read, change)| {
        let value =
            Memo::new(move |_| {
shared(&details.read(), |node| std::slice::from_ref(read(node))).concat()
});
        view! { <Field label value placeholder="differs" edit=move |text| selected.edit(change(text)) /> }
    }).collect_view();
    let labels = Memo::new(move |_| details.with(|all| shared(all, |node| &node.labels)));
    let taints = Memo::new(move |_| details.with(|all| shared(all, |node| &node.taints)));
    let add_label = move |text: String| {
        let (key, value) = text.split_once('=').unwrap_or((&text, ""));
        selected.edit(NodeChange::SetLabel { key: key.trim().into(), value: value.trim().into() })
    };
    view! {
        <div class="capacities">{capacities}</div>
        <label class="check">
            <input
                type="checkbox"
                prop:checked=move || details.read().iter().all(|node| node.cordoned)
                on:change=move |event| {
                    edits.apply(selected.edit(NodeChange::Cordon(event_target_checked(&event))));
                }
            />
            "Cordoned"
        </label>
        <h3>"Taints"</h3>
        <For each=move || taints.get() key=String::clone children=taint />
        <Field
            label="Add a taint"
            placeholder="key=value:NoSchedule"
            edit=move |text| selected.edit(NodeChange::AddTaint(text))
        />
        <h3>"Labels"</h3>
        <KeyedList each=labels key=|(key, _)| key.clone() children=label />
        <Field label="Add a label" placeholder="key=value" edit=add_label />
    }
}

fn taint(text: String) -> impl IntoView {
    let content = view! { <code>{text.clone()}</code> };
    removable(content, format!("Remove taint {text}"), NodeChange::RemoveTaint(text))
}

fn label(label: Memo<(String, String)>) -> impl IntoView {
    let selected = expect_context::<SelectedNodes>();
    let key = move || label.get_untracked().0;
    let content = view! {
        <Field
            label=key()
            value=Memo::new(move |_| label.with(|(_, value)| value.clone()))
            edit=move |value| selected.edit(NodeChange::SetLabel { key: key(), value })
        />
    };
    removable(content, format!("Remove label {}", key()), NodeChange::RemoveLabel(key()))
}

fn removable(content: impl IntoView, label: String, removal: NodeChange) -> impl IntoView {
    let selected = expect_context::<SelectedNodes>();
    let edits = expect_context::<Edits>();
    let action = move || edits.apply(selected.edit(removal.clone()));
    view! { <div class="removable">{content} <IconButton icon="cross" label action /></div> }
}

/// The entries that every node has.
fn shared<T: Clone + PartialEq>(
    all: &[NodeDetails],
    list: impl Fn(&NodeDetails) -> &[T],
) -> Vec<T> {
    let first = all.first().map(&list).unwrap_or_default();
    first
        .iter()
        .filter(|entry| all.iter().all(|node| list(node).contains(entry)))
        .cloned()
        .collect()
}
