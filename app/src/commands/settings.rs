//! The seed, and how long pods take to start and to stop.

use leptos::ev::SubmitEvent;
use leptos::prelude::*;
use skewlab::playground::{Timing, seconds};

use super::Commands;
use crate::state::Change;
use crate::widgets::Dialog;

const LABELS: [&str; 4] =
    ["Seed", "Fastest start, in seconds", "Slowest start, in seconds", "Stop, in seconds"];
const LONGEST_SECONDS: f64 = 3600.0;

#[component]
pub fn Settings() -> impl IntoView {
    let Commands { workspace, settings_open: open, .. } = expect_context();
    let texts = LABELS.map(|_| RwSignal::new(String::new()));
    let refusal = RwSignal::new("");
    let show = move |seed: u64, Timing { start_min_ms, start_max_ms, stop_ms }| {
        let values =
            [seed.to_string(), seconds(start_min_ms), seconds(start_max_ms), seconds(stop_ms)];
        texts.iter().zip(values).for_each(|(text, value)| text.set(value));
        refusal.set("");
    };
    Effect::new(move || {
        if open.get() {
            let scenario = workspace.scenario.read_untracked();
            show(scenario.seed, scenario.timing);
        }
    });
    let apply = move |event: SubmitEvent| {
        event.prevent_default();
        match read(texts.map(|text| text.get_untracked())) {
            Ok(chosen) => {
                workspace.change(Change::Alone, |it| (it.seed, it.timing) = chosen);
                open.set(false);
            }
            Err(reason) => refusal.set(reason),
        }
    };
    let field = |(label, text): (&'static str, RwSignal<String>)| {
        view! {
            <label>
                <span>{label}</span>
                <input
                    type="text"
                    inputmode="decimal"
                    prop:value=move || text.get()
                    on:input=move |event| text.set(event_target_value(&event))
                />
            </label>
        }
    };
    view! {
        <Dialog title="Seed and timing" open>
            <form class="settings" on:submit=apply>
                <p class="muted">
                    "The seed breaks ties and picks each pod's start time. A pod that is slow to \
                    stop still holds its resources, which steers the scores; its grace period is \
                    the ceiling."
                </p>
                <div class="field recipe">{LABELS.into_iter().zip(texts).map(field).collect_view()}</div>
                <p class="refusal" role="alert">{move || refusal.get()}</p>
                <div class="dialog-foot">
                    <button type="button" class="button" on:click=move |_| show(1, Timing::default())>
                        "Defaults"
                    </button>
                    <button class="button primary">"Apply"</button>
                </div>
            </form>
        </Dialog>
    }
}

fn read([seed, fastest, slowest, stop]: [String; 4]) -> Result<(u64, Timing), &'static str> {
    let milliseconds = |text: String| match text.trim().replace(',', ".").parse::<f64>() {
        Ok(seconds) if (0.0..=LONGEST_SECONDS).contains(&seconds) => {
            Ok((seconds * 1000.0).round() as u32)
        }
        _ => Err("A time is a number of seconds from 0 to 3600."),
    };
    let seed = seed.trim().parse().or(Err("The seed is a whole number from 0 to 2⁶⁴ − 1."))?;
    let timing = Timing {
        start_min_ms: milliseconds(fastest)?,
        start_max_ms: milliseconds(slowest)?,
        stop_ms: milliseconds(stop)?,
    };
    if timing.start_min_ms > timing.start_max_ms {
        return Err("The fastest start cannot be slower than the slowest.");
    }
    Ok((seed, timing))
}
