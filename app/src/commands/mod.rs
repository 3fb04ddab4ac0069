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

use skewlab::playground::{PromptReply, Request, Response};

pub use bar::CommandBar;
pub use menu::{PodActions, actions_button};
pub use roll_out::RollOutEdit;

use crate::engine::Engine;
use crate::player::Cue;
use crate::state::{Run, Viewpoint, Workspace};
use crate::ui::*;

pub fn provide() {
    provide_context(Commands::new());
    provide_context(menu::Opener::listen());
}

/// What is open above the dock.
#[derive(Clone, PartialEq)]
enum Sheet {
    /// The answer to a line that added no command.
    Reply(String, PromptReply),
    List,
}

#[derive(Clone, Copy)]
pub struct Commands {
    /// The dialog for the seed and the pods' timing is open.
    pub settings_open: RwSignal<bool>,
    sheet: RwSignal<Option<Sheet>>,
    /// A phone has room for the buttons and the prompt only on request.
    bar_unfolded: RwSignal<bool>,
    /// The text in the prompt.
    draft: RwSignal<String>,
    /// Lines that were given, oldest first.
    history: StoredValue<Vec<String>>,
    cue: Cue,
    engine: Engine,
    workspace: Workspace,
    view: Viewpoint,
    run: Run,
}

impl Commands {
    fn new() -> Self {
        Self {
            settings_open: RwSignal::new(false),
            sheet: RwSignal::new(None),
            bar_unfolded: RwSignal::new(false),
            draft: RwSignal::default(),
            history: StoredValue::default(),
            cue: Cue::new(),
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
        match self.engine.ask(Request::Prompt { step, line }).await {
            Ok(Response::Prompt(reply)) => reply,
            answer => PromptReply::Problem {
                message: answer.err().map(|failure| failure.message()).unwrap_or_default(),
                suggestions: Vec::new(),
            },
        }
    }

    /// Adds a line that changes the cluster, and shows the answer to any other.
    fn give(self, line: String) {
        self.history.update_value(|history| {
            history.retain(|earlier| *earlier != line);
            history.push(line.clone());
        });
        spawn_local(async move {
            let reply = self.ask(line.clone()).await;
            let is_refused = matches!(reply, PromptReply::Problem { .. });
            if !is_refused && self.draft.read_untracked().trim() == line {
                self.draft.set(String::new());
            }
            match reply {
                PromptReply::Append(command) => {
                    self.sheet.update(|sheet| _ = sheet.take_if(|it| *it != Sheet::List));
                    self.cue.append(&[command]);
                }
                reply => self.sheet.set(Some(Sheet::Reply(line, reply))),
            }
        });
    }
}
