//! A stated result, such as `pods per zone of app=web: 2-2-2` or `running: at least 5`.

use super::goal::{self, Goal};
use super::measure::{MEASURES, Measure, Scope};
use super::view::Fact;
use crate::kubectl;
use crate::model::Selector;
use crate::simulation::Run;

pub struct Expectation {
    label: String,
    measure: &'static Measure,
    /// The label key, or the place, that follows the measure's name.
    subject: String,
    pods: Selector,
    before_commands: bool,
    wanted: String,
    sentence: String,
    /// It is expected for every seed.
    pub is_certain: bool,
}

impl Expectation {
    pub fn new(label: &str, wanted: &str, is_certain: bool) -> Result<Self, String> {
        let early = label.strip_suffix(" before commands");
        let rest = early.unwrap_or(label);
        let query = rest.split_once(" of ").map(|(_, query)| query);
        let (rest, pods) = match rest.split_once(" of ") {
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
        Ok(Self {
            sentence: goal::sentence(&clause, query, early.is_some()),
            label: label.into(),
            measure,
            subject: subject.into(),
            pods,
            before_commands: early.is_some(),
            wanted: wanted.trim().into(),
            is_certain,
        })
    }

    pub fn is_about_errors(&self) -> bool {
        self.measure.name == "error"
    }

    pub fn check(&self, run: &Run, step: u32) -> Fact {
        let step = if self.before_commands { run.placement_steps } else { step };
        let scope = Scope::new(run, step, &self.pods, &self.subject);
        let found = (self.measure.take)(&scope);
        Fact {
            label: self.label.clone(),
            wanted: self.wanted.clone(),
            sentence: self.sentence.clone(),
            holds: self.accepts(&found),
            found,
            before: None,
            seed: None,
        }
    }

    fn accepts(&self, found: &str) -> bool {
        let beside = |words| {
            let bound = self.wanted.strip_prefix(words)?.parse::<u32>().ok()?;
            Some(found.parse::<u32>().ok()?.cmp(&bound))
        };
        found == self.wanted
            || beside("at least ").is_some_and(|order| order.is_ge())
            || beside("at most ").is_some_and(|order| order.is_le())
            || (self.measure.is_message && self.wanted != "none" && found.contains(&self.wanted))
    }
}
