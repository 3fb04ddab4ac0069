//! Puts typed, pasted and opened text into the scenario, and readies the cluster for it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::{
    Assume, ClusterSource, Code, Diagnostic, Edit, FrameRequest, Location, Outline, SharedText,
    Source,
};

use crate::state::{Change, RunState, Viewpoint, Workspace};
use crate::widgets::Toaster;

/// Moving Nodes out of a text copies it several times, so in a larger one they stay where they are.
const MOST_REWRITTEN_BYTES: usize = 16 << 20;

/// How a text came.
#[derive(Clone, Copy, PartialEq)]
pub enum TextOrigin {
    Typed,
    /// With a paste among the old text.
    Pasted,
    /// In place of the old text.
    Replacing,
    /// To go after the old text.
    Added,
}

/// The default cluster as it was fitted to a paste.
#[derive(Clone, PartialEq)]
pub struct Fitted {
    pub cluster: ClusterSource,
    pub announcement: String,
    /// What the cluster lacked, with near matches.
    pub warnings: Vec<Diagnostic<Location>>,
}

/// A large text that lost its skipped documents, so that it can be edited.
#[derive(Clone, PartialEq)]
pub struct LeftOut {
    pub announcement: String,
    pub before: SharedText,
    after: SharedText,
}

#[derive(Clone, Copy)]
pub struct TextInput {
    workspace: Workspace,
    view: Viewpoint,
    toaster: Toaster,
    /// The manifests as the last paste left them, until their outline is in.
    awaited: RwSignal<Option<SharedText>>,
    fitted: RwSignal<Option<Fitted>>,
    left_out: RwSignal<Option<LeftOut>>,
}

impl TextInput {
    pub fn new() -> Self {
        let input = Self {
            workspace: expect_context(),
            view: expect_context(),
            toaster: expect_context(),
            awaited: RwSignal::new(None),
            fitted: RwSignal::new(None),
            left_out: RwSignal::new(None),
        };
        input.follow_up_pastes();
        input
    }

    pub fn take(self, source: Source, text: String, origin: TextOrigin) {
        let change =
            if origin == TextOrigin::Typed { Change::Typing(source) } else { Change::Alone };
        let earlier = self.workspace.scenario.read_untracked().manifests.clone();
        let was_fitted = untrack(|| self.fitted()).is_some();
        self.workspace.change(change, |scenario| {
            match (source, origin) {
                (Source::Nodes, _) => scenario.cluster = ClusterSource::Nodes(text.into()),
                (_, TextOrigin::Added) if !earlier.trim().is_empty() => {
                    scenario.manifests = [earlier.trim_end(), &text].join("\n---\n").into();
                }
                (_, TextOrigin::Replacing) if text != *earlier => {
                    scenario.manifests = text.into();
                    scenario.assume = Assume::default();
                }
                _ => scenario.manifests = text.into(),
            }
            let is_whole_file = matches!(origin, TextOrigin::Replacing | TextOrigin::Added);
            if was_fitted && is_whole_file && source == Source::Manifests {
                scenario.cluster = ClusterSource::Unchosen;
            }
        });
        if origin == TextOrigin::Typed {
            return;
        }
        self.view.request.update(|request| {
            *request = FrameRequest { group_by: request.group_by.take(), ..Default::default() };
        });
        self.view.seek_end();
        if source == Source::Manifests {
            self.adopt_nodes(earlier, origin);
        }
    }

    /// Present for as long as the cluster is the one that was fitted.
    pub fn fitted(self) -> Option<Fitted> {
        self.fitted.get().filter(|it| it.cluster == self.workspace.scenario.read().cluster)
    }

    /// Present until the manifests change again.
    pub fn left_out(self) -> Option<LeftOut> {
        self.left_out.get().filter(|it| it.after == self.workspace.scenario.read().manifests)
    }

    async fn leave_out_skipped(self) {
        let manifests = move || self.workspace.scenario.read_untracked().manifests.clone();
        let before = manifests();
        if before.is_large()
            && before.len() <= MOST_REWRITTEN_BYTES
            && let Ok(announcement) =
                self.workspace.edit(Change::Alone, Edit::LeaveOutSkipped).await
        {
            self.left_out.set(Some(LeftOut { announcement, before, after: manifests() }));
        }
    }

    /// Only after a paste: a Node being typed must not vanish from under the cursor.
    fn adopt_nodes(self, earlier: SharedText, origin: TextOrigin) {
        let manifests = move || self.workspace.scenario.read_untracked().manifests.clone();
        let edit = if origin == TextOrigin::Replacing { Edit::AdoptNodes } else { Edit::JoinNodes };
        let adoption = (manifests().len() <= MOST_REWRITTEN_BYTES)
            .then(|| self.workspace.edit(Change::Consequence, edit));
        spawn_local(async move {
            if let Some(adoption) = adoption
                && let Ok(announcement) = adoption.await
            {
                self.toaster.say(announcement);
                // Nodes alone are a cluster for the manifests that were there.
                if manifests().trim().is_empty() {
                    self.workspace.change(Change::Consequence, |it| it.manifests = earlier);
                }
            }
            self.leave_out_skipped().await;
            self.awaited.set(Some(manifests()));
        });
    }

    fn follow_up_pastes(self) {
        let run = expect_context::<RunState>();
        Effect::new(move || {
            let (outline, scenario) = (run.outline.read(), self.workspace.scenario.get_untracked());
            let Some(pasted) = self.awaited.get() else { return };
            if !run.has_outlined(&scenario) {
                return;
            }
            self.awaited.set(None);
            if pasted == scenario.manifests {
                self.follow_up(&outline, &scenario.cluster, pasted.len());
            }
        });
    }

    fn follow_up(self, outline: &Outline, cluster: &ClusterSource, bytes: usize) {
        self.view.open_on(outline.timeline.as_ref().and_then(|it| it.opens_on.clone()));
        if outline.has_pasted_nodes {
            if bytes > MOST_REWRITTEN_BYTES {
                self.workspace.change(Change::Consequence, |scenario| {
                    scenario.cluster = ClusterSource::Unchosen;
                    scenario.vacant.clear();
                    scenario.pins.clear();
                });
            }
        } else if outline.fit.is_some() && *cluster == ClusterSource::Unchosen {
            let is_lack = |it: &&Diagnostic<Location>| it.code == Code::MissingOnNodes;
            spawn_local(self.fit(outline.diagnostics.iter().filter(is_lack).cloned().collect()));
        }
    }

    async fn fit(self, warnings: Vec<Diagnostic<Location>>) {
        if let Ok(announcement) = self.workspace.edit(Change::Alone, Edit::FitCluster).await {
            let cluster = self.workspace.scenario.read_untracked().cluster.clone();
            self.fitted.set(Some(Fitted { cluster, announcement, warnings }));
        }
    }
}
