//! A stated result, such as `pods per zone of app=web: 2-2-2` or `running: at least 5`.

use super::goal::{self, Goal};
use super::measure::{MEASURES, Measure, Moment, PodChoice, Scope, label_key};
use super::sweep::{AnyDomain, Sweep, WorstDomain};
use super::view::Fact;
use crate::advice::resilience::outage;
use crate::cluster::{Cluster, WorkloadId};
use crate::kubectl;
use crate::model::Selector;
use crate::simulation::{Replay, Run};

#[derive(Clone)]
pub struct Expectation {
    label: String,
    measure: &'static Measure,
    /// The label key, or the place, that follows the measure's name.
    subject: String,
    pub(super) pods: PodChoice,
    pub(super) any_domain: Option<AnyDomain>,
    before_commands: bool,
    wanted: String,
    sentence: String,
    /// It is expected for every seed.
    pub is_certain: bool,
}

impl Expectation {
    /// Reads `measure: value`.
    pub fn parse(statement: &str) -> Result<Self, String> {
        let (label, wanted) = statement
            .split_once(':')
            .ok_or("Write a measure, a colon and a value, as in \"running: at least 6\".")?;
        Self::new(label.trim(), wanted, true)
    }

    pub fn new(label: &str, wanted: &str, is_certain: bool) -> Result<Self, String> {
        let early = label.strip_suffix(" before commands");
        let (rest, any_domain) = early.map_or(AnyDomain::split_off(label), |rest| (rest, None));
        let query = rest.split_once(" of ").map(|(_, query)| query);
        let (rest, selector) = match rest.split_once(" of ") {
            Some((rest, query)) => {
                (rest, kubectl::parse_selector(query).map_err(|problem| problem.message)?)
            }
            None => (rest, Selector::default()),
        };
        let named = |measure: &'static Measure| {
            let subject = rest.strip_prefix(measure.name)?;
            let takes_subject = measure.name.ends_with(' ');
            (subject.is_empty() != takes_subject && !subject.contains(' '))
                .then_some((measure, subject))
        };
        let (measure, subject) = MEASURES.iter().find_map(named).ok_or_else(|| {
            let names: Vec<_> = MEASURES.iter().map(|measure| measure.name.trim_end()).collect();
            format!("\"{label}\" cannot be measured. The measures are: {}.", names.join(", "))
        })?;
        if wanted.trim().is_empty() {
            return Err(format!("\"{label}\" needs a value."));
        }
        let clause = (measure.say)(&Goal { subject, wanted: wanted.trim() });
        let when = match (&any_domain, early) {
            (Some(any), _) => format!("after {} any {}, ", any.verb(), any.level),
            (None, Some(_)) => "at first, ".into(),
            (None, None) => String::new(),
        };
        Ok(Self {
            sentence: goal::sentence(&clause, query, &when),
            label: label.into(),
            measure,
            subject: subject.into(),
            pods: PodChoice { selector, workload: None },
            any_domain,
            before_commands: early.is_some(),
            wanted: wanted.trim().into(),
            is_certain,
        })
    }

    pub fn is_about_errors(&self) -> bool {
        self.measure.name == "error"
    }

    pub(super) fn sentence(&self) -> &str {
        &self.sentence
    }

    /// About the pods of `workload`, unless it has a selector. It is refused if there is nothing
    /// to measure, since a misspelt label would otherwise make it hold.
    pub(super) fn bound_to(
        mut self,
        run: &Run,
        workload: Option<WorkloadId>,
    ) -> Result<Self, String> {
        let cluster = run.cluster();
        if self.pods.selector.is_empty() {
            self.pods.workload = workload;
        } else if self.pods.first_workload(cluster).is_none() {
            return Err(format!("No pod has the labels {}.", self.pods.selector));
        }
        match self.any_domain.as_ref().map(|any| label_key(&any.level)) {
            Some(key) if outage::domains(cluster, key).is_empty() => {
                Err(format!("No running node has the label {key}."))
            }
            _ => Ok(self),
        }
    }

    /// What `check` takes, in node visits, if it plays no loss or drain.
    pub(super) fn cost(&self, run: &Run) -> usize {
        let (cluster, events) = (run.cluster(), run.events_through(run.last_step()));
        let replayed = events - run.events_through(run.placement_steps);
        let per_event =
            if self.measure.name == "fewest running" { cluster.classes.len() } else { 0 };
        events + cluster.nodes.len() + replayed * per_event + 1
    }

    pub fn check(&self, run: &Run, step: u32) -> Fact {
        self.check_with_domain(run, step).0
    }

    /// A loss or a drain is played from the end of the run, whatever the step.
    pub fn check_with_domain(&self, run: &Run, step: u32) -> (Fact, Option<WorstDomain>) {
        let step = if self.before_commands { run.placement_steps } else { step };
        let worst = self.any_domain.as_ref().map(|ending| self.worst_domain(run, ending));
        let found = match &worst {
            Some(worst) => worst.as_ref().map_or("none".into(), |worst| worst.found.clone()),
            None if step >= run.last_step() => self.measure(run, run.cluster(), Moment::Step(step)),
            None => self.measure(run, &Replay::at_step(run, step).cluster, Moment::Step(step)),
        };
        let fact = Fact {
            label: self.label.clone(),
            wanted: self.wanted.clone(),
            sentence: self.sentence.clone(),
            holds: self.shortfall(&found) <= 0,
            found,
            before: None,
            seed: None,
        };
        (fact, worst.flatten())
    }

    fn worst_domain(&self, run: &Run, ending: &AnyDomain) -> Option<WorstDomain> {
        let mut sweep = Sweep::new(run, ending, vec![self.clone()]);
        while sweep.tick(run).is_some() {}
        sweep.watches.pop()?.worst
    }

    pub(super) fn measure(&self, run: &Run, cluster: &Cluster, moment: Moment) -> String {
        let (pods, subject) = (&self.pods, self.subject.as_str());
        (self.measure.take)(&Scope { run, moment, cluster, pods, subject })
    }

    /// How far `found` is on the wrong side of the stated value. It holds at 0 and below.
    pub(super) fn shortfall(&self, found: &str) -> i64 {
        let above = |words| {
            let bound = self.wanted.strip_prefix(words)?.parse::<u32>().ok()?;
            Some(i64::from(found.parse::<u32>().ok()?) - i64::from(bound))
        };
        let is_quoted =
            self.measure.is_message && self.wanted != "none" && found.contains(&self.wanted);
        match (above("at least "), above("at most "), above("")) {
            (Some(above), ..) => -above,
            (_, Some(above), _) => above,
            (.., Some(above)) => above.abs(),
            _ => (found != self.wanted && !is_quoted).into(),
        }
    }
}
