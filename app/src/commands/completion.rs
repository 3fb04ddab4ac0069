//! The ways to go on from what is typed at the prompt.

use leptos::prelude::*;
use skewlab::playground::Suggest;

use super::Commands;
use crate::engine::follow;

#[derive(Clone, Copy)]
pub struct PromptCompletion {
    /// The line to complete. `None` closes the list.
    pub typed: RwSignal<Option<String>>,
    /// Whole lines.
    pub lines: RwSignal<Vec<String>>,
    pub chosen: RwSignal<Option<usize>>,
    commands: Commands,
}

impl PromptCompletion {
    pub fn follow(commands: Commands) -> Self {
        let (typed, lines, chosen) = Default::default();
        let completion = Self { typed, lines, chosen, commands };
        follow(
            move || typed.get(),
            move |line, superseded| async move {
                let mut found = Vec::new();
                if let Some(line) = line.filter(|line| !line.contains('\n')) {
                    let step = untrack(|| commands.view.step());
                    found = commands.engine.ask(Suggest { step, line }).await.unwrap_or_default();
                }
                if !superseded.get() {
                    lines.set(found);
                    chosen.set(None);
                }
            },
        );
        completion
    }

    pub fn is_open(self) -> bool {
        self.typed.read().is_some() && !self.lines.read().is_empty()
    }

    pub fn move_by(self, down: bool) {
        let count = self.lines.read_untracked().len();
        self.chosen.update(|chosen| {
            *chosen = Some(match down {
                true => chosen.map_or(0, |at| (at + 1) % count),
                false => (chosen.unwrap_or(0) + count - 1) % count,
            });
        });
    }

    pub fn accept(self, index: usize) {
        let Some(mut line) = self.lines.read_untracked().get(index).cloned() else { return };
        if !line.ends_with('=') {
            line.push(' ');
        }
        self.chosen.set(None);
        self.commands.draft.set(line.clone());
        self.typed.set(Some(line));
    }

    pub fn list(self) -> impl IntoView {
        let option = move |(index, line): (usize, String)| {
            let typed = self.typed.get_untracked().unwrap_or_default();
            let word_start = typed.rfind(' ').map_or(0, |space| space + 1);
            // On the press, and without its default, so that the prompt keeps the focus.
            let accept = move |event: leptos::ev::MouseEvent| {
                event.prevent_default();
                self.accept(index);
            };
            view! {
                <li
                    id=format!("completion-{index}")
                    class="clipped"
                    role="option"
                    aria-selected=move || (self.chosen.get() == Some(index)).to_string()
                    on:mousedown=accept
                >
                    {line.get(word_start..).unwrap_or(&line).to_owned()}
                </li>
            }
        };
        view! {
            <ul
                id="completions"
                class="menu-list completions"
                role="listbox"
                aria-label="Completions"
                hidden=move || !self.is_open()
            >
                {move || self.lines.get().into_iter().enumerate().map(option).collect_view()}
            </ul>
        }
    }
}
