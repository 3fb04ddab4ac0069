//! A lesson's prose. Anyone can write it, so it only ever becomes text nodes.

use leptos::prelude::*;

pub fn paragraphs(text: &str) -> impl IntoView + use<> {
    let parts = text.split("\n\n").filter(|part| !part.trim().is_empty());
    parts.map(|part| view! { <p>{inline(part)}</p> }).collect_view()
}

/// Knows `code` and **bold**.
pub fn inline(mut text: &str) -> Vec<AnyView> {
    let mut views = Vec::new();
    while let Some(start) = text.find(['`', '*']) {
        let (before, rest) = text.split_at(start);
        let marked = |mark| rest.strip_prefix(mark)?.split_once(mark);
        views.push(before.to_owned().into_any());
        let (view, after) = match (marked("`"), marked("**")) {
            (Some((code, after)), _) => {
                (view! { <code>{code.to_owned()}</code> }.into_any(), after)
            }
            (_, Some((bold, after))) => {
                (view! { <strong>{bold.to_owned()}</strong> }.into_any(), after)
            }
            _ => (rest[..1].to_owned().into_any(), &rest[1..]),
        };
        views.push(view);
        text = after;
    }
    views.push(text.to_owned().into_any());
    views
}
