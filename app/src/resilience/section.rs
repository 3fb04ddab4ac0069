//! One finding, with its table. A row can be played.

use leptos::prelude::*;
use skewlab::playground::resilience::{Cell, ResilienceRow, ResilienceSection, ScenarioChange};

use crate::state::{PendingPlayback, StageState};
use crate::widgets::{Icon, table};

/// Each part is redrawn only when it changes, so that the offer lasts while rows come in.
pub fn section(numbered: Memo<(usize, ResilienceSection)>) -> impl IntoView {
    let playback = expect_context::<PendingPlayback>();
    let (offer, notes) = (
        Memo::new(move |_| numbered.read().1.offer.clone()),
        Memo::new(move |_| numbered.read().1.notes.clone()),
    );
    let rows = move || {
        let (_, ResilienceSection { headline, head, rows, .. }) = numbered.get();
        (!rows.is_empty()).then(|| {
            table(headline, head, rows.into_iter().map(|it| row(playback, it)).collect_view())
        })
    };
    let button = move |(label, replay): (String, ScenarioChange)| {
        view! {
            <button class="button" on:click=move |_| change(playback, &replay)>
                {label}
            </button>
        }
    };
    let notes = move || {
        notes.get().into_iter().map(|note| view! { <p class="more">{note}</p> }).collect_view()
    };
    view! {
        <div class="card finding">
            <h2>{move || numbered.read().1.headline.clone()}</h2>
            <p class="muted">{move || numbered.read().1.explanation.clone()}</p>
            {rows}
            {notes}
            {move || offer.get().map(button)}
        </div>
    }
}

fn change(playback: PendingPlayback, replay: &ScenarioChange) {
    match replay {
        ScenarioChange::Command(line) => playback.append(std::slice::from_ref(line)),
        ScenarioChange::Seed(seed) => playback.play(0, |scenario| scenario.seed = *seed),
    }
}

fn row(
    playback: PendingPlayback,
    ResilienceRow { name, remark, share, cells, replay }: ResilienceRow,
) -> impl IntoView {
    let stage = expect_context::<StageState>();
    let is_bad = cells.first().is_some_and(|cell| cell.is_bad);
    let name = match replay {
        None => name.into_any(),
        Some(replay) => {
            let play = move |_| {
                stage.show_cluster();
                change(playback, &replay);
            };
            view! {
                <button class="replay" title="Play it" on:click=play>
                    <Icon name="play" />
                    {name}
                </button>
            }
            .into_any()
        }
    };
    let bar = share.map(|share| {
        view! { <span class="share-bar" data-bad=is_bad style:width=format!("{share}%")></span> }
    });
    let cells = cells
        .into_iter()
        .map(|Cell { text, is_bad }| view! { <td class:fails=is_bad>{text}</td> })
        .collect_view();
    view! {
        <tr>
            <th scope="row">{name} <small>{remark}</small> {bar}</th>
            {cells}
        </tr>
    }
}
