//! One of the scenario's texts in an editor, kept in step both ways.

use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use leptos::{ev, html};
use skewlab::playground::advice::Advice;
use skewlab::playground::help::{Vocabulary, Word};
use skewlab::playground::{
    ClusterSource, Code, Diagnostic, Location, Severity, SharedText, Source,
};

use super::code_mirror::{self, Editor, span};
use super::dump::DumpState;
use super::excerpt::{LargeText, excerpt};
use super::text_input::{TextInput, TextOrigin};
use crate::advice::AdviceState;
use crate::state::{Highlights, ReferenceData, RunState, Viewpoint, Workspace};
use crate::widgets::Toaster;

/// Of a large text, shown above the line that the user goes to.
const LINES_ABOVE: u32 = 8;

#[component]
pub fn SourceText(source: Source, label: &'static str) -> impl IntoView {
    let toaster = expect_context::<Toaster>();
    let input = expect_context::<TextInput>();
    let destination = expect_context::<Highlights>().destination;
    let help = help();
    let dump = use_context::<DumpState>().filter(|_| source == Source::Manifests);
    let text = text_of(source, dump);
    // Where the part on show begins, if the text is large.
    let first_line = RwSignal::new(1);
    let host = NodeRef::<html::Div>::new();
    let editor = RwSignal::new_local(None::<Editor>);
    host.on_load(move |host| {
        spawn_local(async move {
            let listener = move |text, origin| match dump {
                Some(dump) => dump.take(text, origin),
                None => input.take(source, text, origin),
            };
            match code_mirror::open(&host, label, listener, help).await {
                Some(opened) => editor.set(Some(opened)),
                None => toaster.warn("The editor could not be loaded. Reload to try again."),
            }
        });
    });
    Effect::new(move || {
        text.track();
        first_line.set(1);
    });
    show_text(editor, text, first_line);
    underline_problems(editor, source, dump);
    light_lines(editor, source, dump);
    Effect::new(move || {
        if let (Some(editor), Some(location)) = (editor.get(), destination.get())
            && location.source == source
        {
            let Some(location) = locate(dump, location) else {
                // The line is in another object. This runs again once the whole text is on show.
                return dump.iter().for_each(|dump| dump.shows_whole.set(true));
            };
            if text.read_untracked().is_large() {
                first_line.set(location.line.saturating_sub(LINES_ABOVE).max(1));
            }
            // Its tab may be hidden until then.
            request_animation_frame(move || {
                destination.set(None);
                editor.go_to(span(location));
            });
        }
    });
    // An edit that the scenario does not hold yet is the first thing to undo.
    let undo_draft = move |event: ev::KeyboardEvent| {
        let is_undo = (event.ctrl_key() || event.meta_key()) && event.key() == "z";
        if let Some(dump) = dump.filter(|dump| is_undo && untrack(|| dump.has_unwritten_draft())) {
            event.prevent_default();
            event.stop_propagation();
            dump.discard_draft();
        }
    };
    view! {
        <LargeText text clear=move || input.take(source, String::new(), TextOrigin::Pasted) />
        <div class="code-editor" node_ref=host on:keydown=undo_draft></div>
    }
}

type EditorSignal = RwSignal<Option<Editor>, LocalStorage>;

fn locate(dump: Option<DumpState>, location: Location) -> Option<Location> {
    dump.map_or(Some(location), |dump| dump.locate(location))
}

fn text_of(source: Source, dump: Option<DumpState>) -> Memo<SharedText> {
    let outline = expect_context::<RunState>().outline;
    Memo::new(move |_| {
        expect_context::<Workspace>().scenario.with(|scenario| match (source, &scenario.cluster) {
            (Source::Nodes, ClusterSource::Nodes(text)) => text.clone(),
            (Source::Nodes, _) => outline.read().nodes_yaml.as_str().into(),
            _ => dump.and_then(DumpState::yaml).map_or(scenario.manifests.clone(), Into::into),
        })
    })
}

