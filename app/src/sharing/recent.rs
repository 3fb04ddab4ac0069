//! The menu of saved scenarios, and a sign for when autosave fails.

use leptos::prelude::*;
use wasm_bindgen::JsValue;

use super::Navigation;
use super::saves::{self, Save};
use crate::widgets::{Icon, MenuGroup, MenuItem, Toaster};

#[component]
pub fn RecentItems() -> impl IntoView {
    let navigation = expect_context::<Navigation>();
    let toaster = expect_context::<Toaster>();
    let item = move |save: Save| {
        let time = js_sys::Date::new(&(save.time as f64).into());
        let detail = String::from(time.to_locale_string("default", &JsValue::UNDEFINED));
        let label = save.title.clone();
        view! { <MenuItem label detail icon="open" action=move || navigation.open_save(save.clone()) /> }
    };
    let forget = move || {
        if window().confirm_with_message("Delete all saved scenarios from this browser?")
            == Ok(true)
        {
            saves::all().iter().for_each(|save| saves::remove(save.id));
            navigation.autosave.begin(None);
            toaster.say("The saved scenarios were deleted.");
        }
    };
    view! {
        <MenuGroup label="Recent">
            <MenuItem
                label="New scenario"
                detail="Your changes stay in this list."
                icon="plus"
                action=move || navigation.start_anew()
            />
            {saves::all().into_iter().map(item).collect_view()}
            <MenuItem label="Delete all saved scenarios" icon="bin" action=forget />
        </MenuGroup>
    }
}

#[component]
pub fn AutosaveWarning() -> impl IntoView {
    let (trouble, toaster) =
        (expect_context::<Navigation>().autosave.trouble, expect_context::<Toaster>());
    view! {
        <span role="status" aria-label="Autosave" class="unsaved" hidden=move || trouble.get().is_none()>
            <button
                class="button quiet"
                title=move || trouble.get()
                on:click=move |_| toaster.warn(trouble.get_untracked().unwrap_or_default())
            >
                <Icon name="warning" />
                "Not saved"
            </button>
        </span>
    }
}
