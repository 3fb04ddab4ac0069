//! The open lesson, a page at a time.

use leptos::ev;
use skewlab::playground::lessons::PageView;

use super::classroom::{Classroom, Phase, Place};
use super::facts;
use super::prose::{inline, paragraphs};
use crate::browser::enclosing;
use crate::sharing::Share;
use crate::ui::*;
use crate::widgets::{Icon, IconButton};

#[component]
pub fn LessonPanel() -> impl IntoView {
    let room = expect_context::<Classroom>();
    let is_open = part(room.place, Option::is_some);
    move || is_open.get().then(|| untrack(|| panel(room)))
}

fn panel(room: Classroom) -> View {
    let share = expect_context::<Share>();
    let text = move |pick: fn(&Place) -> String| {
        move || room.place.read().as_ref().map(pick).unwrap_or_default()
    };
    let index = move || room.place.read().as_ref().map_or(0, |place| place.index);
    let back = move || room.turn_to(untrack(index).wrapping_sub(1));
    listen_to_remote(room, back);
    let is_waiting = move || {
        let is_challenge = room.place.read().as_ref().is_some_and(Place::is_challenge);
        room.phase.get() != Phase::Revealed && !is_challenge
    };
    let present = move |_| {
        room.presenting.update(|presenting| *presenting ^= true);
        // The page on show hides its result too, unless that would undo an edit.
        let place = room.place.get_untracked();
        if let Some(place) = place.filter(|it| untrack(|| room.shows(&it.page().scenario))) {
            room.turn_to(place.index);
        }
    };
    let onward = move || match (room.place.get(), room.phase.get()) {
        (Some(place), Phase::Waiting) if !place.is_challenge() => "Show what happens",
        (_, Phase::Watching) => "Skip to the result",
        (Some(place), _) if !place.is_last() => "Next",
        (Some(place), _) if room.next_lesson(&place).is_some() => "Next lesson",
        _ => "All lessons",
    };
    view! {
        <section
            class="lesson"
            aria-label="Lesson"
            data-presenting=move || room.presenting.get()
            data-secret=is_waiting
        >
            <div class="pane-bar">
                <strong class="clipped">{text(|place| place.lesson.view.title.clone())}</strong>
                <button
                    class="button quiet"
                    aria-pressed=move || room.presenting.get().to_string()
                    on:click=present
                >
                    "Present"
                </button>
                <IconButton
                    icon="link"
                    label="Share this lesson"
                    action=move || share.lesson(untrack(text(|place| place.lesson.text.clone())))
                />
                <IconButton
                    icon="cross"
                    label="Close the lesson"
                    action=move || room.address.leave_lesson()
                />
            </div>
            {move || room.place.get().map(|place| untrack(|| page(room, place)))}
            <div class="lesson-foot">
                <IconButton
                    icon="back"
                    label="Previous page"
                    action=back
                    off=memo(move || index() == 0)
                />
                <span class="muted">
                    {text(|place| format!("{} of {}", place.index + 1, place.lesson.view.pages.len()))}
                </span>
                <button
                    class="button"
                    class:primary=move || room.phase.get() == Phase::Revealed || room.presenting.get()
                    on:click=move |_| room.step_on()
                >
                    {onward}
                </button>
            </div>
        </section>
    }
}

fn listen_to_remote(room: Classroom, back: impl Fn() + 'static) {
    on_window(ev::keydown, move |event| {
        if !room.presenting.get_untracked() || enclosing(&event, "dialog").is_some() {
            return;
        }
        match event.key().as_str() {
            "PageDown" => room.step_on(),
            "PageUp" => back(),
            "Escape" => room.presenting.set(false),
            _ => return,
        }
        event.prevent_default();
    });
}

fn page(room: Classroom, place: Place) -> View {
    let page = place.page();
    // So that a screen reader starts each page at its top, and a phone scrolls there.
    let heading = <NodeRef>::new();
    heading.on_load(|heading| request_animation_frame(move || _ = heading.focus()));
    let is_revealed = part(room.phase, |phase| *phase == Phase::Revealed);
    let shown = place.clone();
    let faults = &place.lesson.view.faults;
    let faults = (!faults.is_empty()).then(|| {
        let text = format!("**The engine disagrees with this lesson.**\n\n{}", faults.join("\n\n"));
        notice("warning", "warning", &text)
    });
    view! {
        <div class="lesson-page" tabindex="0" role="group" aria-label="Page">
            {faults}
            <h2 tabindex="-1" node_ref=heading>
                {page.title.clone()}
            </h2>
            {paragraphs(&page.text)}
            {quoted_lines(page)}
            {choices(room, page)}
            {place.is_challenge().then(|| facts::goal(room))}
            <div class="lesson-result" aria-live="polite">
                {move || is_revealed.get().then(|| untrack(|| result(room, &shown)))}
            </div>
            {tools(room, place.clone())}
        </div>
    }
}

