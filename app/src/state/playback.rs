//! Changes the scenario, and plays the change once its run is in.

use leptos::prelude::*;
use skewlab::playground::Scenario;

use super::{RunState, Viewpoint, Workspace};

#[derive(Clone, Copy)]
pub struct PendingPlayback {
    /// The command to play from.
    from: StoredValue<Option<usize>>,
    workspace: Workspace,
    run: RunState,
    view: Viewpoint,
}

impl PendingPlayback {
    pub fn new() -> Self {
        let playback = Self {
            from: StoredValue::new(None),
            workspace: expect_context(),
            run: expect_context(),
            view: expect_context(),
        };
        Effect::new(move || {
            playback.run.outline.track();
            untrack(|| playback.begin());
        });
        playback
    }

    /// Plays from one of the changed scenario's commands or, if it has no such, from its start.
    pub fn play(self, command: usize, alter: impl FnOnce(&mut Scenario)) {
        let mut scenario = self.workspace.scenario.get_untracked();
        alter(&mut scenario);
        self.from.set_value(Some(command));
        if *self.workspace.scenario.read_untracked() == scenario {
            return self.begin();
        }
        // A step's number, unlike "the end", does not give the new run's result away.
        let step = untrack(|| self.view.step());
        self.view.playing.set(false);
        self.view.request.update(|request| request.step = step);
        self.workspace.present(scenario);
    }

    /// Adds commands to the scenario, and plays from the first of them.
    pub fn append(self, commands: &[String]) {
        self.append_with_seed(commands, None);
    }

    pub fn append_with_seed(self, commands: &[String], seed: Option<u64>) {
        let count = self.workspace.scenario.read_untracked().commands.len();
        self.play(count, |scenario| {
            scenario.commands.extend_from_slice(commands);
            scenario.seed = seed.unwrap_or(scenario.seed);
        });
    }

    fn begin(self) {
        let from = self.from.write_value().take();
        if let Some((from, timeline)) =
            from.zip(self.run.outline.read_untracked().timeline.as_ref())
        {
            self.view.advance_to(timeline.commands.get(from).map_or(0, |mark| mark.first_step));
            self.view.playing.set(true);
        }
    }
}
