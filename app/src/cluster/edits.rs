//! Makes an edit and tells the user what came of it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::{Edit, Pin};

use crate::state::{Change, Workspace};
use crate::widgets::Toaster;

#[derive(Clone, Copy)]
pub struct Edits {
    workspace: Workspace,
    toaster: Toaster,
}

impl Edits {
    pub fn new() -> Self {
        Self { workspace: expect_context(), toaster: expect_context() }
    }

    pub fn apply(self, edit: Edit) {
        self.apply_as(Change::Alone, edit);
    }

    pub fn apply_as(self, change: Change, edit: Edit) {
        spawn_local(async move {
            if let Err(reason) = self.attempt(change, edit).await {
                self.toaster.warn(reason);
            }
        });
    }

    /// Leaves a refusal to the caller, to show in place.
    pub async fn attempt(self, change: Change, edit: Edit) -> Result<(), String> {
        let announcement = self.workspace.edit(change, edit).await.map_err(|it| it.message())?;
        self.toaster.say(announcement);
        Ok(())
    }

    /// Pins the pod of this `PodView::pin_name` to a node or, with `None`, frees it.
    pub fn pin(self, pod: String, label: &str, node: Option<String>) {
        self.toaster.say(match &node {
            Some(node) => format!("Pinned {label} to {node} from the start."),
            None => format!("Unpinned {label}."),
        });
        self.workspace.change(Change::Alone, |scenario| {
            scenario.pins.retain(|pin| pin.pod != pod);
            scenario.pins.extend(node.map(|node| Pin { pod, node }));
        });
    }
}
