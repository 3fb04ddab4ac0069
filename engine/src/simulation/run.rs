//! Runs a scenario, in slices of bounded work.

use std::rc::Rc;

use super::command::{self, Action, Problem};
use super::{Input, Scenario};
use crate::cluster::{Cluster, Event};
use crate::controllers::{ControlPlane, Step, Story};
use crate::manifest::{self, Diagnostic, Finding, Findings};
use crate::model::{Order, Source, Span};

/// The pause before each command, as of someone typing. It sets pods of different commands apart in age.
pub(super) const PAUSE_MS: i64 = 10_000;

pub struct Run {
    /// Without its manifests, which `input.locator` holds.
    pub scenario: Scenario,
    pub input: Input,
    pub plane: ControlPlane,
    pub commands: Vec<CommandRun>,
    /// The last step before the first command.
    pub placement_steps: u32,
    /// States to replay from, each with its number of events.
    pub(super) checkpoints: Vec<(usize, Cluster)>,
    /// What went wrong with commands, which does not stop the run.
    command_findings: Findings,
    pub is_finished: bool,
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
    pub fn start(mut scenario: Scenario) -> Self {
        let mut input = Input::read(&mut scenario);
        let pins =
            scenario.pins.iter().map(|pin| (pin.pod.clone(), pin.node.as_str().into())).collect();
        let mut plane = ControlPlane::new(scenario.seed, scenario.timing, pins);
        let is_finished = input.findings.is_fatal();
        if !is_finished {
            let mut objects = std::mem::take(&mut input.reading.objects);
            objects.nodes.order_by(|one, other| one.name.cmp(&other.name));
            plane.emit(Event::SurroundingsSet(Rc::new(objects.surroundings)));
            objects
                .nodes
                .into_iter()
                .for_each(|node| plane.set_node(plane.cluster.nodes.next_id(), node));
            objects
                .budgets
                .into_iter()
                .for_each(|budget| plane.emit(Event::BudgetSet(Rc::new(budget))));
            plane.install(objects.workloads, objects.pods);
            plane.open();
        }
        let (commands, checkpoints, command_findings) = Default::default();
        Self {
            scenario,
            input,
            plane,
            commands,
            placement_steps: 0,
            checkpoints,
            command_findings,
            is_finished,
        }
    }

    /// A run whose input could not be had.
    #[cfg(feature = "cli")]
    pub fn refused(troubles: Vec<Finding>) -> Self {
        let mut run = Self::finished(Scenario::new(""));
        run.input.findings = Findings::default();
        run.input.findings.extend(troubles);
        run
    }

    pub fn finished(scenario: Scenario) -> Self {
        let mut run = Self::start(scenario);
        while !run.advance(usize::MAX) {}
        run
    }

    /// Does about `work` node visits. Returns true once the run is over.
    pub fn advance(&mut self, work: usize) -> bool {
        for _ in 0..=work / (self.plane.cluster.nodes.len() + 200) {
            if self.is_finished {
                break;
            }
            if !self.plane.tick() {
                self.end_phase();
            }
            self.keep_checkpoint();
        }
        self.is_finished
    }

    /// Spaced so that replaying from one costs about as much as copying it.
    fn keep_checkpoint(&mut self) {
        let (cluster, events) = (&self.plane.cluster, self.plane.events.len());
        if events - self.checkpoints.last().map_or(0, |(at, _)| *at)
            > 2 * (cluster.pods.len() + cluster.nodes.len()) + 32
        {
            self.checkpoints.push((events, cluster.clone()));
        }
    }

    fn end_phase(&mut self) {
        let stuck = self.plane.conclude();
        let last_step = self.plane.steps.len() as u32;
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
        let title = command::first_line(&text);
        let action = command::resolve(&text, &self.plane.cluster);
        let is_query = matches!(action, Ok(Action::Query(_)));
        if !is_query {
            self.plane.set_clock(self.plane.cluster.now + PAUSE_MS);
        }
        let performed = action.and_then(|action| match action {
            Action::Apply(manifests) => self.apply(manifests, source),
            action => command::perform(action, &mut self.plane),
        });
        let (story, ending) = match performed {
            Ok(story) => (story, Ending::Done),
            Err(Problem { message, suggestions }) => {
                let hint = suggestions.first().map(|line| format!("Did you mean: {line}"));
                let finding = Finding {
                    hint,
                    ..Finding::error("bad-command", format!("{title}: {message}"))
                };
                self.command_findings.add(finding.at(Span::new(source, 0..0)));
                let summary = "The command is refused and changes nothing.";
                (
                    Story { output: vec![message.clone()], ..Story::new("command", "", summary) },
                    Ending::Failed(message),
                )
            }
        };
        self.plane.tell(Story { title, ..story });
        let first_step = self.plane.steps.len() as u32;
        self.commands.push(CommandRun { first_step, last_step: first_step, ending, is_query });
    }

    fn apply(&mut self, manifests: String, source: Source) -> Result<Story, Problem> {
        let mut findings = Findings::default();
        let options = super::input::options_of(&self.scenario);
        let objects =
            manifest::read(manifests, source, options, &mut self.input.locator, &mut findings)
                .objects;
        let refusal = findings
            .iter()
            .find(|finding| finding.is_fatal())
            .map(|finding| Problem::new(&finding.message));
        let story =
            refusal.map_or_else(|| command::apply(objects, &mut self.plane, &mut findings), Err);
        self.command_findings.absorb(findings);
        story
    }

    /// False when the input could not be read or a limit stopped the run.
    pub fn is_simulated(&self) -> bool {
        !self.input.findings.is_fatal() && !self.plane.findings.is_fatal()
    }

    /// Whether all that was asked for was simulated, every command included.
    pub fn is_whole(&self) -> bool {
        self.is_simulated() && !self.command_findings.is_fatal()
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = self.input.findings.clone();
        all.absorb(self.plane.findings.clone());
        all.absorb(self.command_findings.clone());
        self.input.locator.diagnostics(&all)
    }

    /// The scenario with its manifests, as tidied for reading.
    pub fn whole_scenario(&self) -> Scenario {
        Scenario {
            manifests: self.input.locator.text(Source::Manifests).into(),
            ..self.scenario.clone()
        }
    }

    pub fn last_step(&self) -> u32 {
        self.plane.steps.len() as u32
    }

    /// Steps count from 1; 0 is the start.
    pub fn step(&self, number: u32) -> Option<&Step> {
        self.plane.steps.get(number.checked_sub(1)? as usize)
    }

    /// How many events have happened by the end of a step.
    pub fn events_through(&self, step: u32) -> usize {
        self.step(step.min(self.last_step())).map_or(self.plane.start, |step| step.end as usize)
    }
}