fn show_text(editor: EditorSignal, text: Memo<SharedText>, first_line: RwSignal<u32>) {
    Effect::new(move || {
        let (Some(editor), text) = (editor.get(), text.get()) else { return };
        if text.is_large() {
            editor.set_excerpt(excerpt(&text, first_line.get()), first_line.get());
        } else {
            editor.set_text(&text);
        }
    });
}

fn help() -> impl Fn(String) -> Array + Copy {
    let (reference, outline) =
        (expect_context::<ReferenceData>().0, expect_context::<RunState>().outline);
    // A text that is being typed often cannot be read, and then has no labels.
    let labels = Memo::new(move |last: Option<&(Vec<String>, Vec<String>)>| {
        let outline = outline.read();
        match last {
            Some(last) if outline.timeline.is_none() => last.clone(),
            _ => (outline.node_label_keys.clone(), outline.pod_label_keys.clone()),
        }
    });
    Effect::new(move || labels.with(|_| ()));
    move |before| {
        let (reference, labels) = (reference.read_untracked(), labels.read_untracked());
        let vocabulary =
            Vocabulary { fields: &reference.fields, node_keys: &labels.0, pod_keys: &labels.1 };
        let row = |Word { name, is_field, meaning, since }| {
            Array::of4(&name.into(), &is_field.into(), &meaning.into(), &since.into())
        };
        vocabulary.words_after(&before).into_iter().map(row).collect()
    }
}

fn underline_problems(editor: EditorSignal, source: Source, dump: Option<DumpState>) {
    let place = move |at: Option<Location>| locate(dump, at.filter(|at| at.source == source)?);
    let outline = expect_context::<RunState>().outline;
    let problem = move |diagnostic: &Diagnostic<Location>, location: Location| {
        // Its line is not at fault.
        if diagnostic.code == Code::Assumed {
            return None;
        }
        let severity = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "info",
        };
        Some(Array::of3(&span(location), &severity.into(), &diagnostic.message.as_str().into()))
    };
    let warning = move |advice: &Advice| {
        let location = place(advice.diagnostic.location)?;
        let row = || Array::of3(&span(location), &"warning".into(), &advice.reason.as_str().into());
        (advice.diagnostic.severity == Severity::Warning).then(row)
    };
    let advice_state = use_context::<AdviceState>();
    let in_lesson = expect_context::<Highlights>().in_lesson;
    Effect::new(move || {
        let Some(editor) = editor.get() else { return };
        if in_lesson.read().hides_problems {
            return editor.set_problems(&Array::new());
        }
        if let Some(error) = dump.and_then(DumpState::error) {
            return editor.set_problems(
                &error.location.and_then(|at| problem(&error, at)).into_iter().collect(),
            );
        }
        let problems: Array = outline
            .read()
            .diagnostics
            .iter()
            .filter_map(|it| problem(it, place(it.location)?))
            .collect();
        if let Some(advice_state) = advice_state.filter(|advice_state| !advice_state.is_outdated())
        {
            advice_state
                .list
                .read()
                .items
                .iter()
                .filter_map(warning)
                .for_each(|row| _ = problems.push(&row));
        }
        editor.set_problems(&problems);
    });
}

/// Lights the constraint that is pointed at, or else a lesson's lines, or else those that decided
/// the step.
fn light_lines(editor: EditorSignal, source: Source, dump: Option<DumpState>) {
    let run = expect_context::<RunState>();
    let frame = expect_context::<Viewpoint>().frame;
    let highlights = expect_context::<Highlights>();
    Effect::new(move || {
        let Some(editor) = editor.get() else { return };
        let (frame, pointed) = (frame.read(), highlights.constraint());
        let in_lesson = highlights.in_lesson.read().lines;
        let location = match pointed {
            Some(constraint) => frame
                .constraints
                .get(constraint as usize)
                .and_then(|constraint| constraint.location),
            None => in_lesson.or(frame.why.location),
        };
        let location = location.filter(|location| location.source == source && !run.is_stale());
        let location = location.and_then(|location| locate(dump, location));
        editor.light(location.map(span), pointed.is_some() || in_lesson.is_some());
    });
}
