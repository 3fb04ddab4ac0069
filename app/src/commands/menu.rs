//! The one menu of commands, which opens on whatever it is asked about.

use leptos::ev::{self, KeyboardEvent, MouseEvent};
use skewlab::playground::offers::{Offer, Section, Subject};
use skewlab::playground::{Request, Response};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

use super::{Commands, prompt};
use crate::browser::{enclosing, find_all, focus_first, rove};
use crate::state::Viewpoint;
use crate::ui::*;
use crate::widgets::{Icon, Toaster};

const MARGIN_PX: f64 = 8.0;

#[derive(Clone, Copy)]
pub struct Opener {
    sections: RwSignal<Option<Vec<Section>>>,
    /// The menu stands beside it, and gives it the focus back.
    anchor: StoredValue<Option<HtmlElement>>,
    commands: Commands,
    toaster: Toaster,
}

impl Opener {
    /// A right click, a long press or the menu key does what the thing's own button does.
    pub fn listen() -> Self {
        let opener = Self {
            sections: RwSignal::new(None),
            anchor: StoredValue::new(None),
            commands: expect_context(),
            toaster: expect_context(),
        };
        on_window(ev::contextmenu, move |event| {
            let things = "#panel-Cluster :is(.pod, .node, .group, .workload)";
            let Some(thing) = enclosing(&event, things) else { return };
            if let Some(pod) = thing.get_attribute("data-pod") {
                opener.open(Subject::Pod(pod), thing.unchecked_into());
            } else if let Some(button) = find_all(&thing, ".actions").first() {
                button.click();
            } else {
                return;
            }
            event.prevent_default();
        });
        on_window(ev::pointerdown, move |event| {
            if opener.sections.read_untracked().is_some()
                && enclosing(&event, ".action-menu, [aria-haspopup][data-open]").is_none()
            {
                opener.hide();
            }
        });
        opener
    }

    pub fn on_click(self, subject: Subject) -> impl Fn(MouseEvent) {
        move |event| match enclosing(&event, "button") {
            Some(button) if !button.has_attribute("data-open") => {
                self.open(subject.clone(), button.unchecked_into());
            }
            _ => self.close(),
        }
    }

    fn open(self, subject: Subject, anchor: HtmlElement) {
        let nothing = match subject {
            Subject::Scaling => "There is no Deployment, StatefulSet or ReplicaSet to scale.",
            Subject::Rollouts => "There is no Deployment, StatefulSet or DaemonSet to roll out.",
            Subject::Drains | Subject::Outages => "The cluster has no nodes.",
            _ => "A new command follows the last one, and by then this is gone.",
        };
        // Otherwise the anchor could leave the picture while the menu is open.
        self.commands.view.playing.set(false);
        spawn_local(async move {
            match self.commands.engine.ask(Request::Offers(subject)).await {
                Ok(Response::Offers(sections)) if !sections.is_empty() => {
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
        let anchor = self.anchor.take()?;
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
            menu.style().set_property(property, &format!("{}px", pixels as i32)).ok()?;
        }
        Some(())
    }
}

/// The button on a node, a group or a workload.
pub fn actions_button(subject: Subject, name: &str) -> Option<View> {
    let opener = use_context::<Opener>()?;
    let label = format!("Commands for {name}");
    let button = view! {
        <button
            class="actions"
            aria-haspopup="menu"
            aria-label=label.clone()
            title=label
            on:click=opener.on_click(subject)
        >
            <Icon name="more" />
        </button>
    };
    Some(button.into_view())
}

/// A pod's tile is too small for a button, so the pod that the user asked about gets this one.
#[component]
pub fn PodActions() -> impl IntoView {
    let opener = use_context::<Opener>()?;
    let request = expect_context::<Viewpoint>().request;
    let open = move |event| {
        if let Some(pod) = request.get_untracked().pod {
            opener.on_click(Subject::Pod(pod))(event);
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
    let opener = expect_context::<Opener>();
    let item = move |Offer { label, line, unfinished }| {
        let shown = line.clone();
        let choose = move |_| {
            opener.close();
            match unfinished {
                true => prompt::start_with(opener.commands, line.clone()),
                false => opener.commands.give(line.clone()),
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
        let sections = each(opener.sections.get()?, |Section { title, offers }| {
            view! {
                <div role="group" aria-label=title.clone()>
                    <p class="clipped" aria-hidden="true">{title.clone()}</p>
                    {each(offers, item)}
                </div>
            }
        });
        let menu = <NodeRef>::new();
        let items = move || menu.get_untracked().map(|menu| find_all(&menu, "button"));
        menu.on_load(move |menu| {
            opener.place(&menu);
            focus_first(&items().unwrap_or_default());
        });
        let on_key = move |event: KeyboardEvent| match event.key().as_str() {
            "Escape" | "Tab" => {
                event.prevent_default();
                opener.close();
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
