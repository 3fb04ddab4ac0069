//! Runs a scenario, in slices of bounded work.

use std::cell::RefCell;

use super::{CommandContext, CommandError, Input, Interpreter, PreparedCommand, Scenario};
use crate::cluster::{Cluster, EventLog, PodClassId, WorkloadId};
use crate::controllers::{ActionKind, ControlPlane, Step, StepDescription, StepKind};
use crate::model::{Code, Diagnostic, Diagnostics, Location, Source, Span};
use crate::scheduler::{Explanation, Plan};

/// The pause before each command, as of someone typing. It sets pods of different commands apart in age.
pub(super) const PAUSE_MS: i64 = 10_000;

pub struct Run {
    /// Without its manifests, which `input.locator` holds.
    pub scenario: Scenario,
    pub input: Input,
    plane: ControlPlane,
    pub commands: Vec<CommandRun>,
    /// The last step before the first command.
    pub placement_steps: u32,
    /// States to replay from, each with its number of events. Replays leave them on their way.
    pub(super) checkpoints: RefCell<Vec<(usize, Cluster)>>,
    /// What went wrong with commands, which does not stop the run.
    command_diagnostics: Diagnostics,
    pub is_finished: bool,
    pub(super) interpreter: Interpreter,
}

pub struct CommandRun {
    pub first_step: u32,
    pub last_step: u32,
    pub ending: Ending,
    /// It only reads, so its output is made when its step is shown.
    pub is_query: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    Done,
    Stuck(String),
    Failed(String),
}

impl Run {
    pub fn start(mut scenario: Scenario, interpreter: Interpreter) -> Self {
        let mut input = Input::read(&mut scenario);
        let pins =
            scenario.pins.iter().map(|pin| (pin.pod.clone(), pin.node.as_str().into())).collect();
        let mut plane = ControlPlane::new(scenario.seed, scenario.timing, pins);
        let is_finished = input.diagnostics.is_fatal();
        if !is_finished {
            plane.open(std::mem::take(&mut input.reading.objects));
        }
        let (commands, checkpoints, command_diagnostics) = Default::default();
        Self {
            scenario,
            input,
            plane,
            commands,
            placement_steps: 0,
            checkpoints,
            command_diagnostics,
            is_finished,
            interpreter,
        }
    }

    /// A run whose input could not be had.
    #[cfg(feature = "cli")]
    pub fn refused(diagnostics: Vec<Diagnostic>, interpreter: Interpreter) -> Self {
        let mut run = Self::finished(Scenario::new(""), interpreter);
        run.input.diagnostics = Diagnostics::default();
        run.input.diagnostics.extend(diagnostics);
        run
    }

    pub fn finished(scenario: Scenario, interpreter: Interpreter) -> Self {
        let mut run = Self::start(scenario, interpreter);
        while !run.advance(usize::MAX) {}
        run
    }

    /// Does about `work` node visits. Returns true once the run is over.
    pub fn advance(&mut self, work: usize) -> bool {
        for _ in 0..=work / (self.plane.cluster().nodes.len() + 200) {
            if self.is_finished {
                break;
            }
            if !self.plane.tick() {
                self.end_phase();
            }
        }
        self.is_finished
    }

    fn end_phase(&mut self) {
        let stuck = self.plane.conclude();
        let last_step = self.plane.steps().len() as u32;
        match self.commands.last_mut() {
            Some(command) => {
                command.last_step = last_step;
                command.ending = stuck.map_or(command.ending.clone(), Ending::Stuck);
            }
            None => self.placement_steps = last_step,
        }
        match self.scenario.commands.get(self.commands.len()).filter(|_| self.is_simulated()) {
            Some(text) => self.begin_command(text.clone()),
            None => self.is_finished = true,
        }
    }

