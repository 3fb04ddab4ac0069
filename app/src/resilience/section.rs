//! One finding, with its table. A row can be played.

use skewlab::playground::resilience::{Cell, Replay, Row, Section};

use crate::player::Cue;
use crate::sharing::Staging;
use crate::ui::*;
use crate::widgets::{Icon, table};

/// Each part is redrawn only when it changes, so that the offer lasts while rows come in.
pub fn section(numbered: Memo<(usize, Section)>) -> View {
    let cue = expect_context::<Cue>();
    let (offer, notes) =
        (part(numbered, |it| it.1.offer.clone()), part(numbered, |it| it.1.notes.clone()));
    let rows = move || {
        let (_, Section { headline, head, rows, .. }) = numbered.get();
        (!rows.is_empty()).then(|| table(headline, head, each(rows, |it| row(cue, it))))
    };
    let button = move |(label, replay): (String, Replay)| {
        view! {
            <button class="button" on:click=move |_| change(cue, &replay)>
                {label}
            </button>
        }
    };
    view! {
        <div class="card finding">
            <h2>{move || numbered.read().1.headline.clone()}</h2>
            <p class="muted">{move || numbered.read().1.explanation.clone()}</p>
            {rows}
            {move || each(notes.get(), |note| view! { <p class="more">{note}</p> })}
            {move || offer.get().map(button)}
        </div>
    }
}

fn change(cue: Cue, replay: &Replay) {
    match replay {
        Replay::Command(line) => cue.append(std::slice::from_ref(line)),
        Replay::Seed(seed) => cue.play(0, &|scenario| scenario.seed = *seed),
    }
}

fn row(cue: Cue, Row { name, remark, share, cells, replay }: Row) -> impl IntoView {
    let staging = expect_context::<Staging>();
    let is_bad = cells.first().is_some_and(|cell| cell.is_bad);
    let name = match replay {
        None => name.into_view(),
        Some(replay) => {
            let play = move |_| {
                staging.show_cluster();
                change(cue, &replay);
            };
            view! {
                <button class="replay" title="Play it" on:click=play>
                    <Icon name="play" />
                    {name}
                </button>
            }
        }
    };
    let bar = share.map(|share| {
        view! { <span class="share-bar" data-bad=is_bad style:width=format!("{share}%")></span> }
    });
    view! {
        <tr>
            <th scope="row">{name} <small>{remark}</small> {bar}</th>
            {each(cells, |Cell { text, is_bad }| view! { <td class:fails=is_bad>{text}</td> })}
        </tr>
    }
}
