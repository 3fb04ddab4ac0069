//! The one menu of commands, which opens on whatever it is asked about.

use leptos::ev::{self, KeyboardEvent, MouseEvent};
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::offers::{GetOffers, Offer, OfferSection, OfferSubject};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::{Commands, prompt};
use crate::browser::{enclosing, find_all, focus_first, on_window, rove};
use crate::state::Viewpoint;
use crate::widgets::{Icon, Toaster};

const MARGIN_PX: f64 = 8.0;

#[derive(Clone, Copy)]
pub struct ActionMenuState {
    sections: RwSignal<Option<Vec<OfferSection>>>,
    /// The menu stands beside it, and gives it the focus back.
    anchor: StoredValue<Option<HtmlElement>, LocalStorage>,
    commands: Commands,
    toaster: Toaster,
}

impl ActionMenuState {
    /// A right click, a long press or the menu key does what the thing's own button does.
    pub fn listen() -> Self {
        let menu_state = Self {
            sections: RwSignal::new(None),
            anchor: StoredValue::new_local(None),
            commands: expect_context(),
            toaster: expect_context(),
        };
        on_window(ev::contextmenu, move |event| {
            let things = "#panel-Cluster :is(.pod, .node, .group, .workload)";
            let Some(thing) = enclosing(&event, things) else { return };
            if let Some(pod) = thing.get_attribute("data-pod") {
                menu_state.open(OfferSubject::Pod(pod), thing.unchecked_into());
            } else if let Some(button) = find_all(&thing, ".actions").first() {
                button.click();
            } else {
                return;
            }
            event.prevent_default();
        });
        on_window(ev::pointerdown, move |event| {
            if menu_state.sections.read_untracked().is_some()
                && enclosing(&event, ".action-menu, [aria-haspopup][data-open]").is_none()
            {
                menu_state.hide();
            }
        });
        menu_state
    }

    pub fn on_click(self, subject: OfferSubject) -> impl Fn(MouseEvent) {
        move |event| match enclosing(&event, "button") {
            Some(button) if !button.has_attribute("data-open") => {
                self.open(subject.clone(), button.unchecked_into());
            }
            _ => self.close(),
        }
    }

    fn open(self, subject: OfferSubject, anchor: HtmlElement) {
        let nothing = match subject {
            OfferSubject::Scaling => "There is no Deployment, StatefulSet or ReplicaSet to scale.",
            OfferSubject::Rollouts => {
                "There is no Deployment, StatefulSet or DaemonSet to roll out."
            }
            OfferSubject::Drains | OfferSubject::Outages | OfferSubject::Upgrades => {
                "The cluster has no nodes."
            }
            _ => "A new command follows the last one, and by then this is gone.",
        };
        // Otherwise the anchor could leave the picture while the menu is open.
        self.commands.view.playing.set(false);
        spawn_local(async move {
            match self.commands.engine.ask(GetOffers(subject)).await {
                Ok(sections) if !sections.is_empty() => {
                    self.hide();
                    _ = anchor.set_attribute("data-open", "");
                    self.anchor.set_value(Some(anchor));
                    self.sections.set(Some(sections));
                }
                Ok(_) => self.toaster.warn(nothing),
                Err(failure) => self.toaster.warn(failure.message()),
            }
        });
    }

    fn hide(self) -> Option<HtmlElement> {
        self.sections.set(None);
        let anchor = self.anchor.write_value().take()?;
        _ = anchor.remove_attribute("data-open");
        Some(anchor)
    }

    fn close(self) {
        focus_first(self.hide().as_slice());
    }

    /// Under the anchor or, if there is more room there, above it.
    fn place(self, menu: &HtmlElement) -> Option<()> {
        let anchor = self.anchor.get_value()?.get_bounding_client_rect();
        let page = document().document_element()?;
        let (width, height) = (f64::from(page.client_width()), f64::from(page.client_height()));
        let (above, below) = (anchor.top(), height - anchor.bottom());
        let fits_below = f64::from(menu.offset_height()) + 2.0 * MARGIN_PX < below || below > above;
        let (edge, offset, room) = match fits_below {
            true => ("top", anchor.bottom(), below),
            false => ("bottom", height - anchor.top(), above),
        };
        let left = anchor.left().min(width - f64::from(menu.offset_width()) - MARGIN_PX);
        let lengths = [
            ("left", left),
            (edge, offset + MARGIN_PX / 2.0),
            ("max-height", room - 2.0 * MARGIN_PX),
        ];
        for (property, pixels) in lengths {
            menu.style().set_property(property, &format!("{}px", pixels.trunc())).ok()?;
        }
        Some(())
    }
}

/// The button on a node, a group or a workload.
pub fn actions_button(subject: OfferSubject, name: &str) -> Option<impl IntoView + use<>> {
    let menu_state = use_context::<ActionMenuState>()?;
    let label = format!("Commands for {name}");
    Some(view! {
        <button
            class="actions"
            aria-haspopup="menu"
            aria-label=label.clone()
            title=label
            on:click=menu_state.on_click(subject)
        >
            <Icon name="more" />
        </button>
    })
}

/// A pod's tile is too small for a button, so the pod that the user asked about gets this one.
#[component]
pub fn PodActions() -> impl IntoView {
    let menu_state = use_context::<ActionMenuState>()?;
    let request = expect_context::<Viewpoint>().request;
    let open = move |event| {
        if let Some(pod) = request.get_untracked().pod {
            menu_state.on_click(OfferSubject::Pod(pod))(event);
        }
    };
    Some(view! {
        <button
            class="button"
            aria-haspopup="menu"
            hidden=move || request.read().pod.is_none()
            on:click=open
        >
            <Icon name="more" />
            "Pod commands"
        </button>
    })
}

#[component]
pub fn ActionMenu() -> impl IntoView {
    let menu_state = expect_context::<ActionMenuState>();
    let item = move |Offer { label, line, unfinished }| {
        let shown = line.clone();
        let choose = move |_| {
            menu_state.close();
            match unfinished {
                true => prompt::start_with(menu_state.commands, line.clone()),
                false => menu_state.commands.give(line.clone()),
            }
        };
        view! {
            <button class="menu-item" role="menuitem" title=shown.clone() on:click=choose>
                <span class="clipped">{label}</span>
                <code class="clipped">{shown.clone()}</code>
            </button>
        }
    };
    move || {
        let sections = menu_state
            .sections
            .get()?
            .into_iter()
            .map(|OfferSection { title, offers }| {
                view! {
                    <div role="group" aria-label=title.clone()>
                        <p class="clipped" aria-hidden="true">{title.clone()}</p>
                        {offers.into_iter().map(item).collect_view()}
                    </div>
                }
            })
            .collect_view();
        let menu = NodeRef::<html::Div>::new();
        let items = move || menu.get_untracked().map(|menu| find_all(&menu, "button"));
        menu.on_load(move |menu| {
            menu_state.place(&menu);
            focus_first(&items().unwrap_or_default());
        });
        let on_key = move |event: KeyboardEvent| match event.key().as_str() {
            "Escape" | "Tab" => {
                event.prevent_default();
                menu_state.close();
            }
            _ => _ = rove(&event, &items().unwrap_or_default()),
        };
        Some(view! {
            <div
                class="menu-list action-menu"
                role="menu"
                aria-label="Commands"
                node_ref=menu
                on:keydown=on_key
            >
                {sections}
            </div>
        })
    }
}
