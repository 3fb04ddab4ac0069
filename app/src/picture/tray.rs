//! The pods that have no node.

use leptos::prelude::*;
use skewlab::playground::PodList;

use super::pod::pods;
use crate::state::{Highlights, Viewpoint};

#[component]
pub fn Tray() -> impl IntoView {
    let frame = expect_context::<Viewpoint>().frame;
    (
        shelf("Queue", Memo::new(move |_| frame.read().waiting.clone())),
        shelf("Pending", Memo::new(move |_| frame.read().pending.clone())),
    )
}

fn shelf(title: &'static str, list: Memo<PodList>) -> impl IntoView {
    view! {
        <div
            class="shelf"
            role="group"
            aria-label=title
            data-taught=Highlights::is_in_lesson(title)
            hidden=move || list.read().total() == 0
        >
            <span>{title}</span>
            {pods(list)}
        </div>
    }
}
