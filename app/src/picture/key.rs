//! What the pods' looks mean. The styles show each entry only while such a pod is in the picture.

use leptos::prelude::*;

#[component]
pub fn PodKey() -> impl IntoView {
    let looks = ["old revision", "starting", "unready", "terminating", "preempted"];
    // Each pod's own label says the same.
    view! {
        <span class="pod-key" aria-hidden="true">
            {looks.into_iter().map(|look| view! { <span data-look=look>{look}</span> }).collect_view()}
        </span>
    }
}
