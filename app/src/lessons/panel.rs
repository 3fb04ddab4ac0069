//! The open lesson, a page at a time.

use leptos::prelude::*;
use leptos::{ev, html};
use skewlab::playground::lessons::{Link, PageView};

use super::prose::{inline, paragraphs};
use super::state::{LessonState, OpenPage, Phase};
use super::{facts, quiz};
use crate::browser::{enclosing, on_window, reveal};
use crate::sharing::ShareState;
use crate::widgets::{Icon, IconButton};

#[component]
pub fn LessonPanel() -> impl IntoView {
    let state = expect_context::<LessonState>();
    view! {
        <Show when=move || state.current.read().is_some()>
            <OpenLesson state />
        </Show>
    }
}

/// For the page's header.
#[component]
pub fn LessonButtons() -> impl IntoView {
    let (state, share) = (expect_context::<LessonState>(), expect_context::<ShareState>());
    let present = move |_| {
        state.presenting.update(|presenting| *presenting ^= true);
        // The page on show hides its result too, unless that would undo an edit.
        let current = state.current.get_untracked();
        if let Some(current) = current.filter(|it| untrack(|| state.shows(&it.page().scenario))) {
            state.turn_to(current.index);
        }
    };
    let share = move || {
        if let Some(current) = state.current.get_untracked() {
            share.lesson(current.lesson.text.clone());
        }
    };
    view! {
        <button class="button present wide-only" aria-pressed=move || state.presenting.get().to_string() on:click=present>
            "Present"
        </button>
        <button class="button" aria-label="Open in the playground" on:click=move |_| state.navigation.leave_lesson()>
            <span class="wide-only">"Open in the playground"</span>
            <span class="narrow-only">"Playground"</span>
        </button>
        <IconButton icon="link" label="Share this lesson" action=share />
    }
}

#[component]
fn OpenLesson(state: LessonState) -> impl IntoView {
    let text = move |pick: fn(&OpenPage) -> String| {
        move || state.current.read().as_ref().map(pick).unwrap_or_default()
    };
    let index = move || state.current.read().as_ref().map_or(0, |current| current.index);
    let back = move || state.turn_to(untrack(index).wrapping_sub(1));
    listen_to_remote(state, back);
    let is_waiting = move || {
        let is_challenge = state.current.read().as_ref().is_some_and(OpenPage::is_challenge);
        state.phase.get() != Phase::Revealed && !is_challenge
    };
    let onward = move || match (state.current.get(), state.phase.get()) {
        (Some(current), Phase::Waiting) if !current.is_challenge() => "Show what happens",
        (_, Phase::Watching) => "Skip to the result",
        (Some(current), _) if !current.is_last() => "Next",
        (Some(current), _) if state.next_lesson(&current).is_some() => "Next lesson",
        _ => "All lessons",
    };
    view! {
        <section
            class="lesson"
            aria-label="Lesson"
            data-presenting=move || state.presenting.get()
            data-secret=is_waiting
        >
            {move || state.current.get().map(|current| view! { <LessonPage state current /> })}
            <div class="lesson-foot">
                <IconButton
                    icon="back"
                    label="Previous page"
                    action=back
                    off=Signal::derive(move || index() == 0)
                />
                <span class="muted">
                    {text(|current| format!("Page {} of {}", current.index + 1, current.lesson.view.pages.len()))}
                </span>
                <button
                    class="button"
                    class:primary=move || state.phase.get() == Phase::Revealed || state.presenting.get()
                    on:click=move |_| state.step_on()
                >
                    {onward}
                </button>
            </div>
        </section>
    }
}

fn listen_to_remote(state: LessonState, back: impl Fn() + 'static) {
    on_window(ev::keydown, move |event| {
        if !state.presenting.get_untracked() || enclosing(&event, "dialog").is_some() {
            return;
        }
        match event.key().as_str() {
            "PageDown" => state.step_on(),
            "PageUp" => back(),
            "Escape" => state.presenting.set(false),
            _ => return,
        }
        event.prevent_default();
    });
}

#[component]
fn LessonPage(state: LessonState, current: OpenPage) -> impl IntoView {
    let page = current.page();
    // So that a screen reader starts each page at its top, and a phone scrolls there.
    let heading = NodeRef::<html::H2>::new();
    heading.on_load(|heading| request_animation_frame(move || _ = heading.focus()));
    let is_revealed = Memo::new(move |_| state.phase.with(|phase| *phase == Phase::Revealed));
    let (scroller, outcome) = (NodeRef::<html::Div>::new(), NodeRef::<html::Div>::new());
    let scroll_to_result = move || {
        let both =
            outcome.try_get_untracked().flatten().zip(scroller.try_get_untracked().flatten());
        both.inspect(|(outcome, scroller)| reveal(outcome, scroller));
    };
    // Only when a result comes later. A page that has it from the start is read from its top.
    Effect::watch(
        move || is_revealed.get(),
        move |is_revealed, _, _| is_revealed.then(|| request_animation_frame(scroll_to_result)),
        false,
    );
    let shown = current.clone();
    let faults = &current.lesson.view.faults;
    let faults = (!faults.is_empty()).then(|| {
        let text = format!("**The engine disagrees with this lesson.**\n\n{}", faults.join("\n\n"));
        prose_notice("warning", "warning", &text)
    });
    view! {
        <div class="lesson-page" tabindex="0" role="group" aria-label="Page" node_ref=scroller>
            {faults}
            <h2 tabindex="-1" node_ref=heading>
                {page.title.clone()}
            </h2>
            {paragraphs(&page.text)}
            {quoted_lines(page)}
            {choices(state, page)}
            {current.is_challenge().then(|| facts::goal(state))}
            <div class="lesson-result" aria-live="polite" node_ref=outcome>
                {move || is_revealed.get().then(|| untrack(|| result(state, &shown)))}
            </div>
            {tools(state, current.clone())}
        </div>
    }
}

