//! One domain in the skew chart: its counted pods, and the next pod as a ghost.

use leptos::prelude::*;
use skewlab::playground::{Domain, Frame, PodView, Working};

use super::scale::Scale;
use crate::picture::pod::{badge, colour};
use crate::state::Highlights;
use crate::widgets::count;

#[derive(Clone, PartialEq)]
pub struct Stack {
    pub column: usize,
    /// `None` over a group that is no domain.
    pub domain: Option<Domain>,
    /// Those of its pods that the picture draws.
    pub tiles: Vec<Tile>,
    pub workload: u32,
    /// The badge of the pod that is being placed.
    pub incoming: Option<String>,
    pub scale: Scale,
    pub is_aligned: bool,
}

#[derive(Clone, PartialEq)]
pub struct Tile {
    badge: String,
    workload: u32,
    is_old: bool,
}

impl Tile {
    pub fn of(frame: &Frame, pod: &PodView) -> Self {
        let is_old = pod.revision.is_some_and(|revision| revision.old);
        Self { badge: badge(frame, pod), workload: pod.workload, is_old }
    }
}

pub fn stack(stack: Memo<Stack>) -> impl IntoView {
    let highlights = expect_context::<Highlights>();
    move || {
        let stack = stack.get();
        let Some(domain) = stack.domain.as_ref().filter(|it| it.working != Working::NotCounted)
        else {
            return view! { <div class="stack"></div> }.into_any();
        };
        let pods = match stack.scale.has_tiles {
            true => tiles(&stack, domain).into_any(),
            false => bar(&stack, domain).into_any(),
        };
        view! {
            <div
                class="stack"
                role="img"
                aria-label=in_words(domain)
                title=in_words(domain)
                data-domain=domain.name.clone()
                style=("--height", stack.scale.height(domain.count).to_string())
                style=("--tile", stack.scale.tile_height().to_string())
                {..highlights.on_domain(domain.id)}
            >
                {pods}
                {ghost(domain, stack.incoming.clone())}
                {(!stack.is_aligned).then(|| view! { <span class="stack-name clipped">{domain.name.clone()}</span> })}
            </div>
        }
        .into_any()
    }
}

fn tiles(stack: &Stack, domain: &Domain) -> impl IntoView + use<> {
    let blank = Tile { badge: String::new(), workload: stack.workload, is_old: false };
    let tile = |row: u32| {
        let Tile { badge, workload, is_old } =
            stack.tiles.get(row as usize).unwrap_or(&blank).clone();
        view! {
            <span class="tile" data-colour=colour(workload) data-old=is_old style=("--row", row.to_string())>
                {badge}
            </span>
        }
    };
    (0..domain.count).map(tile).collect::<Vec<_>>()
}

fn bar(stack: &Stack, domain: &Domain) -> impl IntoView + use<> {
    let has_room = stack.scale.height(domain.count) >= 0.8 * stack.scale.tile_height();
    view! {
        <span class="count-bar" data-colour=colour(stack.workload) data-cut={stack.scale.base > 0}>
            {has_room.then_some(domain.count)}
        </span>
    }
}

/// Without an incoming pod it shows only when pointed at, for one more pod.
fn ghost(domain: &Domain, incoming: Option<String>) -> impl IntoView + use<> {
    let (verdict, label) = match (domain.working, &domain.obstacle) {
        (Working::Hard { passes: false, result, .. }, _) => ("forbidden", format!("skew {result}")),
        (_, Some(obstacle)) => ("blocked", obstacle.clone()),
        (Working::Hard { result, .. }, None) => ("allowed", format!("skew {result}")),
        (Working::Soft { score: Some(score) }, None) => ("scored", format!("score {score}")),
        (_, None) => ("scored", String::new()),
    };
    let is_supposed = incoming.is_none();
    let mark = match verdict {
        "forbidden" | "blocked" => "×".into(),
        _ => incoming.unwrap_or_else(|| "+".into()),
    };
    view! {
        <span class="next-pod" data-verdict=verdict data-chosen=domain.gains data-supposed=is_supposed>
            <b>{mark}</b>
            <span class="skew-label">{label}</span>
            <code class="sum">{domain.text.clone()}</code>
        </span>
    }
}

fn in_words(domain: &Domain) -> String {
    let counted = format!("{} counted in {}", count(domain.count, "pod"), domain.name);
    match domain.working {
        Working::Hard { incoming, minimum, result, passes } => format!(
            "{counted}, plus {incoming} for the next pod, minus the minimum of {minimum}, is a skew of {result}, which {} maxSkew.",
            if passes { "is within" } else { "exceeds" }
        ),
        _ => format!("{counted}. Fewer pods give a higher spread score."),
    }
}
