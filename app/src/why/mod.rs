//! Why this step, or this pod, went as it did.

mod filter;
mod scores;
mod table;

use leptos::prelude::*;
use skewlab::playground::{Blocker, Recorded, Tie, Why};

use crate::advice::PodAdvice;
use crate::cluster::PinControls;
use crate::commands::PodActions;
use crate::state::{Change, Highlights, RunState, Viewpoint, Workspace};
use crate::widgets::{Icon, list_with_more, prose};

#[component]
pub fn WhyPanel() -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let run = expect_context::<RunState>();
    let why = Memo::new(move |_| view.frame.read().why.clone());
    let (title, summary) = (
        Memo::new(move |_| why.read().title.clone()),
        Memo::new(move |_| why.read().summary.clone()),
    );
    let earlier = Memo::new(move |_| why.read().earlier_step);
    view! {
        <section
            class="why"
            aria-label="Why"
            data-stale=move || run.is_stale()
            hidden=move || why.read().title.is_empty()
        >
            // Reading out every step of a running player would drown everything else.
            <div aria-live=move || if view.playing.get() { "off" } else { "polite" }>
                <h2>{move || prose(&title.read())}</h2>
                <p class="summary">{move || prose(&summary.read())}</p>
            </div>
            <div class="why-actions">
                <button
                    class="button"
                    hidden=move || earlier.get().is_none()
                    on:click=move |_| view.seek(earlier.get_untracked().unwrap_or(0))
                >
                    {move || format!("Go to step {}", earlier.get().unwrap_or(0))}
                </button>
                <PinControls />
                <PodActions />
                <button
                    class="button"
                    hidden=move || view.request.read().pod.is_none()
                    on:click=move |_| view.explain(None)
                >
                    "Back to this step"
                </button>
            </div>
            <PodAdvice />
            {move || working(why.get())}
            <TieBreak tie=Memo::new(move |_| why.read().tie.clone()) />
        </section>
    }
}

fn working(why: Why) -> impl IntoView {
    // An earlier step's counts are not those of the pods now in the picture.
    let highlights = why.earlier_step.is_none().then(expect_context::<Highlights>);
    let chain = (!why.chain.is_empty()).then(|| {
        let causes = why.chain.into_iter().map(|cause| view! { <li>{cause}</li> }).collect_view();
        view! { <ol class="chain">{causes}</ol> }
    });
    view! {
        {chain}
        {why.blockers.into_iter().map(blocker).collect_view()}
        {why.event.map(|event| verbatim("FailedScheduling", event))}
        {why.recorded.map(recorded)}
        {why.filter.map(|filter| filter::filter(filter, highlights))}
        {why.scores.map(scores::scores)}
        {why.table.map(table::titled)}
        {(!why.output.is_empty()).then(|| verbatim("Output", why.output.join("\n")))}
    }
}

fn blocker(blocker: Blocker) -> impl IntoView {
    view! {
        <p class="notice warning" {..expect_context::<Highlights>().on_domain(blocker.domain)}>
            <Icon name="warning" />
            <span>{prose(&blocker.text)}</span>
        </p>
    }
}

fn verbatim(title: &'static str, text: String) -> impl IntoView {
    view! {
        <h3>{title}</h3>
        <pre>{text}</pre>
    }
}

fn recorded(recorded: Recorded) -> impl IntoView {
    let (class, icon, verdict) = match recorded.agrees {
        true => ("notice good", "check", "The simulation agrees with it."),
        false => ("notice warning", "warning", "The simulation says something else."),
    };
    view! {
        {verbatim("What your cluster said", recorded.message)}
        <p class=class>
            <Icon name=icon />
            <span>{verdict}</span>
        </p>
    }
}

/// Lasts across frames, so that the button keeps the focus for another roll.
#[component]
fn TieBreak(tie: Memo<Option<Tie>>) -> impl IntoView {
    let workspace = expect_context::<Workspace>();
    let view = expect_context::<Viewpoint>();
    let reroll = move |_| {
        if let Some(tie) = tie.get_untracked() {
            view.playing.set(false);
            workspace.change(Change::Alone, |scenario| scenario.seed = tie.reroll_seed);
        }
    };
    let words = move || {
        let tie = tie.get()?;
        Some(view! {
            <p>{format!("Seed {} chose {}.", tie.seed, tie.chosen)}</p>
            <p class="aside">{prose(&format!("Tied: {}", list_with_more(&tie.nodes, tie.more_nodes)))}</p>
        })
    };
    view! {
        <div hidden=move || tie.read().is_none()>
            <h3>"3 · Tie"</h3>
            <div class="tie">
                <div>{words}</div>
                <button class="button" on:click=reroll>
                    <Icon name="dice" />
                    "Reroll"
                </button>
            </div>
        </div>
    }
}
