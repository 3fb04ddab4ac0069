//! One of the scenario's texts in an editor, kept in step both ways.

use js_sys::Array;
use leptos::html;
use leptos::prelude::*;
use leptos::task::spawn_local;
use skewlab::playground::{ClusterSource, Diagnostic, Location, Severity, Source};

use super::code_mirror::{self, Editor, span};
use super::intake::Intake;
use crate::state::{Run, Spotlight, Viewpoint, Workspace};
use crate::widgets::Toaster;

#[component]
pub fn SourceText(
    source: Source,
    label: &'static str,
    intake: Intake,
    destination: RwSignal<Option<Location>>,
) -> impl IntoView {
    let toaster = expect_context::<Toaster>();
    let host = NodeRef::<html::Div>::new();
    let editor = RwSignal::new_local(None::<Editor>);
    host.on_load(move |host| {
        spawn_local(async move {
            let listener = move |text, pasted| match pasted {
                true => intake.pasted(source, text),
                false => intake.typed(source, text),
            };
            match code_mirror::open(&host, label, listener).await {
                Some(opened) => _ = editor.try_set(Some(opened)),
                None => toaster.warn("The editor could not be loaded. Reload to try again."),
            }
        });
    });
    show_text(editor, source);
    underline_problems(editor, source);
    light_lines(editor, source);
    Effect::new(move || {
        if let (Some(editor), Some(location)) = (editor.get(), destination.get())
            && location.source == source
        {
            destination.set(None);
            // Its tab may be hidden until then.
            request_animation_frame(move || editor.go_to(span(location)));
        }
    });
    view! { <div class="code-editor" node_ref=host></div> }
}

type Slot = RwSignal<Option<Editor>, LocalStorage>;

fn show_text(editor: Slot, source: Source) {
    let scenario = expect_context::<Workspace>().scenario;
    let outline = expect_context::<Run>().outline;
    Effect::new(move || {
        let Some(editor) = editor.get() else { return };
        let scenario = scenario.read();
        match (source, &scenario.cluster) {
            (Source::Nodes, ClusterSource::Nodes(text)) => editor.set_text(text),
            (Source::Nodes, _) => editor.set_text(&outline.read().nodes_yaml),
            _ => editor.set_text(&scenario.manifests),
        }
    });
}

fn underline_problems(editor: Slot, source: Source) {
    let outline = expect_context::<Run>().outline;
    let problem = move |diagnostic: &Diagnostic| {
        let location = diagnostic.location.filter(|location| location.source == source)?;
        let severity = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "info",
        };
        Some(Array::of3(&span(location), &severity.into(), &diagnostic.message.as_str().into()))
    };
    Effect::new(move || {
        if let Some(editor) = editor.get() {
            editor.set_problems(&outline.read().diagnostics.iter().filter_map(problem).collect());
        }
    });
}

/// Lights the rule that is pointed at or, without one, the lines that decided the step.
fn light_lines(editor: Slot, source: Source) {
    let run = expect_context::<Run>();
    let frame = expect_context::<Viewpoint>().frame;
    let spotlight = expect_context::<Spotlight>();
    Effect::new(move || {
        let Some(editor) = editor.get() else { return };
        let (frame, pointed) = (frame.read(), spotlight.rule());
        let location = match pointed {
            Some(rule) => frame.rules.get(rule as usize).and_then(|rule| rule.location),
            None => frame.why.location,
        };
        let location = location.filter(|location| location.source == source && !run.is_stale());
        editor.light(location.map(span), pointed.is_some());
    });
}
