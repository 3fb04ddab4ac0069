//! What it costs an hour to have enough replicas that the loss of a zone leaves as many as run now.

use super::Analysis;
use super::ending::Distribution;
use super::view::{Cell, ResilienceRow, ResilienceSection, ScenarioChange};
use crate::advice::context::LintContext;
use crate::cluster::{Cluster, WorkloadId};
use crate::model::{Price, keys, words};
use crate::simulation::{Fork, Run};

const MOST_TRIES: usize = 6;
/// In node visits.
const MOST_WORK: usize = 500_000_000;

pub struct ZoneCost {
    workload: WorkloadId,
    /// The end of the run, and then each larger count that was tried from there.
    sizes: Vec<Size>,
    trying: Option<(usize, Fork)>,
    spent: usize,
    /// The count that is enough, or why none was found.
    found: Option<Result<usize, &'static str>>,
}

/// How a number of replicas ends up.
struct Size {
    placed: usize,
    pending: usize,
    by_zone: Distribution,
    nodes: usize,
    cost: Price,
}

impl Size {
    fn of(context: &LintContext) -> Self {
        Self {
            placed: context.placed.len(),
            pending: context.pending.len(),
            by_zone: Distribution::of(context, keys::ZONE),
            nodes: context.cluster.node_order.len(),
            cost: context.cluster.cost(),
        }
    }

    /// After the loss of the fullest zone.
    fn left(&self) -> usize {
        self.placed - self.by_zone.most() as usize
    }
}

pub fn has_prices(cluster: &Cluster) -> bool {
    cluster.nodes.iter().any(|(_, live)| live.machine.as_ref().is_some_and(|it| it.price.is_some()))
}

/// What a table of costs must say of them.
pub fn price_notes(cluster: &Cluster) -> Vec<String> {
    let mut machines = cluster.nodes.iter().filter_map(|(_, live)| live.machine.as_ref());
    let has_examples = machines.any(|machine| machine.is_example_price);
    let priced = cluster.machines().filter(|(_, _, machine)| machine.price.is_some()).count();
    let unpriced = cluster.node_order.len().saturating_sub(priced);
    let notes = [
        has_examples
            .then(|| "The prices are examples. InstanceType documents replace them.".into()),
        (unpriced > 0).then(|| {
            format!("The cost leaves out {} without a price.", words::count(unpriced, "node"))
        }),
    ];
    notes.into_iter().flatten().collect()
}

impl ZoneCost {
    /// `None` if nothing has a price, or the workload has no replicas to raise.
    pub fn new(context: &LintContext) -> Option<Self> {
        let now = Size::of(context);
        let applies = has_prices(context.cluster)
            && context.workload.kind.can_scale()
            && now.by_zone.most() > 0;
        applies.then(|| Self {
            workload: context.id,
            sizes: vec![now],
            trying: None,
            spent: 0,
            found: None,
        })
    }

