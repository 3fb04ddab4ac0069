//! A row of tabs, and their panels.

use leptos::prelude::*;
use leptos::{ev, html};

use crate::browser::{find_all, rove};

/// The tabs of one list.
pub trait Tab: Copy + PartialEq + Send + Sync + 'static {
    const ALL: &'static [Self];

    /// A single word that is unique in the page, because it makes the elements' ids.
    fn label(self) -> &'static str;

    /// It is reached from elsewhere, and joins the list once it has been opened.
    fn is_optional(self) -> bool {
        false
    }
}

#[component]
pub fn TabList<T: Tab>(
    current: RwSignal<T>,
    label: &'static str,
    /// Tabs, each with a count to show on it unless that is 0.
    #[prop(optional)]
    badges: Vec<(T, Memo<u32>)>,
    /// An optional tab, and whether it is listed although it has not been opened.
    #[prop(optional)]
    offered: Option<(T, Memo<bool>)>,
) -> impl IntoView {
    let list = NodeRef::<html::Div>::new();
    let on_key = move |event: ev::KeyboardEvent| {
        let Some(list) = list.get_untracked() else { return };
        let tabs = find_all(&list, "[role=tab]:not([hidden])");
        if let Some(index) = rove(&event, &tabs) {
            tabs[index].click();
        }
    };
    let buttons = T::ALL
        .iter()
        .map(|&tab| {
            let label = tab.label();
            let seen = seen(current, tab);
            let is_offered =
                move || offered.is_some_and(|(own, is_now)| own == tab && is_now.get());
            let badge = badges.iter().find(|(badged, _)| *badged == tab).map(|&(_, count)| {
                view! {
                    <span class="badge" hidden=move || count.get() == 0>
                        {move || count.get().to_string()}
                    </span>
                }
            });
            view! {
                <button
                    role="tab"
                    hidden=move || tab.is_optional() && !seen.get() && !is_offered()
                    id=format!("tab-{label}")
                    aria-controls=format!("panel-{label}")
                    aria-selected=move || (current.get() == tab).to_string()
                    tabindex=move || if current.get() == tab { "0" } else { "-1" }
                    on:click=move |_| current.set(tab)
                >
                    {label}
                    {badge}
                </button>
            }
        })
        .collect_view();
    view! {
        <div class="tabs" role="tablist" aria-label=label node_ref=list on:keydown=on_key>
            {buttons}
        </div>
    }
}

fn seen<T: Tab>(current: RwSignal<T>, tab: T) -> Memo<bool> {
    Memo::new(move |seen| seen == Some(&true) || current.get() == tab)
}

/// Its content is made when first shown, and then kept.
#[component]
pub fn TabPanel<T: Tab>(current: RwSignal<T>, tab: T, children: ChildrenFn) -> impl IntoView {
    let label = tab.label();
    let seen = seen(current, tab);
    view! {
        <div
            class="tab-panel"
            role="tabpanel"
            id=format!("panel-{label}")
            aria-labelledby=format!("tab-{label}")
            hidden=move || current.get() != tab
        >
            <Show when=move || seen.get()>{children()}</Show>
        </div>
    }
}
