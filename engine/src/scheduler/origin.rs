//! Lets the forks of one cluster copy plans, which costs far less than making them.

use std::cell::RefCell;
use std::rc::Rc;

use super::node_answers::NodeAnswers;
use super::{Explanation, Plan, Scheduler};
use crate::cluster::{Cluster, ClusterChange, PodClassId};

/// A cluster that never changes, with the plans that its forks have asked for.
pub(super) struct Origin {
    cluster: Cluster,
    scheduler: RefCell<Scheduler>,
}

/// What one fork has of its origin.
pub(super) struct Inheritance {
    origin: Rc<Origin>,
    /// Each of the origin's with the fork's copy, so that plans which share answers still do.
    answers: Vec<[Rc<RefCell<NodeAnswers>>; 2]>,
}

impl Origin {
    pub fn new(cluster: &Cluster, scheduler: &Scheduler) -> Self {
        let scheduler =
            Scheduler { indexes: scheduler.indexes.for_new_journal(), ..Scheduler::default() };
        Self { cluster: cluster.clone(), scheduler: scheduler.into() }
    }

    pub fn explain(&self, class: PodClassId) -> (Plan, Explanation) {
        self.scheduler.borrow_mut().explain(&self.cluster, class)
    }

    /// For a copy of the origin's cluster.
    pub fn fork_scheduler(self: &Rc<Self>) -> Scheduler {
        Scheduler {
            indexes: self.scheduler.borrow().indexes.clone(),
            inheritance: Some(Inheritance { origin: self.clone(), answers: Vec::new() }),
            ..Scheduler::default()
        }
    }
}

impl Inheritance {
    /// The plan as it was before all of `journal`. `None` for a class that is newer than the fork,
    /// or if too much has changed.
    pub fn plan(&mut self, class: PodClassId, journal: &[ClusterChange]) -> Option<Plan> {
        let Origin { cluster, scheduler } = &*self.origin;
        if class >= cluster.classes.next_id() || journal.len() > Plan::most_changes(cluster) {
            return None;
        }
        let mut plan = scheduler.borrow_mut().plan(cluster, class).clone();
        match self.answers.iter().find(|[original, _]| Rc::ptr_eq(original, &plan.answers)) {
            Some([_, copy]) => plan.answers = copy.clone(),
            None => {
                let copy = Rc::new((*plan.answers).clone());
                self.answers.push([std::mem::replace(&mut plan.answers, copy.clone()), copy]);
            }
        }
        Some(plan)
    }
}
