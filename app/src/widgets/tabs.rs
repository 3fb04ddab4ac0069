//! Tabs, named by their labels.

use leptos::ev;

use crate::browser::{find_all, rove};
use crate::ui::*;

#[derive(Clone, Copy)]
pub struct Tabs {
    labels: &'static [&'static str],
    pub current: RwSignal<&'static str>,
}

impl Tabs {
    /// Labels are single words and unique in the page, because they make the elements' ids.
    pub fn new(labels: &'static [&'static str]) -> Self {
        Self { labels, current: RwSignal::new(labels[0]) }
    }

    pub fn shows(self, label: &str) -> bool {
        self.current.get() == label
    }
}

#[component]
pub fn TabList(
    tabs: Tabs,
    label: &'static str,
    /// A tab, and a count to show on it unless that is 0.
    #[prop(optional)]
    badge: Option<(&'static str, Memo<u32>)>,
) -> impl IntoView {
    let list = <NodeRef>::new();
    let on_key = move |event: ev::KeyboardEvent| {
        if let Some(list) = list.get_untracked()
            && let Some(index) = rove(&event, &find_all(&list, "[role=tab]"))
        {
            tabs.current.set(tabs.labels[index]);
        }
    };
    let buttons = each(tabs.labels, |&label| {
        let badge = badge.filter(|(tab, _)| *tab == label).map(|(_, count)| {
            view! {
                <span class="badge" hidden=move || count.get() == 0>
                    {move || count.get().to_string()}
                </span>
            }
        });
        view! {
            <button
                role="tab"
                id=format!("tab-{label}")
                aria-controls=format!("panel-{label}")
                aria-selected=move || tabs.shows(label).to_string()
                tabindex=move || if tabs.shows(label) { "0" } else { "-1" }
                on:click=move |_| tabs.current.set(label)
            >
                {label}
                {badge}
            </button>
        }
    });
    view! {
        <div class="tabs" role="tablist" aria-label=label node_ref=list on:keydown=on_key>
            {buttons}
        </div>
    }
}

/// Its content is made when first shown, and then kept.
#[component]
pub fn TabPanel(tabs: Tabs, label: &'static str, children: Children) -> impl IntoView {
    let seen = Memo::new(move |seen| seen == Some(&true) || tabs.shows(label));
    view! {
        <div
            class="tab-panel"
            role="tabpanel"
            id=format!("panel-{label}")
            aria-labelledby=format!("tab-{label}")
            hidden=move || !tabs.shows(label)
        >
            {move || seen.get().then(|| untrack(|| children.run(())))}
        </div>
    }
}
