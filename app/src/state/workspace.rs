//! The scenario being worked on. Every change to it goes through here, and so can be undone.

use leptos::prelude::*;
use skewlab::playground::sharing::Document;
use skewlab::playground::{Change, Edit, EditScenario, History, Scenario};

use crate::engine::{Engine, EngineError};

#[derive(Clone, Copy)]
pub struct Workspace {
    pub scenario: ReadSignal<Scenario>,
    /// What the Compare tab sets beside it.
    pub pinned: RwSignal<Option<Scenario>>,
    write: RwSignal<Scenario>,
    history: RwSignal<History>,
    /// How many edits the engine is making.
    edits: RwSignal<u32>,
    is_edited: RwSignal<bool>,
    engine: Engine,
}

impl Workspace {
    pub fn new(Document { scenario, pinned, .. }: Document, engine: Engine) -> Self {
        let write = RwSignal::new(scenario);
        let scenario = write.read_only();
        Self {
            scenario,
            pinned: RwSignal::new(pinned),
            write,
            history: RwSignal::default(),
            edits: RwSignal::new(0),
            is_edited: RwSignal::new(false),
            engine,
        }
    }

    pub fn change(self, change: Change, alter: impl FnOnce(&mut Scenario)) {
        let mut scenario = self.scenario.get_untracked();
        alter(&mut scenario);
        self.replace(change, scenario);
    }

    pub fn replace(self, change: Change, scenario: Scenario) {
        if *self.scenario.read_untracked() != scenario {
            let before = self.scenario.get_untracked();
            self.history.update(|it| it.record(before, &scenario, change, js_sys::Date::now()));
            self.write.set(scenario);
            self.is_edited.set(true);
        }
    }

    /// Puts in a scenario that is to be watched, so its outcome is not given away.
    pub fn present(self, scenario: Scenario) {
        self.replace(Change::Alone, scenario);
        self.is_edited.set(false);
    }

    /// The same with what is pinned beside it, so that Undo brings both back.
    pub fn open(self, scenario: Scenario, pinned: Option<Scenario>) {
        let (before, pinned_before) = (self.scenario.get_untracked(), self.pinned.get_untracked());
        if before != scenario || pinned_before != pinned {
            self.history.update(|history| {
                history.record(before, &scenario, Change::Alone, js_sys::Date::now());
                history.record_pinned(pinned_before);
            });
            self.write.set(scenario);
            self.pinned.set(pinned);
        }
        self.is_edited.set(false);
    }

    /// Whether the user has changed the scenario since one was presented.
    pub fn is_edited(self) -> bool {
        self.is_edited.get()
    }

    /// Has the engine make a change that needs Kubernetes' rules. Returns its announcement.
    /// It counts from the call, so that the scenario before it is not run in vain.
    pub fn edit(
        self,
        change: Change,
        edit: Edit,
    ) -> impl Future<Output = Result<String, EngineError>> {
        self.edits.update(|count| *count += 1);
        async move {
            let outcome = self.edit_latest(change, edit).await;
            self.edits.update(|count| *count -= 1);
            outcome
        }
    }

    /// The scenario is about to change.
    pub fn is_being_edited(self) -> bool {
        self.edits.get() > 0
    }

    async fn edit_latest(self, change: Change, edit: Edit) -> Result<String, EngineError> {
        loop {
            let before = self.scenario.get_untracked();
            let mut scenario = before.clone();
            let withheld =
                (!edit.needs_manifests(&scenario)).then(|| std::mem::take(&mut scenario.manifests));
            let mut edited = self.engine.ask(EditScenario { scenario, edit: edit.clone() }).await?;
            if let Some(manifests) = withheld {
                edited.scenario.manifests = manifests;
            }
            // Otherwise the user changed something meanwhile, which this result would wipe out.
            if *self.scenario.read_untracked() == before {
                self.replace(change, edited.scenario);
                return Ok(edited.announcement);
            }
        }
    }

    pub fn undo(self) {
        if untrack(|| self.can_undo()) {
            self.history.write().undo(&mut self.write.write(), &mut self.pinned.write());
        }
    }

    pub fn redo(self) {
        if untrack(|| self.can_redo()) {
            self.history.write().redo(&mut self.write.write(), &mut self.pinned.write());
        }
    }

    pub fn can_undo(self) -> bool {
        self.history.read().can_undo()
    }

    pub fn can_redo(self) -> bool {
        self.history.read().can_redo()
    }
}
