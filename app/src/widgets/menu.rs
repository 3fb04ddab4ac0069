//! A button that opens a list of actions or choices.

use leptos::context::Provider;
use leptos::prelude::*;
use leptos::{ev, html};
use wasm_bindgen::JsCast;

use super::Icon;
use crate::browser::{find_all, focus_first, on_window, rove};

#[derive(Clone, Copy)]
struct OpenMenu {
    open: RwSignal<bool>,
    button: NodeRef<html::Button>,
}

impl OpenMenu {
    fn close(self) {
        self.open.set(false);
        if let Some(button) = self.button.get_untracked() {
            _ = button.focus();
        }
    }
}

#[component]
pub fn Menu(
    #[prop(into)] label: Signal<String>,
    /// Further classes: `to-left` opens it leftwards, `quiet` drops the button's border.
    #[prop(optional)]
    class: &'static str,
    /// Stands on the button in place of the label.
    #[prop(optional)]
    icon: Option<&'static str>,
    /// Names the button, where the label is only its current choice.
    #[prop(optional)]
    name: Option<&'static str>,
    children: ChildrenFn,
) -> impl IntoView {
    let menu = OpenMenu { open: RwSignal::new(false), button: NodeRef::new() };
    let root = NodeRef::<html::Div>::new();
    let items = move || {
        root.get_untracked().map(|root| find_all(&root, "[role^=menuitem]")).unwrap_or_default()
    };
    on_window(ev::pointerdown, move |event| {
        let target = event.target().and_then(|target| target.dyn_into::<web_sys::Node>().ok());
        if menu.open.get_untracked()
            && root.get_untracked().is_some_and(|root| !root.contains(target.as_ref()))
        {
            menu.open.set(false);
        }
    });
    let on_key = move |event: ev::KeyboardEvent| match event.key().as_str() {
        _ if !menu.open.get_untracked() => {}
        "Escape" => {
            event.prevent_default();
            menu.close();
        }
        "Tab" => menu.close(),
        _ => _ = rove(&event, &items()),
    };
    let list = move || {
        menu.open.get().then(|| {
            queue_microtask(move || focus_first(&items()));
            let children = children.clone();
            view! {
                <div class="menu-list" role="menu" aria-label=label>
                    <Provider value=menu>{children()}</Provider>
                </div>
            }
        })
    };
    view! {
        <div class=format!("menu {class}") node_ref=root on:keydown=on_key>
            <button
                class="button"
                node_ref=menu.button
                aria-haspopup="menu"
                aria-expanded=move || menu.open.get().to_string()
                on:click=move |_| menu.open.update(|open| *open = !*open)
            >
                {name.map(|name| view! { <span class="visually-hidden">{name} ": "</span> })}
                <span class=if icon.is_some() { "visually-hidden" } else { "clipped" }>{label}</span>
                <Icon name=icon.unwrap_or("down") />
            </button>
            {list}
        </div>
    }
}

#[component]
pub fn MenuGroup(label: &'static str, children: Children) -> impl IntoView {
    view! {
        <div class="menu-group" role="group" aria-label=label>
            <p aria-hidden="true">{label}</p>
            {children()}
        </div>
    }
}

#[component]
pub fn MenuItem(
    #[prop(into)] label: String,
    #[prop(into)] action: Callback<()>,
    #[prop(into, optional)] detail: Option<String>,
    #[prop(optional)] icon: Option<&'static str>,
    /// Makes it one of a set of choices.
    #[prop(into, optional)]
    checked: Option<Signal<bool>>,
    /// Several can be checked, so the menu stays open.
    #[prop(optional)]
    toggles: bool,
) -> impl IntoView {
    let menu = expect_context::<OpenMenu>();
    let role = match checked {
        None => "menuitem",
        Some(_) if toggles => "menuitemcheckbox",
        Some(_) => "menuitemradio",
    };
    let choose = move |_| {
        if !toggles {
            menu.close();
        }
        action.run(());
    };
    view! {
        <button
            class="menu-item"
            role=role
            aria-checked=move || checked.map(|checked| checked.get().to_string())
            on:click=choose
        >
            <Icon name=icon.unwrap_or("check") />
            <span>{label} {detail.map(|detail| view! { <small>{detail}</small> })}</span>
        </button>
    }
}
