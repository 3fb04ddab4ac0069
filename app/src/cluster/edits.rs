//! Makes an edit and tells the user what came of it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::{Edit, Piece};

use crate::state::{Change, Viewpoint, Workspace};
use crate::widgets::Toaster;

#[derive(Clone, Copy)]
pub struct Edits {
    workspace: Workspace,
    view: Viewpoint,
    toaster: Toaster,
}

impl Edits {
    pub fn new() -> Self {
        Self { workspace: expect_context(), view: expect_context(), toaster: expect_context() }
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
        let announcement =
            self.workspace.edit(change, edit.clone()).await.map_err(|it| it.message())?;
        if let Edit::Add { piece, .. } = edit {
            self.show_level_of(piece);
        }
        self.toaster.say(announcement);
        Ok(())
    }

    /// A new zone or rack must not be hidden by the way that the nodes are grouped.
    fn show_level_of(self, piece: Piece) {
        let Some(key) = piece.label_key() else { return };
        let asked = self.view.request.read_untracked().group_by.clone();
        let mut keys = asked.unwrap_or_else(|| self.view.frame.read_untracked().group_by.clone());
        if keys.iter().all(|other| other != key) {
            keys.insert(if piece == Piece::Zone { 0 } else { keys.len() }, key.into());
            self.view.request.update(|request| request.group_by = Some(keys));
        }
    }
}
