//! Giving commands: buttons, menus, the prompt and the list. Without `provide`, the picture has
//! no menus.

mod bar;
mod completion;
mod console;
mod list;
mod menu;
mod prompt;
mod roll_out;
mod settings;

use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::{Prompt, PromptReply};

pub use bar::CommandBar;
pub use menu::{PodActions, actions_button};
pub use roll_out::RollOutEdit;

use crate::engine::Engine;
use crate::state::{PendingPlayback, RunState, Viewpoint, Workspace};

pub fn provide() {
    provide_context(Commands::new());
    provide_context(menu::ActionMenuState::listen());
}

/// What is open above the dock.
#[derive(Clone, PartialEq)]
enum DockPanel {
    /// The answer to a line that added no command.
    Reply(String, PromptReply),
    List,
}

#[derive(Clone, Copy)]
pub struct Commands {
    /// The dialog for the seed and the pods' timing is open.
    pub settings_open: RwSignal<bool>,
    panel: RwSignal<Option<DockPanel>>,
    /// "What if…" is open.
    bar_unfolded: RwSignal<bool>,
    /// The text in the prompt.
    draft: RwSignal<String>,
    /// Lines that were given, oldest first.
    history: StoredValue<Vec<String>>,
    playback: PendingPlayback,
    engine: Engine,
    workspace: Workspace,
    view: Viewpoint,
    run: RunState,
}

impl Commands {
    fn new() -> Self {
        Self {
            settings_open: RwSignal::new(false),
            panel: RwSignal::new(None),
            bar_unfolded: RwSignal::new(false),
            draft: RwSignal::default(),
            history: StoredValue::default(),
            playback: PendingPlayback::new(),
            engine: expect_context(),
            workspace: expect_context(),
            view: expect_context(),
            run: expect_context(),
        }
    }

    fn count(self) -> usize {
        self.workspace.scenario.read_untracked().commands.len()
    }

    async fn ask(self, line: String) -> PromptReply {
        let step = untrack(|| self.view.step());
        self.engine.ask(Prompt { step, line }).await.unwrap_or_else(|error| PromptReply::Refused {
            message: error.message(),
            suggestions: Vec::new(),
        })
    }

    /// Adds a line that changes the cluster, and shows the answer to any other.
    fn give(self, line: String) {
        self.history.update_value(|history| {
            history.retain(|earlier| *earlier != line);
            history.push(line.clone());
        });
        spawn_local(async move {
            let reply = self.ask(line.clone()).await;
            let is_refused = matches!(reply, PromptReply::Refused { .. });
            if !is_refused && self.draft.read_untracked().trim() == line {
                self.draft.set(String::new());
            }
            match reply {
                PromptReply::Append(command) => {
                    self.panel.update(|panel| _ = panel.take_if(|it| *it != DockPanel::List));
                    self.playback.append(&[command]);
                }
                reply => self.panel.set(Some(DockPanel::Reply(line, reply))),
            }
        });
    }
}
