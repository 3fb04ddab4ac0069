//! Pods as small tiles: coloured and lettered by workload, outlined by state.

use leptos::prelude::*;
use skewlab::playground::{Frame, PodList, PodState, PodView};

use crate::cluster::pinnable;
use crate::state::{Highlights, Viewpoint};
use crate::widgets::{Icon, KeyedList};

/// How many colours `pods.css` defines.
const COLOURS: u32 = 8;

pub fn colour(workload: u32) -> String {
    (workload % COLOURS).to_string()
}

/// A, B ... Z, AA: tells workloads apart without colour.
pub fn letter(workload: u32) -> String {
    let last = char::from(b'A' + (workload % 26) as u8);
    let before = (workload / 26).checked_sub(1).map(letter).unwrap_or_default();
    format!("{before}{last}")
}

/// "5", or "B5" among several workloads.
pub fn badge(frame: &Frame, pod: &PodView) -> String {
    match frame.workloads.len() {
        0 | 1 => pod.badge.clone(),
        _ => format!("{}{}", letter(pod.workload), pod.badge),
    }
}

pub fn pods(list: Memo<PodList>) -> impl IntoView {
    let shown = Memo::new(move |_| list.read().shown.clone());
    let more = Memo::new(move |_| list.read().more);
    let more = move || {
        (more.get() > 0).then(|| view! { <span class="more">{format!("+{}", more.get())}</span> })
    };
    view! {
        <div class="pods">
            <KeyedList each=shown key=|pod| pod.id.clone() children=pod />
            {more}
        </div>
    }
}

fn pod(pod: Memo<PodView>) -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let highlights = expect_context::<Highlights>();
    let id = move || pod.read_untracked().id.clone();
    let text = Memo::new(move |_| badge(&view.frame.read(), &pod.read()));
    let description = move || describe(&pod.read(), &text.read());
    let corner = Memo::new(move |_| {
        let pod = pod.read();
        match pod.state {
            PodState::Pending | PodState::Unready => Some("warning"),
            PodState::Finished => Some("check"),
            _ if pod.is_preempted => Some("cross"),
            _ => pod.pinned.then_some("pin"),
        }
    });
    let toggle = move || {
        let explained = view.request.read_untracked().pod == Some(id());
        view.explain((!explained).then(id));
    };
    view! {
        <button
            class="pod"
            data-pod=id()
            data-colour=move || colour(pod.read().workload)
            data-state=move || state_name(pod.read().state)
            data-old=move || pod.read().revision.is_some_and(|revision| revision.old)
            data-preempted=move || pod.read().is_preempted
            data-focus=move || pod.read().in_focus
            data-lit=move || highlights.lights(&pod.read()).map(|lit| lit.to_string())
            aria-label=description
            title=description
            on:click=move |_| toggle()
            {..pinnable(pod)}
        >
            <span>{text}</span>
            {move || corner.get().map(|name| view! { <Icon name /> })}
        </button>
    }
}

fn describe(pod: &PodView, text: &str) -> String {
    let mut words = format!("Pod {text}: {}, {}", pod.name, state_name(pod.state));
    if let Some(revision) = pod.revision {
        let age = if revision.old { "old " } else { "" };
        words += &format!(", {age}revision {}", revision.number);
    }
    if pod.is_preempted {
        words += ", preempted";
    }
    if pod.pinned {
        words += ", pinned";
    }
    words
}

fn state_name(state: PodState) -> &'static str {
    match state {
        PodState::Waiting => "waiting",
        PodState::Pending => "Pending",
        PodState::Starting => "starting",
        PodState::Running => "running",
        PodState::Unready => "unready",
        PodState::Terminating => "terminating",
        PodState::Finished => "finished",
    }
}
