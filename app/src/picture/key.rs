//! What the pods' looks mean. The styles show each entry only while such a pod is in the picture.

use crate::ui::*;

#[component]
pub fn PodKey() -> impl IntoView {
    let looks = ["old revision", "starting", "unready", "terminating"];
    // Each pod's own label says the same.
    view! {
        <span class="pod-key" aria-hidden="true">
            {each(looks, |look| view! { <span data-look=look>{look}</span> })}
        </span>
    }
}