/// For where the editor is out of sight.
fn quoted_lines(page: &PageView) -> Option<View> {
    let lit = page.lines?;
    let lines = page.scenario.manifests.lines().take(lit.end_line as usize);
    let lines: Vec<_> = lines.skip(lit.line as usize - 1).gather();
    let indent = " ".repeat(lines.first()?.find(|letter| letter != ' ')?);
    let lines: Vec<_> =
        lines.iter().map(|line| line.strip_prefix(&indent).unwrap_or(line)).gather();
    Some(view! { <pre class="lesson-lines">{lines.join("\n")}</pre> })
}

fn choices(room: Classroom, page: &PageView) -> Vec<View> {
    let answer = page.answer;
    each((0..).zip(&page.choices), |(number, choice)| {
        let is_guess = move || room.guess.get() == Some(number);
        let is_closed = move || room.phase.get() != Phase::Waiting;
        let verdict = move || match room.phase.get() {
            Phase::Revealed if number == answer => Some(("check", "Right answer")),
            Phase::Revealed if is_guess() => Some(("cross", "Wrong answer")),
            _ => None,
        };
        let mark = |(icon, label): (&'static str, &'static str)| {
            view! {
                <i role="img" aria-label=label>
                    <Icon name=icon />
                </i>
            }
        };
        let choose = move |_| {
            if !untrack(is_closed) {
                room.guess.set(Some(number));
                room.watch();
            }
        };
        view! {
            <button
                class="choice"
                aria-pressed=move || is_guess().to_string()
                aria-disabled=move || is_closed().then_some("true")
                data-verdict=move || verdict().map(|(icon, _)| icon)
                on:click=choose
            >
                <span>{inline(choice)}</span>
                {move || verdict().map(mark)}
            </button>
        }
    })
}

fn result(room: Classroom, place: &Place) -> Vec<View> {
    let page = place.page();
    let mut views = match room.guess.get() {
        _ if place.is_challenge() => {
            vec![notice("good", "check", &format!("**Goal met.** {}", page.result))]
        }
        Some(guess) if guess == page.answer => paragraphs(&format!("**Right.** {}", page.result)),
        Some(_) => paragraphs(&format!("**Not quite.** {}", page.result)),
        None => paragraphs(&page.result),
    };
    views.extend((!place.is_challenge()).then(|| facts::results(room, place)));
    let to_try = &place.lesson.view.to_try;
    if place.is_last() && !to_try.is_empty() {
        views.push(notice("to-try", "star", &format!("**Try it.** {to_try}")));
    }
    views
}

fn notice(tone: &str, icon: &'static str, text: &str) -> View {
    view! {
        <div class=format!("notice {tone}")>
            <Icon name=icon />
            <div>{paragraphs(text)}</div>
        </div>
    }
}

fn tools(room: Classroom, place: Place) -> View {
    let hint = &place.page().hint;
    let hint = (!hint.is_empty()).then(|| {
        view! {
            <details>
                <summary>"Hint"</summary>
                {paragraphs(hint)}
            </details>
        }
    });
    let place = StoredValue::new(place);
    let tool = |label: &'static str,
                is_useful: fn(Classroom, &Place) -> bool,
                act: fn(Classroom, &Place)| {
        view! {
            <button
                class="link"
                hidden=move || !is_useful(room, &place.get_value())
                on:click=move |_| act(room, &place.get_value())
            >
                {label}
            </button>
        }
    };
    let tools = [
        tool(
            "Watch",
            |room, place| room.phase.get() == Phase::Revealed || place.is_challenge(),
            |room, _| room.watch(),
        ),
        tool(
            "Show a solution",
            |room, place| place.is_challenge() && room.phase.get() == Phase::Waiting,
            |room, place| {
                if let Some(solution) = &place.page().solution {
                    room.gave_up.set(true);
                    room.show(solution, place.page().step);
                }
            },
        ),
        tool(
            "Reset this page",
            |room, place| {
                let given = [Some(place.page()), place.before()];
                !given.iter().flatten().any(|page| room.shows(&page.scenario))
            },
            |room, place| room.turn_to(place.index),
        ),
    ];
    view! {
        {hint}
        <div class="lesson-tools">{each(tools, |tool| tool)}</div>
    }
}
