//! Lines typed at the prompt.

use serde::{Deserialize, Serialize};

use super::session::ShownRun;
use super::{Refusal, Request, Session};
use crate::kubectl::output::{QueryOutput, RunAtStep};
use crate::kubectl::{self, CommandError};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum PromptReply {
    /// The line changes the cluster: add it to the scenario's commands.
    Append(String),
    /// The line only reads. `note` says what was left out, such as the rest of a pipe.
    Output { text: String, note: Option<String> },
    /// Each suggestion is a whole line to run instead.
    Refused { message: String, suggestions: Vec<String> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prompt {
    pub step: u32,
    pub line: String,
}

impl Request for Prompt {
    type Reply = PromptReply;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let ShownRun { run, replay, .. } = session.shown()?;
        let step = self.step.min(run.last_step());
        replay.seek(run, run.events_through(step));
        let reply = reply(RunAtStep { run, cluster: &replay.cluster, step }, &self.line);
        Ok(reply.unwrap_or_else(|CommandError { message, suggestions }| PromptReply::Refused {
            message,
            suggestions,
        }))
    }
}

/// A query reads the step that is shown. Any other command follows the last, so its names must hold there.
fn reply(at: RunAtStep, line: &str) -> Result<PromptReply, CommandError> {
    if let Some(answer) = kubectl::answer(line, at) {
        let QueryOutput { text, note } = answer?;
        return Ok(PromptReply::Output { text, note });
    }
    kubectl::prepare(line, at.run.cluster())?;
    Ok(PromptReply::Append(line.trim().into()))
}

/// Ways to go on from a partly typed line, each a whole line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggest {
    pub step: u32,
    pub line: String,
}

impl Request for Suggest {
    type Reply = Vec<String>;

    fn answer(self, session: &mut Session) -> Result<Self::Reply, Refusal> {
        let ShownRun { run, replay, .. } = session.shown()?;
        replay.seek(run, run.events_through(self.step));
        Ok(kubectl::suggest(&self.line, &replay.cluster))
    }
}
