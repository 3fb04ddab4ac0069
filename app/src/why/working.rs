//! The working behind the headline: the full account, and the filter, score and tie tables.

use leptos::prelude::*;
use skewlab::playground::{Blocker, Recorded, Tie, Why};

use super::constraints::Constraints;
use super::{filter, scores, table};
use crate::advice::PodAdvice;
use crate::picture::{WorkloadList, is_listed_in_picture};
use crate::state::{Change, DisplayOptions, Highlights, RunState, Viewpoint, Workspace};
use crate::widgets::{Icon, list_with_more, prose};

#[component]
pub fn WorkingPanel() -> impl IntoView {
    let is_open = expect_context::<DisplayOptions>().working;
    view! {
        <Show when=move || is_open.get()>
            <OpenPanel />
        </Show>
    }
}

#[component]
fn OpenPanel() -> impl IntoView {
    let (view, run) = (expect_context::<Viewpoint>(), expect_context::<RunState>());
    let workspace = expect_context::<Workspace>();
    let why = Memo::new(move |_| view.frame.read().why.clone());
    let title = move || match why.read().earlier_step {
        Some(step) => format!("The working of step {step}"),
        None => "The working".into(),
    };
    // The picture's pods can be lit only for counts of its own step and workload.
    let is_drawn = Memo::new(move |_| {
        view.frame
            .with(|frame| frame.why.earlier_step.is_none() && frame.why.workload == frame.workload)
    });
    let highlights = expect_context::<Highlights>();
    let highlights = move || is_drawn.get().then_some(highlights);
    view! {
        <section class="working" aria-label="Working" tabindex="0" data-stale=move || run.is_stale()>
            <h2>{title}</h2>
            <p class="summary">{move || prose(&why.read().summary)}</p>
            {move || causes(why.get(), highlights())}
            <PodAdvice />
            {move || tables(why.get(), highlights())}
            <TieBreak tie=Memo::new(move |_| why.read().tie.clone()) />
            <Constraints />
            <Show when=move || !is_listed_in_picture(view, workspace)>
                <h3>"Workload"</h3>
                <WorkloadList />
            </Show>
        </section>
    }
}

fn causes(why: Why, highlights: Option<Highlights>) -> impl IntoView {
    let chain = (!why.chain.is_empty()).then(|| {
        let causes = why.chain.into_iter().map(|cause| view! { <li>{cause}</li> }).collect_view();
        view! { <ol class="chain">{causes}</ol> }
    });
    view! {
        {chain}
        {why.blockers.into_iter().map(|it| blocker(it, highlights)).collect_view()}
        {why.event.map(|event| verbatim("FailedScheduling", event))}
        {why.recorded.map(recorded)}
    }
}

fn tables(why: Why, highlights: Option<Highlights>) -> impl IntoView {
    view! {
        {why.working.into_iter().map(table::part).collect_view()}
        {why.filter.map(|filter| filter::filter(filter, highlights))}
        {why.scores.map(scores::scores)}
        {(!why.output.is_empty()).then(|| verbatim("Output", why.output.join("\n")))}
    }
}

fn blocker(blocker: Blocker, highlights: Option<Highlights>) -> impl IntoView {
    view! {
        <p class="notice warning" {..highlights.unwrap_or_default().on_domain(blocker.domain)}>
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
