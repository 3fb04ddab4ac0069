//! One node, with its pods and what the scheduler made of it.

use skewlab::playground::offers::Subject;
use skewlab::playground::{Health, Item, NodeVerdict, NodeView};

use super::domain::workings;
use super::group::Within;
use super::pod::pods;
use super::usage::usage;
use crate::cluster::{Handle, Target, drop_button, drop_target, selectable};
use crate::commands::actions_button;
use crate::state::Spotlight;
use crate::ui::*;
use crate::widgets::{Icon, breakable};

pub fn node(node: Memo<NodeView>) -> View {
    let name = node.read_untracked().name.clone();
    let Within(parent) = expect_context();
    let item = Item::Node(name.clone());
    let label = name.clone();
    let taught = Spotlight::teaches(&name);
    let actions = actions_button(Subject::Node(name.clone()), &name);
    let selection = selectable(item.clone(), parent.clone());
    let target = part(node, |node| Target::Node(node.name.clone()));
    let model = part(node, |node| node.model.clone());
    let flags = part(node, flags);
    let resources = part(node, |node| [node.gpus, node.cpu_millis, node.memory_bytes]);
    let judged = part(node, |node| node.verdict.clone());
    let outcome = move || {
        judged.read().as_ref().map(|verdict| match verdict {
            NodeVerdict::Rejected { .. } => "rejected",
            NodeVerdict::Feasible { chosen: true, .. } => "chosen",
            NodeVerdict::Feasible { .. } => "feasible",
        })
    };
    view! {
        <div
            class="node"
            role="group"
            aria-label=label
            data-verdict=outcome
            data-taught=taught
            data-down=move || { node.read().health != Health::Ready }
            {..drop_target(target)}
            {..selection}
        >
            <div class="node-head">
                <Handle item name parent />
                <span class="model" data-gpu=move || { resources.read()[0].total > 0 }>
                    {model}
                </span>
                {actions}
            </div>
            <div class="flags">{move || each(flags.get(), flag)}</div>
            {pods(part(node, |node| node.pods.clone()))}
            {workings(part(node, |node| node.domains.clone()))}
            <div class="node-foot">
                {move || usage(resources.get())} {move || judged.get().map(verdict)}
            </div>
            {drop_button(target)}
        </div>
    }
}

#[derive(Clone, PartialEq)]
struct Flag {
    tone: &'static str,
    icon: &'static str,
    text: String,
}

fn flags(node: &NodeView) -> Vec<Flag> {
    let flag = |tone, icon, text: &str| Flag { tone, icon, text: text.to_owned() };
    let health = match node.health {
        Health::Ready => None,
        Health::Silent => Some(flag("bad", "warning", "down, not noticed yet")),
        Health::NotReady => Some(flag("bad", "warning", "NotReady")),
    };
    health
        .into_iter()
        .chain(node.cordoned.then(|| flag("warn", "ban", "cordoned")))
        .chain(node.taints.iter().map(|taint| flag("warn", "taint", taint)))
        .chain(node.uncounted.iter().map(|left_out| flag("plain", "note", &left_out.reason)))
        .gather()
}

fn flag(Flag { tone, icon, text }: Flag) -> impl IntoView {
    view! {
        <span class=format!("flag {tone}")>
            <Icon name=icon />
            <span>{breakable(&text, &['/', ':', '='])}</span>
        </span>
    }
}

fn verdict(verdict: NodeVerdict) -> impl IntoView {
    let (icon, text, detail) = match verdict {
        NodeVerdict::Rejected { short, detail } => (Some("cross"), short, Some(detail)),
        NodeVerdict::Feasible { total, tied, chosen } => {
            let text = match total {
                None => "only fit".to_owned(),
                Some(total) if tied && !chosen => format!("tie · {total}"),
                Some(total) => format!("score {total}"),
            };
            (chosen.then_some("star"), text, None)
        }
    };
    view! {
        <span class="verdict" title=detail>
            {icon.map(|name| view! { <Icon name /> })}
            {text}
        </span>
    }
}