/// For where the editor is out of sight.
fn quoted_lines(page: &PageView) -> Option<impl IntoView + use<>> {
    let lit = page.lines?;
    let lines = page.scenario.manifests.lines().take(lit.end_line as usize);
    let lines: Vec<_> = lines.skip(lit.line as usize - 1).collect();
    let indent = " ".repeat(lines.first()?.find(|letter| letter != ' ')?);
    let lines: Vec<_> =
        lines.iter().map(|line| line.strip_prefix(&indent).unwrap_or(line)).collect();
    Some(view! { <pre class="lesson-lines">{lines.join("\n")}</pre> })
}

fn choices(state: LessonState, page: &PageView) -> impl IntoView + use<> {
    let answer = page.answer;
    (0..)
        .zip(&page.choices)
        .map(|(number, choice): (u32, _)| {
            let is_guess = move || state.guess.get() == Some(number);
            let is_closed = move || state.phase.get() != Phase::Waiting;
            let verdict = move || match state.phase.get() {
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
                    state.choose(number);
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
        .collect_view()
}

fn result(state: LessonState, current: &OpenPage) -> impl IntoView + use<> {
    let page = current.page();
    let verdict = match state.guess.get() {
        _ if current.is_challenge() => "**Goal met.** ",
        Some(guess) if guess == page.answer => "**Right.** ",
        Some(_) => "**Not quite.** ",
        None => "",
    };
    let text = format!("{verdict}{}", page.result);
    let outcome = match current.is_challenge() {
        true => prose_notice("good", "check", &text).into_any(),
        false => (paragraphs(&text), facts::results(state, current)).into_any(),
    };
    let to_try = &current.lesson.view.to_try;
    let to_try = (current.is_last() && !to_try.is_empty())
        .then(|| prose_notice("to-try", "star", &format!("**Try it.** {to_try}")));
    let score =
        (current.is_last() && current.lesson.view.is_quiz).then(|| quiz::score(state, current));
    (outcome, score, to_try, links(page))
}

fn links(page: &PageView) -> Option<impl IntoView + use<>> {
    let links = page.links.iter().cloned().map(|Link { title, url, host }| {
        view! {
            <li>
                "Read more: "
                <a class="link" href=url target="_blank" rel="noopener noreferrer">
                    {title}
                </a>
                " "
                <span class="muted">{host}</span>
            </li>
        }
    });
    let links: Vec<_> = links.collect();
    (!links.is_empty())
        .then(|| view! { <ul class="lesson-links" aria-label="Further reading">{links}</ul> })
}

fn prose_notice(tone: &str, icon: &'static str, text: &str) -> impl IntoView + use<> {
    view! {
        <div class=format!("notice {tone}")>
            <Icon name=icon />
            <div>{paragraphs(text)}</div>
        </div>
    }
}

fn tools(state: LessonState, current: OpenPage) -> impl IntoView {
    let hint = &current.page().hint;
    let hint = (!hint.is_empty()).then(|| {
        view! {
            <details>
                <summary>"Hint"</summary>
                {paragraphs(hint)}
            </details>
        }
    });
    let current = StoredValue::new(current);
    let tool = |label: &'static str,
                is_useful: fn(LessonState, &OpenPage) -> bool,
                act: fn(LessonState, &OpenPage)| {
        view! {
            <button
                class="link"
                hidden=move || !is_useful(state, &current.get_value())
                on:click=move |_| act(state, &current.get_value())
            >
                {label}
            </button>
        }
    };
    let tools = [
        tool(
            "Watch",
            |state, current| state.phase.get() == Phase::Revealed || current.is_challenge(),
            |state, _| state.watch(),
        ),
        tool(
            "Edit the YAML",
            |state, _| !state.is_editing(),
            |state, _| state.wants_editor.set(true),
        ),
        tool(
            "Show a solution",
            |state, current| current.is_challenge() && state.phase.get() == Phase::Waiting,
            |state, current| {
                if let Some(solution) = &current.page().solution {
                    state.gave_up.set(true);
                    state.show(solution, current.page().step);
                }
            },
        ),
        tool(
            "Reset this page",
            |state, current| {
                let given = [Some(current.page()), current.before()];
                !given.iter().flatten().any(|page| state.shows(&page.scenario))
            },
            |state, current| state.turn_to(current.index),
        ),
    ];
    view! {
        {hint}
        <div class="lesson-tools">{tools}</div>
    }
}
