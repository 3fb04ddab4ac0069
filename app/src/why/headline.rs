//! One headline and one sentence, over the picture.

use leptos::prelude::*;
use skewlab::playground::Why;

use crate::advice::BestFix;
use crate::cluster::PinControls;
use crate::commands::PodActions;
use crate::state::{DisplayOptions, RunState, Viewpoint, Workspace};
use crate::widgets::{Icon, prose};

/// Any children stand to its right.
#[component]
pub fn Headline(children: Children) -> impl IntoView {
    let (view, run) = (expect_context::<Viewpoint>(), expect_context::<RunState>());
    let working = expect_context::<DisplayOptions>().working;
    let title = Memo::new(move |_| view.frame.read().why.title.clone());
    let sentence = Memo::new(move |_| view.frame.read().why.sentence.clone());
    let is_trouble = move || {
        let frame = view.frame.read();
        frame.why.event.is_some()
            || frame.is_outcome && frame.outcome.is_trouble && view.request.read().pod.is_none()
    };
    let is_repaired = move || {
        run.outline.read().completion.as_ref().is_some_and(|completion| completion.repaired)
    };
    view! {
        <section
            class="headline"
            aria-label="Why"
            data-stale=move || run.is_stale()
            data-trouble=is_trouble
            hidden=move || title.read().is_empty()
        >
            <div class="headline-text">
                // Reading out every step of a running player would drown everything else.
                <div aria-live=move || if view.playing.get() { "off" } else { "polite" }>
                    <h2>
                        <Icon name="warning" />
                        {move || prose(&title.read())}
                        <Show when=is_repaired>
                            <span class="tag repaired" title="Kubernetes would refuse the manifests as they stand.">
                                "repaired manifest"
                            </span>
                        </Show>
                    </h2>
                    <p class="sentence">{move || prose(&sentence.read())}</p>
                </div>
                " "
                <button
                    class="link show-working"
                    aria-expanded=move || working.get().to_string()
                    on:click=move |_| working.update(|open| *open ^= true)
                >
                    {move || if working.get() { "Hide the working" } else { "Show the working" }}
                </button>
            </div>
            <div class="headline-tools">{children()}</div>
            {move || view.frame.with(|frame| scheduler_message(&frame.why))}
            <BestFix />
            <AskedPod />
            <NewOutcome />
        </section>
    }
}

/// What the dumped cluster said of a Pending pod or, without a dump, what a cluster would say.
fn scheduler_message(why: &Why) -> Option<impl IntoView + use<>> {
    let (source, message) = match &why.recorded {
        Some(said) if said.agrees => {
            ("Your cluster said, and the simulation agrees", &said.message)
        }
        Some(said) => ("Your cluster said, but the simulation differs", &said.message),
        None => ("FailedScheduling", why.event.as_ref()?),
    };
    Some(view! {
        <p class="scheduler-message" title=message.clone()>
            <span>{source} ": "</span>
            <code>{message.clone()}</code>
        </p>
    })
}

/// The ways on from a pod that the user clicked.
#[component]
fn AskedPod() -> impl IntoView {
    let view = expect_context::<Viewpoint>();
    let earlier = move || {
        let frame = view.frame.read();
        let step = frame.why.earlier_step?;
        let shown =
            if frame.is_outcome { "the outcome".into() } else { format!("step {}", frame.step) };
        Some(view! {
            <span class="muted">{format!("This was step {step}. The picture shows {shown}.")}</span>
            <button class="button" on:click=move |_| view.seek(step)>
                {format!("Go to step {step}")}
            </button>
        })
    };
    view! {
        <div class="asked-pod" hidden=move || view.request.read().pod.is_none()>
            {earlier}
            <PinControls />
            <PodActions />
            <button class="button" on:click=move |_| view.explain(None)>
                "Back to this step"
            </button>
        </div>
    }
}

/// After an edit, how the run now ends, while another step is on show.
#[component]
fn NewOutcome() -> impl IntoView {
    let (view, workspace) = (expect_context::<Viewpoint>(), expect_context::<Workspace>());
    let outcome = Memo::new(move |_| {
        let frame = view.frame.read();
        let is_stated = frame.is_outcome && view.request.read().pod.is_none();
        (workspace.is_edited() && !is_stated).then(|| frame.outcome.clone())
    });
    let line = move || {
        let outcome = outcome.get()?;
        Some(view! {
            <span data-trouble=outcome.is_trouble>"Outcome: " <strong>{outcome.headline}</strong> ". "</span>
            <button class="link" on:click=move |_| view.seek_end()>"Go there"</button>
        })
    };
    view! { <p class="new-outcome" role="status" aria-label="Outcome">{line}</p> }
}