    fn begin_command(&mut self, text: String) {
        let source = Source::Command(self.commands.len() as u16);
        let title = (self.interpreter.title)(&text);
        let prepared = (self.interpreter.prepare)(&text, self.plane.cluster());
        let is_query = matches!(prepared, Ok(PreparedCommand::Query));
        if !is_query {
            self.plane.change(|context| context.wait(PAUSE_MS));
        }
        let context = CommandContext {
            plane: &mut self.plane,
            source,
            options: super::input::options_of(&self.scenario),
            locator: &mut self.input.locator,
            diagnostics: &mut self.command_diagnostics,
        };
        let performed = prepared.and_then(|command| command.perform(context));
        let (description, ending) = match performed {
            Ok(description) => (description, Ending::Done),
            Err(CommandError { message, suggestions }) => {
                let hint = suggestions.first().map(|line| format!("Did you mean: {line}"));
                let diagnostic = Diagnostic {
                    hint,
                    ..Diagnostic::error(Code::BadCommand, format!("{title}: {message}"))
                };
                self.command_diagnostics.add(diagnostic.at(Span::new(source, 0..0)));
                let summary = "The command is refused and changes nothing.";
                (
                    StepDescription {
                        output: vec![message.clone()],
                        ..StepDescription::new(ActionKind::Command, "", summary)
                    },
                    Ending::Failed(message),
                )
            }
        };
        self.plane.change(|context| context.record_step(StepDescription { title, ..description }));
        let first_step = self.plane.steps().len() as u32;
        self.commands.push(CommandRun { first_step, last_step: first_step, ending, is_query });
    }

    /// False when the input could not be read or a limit stopped the run.
    pub fn is_simulated(&self) -> bool {
        !self.input.diagnostics.is_fatal() && !self.plane.diagnostics().is_fatal()
    }

    /// Whether all that was asked for was simulated, every command included.
    pub fn is_whole(&self) -> bool {
        self.is_simulated() && !self.command_diagnostics.is_fatal()
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic<Location>> {
        let mut all = self.input.diagnostics.clone();
        all.absorb(self.plane.diagnostics().clone());
        all.absorb(self.command_diagnostics.clone());
        self.input.locator.diagnostics(&all)
    }

    /// Whether the workload's annotation leaves out the warnings and notes with this code.
    pub fn allows(&self, workload: WorkloadId, code: Code) -> bool {
        let spec = &self.cluster().workloads[workload].spec;
        self.input.reading.check_annotations.iter().any(|own| own.are_of(spec) && own.allow(code))
    }

    /// What the controllers and the scheduler reported, without what reading the input did.
    pub fn own_diagnostics(&self) -> &Diagnostics {
        self.plane.diagnostics()
    }

    /// The scenario with its manifests, as tidied for reading.
    pub fn whole_scenario(&self) -> Scenario {
        Scenario {
            manifests: self.input.locator.text(Source::Manifests).into(),
            ..self.scenario.clone()
        }
    }

    /// The state that the run has reached.
    pub fn cluster(&self) -> &Cluster {
        self.plane.cluster()
    }

    pub(super) fn events(&self) -> &EventLog {
        self.plane.events()
    }

    /// For one more pod of a class, in a run that is finished.
    pub(crate) fn explain(&self, class: PodClassId) -> (Plan, Explanation) {
        self.plane.explain_at_rest(class)
    }

    pub(super) fn fork_control_plane(&self) -> ControlPlane {
        self.plane.fork()
    }

    pub fn steps(&self) -> &[Step] {
        self.plane.steps()
    }

    pub fn pods_in_queue(&self) -> usize {
        self.plane.pods_in_queue()
    }

    pub fn last_step(&self) -> u32 {
        self.plane.steps().len() as u32
    }

    /// Steps count from 1; 0 is the start.
    pub fn step(&self, number: u32) -> Option<&Step> {
        self.plane.steps().get(number.checked_sub(1)? as usize)
    }

    /// The duration and the fewest Ready pods, if the command upgraded a node pool.
    pub fn upgrade_report(&self, command: &CommandRun) -> Option<String> {
        (command.first_step..=command.last_step).rev().find_map(|step| {
            match &self.step(step)?.what {
                StepKind::Described(own) if own.kind == ActionKind::Upgrade => {
                    Some(format!("{}. {}", own.title, own.summary))
                }
                _ => None,
            }
        })
    }

    /// How many events have happened by the end of a step.
    pub fn events_through(&self, step: u32) -> usize {
        self.step(step.min(self.last_step())).map_or(self.plane.start(), |step| step.end as usize)
    }
}
