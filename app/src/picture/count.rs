//! The number of pods in a group's head.

use leptos::prelude::*;
use skewlab::playground::{Group, Working};

use crate::state::{DisplayOptions, Highlights, Viewpoint};
use crate::widgets::count;

/// What the constraint on show counts there or, in an outermost group without one, all its pods.
pub fn pod_count(group: Memo<Group>) -> impl IntoView {
    let (frame, options) =
        (expect_context::<Viewpoint>().frame, expect_context::<DisplayOptions>());
    let highlights = expect_context::<Highlights>();
    let label = Memo::new(move |_| {
        let (frame, group) = (frame.read(), group.read());
        let shown = options.shown_constraint(&frame);
        let Some(domain) = group.domains.iter().find(|domain| domain.id.constraint == shown) else {
            let suffix = if frame.workloads.len() > 1 { " in all" } else { "" };
            let is_outermost = group.place.0.len() == 1 && group.node_count > 0;
            return is_outermost.then(|| (None, count(group.pod_count, "pod") + suffix, None));
        };
        let pods = domain.count + u32::from(domain.gains);
        let (whose, text) = match frame.counted_workload() {
            _ if domain.working == Working::NotCounted => (None, "not counted".into()),
            Some(workload) => (Some(format!("{workload}: ")), count(pods, "pod")),
            None if pods != group.pod_count => (None, format!("{pods} counted")),
            None => (None, count(pods, "pod")),
        };
        Some((whose, text, Some(domain.id)))
    });
    move || {
        let (whose, text, domain) = label.get()?;
        let whose = whose.map(|whose| view! { <span class="clipped">{whose}</span> });
        let text = view! { <span class="count">{whose}{text}</span> };
        Some(match domain {
            Some(domain) => text.add_any_attr(highlights.on_domain(domain)).into_any(),
            None => text.into_any(),
        })
    }
}
