//! Studies each workload of a run and tries the fixes, in slices of bounded work.

use super::concern::Concern;
use super::fixes::{Patch, Trial, Tried};
use super::study::{Study, Verdict};
use super::view::{Advice, AdviceList, Fix};
use crate::cluster::{PodOrigin, WorkloadId};
use crate::manifest::Severity;
use crate::model::{Gather, words};
use crate::simulation::Run;

/// In node visits. Past the first no drill is played, past the second no workload is studied, and
/// past the third, which counts fixes alone, none is tried.
const MOST_WORK_WITH_DRILLS: usize = 100_000_000;
const MOST_WORK_ON_STUDIES: usize = 600_000_000;
const MOST_WORK_ON_FIXES: usize = 300_000_000;
const MOST_OF_A_CODE: usize = 20;
const MOST_FIXES: usize = 4;
const MOST_NAMES: usize = 5000;
const MOST_COPIES: usize = 10;

/// Every call takes the same finished run.
#[derive(Default)]
pub struct Review {
    /// The next is last.
    unstudied: Vec<WorkloadId>,
    study: Option<Study>,
    cases: Vec<Case>,
    /// How many cases have had all their remedies tried.
    settled: usize,
    trial: Option<Trial>,
    study_work: usize,
    fix_work: usize,
    undrilled: usize,
    unlisted: usize,
    untried: usize,
    /// A fix's id is its place here.
    patches: Vec<Patch>,
}

/// A workload with concerns, and the remedies tried for it so far.
struct Case {
    workload: WorkloadId,
    verdict: Verdict,
    /// Each with the id of its patch. `None` if it could not be written or run.
    tried: Vec<Option<(Tried, u32)>>,
}

impl Review {
    pub fn new(run: &Run) -> Self {
        let workloads = run.plane.cluster.workloads.iter().filter(|_| run.is_simulated());
        let mut ranked = [Vec::new(), Vec::new(), Vec::new()];
        for (id, live) in workloads.rev() {
            let has_rules = !live.spec.template.spec.spread.is_empty();
            ranked[if live.counts.unplaced > 0 { 2 } else { has_rules.into() }].push(id);
        }
        Self { unstudied: ranked.concat(), ..Self::default() }
    }

    /// Does about `work` node visits. Returns true once there is no more to do.
    pub fn advance(&mut self, run: &Run, mut work: usize) -> bool {
        while work > 0 {
            let Some(cost) = self.study_next(run).or_else(|| self.try_next(run)) else {
                return true;
            };
            work = work.saturating_sub(cost);
        }
        false
    }

    fn study_next(&mut self, run: &Run) -> Option<usize> {
        let cost = match self.study.take() {
            Some(mut study) => match study.drills.tick(run) {
                Some(cost) => {
                    self.study = Some(study);
                    cost
                }
                None => {
                    self.file(run, study);
                    Study::cost(run)
                }
            },
            None if self.study_work > MOST_WORK_ON_STUDIES => return None,
            None => {
                self.study = Study::new(run, self.unstudied.pop()?, None);
                let is_late = self.study_work > MOST_WORK_WITH_DRILLS;
                self.study.iter_mut().filter(|_| is_late).for_each(|study| study.drills.skip());
                Study::cost(run)
            }
        };
        self.study_work += cost;
        Some(cost)
    }

    fn file(&mut self, run: &Run, study: Study) {
        self.undrilled += usize::from(study.drills.are_cut);
        let workload = study.workload;
        let Some(mut verdict) = study.conclude(run) else { return };
        verdict.concerns.retain(|new| {
            let held = self.cases.iter().flat_map(|case| &case.verdict.concerns);
            let alike: Vec<_> =
                held.filter(|held| held.code == new.code && held.severity == new.severity).gather();
            let is_repeat =
                alike.iter().any(|held| held.lines == new.lines && held.title == new.title);
            self.unlisted += usize::from(!is_repeat && alike.len() >= MOST_OF_A_CODE);
            !is_repeat && alike.len() < MOST_OF_A_CODE
        });
        if !verdict.concerns.is_empty() {
            self.cases.push(Case { workload, verdict, tried: Vec::new() });
        }
    }

    fn try_next(&mut self, run: &Run) -> Option<usize> {
        let case = self.cases.get_mut(self.settled)?;
        let cost = match &mut self.trial {
            Some(trial) => trial.tick(&case.verdict.figures).unwrap_or_else(|| {
                let tried = self.trial.take().and_then(Trial::conclude);
                case.tried.push(tried.map(|(tried, patch)| {
                    self.patches.push(patch);
                    (tried, self.patches.len() as u32 - 1)
                }));
                Study::cost(run)
            }),
            None => {
                let Some(remedy) = case.verdict.remedies().get(case.tried.len()).copied() else {
                    self.settled += 1;
                    return Some(1);
                };
                let is_affordable =
                    self.fix_work.saturating_add(Trial::cost(run)) <= MOST_WORK_ON_FIXES;
                self.untried += usize::from(!is_affordable);
                self.trial =
                    is_affordable.then(|| Trial::new(run, case.workload, remedy)).flatten();
                if self.trial.is_none() {
                    case.tried.push(None);
                }
                if is_affordable { Trial::cost_of_reading(run) } else { 1 }
            }
        };
        self.fix_work += cost;
        Some(cost)
    }

