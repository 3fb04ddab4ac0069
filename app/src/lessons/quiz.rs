//! A quiz's address and its score.

use leptos::prelude::*;

use super::state::{LessonState, OpenPage};

/// Its name in the gallery. With `-SEED` after it, it names one set of questions.
pub const NAME: &str = "quiz";

/// Without a seed, it is the first quiz.
pub fn seed(name: &str) -> Option<u32> {
    match name.strip_prefix(NAME)? {
        "" => Some(1),
        rest => rest.strip_prefix('-')?.parse().ok(),
    }
}

/// The seed is short enough to read out to a class.
pub fn random_name() -> String {
    format!("{NAME}-{}", (1000.0 + js_sys::Math::random() * 9000.0) as u32)
}

pub fn score(state: LessonState, current: &OpenPage) -> impl IntoView + use<> {
    let answers = state.answers.get();
    let pages = current.lesson.view.pages.iter().enumerate();
    let questions: Vec<_> = pages.filter(|(_, page)| !page.choices.is_empty()).collect();
    let missed = questions.iter().filter(|(index, page)| answers.get(index) != Some(&page.answer));
    let missed: Vec<_> = missed
        .map(|&(index, page)| {
            view! {
                <li>
                    <button class="link" on:click=move |_| state.turn_to(index)>
                        {format!("{}. {}", index + 1, page.title)}
                    </button>
                </li>
            }
        })
        .collect();
    let total = questions.len();
    let heading = format!("You got {} of {total} right.", total - missed.len());
    view! {
        <div class="quiz-score card" role="group" aria-label="Score">
            <strong>{heading}</strong>
            {(!missed.is_empty()).then(|| view! { <span>"Look at these again:"</span> <ul>{missed}</ul> })}
        </div>
    }
}
