//! The engine as the worker runs it: one run at a time, and answers about the last good one.

use super::{
    PromptReply, Request, Response, advice, lessons, offers, reference, resilience, sharing,
};
use crate::editing;
use crate::kubectl::output::{QueryOutput, RunAtStep};
use crate::kubectl::{self, CommandError};
use crate::simulation::{Replay, Run};
use crate::view::frame;
use crate::view::outline;

/// Node visits in one slice, which takes some tens of milliseconds.
const SLICE: usize = 2_000_000;
const LONG_RUN_STEPS: u32 = 5000;

#[derive(Default)]
pub struct Session {
    running: Option<Run>,
    shown: Option<(Run, Replay)>,
    advice: advice::Handler,
    resilience: resilience::Handler,
}

impl Session {
    pub fn answer(&mut self, request: Request) -> Response {
        let shown = self.shown.as_ref().map(|(run, _)| run);
        match request {
            Request::Advice(question) => {
                Response::Advice(self.advice.answer(shown, *question).into())
            }
            Request::Sharing(question) => Response::Sharing(sharing::answer(*question).into()),
            Request::Resilience(question) => shown.map_or_else(no_run, |run| {
                Response::Resilience(self.resilience.answer(run, *question).into())
            }),
            Request::Lessons(question) => lessons::answer(*question)
                .map_or_else(Response::Refused, |answer| Response::Lessons(answer.into())),
            Request::Load(scenario) => {
                (self.advice, self.resilience) = Default::default();
                self.running = None;
                self.advance(kubectl::start_run(scenario))
            }
            Request::Advance => match self.running.take() {
                Some(run) => self.advance(run),
                None => Response::Refused("No run is under way.".into()),
            },
            Request::Edit { scenario, edit } => editing::apply(scenario, &edit)
                .map_or_else(Response::Refused, |edited| Response::Edited(edited.into())),
            Request::Reference => Response::Reference(reference::reference()),
            request => match &mut self.shown {
                Some((run, replay)) => about_run(run, replay, request),
                None => no_run(),
            },
        }
    }

    fn advance(&mut self, mut run: Run) -> Response {
        // The outline of a long run replays it for the charts, which is a slice of its own.
        let was_finished = run.is_finished;
        if !run.advance(SLICE) || !was_finished && run.last_step() > LONG_RUN_STEPS {
            let progress =
                Response::Running { steps: run.last_step(), pods_left: run.pods_in_queue() as u32 };
            self.running = Some(run);
            return progress;
        }
        let outline = outline(&run);
        if run.is_simulated() {
            self.shown = Some((run, Replay::default()));
            (self.advice, self.resilience) = Default::default();
        }
        Response::Loaded(outline.into())
    }
}

fn no_run() -> Response {
    Response::Refused("There is no run to show yet.".into())
}

fn about_run(run: &Run, replay: &mut Replay, request: Request) -> Response {
    match request {
        Request::Frame(request) => Response::Frame(frame(run, replay, &request).into()),
        Request::Export { frame: request, format, grouping } => {
            Response::Text(crate::report::export(run, replay, &request, format, &grouping))
        }
        Request::Inspect(names) => Response::Nodes(editing::inspect(run, &names)),
        Request::Offers(subject) => Response::Offers(offers::offers(run.cluster(), &subject)),
        Request::Prompt { step, line } => {
            let step = step.min(run.last_step());
            replay.seek(run, run.events_through(step));
            let reply = prompt(RunAtStep { run, cluster: &replay.cluster, step }, line);
            Response::Prompt(reply.unwrap_or_else(|CommandError { message, suggestions }| {
                PromptReply::Refused { message, suggestions }
            }))
        }
        Request::Suggest { step, line } => {
            replay.seek(run, run.events_through(step));
            Response::Suggestions(kubectl::suggest(&line, &replay.cluster))
        }
        _ => {
            unreachable!("these need no run")
        }
    }
}

/// A query reads the step that is shown. Any other command follows the last, so its names must hold there.
fn prompt(at: RunAtStep, line: String) -> Result<PromptReply, CommandError> {
    if let Some(answer) = kubectl::answer(&line, at) {
        let QueryOutput { text, note } = answer?;
        return Ok(PromptReply::Output { text, note });
    }
    kubectl::prepare(&line, at.run.cluster())?;
    Ok(PromptReply::Append(line.trim().into()))
}
