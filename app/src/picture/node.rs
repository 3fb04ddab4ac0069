//! One node, with its pods and what the scheduler made of it.

use leptos::prelude::*;
use skewlab::playground::offers::OfferSubject;
use skewlab::playground::{Health, Item, NodeVerdict, NodeView, Place};

use super::fleet::machine;
use super::heat::{HeatRange, shade};
use super::pod::{colour, pods};
use super::usage::usage;
use crate::cluster::{DropTarget, Handles, drop_button, drop_target, selectable};
use crate::commands::actions_button;
use crate::state::Highlights;
use crate::widgets::{Icon, breakable};

/// `parent` is the group that it is drawn in.
pub fn node(node: Memo<NodeView>, parent: Place) -> impl IntoView {
    let name = node.read_untracked().name.clone();
    let item = Item::Node(name.clone());
    let label = name.clone();
    let in_lesson = Highlights::is_in_lesson(&name);
    let actions = actions_button(OfferSubject::Node(name.clone()), &name);
    let selection = selectable(item.clone(), parent.clone());
    let target = Memo::new(move |_| DropTarget::Node(node.read().name.clone()));
    let model = Memo::new(move |_| node.read().model.clone());
    let flags = Memo::new(move |_| node.with(flags));
    let resources =
        Memo::new(move |_| node.with(|node| [node.gpus, node.cpu_millis, node.memory_bytes]));
    let cells = Memo::new(move |_| node.read().gpu_cells.clone());
    let judged = Memo::new(move |_| node.read().verdict.clone());
    let outcome = move || {
        judged.read().as_ref().map(|verdict| match verdict {
            NodeVerdict::Rejected { .. } => "rejected",
            NodeVerdict::Feasible { chosen: true, .. } => "chosen",
            NodeVerdict::Feasible { .. } => "feasible",
        })
    };
    let pods = pods(Memo::new(move |_| node.read().pods.clone()));
    let range = expect_context::<HeatRange>().0;
    // A launched node is no part of the starting cluster, so only commands can change it.
    let is_launched = node.read_untracked().is_launched();
    let handles = match is_launched {
        true => actions.map(|actions| view! { <span class="handles">{actions}</span> }).into_any(),
        false => view! { <Handles item name=name.clone() parent>{actions}</Handles> }.into_any(),
    };
    let card = view! {
        <div
            class="node"
            role="group"
            aria-label=label.clone()
            title=label
            data-shade=move || shade(node.read().pods.total(), range.get())
            data-verdict=outcome
            data-colour=move || node.read().outline.as_ref().map(|group| colour(group.workload))
            data-taught=in_lesson
            data-down=move || { node.read().health != Health::Ready }
            data-arriving=move || node.read().arrival().is_some()
            data-leaving=move || node.read().is_leaving()
        >
            <div class="node-head">
                <span class="name clipped">{name}</span>
                <span class="model">{model}</span>
                {handles}
            </div>
            {machine(node)}
            <div class="flags">{move || flags.get().into_iter().map(flag).collect_view()}</div>
            <div class="node-body">{pods} {move || usage(resources.get(), cells.get())}</div>
            {move || judged.get().map(verdict)}
            {(!is_launched).then(|| drop_button(target))}
        </div>
    };
    match is_launched {
        true => card.into_any(),
        false => card.add_any_attr(drop_target(target)).add_any_attr(selection).into_any(),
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
        .chain(node.is_leaving().then(|| flag("warn", "bin", "being removed")))
        .chain((node.cordoned && !node.is_leaving()).then(|| flag("warn", "ban", "cordoned")))
        .chain(node.held.iter().map(|held| flag("accent", "pin", held)))
        .chain(node.taints.iter().map(|taint| flag("warn", "taint", taint)))
        .chain(node.uncounted.iter().map(|left_out| flag("plain", "note", &left_out.reason)))
        .collect()
}

fn flag(Flag { tone, icon, text }: Flag) -> impl IntoView {
    view! {
        <span class=format!("flag {tone}") title=text.clone()>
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
