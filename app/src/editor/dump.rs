//! The workload of a dump that stands in for the whole text, and the user's edit of it.

use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use skewlab::playground::dump::{ObjectName, ObjectYaml, ReadWorkload, WriteObject};
use skewlab::playground::{Diagnostic, Location, SharedText, Source};

use super::text_input::{TextInput, TextOrigin};
use crate::engine::{Engine, Superseded, follow};
use crate::state::{Change, Highlights, Viewpoint, Workspace};
use crate::widgets::Toaster;

/// After the last keystroke, before a large text is changed.
const PAUSE_MS: u32 = 600;

/// The YAML as the user wrote it. It counts for as long as `manifests` are the scenario's.
#[derive(Clone, PartialEq)]
struct Draft {
    manifests: SharedText,
    workload: Option<u32>,
    object: ObjectName,
    yaml: String,
    origin: TextOrigin,
    /// `manifests` hold it.
    is_written: bool,
}

#[derive(Clone, Copy)]
pub struct DumpState {
    /// The user asked for the whole text, or is typing in it.
    pub shows_whole: RwSignal<bool>,
    /// Present for a dump.
    pub object: RwSignal<Option<ObjectYaml>>,
    last_draft: RwSignal<Option<Draft>>,
    draft: Memo<Option<Draft>>,
    last_error: RwSignal<Option<Diagnostic<Location>>>,
    manifests: Memo<SharedText>,
    workload: Memo<Option<u32>>,
    view: Viewpoint,
    workspace: Workspace,
    input: TextInput,
    toaster: Toaster,
    engine: Engine,
}

impl DumpState {
    pub fn new() -> Self {
        let (workspace, view) = (expect_context::<Workspace>(), expect_context::<Viewpoint>());
        let manifests = Memo::new(move |_| workspace.scenario.read().manifests.clone());
        let workload = Memo::new(move |last: Option<&Option<u32>>| {
            // The text does not jump from one workload to the next while the run plays.
            let held = last.copied().flatten().filter(|_| view.playing.get());
            view.request.read().workload.or(held).or(view.frame.read().workload)
        });
        let last_draft = RwSignal::new(None::<Draft>);
        // One that is not written yet stays on show, whichever workload is chosen.
        let draft = Memo::new(move |_| {
            let draft = last_draft.get().filter(|it| it.manifests == *manifests.read())?;
            (!draft.is_written || draft.workload == workload.get()).then_some(draft)
        });
        let dump = Self {
            shows_whole: RwSignal::new(false),
            object: RwSignal::new(None),
            last_draft,
            draft,
            last_error: RwSignal::new(None),
            manifests,
            workload,
            view,
            workspace,
            input: expect_context(),
            toaster: expect_context(),
            engine: expect_context(),
        };
        dump.keep_in_step();
        let is_renumbered = expect_context::<Highlights>().is_renumbered;
        Effect::new(move || is_renumbered.set(dump.is_on_show()));
        dump
    }

    pub fn is_on_show(self) -> bool {
        !self.shows_whole.get() && self.object.read().is_some()
    }

    /// What the editor shows in place of the whole text.
    pub fn yaml(self) -> Option<String> {
        let yaml = self.object.read().as_ref().filter(|_| !self.shows_whole.get())?.yaml.clone();
        Some(self.draft.get().map_or(yaml, |draft| draft.yaml))
    }

    /// Why the draft is not written.
    pub fn error(self) -> Option<Diagnostic<Location>> {
        self.last_error.get().filter(|_| self.is_on_show() && self.has_unwritten_draft())
    }

    pub fn has_unwritten_draft(self) -> bool {
        self.draft.read().as_ref().is_some_and(|draft| !draft.is_written)
    }

    pub fn discard_draft(self) {
        self.last_draft.set(None);
        self.last_error.set(None);
    }

