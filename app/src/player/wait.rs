//! A wait as a band on the timeline, which counts down while it is played.

use leptos::prelude::*;
use skewlab::playground::{Wait, WaitKind};

use super::axis::Axis;
use super::clock::Clock;
use super::clock_time;

pub fn band(wait: Wait, axis: Memo<Axis>, clock: Clock) -> impl IntoView {
    let (from, to) = axis.with(|it| (it.share(wait.after_step), it.share(wait.after_step + 1)));
    let is_followed = axis.read().wait_after(wait.after_step + 1).is_some();
    let tone = match wait.kind {
        WaitKind::NoHeartbeat | WaitKind::DrainRetrying | WaitKind::ReplicaAutoscaler => "warn",
        WaitKind::Toleration | WaitKind::ProgressDeadline => "bad",
        WaitKind::NodeStarting
        | WaitKind::BeforeRemoval
        | WaitKind::PodStarting
        | WaitKind::PodStopping
        | WaitKind::Other => "",
    };
    let (name, start, end) = (wait.kind.name(), clock_time(wait.from_ms), clock_time(wait.to_ms));
    let title = format!("{name}, from {start} to {end}");
    let is_counting = Memo::new(move |_| clock.share_played(wait).is_some());
    let passed = Memo::new(move |_| ((clock.playhead() - from) / (to - from)).clamp(0.0, 1.0));
    let duration = move || {
        if is_counting.get() {
            format!(": {} left", clock_time(wait.to_ms.saturating_sub(clock.time_ms())))
        } else {
            format!(": {}", clock_time(wait.duration_ms()))
        }
    };
    view! {
        <div
            class=format!("wait {tone}")
            style=("--from", from.to_string())
            style=("--to", to.to_string())
            style=("--passed", move || passed.get().to_string())
            title=title
            data-counting=move || is_counting.get()
            data-followed=is_followed
        >
            <span class="wait-name clipped">{name} <span class="wait-duration">{duration}</span></span>
            <span class="wait-times">
                <span>{start}</span>
                <span class="wait-end">{end}</span>
            </span>
        </div>
    }
}