    /// The next count to try, or why more would not help.
    fn next_count(&self) -> Result<usize, &'static str> {
        let (wanted, last) = (self.sizes[0].placed, &self.sizes[self.sizes.len() - 1]);
        let before = self.sizes.len().checked_sub(2).map(|index| &self.sizes[index]);
        match before {
            _ if last.pending > 0 => Err("Pods stay Pending before there are enough of them."),
            Some(before) if last.placed <= before.placed => {
                Err("Its controller or its autoscaler keeps the number of pods where it is.")
            }
            _ if self.sizes.len() > MOST_TRIES => Err(
                "The new pods go to the fullest zone too often. A DoNotSchedule zone constraint spreads them.",
            ),
            // With an even spread over z zones, wanted * z / (z - 1) are enough.
            None if last.by_zone.domains_used() > 1
                && last.placed > last.by_zone.domains_used() =>
            {
                let zones = last.by_zone.domains_used();
                Ok((wanted * zones).div_ceil(zones - 1))
            }
            // Each further pod adds at most one to those that are left.
            _ => Ok(last.placed + wanted - last.left()),
        }
    }

    fn scale(&self, run: &Run, replicas: usize) -> String {
        let target = run.cluster().workloads[self.workload].spec.target();
        format!("scale {target} --replicas={replicas}")
    }

    fn begin(&mut self, run: &Run) {
        match self.next_count() {
            Ok(replicas) => {
                let mut fork = Fork::of(run);
                fork.begin(&self.scale(run, replicas));
                self.trying = Some((replicas, fork));
            }
            Err(why) => self.found = Some(Err(why)),
        }
    }

    fn conclude(&mut self, replicas: usize, fork: &Fork) {
        let Some(context) = LintContext::new(fork.cluster(), self.workload) else {
            return self.found = Some(Err("The workload has no pods once it is scaled."));
        };
        let size = Size::of(&context);
        if size.left() >= self.sizes[0].placed && size.pending == 0 {
            self.found = Some(Ok(replicas));
        }
        self.sizes.push(size);
    }

    fn row(&self, size: &Size, remark: &str) -> ResilienceRow {
        ResilienceRow {
            name: (size.placed + size.pending).to_string(),
            remark: remark.into(),
            cells: vec![
                Cell::new(&size.by_zone, false),
                Cell::new(size.left(), size.left() < self.sizes[0].placed),
                Cell::new(size.nodes, false),
                Cell::new(size.cost, false),
            ],
            ..ResilienceRow::default()
        }
    }
}

impl Analysis for ZoneCost {
    fn advance(&mut self, run: &Run, work: usize) -> bool {
        let until = self.spent.saturating_add(work);
        while self.found.is_none() && self.spent < until {
            let Some((_, fork)) = &mut self.trying else {
                self.spent += Fork::cost_of_copy(run.cluster());
                self.begin(run);
                continue;
            };
            self.spent += Fork::cost_of_tick(fork.cluster());
            if self.spent > MOST_WORK {
                self.found = Some(Err("More replicas are too many to simulate here."));
            } else if !fork.tick()
                && let Some((replicas, fork)) = self.trying.take()
            {
                self.conclude(replicas, &fork);
            }
        }
        self.found.is_some()
    }

    fn progress(&self) -> [u32; 2] {
        [self.found.is_some().into(), 1]
    }

    fn sections(&self, run: &Run) -> Vec<ResilienceSection> {
        let (Some(found), [now, tried @ ..]) = (self.found, &self.sizes[..]) else {
            return Vec::new();
        };
        let (pods, last) = (words::count(now.placed, "pod"), tried.last());
        let section = match (found, last) {
            (Ok(replicas), Some(enough)) => ResilienceSection {
                offer: Some((
                    format!("Scale to {replicas}"),
                    ScenarioChange::Command(self.scale(run, replicas)),
                )),
                ..ResilienceSection::new(
                    match enough.cost.0.saturating_sub(now.cost.0) {
                        0 => "Surviving the loss of a zone costs nothing more".into(),
                        more => format!("Surviving the loss of a zone costs {} more", Price(more)),
                    },
                    format!(
                        "With {replicas} replicas, losing the fullest zone leaves at least {pods}, with no wait for new nodes."
                    ),
                )
            },
            (found, _) => ResilienceSection::new(
                format!(
                    "No number of replicas was found that keeps {pods} through the loss of a zone"
                ),
                found.err().unwrap_or_default(),
            ),
        };
        let rows = [self.row(now, "As it is")].into_iter().chain(last.map(|it| self.row(it, "")));
        let head = ["Replicas", "Pods by zone", "Left after a loss", "Nodes", "Cost"];
        vec![ResilienceSection {
            rows: rows.collect(),
            notes: price_notes(run.cluster()),
            ..section.about(run.cluster(), Some(self.workload)).with_head(&head)
        }]
    }
}
