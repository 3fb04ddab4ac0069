//! Puts typed, pasted and opened text into the scenario, and readies the cluster for it.

use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::{
    Assume, ClusterSource, Code, Diagnostic, Edit, FrameRequest, Location, Outline, Scenario,
    SharedText, Source, set_manifests,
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
    /// What the cluster lacked.
    pub warnings: Vec<Diagnostic<Location>>,
}

/// A large text that lost its skipped documents, so that it can be edited.
#[derive(Clone, PartialEq)]
pub struct LeftOut {
    pub announcement: String,
    pub before: SharedText,
    after: SharedText,
}

/// What belonged to a text that was replaced. It comes back if the new one has the same workloads.
#[derive(Clone)]
struct SetAside {
    earlier: Scenario,
    workloads: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct TextInput {
    run: RunState,
    set_aside: StoredValue<Option<SetAside>>,
    /// What to say once the last paste or file turns out to be readable.
    announcement: StoredValue<Option<String>>,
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
            run: expect_context(),
            set_aside: StoredValue::new(None),
            announcement: StoredValue::new(None),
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
        let timeline = self.run.timeline.get_untracked();
        self.announcement.set_value(None);
        self.workspace.change(change, |scenario| {
            match (source, origin) {
                (Source::Nodes, _) => scenario.cluster = ClusterSource::Nodes(text.into()),
                (_, TextOrigin::Added) if !earlier.trim().is_empty() => {
                    scenario.manifests = [earlier.trim_end(), &text].join("\n---\n").into();
                }
                (_, TextOrigin::Replacing) if text != *earlier => {
                    let workloads = timeline.map(|it| it.rollable).unwrap_or_default();
                    self.set_aside
                        .set_value(Some(SetAside { earlier: scenario.clone(), workloads }));
                    scenario.manifests = text.into();
                    scenario.assume = Assume::default();
                    scenario.commands.clear();
                    scenario.pins.clear();
                }
                _ => set_manifests(scenario, text),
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

    pub fn announce_if_read(self, announcement: String) {
        self.announcement.set_value(Some(announcement));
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
                self.announce_if_read(announcement);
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
        let run = self.run;
        Effect::new(move || {
            let (outline, scenario) = (run.outline.read(), self.workspace.scenario.get_untracked());
            let Some(pasted) = self.awaited.get() else { return };
            if !run.has_outlined(&scenario) {
                return;
            }
            self.awaited.set(None);
            let set_aside = self.set_aside.write_value().take();
            if pasted == scenario.manifests {
                self.announce(&outline, set_aside.is_some_and(|it| self.stays_aside(it, &outline)));
                self.follow_up(&outline, &scenario.cluster, pasted.len());
            }
        });
    }

    /// Brings the commands and pins back if they still apply. Returns whether commands were lost.
    fn stays_aside(self, SetAside { earlier, workloads }: SetAside, outline: &Outline) -> bool {
        let has_same_cluster = earlier.cluster == self.workspace.scenario.read_untracked().cluster;
        let has_same_workloads =
            outline.timeline.as_ref().is_none_or(|it| it.rollable == workloads);
        if !has_same_workloads || !has_same_cluster {
            return !earlier.commands.is_empty();
        }
        self.workspace.change(Change::Consequence, |scenario| {
            (scenario.commands, scenario.pins) = (earlier.commands, earlier.pins);
        });
        false
    }

    fn announce(self, outline: &Outline, lost_commands: bool) {
        let done = self.announcement.write_value().take();
        let lost = lost_commands
            .then(|| "The old text's commands were removed. Undo brings them back.".into());
        match done.into_iter().chain(lost).reduce(|first, second| first + " " + &second) {
            Some(message) if outline.timeline.is_some() => self.toaster.say(message),
            Some(_) => self.toaster.clear(),
            None => {}
        }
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
        } else if outline.fit.is_some()
            && outline.meant_keys.is_none()
            && *cluster == ClusterSource::Unchosen
        {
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
