//! All that there is to say about one workload in one run.

use super::concern::Concern;
use super::drills::Drills;
use super::fixes::Figures;
use super::subject::Subject;
use super::{diagnosis, drills, lints};
use crate::cluster::WorkloadId;
use crate::model::{Kind, Text};
use crate::simulation::Run;

/// A lint is dropped where the diagnosis beside it has already said the same.
const SAID_BY_DIAGNOSIS: [(&str, &str); 4] = [
    ("missing-on-nodes", "missing-label"),
    ("partly-labelled", "missing-label"),
    ("one-domain", "min-domains"),
    ("no-match-label-keys", "old-revision-counted"),
];

pub struct Study {
    pub workload: WorkloadId,
    pub drills: Drills,
    outage_key: Text,
}

pub struct Verdict {
    pub concerns: Vec<Concern>,
    pub figures: Figures,
}

impl Study {
    /// A re-run is put through the same outage as the run that it is compared with.
    pub fn new(run: &Run, workload: WorkloadId, like: Option<&Figures>) -> Option<Self> {
        let subject = Subject::new(&run.plane.cluster, workload)?;
        let outage_key =
            like.map_or_else(|| drills::outage_key(&subject), |like| like.outage_key.clone());
        Some(Self { workload, drills: Drills::new(&subject, &outage_key), outage_key })
    }

    /// What beginning or ending a study costs, in node visits.
    pub fn cost(run: &Run) -> usize {
        let cluster = &run.plane.cluster;
        20 * cluster.nodes.len() + 5 * cluster.shapes.len() + 1000
    }

    /// Once its drills are played.
    pub fn conclude(self, run: &Run) -> Option<Verdict> {
        let subject = Subject::new(&run.plane.cluster, self.workload)?;
        let mut concerns = diagnosis::diagnose(run, &subject);
        if subject.workload.kind != Kind::DaemonSet {
            let is_said = |lint: &Concern| {
                concerns.iter().any(|held| SAID_BY_DIAGNOSIS.contains(&(lint.code, held.code)))
            };
            let mut lints = lints::check(&subject, &self.drills);
            lints.retain(|lint| !is_said(lint));
            concerns.extend(lints);
        }
        for concern in concerns.iter_mut().filter(|concern| concern.lines.is_empty()) {
            concern.lines.push(subject.spec_line());
        }
        let figures = Figures::new(&subject, self.drills.played, self.outage_key);
        Some(Verdict { concerns, figures })
    }
}
