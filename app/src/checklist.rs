//! The scenario's expectations, in a tab that is listed only when there are some.

use std::time::Duration;

use gloo_timers::future::sleep;
use leptos::prelude::*;
use skewlab::playground::Change;
use skewlab::playground::checklist::{GetChecklist, Verdict, VerdictState};

use crate::advice::{AdviceState, line_link};
use crate::engine::{Engine, follow};
use crate::state::{RunState, StageState, Workspace};
use crate::widgets::{Icon, IconButton, count};

/// The worker is left free this long after a run, for its frame and for the next keystroke.
const TYPING_PAUSE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy)]
pub struct ChecklistState {
    verdicts: RwSignal<Vec<Verdict>>,
    /// The verdicts are of an older scenario.
    is_outdated: RwSignal<bool>,
}

impl ChecklistState {
    pub fn follow() -> Self {
        let state = Self { verdicts: RwSignal::default(), is_outdated: RwSignal::new(true) };
        let (run, engine) = (expect_context::<RunState>(), expect_context::<Engine>());
        follow(
            move || run.is_current(),
            move |is_current, superseded| async move {
                state.is_outdated.set(true);
                if is_current {
                    sleep(TYPING_PAUSE).await;
                }
                while is_current && !superseded.get() {
                    match engine.ask(GetChecklist).await {
                        Ok(None) => {}
                        Ok(Some(verdicts)) if !superseded.get() => {
                            state.verdicts.set(verdicts);
                            state.is_outdated.set(false);
                            break;
                        }
                        _ => break,
                    }
                }
            },
        );
        state
    }

    pub fn is_empty(self) -> bool {
        self.verdicts.read().is_empty()
    }

    pub fn unmet(self) -> u32 {
        self.verdicts.read().iter().filter(|it| it.state != VerdictState::Holds).count() as u32
    }
}

#[component]
pub fn ChecklistTab(state: ChecklistState) -> impl IntoView {
    let headline = move || match (state.verdicts.read().len() as u32, state.unmet()) {
        (0, _) => "No expectations".into(),
        (1, 0) => "The expectation is met".into(),
        (all, 0) => format!("All {all} expectations are met"),
        (all, unmet) => format!("{unmet} of {} not met", count(all, "expectation")),
    };
    let rows = move || {
        let verdicts = state.verdicts.get().into_iter();
        verdicts.map(|verdict| row(state, verdict)).collect_view()
    };
    view! {
        <div class="report" tabindex="0" aria-busy=move || state.is_outdated.get().to_string()>
            <h2>{headline}</h2>
            <p class="muted">
                "Each is measured at the end of the run. To add one, give a workload the annotation "
                <code>"skewlab/expect"</code> "."
            </p>
            <ul class="card checklist" aria-label="Expectations" hidden=move || state.is_empty()>
                {rows}
            </ul>
        </div>
    }
}

fn row(checklist: ChecklistState, verdict: Verdict) -> impl IntoView {
    let Verdict { statement, sentence, state, remark, command, owner, location, .. } = verdict;
    let is_as_stated = statement.split_once(':').is_some_and(|(_, value)| value.trim() == remark);
    let (icon, label, found) = match state {
        VerdictState::Holds if command.is_some() => ("check", "Met", format!("At worst {remark}.")),
        VerdictState::Holds if is_as_stated => ("check", "Met", String::new()),
        VerdictState::Holds => ("check", "Met", format!("It is {remark}.")),
        VerdictState::False => ("cross", "Not met", format!("It is {remark}.")),
        VerdictState::Invalid => ("warning", "Not checked", remark),
        VerdictState::Unfinished => {
            ("warning", "Not checked", "The scenario is too large to check this.".into())
        }
    };
    let (playback, stage) =
        (expect_context::<AdviceState>().playback, expect_context::<StageState>());
    let show = command.map(|command| {
        let play = move |_| {
            stage.show_cluster();
            playback.append(std::slice::from_ref(&command));
        };
        view! { <button class="link" on:click=play>"Show me"</button> }
    });
    let workspace = expect_context::<Workspace>();
    // One in an annotation is removed in the editor.
    let remove = location.is_none().then(|| {
        let label = format!("Remove: {statement}");
        let action = move || {
            workspace
                .change(Change::Alone, |scenario| scenario.expect.retain(|it| *it != statement))
        };
        view! { <IconButton icon="bin" label action off=checklist.is_outdated /> }
    });
    view! {
        <li data-state=icon>
            <span role="img" aria-label=label>
                <Icon name=icon />
            </span>
            <div>
                <p>{owner.map(|name| view! { <strong>{name} ": "</strong> })} {sentence}</p>
                <p class="muted">
                    {(!found.is_empty()).then(|| view! { <span>{found}</span> })}
                    {show}
                    {location.map(line_link)}
                </p>
            </div>
            {remove}
        </li>
    }
}
