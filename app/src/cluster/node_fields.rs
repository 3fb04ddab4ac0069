//! The labels, taints and capacity of the selected nodes. Of several, it shows what they share.

use skewlab::playground::{Edit, NodeChange, NodeDetails, Request, Response};

use super::edits::Edits;
use super::field::Field;
use crate::engine::{Engine, follow};
use crate::state::Run;
use crate::ui::*;
use crate::widgets::IconButton;

type Capacity = (&'static str, fn(&NodeDetails) -> &String, fn(String) -> NodeChange);

const CAPACITIES: [Capacity; 4] = [
    ("CPU", |node| &node.cpu, NodeChange::Cpu),
    ("Memory", |node| &node.memory, NodeChange::Memory),
    ("GPUs", |node| &node.gpus, NodeChange::Gpus),
    ("Pod limit", |node| &node.pod_limit, NodeChange::PodLimit),
];

#[derive(Clone, Copy)]
struct Subject(Memo<Vec<String>>);

impl Subject {
    fn edit(self, change: NodeChange) -> Edit {
        Edit::ChangeNodes { nodes: self.0.get_untracked(), change }
    }
}

#[component]
pub fn NodeFields(nodes: Memo<Vec<String>>) -> impl IntoView {
    let subject = Subject(nodes);
    provide_context(subject);
    let details = inspect(nodes);
    // Drawn anew for other nodes, so that no refused text is carried over to them.
    let shown = part(details, |all| all.iter().map(|node| node.name.clone()).gather());
    move || (!shown.read().is_empty()).then(|| fields(subject, details))
}

fn inspect(nodes: Memo<Vec<String>>) -> RwSignal<Vec<NodeDetails>> {
    let engine = expect_context::<Engine>();
    let run = expect_context::<Run>();
    let details = RwSignal::new(Vec::new());
    follow(
        move || (!run.busy.get()).then(|| nodes.get()),
        move |nodes, _| async move {
            let Some(nodes) = nodes else { return };
            let found = match engine.ask(Request::Inspect(nodes)).await {
                Ok(Response::Nodes(found)) => found,
                _ => Vec::new(),
            };
            details.set(found);
        },
    );
    details
}

fn fields(subject: Subject, details: RwSignal<Vec<NodeDetails>>) -> View {
    let edits = expect_context::<Edits>();
    let capacities = each(CAPACITIES, |(label, read, change)| {
        let value =
            part(details, move |all| shared(all, |node| std::slice::from_ref(read(node))).concat());
        view! { <Field label value placeholder="differs" edit=move |text| subject.edit(change(text)) /> }
    });
    let labels = part(details, |all| shared(all, |node| &node.labels));
    let taints = part(details, |all| shared(all, |node| &node.taints));
    let add_label = move |text: String| {
        let (key, value) = text.split_once('=').unwrap_or((&text, ""));
        subject.edit(NodeChange::SetLabel { key: key.trim().into(), value: value.trim().into() })
    };
    view! {
        <div class="capacities">{capacities}</div>
        <label class="check">
            <input
                type="checkbox"
                prop:checked=move || details.read().iter().all(|node| node.cordoned)
                on:change=move |event| {
                    edits.apply(subject.edit(NodeChange::Cordon(event_target_checked(&event))));
                }
            />
            "Cordoned"
        </label>
        <h3>"Taints"</h3>
        {keyed(taints, String::clone, taint)}
        <Field
            label="Add a taint"
            placeholder="key=value:NoSchedule"
            edit=move |text| subject.edit(NodeChange::AddTaint(text))
        />
        <h3>"Labels"</h3>
        {keyed(labels, |(key, _)| key.clone(), label)}
        <Field label="Add a label" placeholder="key=value" edit=add_label />
    }
}

fn taint(taint: Memo<String>) -> View {
    let text = taint.get_untracked();
    let content = view! { <code>{taint}</code> };
    removable(content, format!("Remove taint {text}"), NodeChange::RemoveTaint(text))
}

fn label(label: Memo<(String, String)>) -> View {
    let subject = expect_context::<Subject>();
    let key = move || label.get_untracked().0;
    let content = view! {
        <Field
            label=key()
            value=part(label, |(_, value)| value.clone())
            edit=move |value| subject.edit(NodeChange::SetLabel { key: key(), value })
        />
    };
    removable(
        content.into_view(),
        format!("Remove label {}", key()),
        NodeChange::RemoveLabel(key()),
    )
}

fn removable(content: View, label: String, removal: NodeChange) -> View {
    let subject = expect_context::<Subject>();
    let edits = expect_context::<Edits>();
    let action = move || edits.apply(subject.edit(removal.clone()));
    view! { <div class="removable">{content} <IconButton icon="cross" label action /></div> }
}

/// The entries that every node has.
fn shared<T: Clone + PartialEq>(
    all: &[NodeDetails],
    list: impl Fn(&NodeDetails) -> &[T],
) -> Vec<T> {
    let first = all.first().map(&list).unwrap_or_default();
    first.iter().filter(|entry| all.iter().all(|node| list(node).contains(entry))).cloned().gather()
}