    pub fn patch(&self, fix: u32) -> Option<&Patch> {
        self.patches.get(fix as usize)
    }

    /// Whether every workload that will be studied has been, so that only fixes are still to come.
    pub fn has_studied(&self) -> bool {
        self.study.is_none()
            && (self.unstudied.is_empty() || self.study_work > MOST_WORK_ON_STUDIES)
    }

    /// The advice so far: Pending pods, then other warnings, then notes.
    pub fn list(&self, run: &Run) -> AdviceList {
        let mut ranked = [Vec::new(), Vec::new(), Vec::new()];
        for case in &self.cases {
            let mut offered = Vec::new();
            for concern in &case.verdict.concerns {
                let rank = match concern.severity {
                    Severity::Note => 2,
                    _ => concern.pending.is_empty().into(),
                };
                ranked[rank].push(case.advice(run, concern, &mut offered));
            }
        }
        let omissions = [
            (self.unstudied.len(), "workload", "Not examined"),
            (self.undrilled, "workload", "Not put through every drain, outage and rollout"),
            (self.untried, "possible change", "Not tried"),
            (self.unlisted, "further message", "Not shown"),
        ];
        let told = omissions.iter().filter(|(count, ..)| *count > 0);
        let sentence = |(count, noun, what): &(usize, &str, &str)| {
            format!("{what}, as the input is large: {}.", words::count(count, noun))
        };
        AdviceList {
            items: ranked.into_iter().flatten().gather(),
            left_out: told.map(sentence).gather(),
            is_whole: self.has_studied() && self.settled == self.cases.len(),
        }
    }
}

impl Verdict {
    /// Those of all its concerns, each once.
    fn remedies(&self) -> Vec<&super::fixes::Remedy> {
        let mut distinct = Vec::new();
        for remedy in self.concerns.iter().flat_map(|concern| &concern.remedies) {
            if !distinct.contains(&remedy) {
                distinct.push(remedy);
            }
        }
        distinct
    }
}

impl Case {
    fn advice(&self, run: &Run, concern: &Concern, offered: &mut Vec<u32>) -> Advice {
        let cluster = &run.plane.cluster;
        let nodes = concern.nodes.iter().map(|node| cluster.node_name(*node).to_string());
        let pending = concern.pending.iter().map(|pod| cluster.pod_key(*pod));
        let pods =
            cluster.workloads[self.workload].pods.iter().map(|pod| &cluster.pods[*pod].facts);
        let written = pods.filter(|pod| pod.origin == PodOrigin::Input).take(MOST_COPIES);
        let copies = written.filter_map(|pod| pod.lines.constraints.get(concern.rule?));
        Advice {
            copies: copies.map(|span| run.input.locator.locate(*span)).gather(),
            severity: concern.severity,
            code: concern.code.into(),
            title: concern.title.clone(),
            reason: concern.reason.clone(),
            hint: concern.hint.clone(),
            workload: self.workload.0,
            lines: concern.lines.iter().map(|span| run.input.locator.locate(*span)).gather(),
            nodes: nodes.take(MOST_NAMES).gather(),
            pending: pending.take(MOST_NAMES).gather(),
            step: concern.step,
            commands: concern.commands.clone(),
            fixes: self.fixes(concern, offered),
        }
    }

    /// Those that help and are not `offered` under an earlier concern. A cure displaces half measures.
    fn fixes(&self, concern: &Concern, offered: &mut Vec<u32>) -> Vec<Fix> {
        let remedies = self.verdict.remedies();
        let mut helpful = Vec::new();
        for remedy in &concern.remedies {
            let place = remedies.iter().position(|known| *known == remedy);
            if let Some(Some((tried, id))) = place.and_then(|place| self.tried.get(place))
                && !offered.contains(id)
                && let Some(fix) = tried.judge(&self.verdict, concern, remedy, *id)
            {
                helpful.push((tried.pending(), fix));
            }
        }
        let has_cure = helpful.iter().any(|(pending, _)| *pending == 0);
        let kept = helpful.into_iter().filter(|(pending, _)| *pending == 0 || !has_cure);
        let fixes: Vec<_> = kept.map(|(_, fix)| fix).take(MOST_FIXES).gather();
        offered.extend(fixes.iter().map(|fix| fix.id));
        fixes
    }
}