    /// Where a location in the whole text is in the editor, if it is there.
    pub fn locate(self, location: Location) -> Option<Location> {
        match &*self.object.read() {
            Some(object) if !self.shows_whole.get() => object.places.in_yaml(location),
            _ => Some(location),
        }
    }

    /// Takes what the editor holds after a change by the user.
    pub fn take(self, text: String, origin: TextOrigin) {
        let is_other_text = origin == TextOrigin::Replacing && text.len() > SharedText::LARGE_BYTES;
        let shown = self.object.get_untracked().filter(|_| !self.shows_whole.get_untracked());
        let Some(ObjectYaml { object, .. }) = shown.filter(|_| !is_other_text) else {
            self.shows_whole.set(origin != TextOrigin::Replacing);
            return self.input.take(Source::Manifests, text, origin);
        };
        let manifests = self.manifests.get_untracked();
        let earlier = self.draft.get_untracked();
        let workload = earlier.map_or(self.workload.get_untracked(), |draft| draft.workload);
        if self.view.request.read_untracked().workload != workload {
            // Otherwise the edit could make the run turn to another workload.
            self.view.request.update(|request| request.workload = workload);
        }
        let draft = Draft { manifests, workload, object, yaml: text, origin, is_written: false };
        self.last_draft.set(Some(draft));
    }

    fn keep_in_step(self) {
        let name = Memo::new(move |_| {
            let frame = self.view.frame.read();
            let workload = frame.workloads.get(self.workload.get().unwrap_or(0) as usize)?;
            let (kind, namespace) = (workload.kind.clone(), workload.namespace.clone());
            Some(ObjectName { kind, namespace, name: workload.name.clone() })
        });
        // An edit that is still on its way may replace these manifests.
        let is_settled = Memo::new(move |_| !self.workspace.is_being_edited());
        follow(
            move || (self.manifests.get(), name.get(), self.draft.get(), is_settled.get()),
            move |(manifests, name, draft, is_settled), superseded| async move {
                match draft {
                    _ if !is_settled => {}
                    Some(draft) if !draft.is_written => self.write(draft, superseded).await,
                    Some(draft) => {
                        self.read(manifests, Some(draft.object), Some(draft.yaml), superseded).await
                    }
                    None => self.read(manifests, name, None, superseded).await,
                }
            },
        );
    }

    async fn read(
        self,
        manifests: SharedText,
        workload: Option<ObjectName>,
        typed: Option<String>,
        superseded: Superseded,
    ) {
        let object = match workload {
            Some(workload) => {
                self.engine.ask(ReadWorkload { manifests, workload, typed }).await.ok().flatten()
            }
            None => None,
        };
        if !superseded.get() {
            self.object.set(object);
        }
    }

    async fn write(self, draft: Draft, superseded: Superseded) {
        if draft.manifests.is_large() {
            TimeoutFuture::new(PAUSE_MS).await;
        }
        if superseded.get() {
            return;
        }
        let Draft { manifests, object, yaml, origin, .. } = draft.clone();
        let reply = self.engine.ask(WriteObject { manifests, object, yaml }).await;
        match reply {
            _ if superseded.get() => {}
            Ok(Ok(replacement)) => {
                let manifests = SharedText::from(replacement.apply(&draft.manifests));
                let is_typed = origin == TextOrigin::Typed;
                let change =
                    if is_typed { Change::Typing(Source::Manifests) } else { Change::Alone };
                self.workspace.change(change, |scenario| scenario.manifests = manifests.clone());
                self.last_error.set(None);
                self.last_draft.set(Some(Draft { manifests, is_written: true, ..draft }));
            }
            // A paste over all of it that is not this object is a new text.
            Ok(Err(_)) if origin == TextOrigin::Replacing => {
                self.discard_draft();
                self.object.set(None);
                self.input.take(Source::Manifests, draft.yaml, origin);
            }
            Ok(Err(error)) => self.last_error.set(Some(*error)),
            Err(error) => self.toaster.warn(error.message()),
        }
    }
}
