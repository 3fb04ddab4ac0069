//! Decides who acts next: a controller, the scheduler or the clock.

use std::any::Any;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::{
    Context, Controller, Notification, RunPhase, Step, Timing, all_controllers, install, queue,
};
use crate::cluster::{Cluster, Event, EventLog, PodClassId};
use crate::manifest::limits;
use crate::model::{Diagnostic, Diagnostics, Objects, Text};
use crate::scheduler::{Explanation, Plan};

pub struct ControlPlane {
    context: Context,
    controllers: Vec<Box<dyn Controller>>,
    start: usize,
}

impl ControlPlane {
    pub fn new(seed: u64, timing: Timing, pins: BTreeMap<String, Text>) -> Self {
        Self { context: Context::new(seed, pins), controllers: all_controllers(timing), start: 0 }
    }

    /// A copy of a quiet control plane, without its history.
    pub fn fork(&self) -> Self {
        Self { context: self.context.fork(), controllers: self.controllers.clone(), start: 0 }
    }

    /// Later chances are drawn with this seed.
    pub fn reseed(&mut self, seed: u64) {
        self.context.seed = seed;
    }

    pub fn cluster(&self) -> &Cluster {
        &self.context.cluster
    }

    pub fn into_cluster(self) -> Cluster {
        self.context.cluster
    }

    /// What the scheduler would make of one more pod of a class.
    pub fn explain(&mut self, class: PodClassId) -> (Plan, Explanation) {
        self.context.scheduler.explain(&self.context.cluster, class)
    }

    /// The same once nothing will change any more.
    pub fn explain_at_rest(&self, class: PodClassId) -> (Plan, Explanation) {
        self.context.scheduler.explain_at_rest(&self.context.cluster, class)
    }

    pub fn events(&self) -> &EventLog {
        &self.context.events
    }

    /// The number of events that make up the starting state.
    pub fn start(&self) -> usize {
        self.start
    }

    pub fn steps(&self) -> &[Step] {
        &self.context.steps
    }

    pub fn diagnostics(&self) -> &Diagnostics {
        &self.context.diagnostics
    }

    pub fn pods_in_queue(&self) -> usize {
        self.context.queue.len()
    }

    /// Makes a change, and lets the controllers hear of it.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Context) -> T) -> T {
        let result = change(&mut self.context);
        self.deliver_notifications();
        result
    }

    /// Gives an order to the controller of type `C`.
    pub fn call<C: Controller, T>(&mut self, order: impl FnOnce(&mut C, &mut Context) -> T) -> T {
        let (index, controller) = self
            .controllers
            .iter_mut()
            .enumerate()
            .find_map(|(index, own)| Some((index, (own.as_mut() as &mut dyn Any).downcast_mut()?)))
            .expect("every controller is in `all_controllers`");
        self.context.running = index;
        let result = order(controller, &mut self.context);
        self.deliver_notifications();
        result
    }

    /// Puts the input in place and lets controllers make their first pods. The result is step 0.
    pub fn open(&mut self, mut objects: Objects) {
        objects.nodes.sort_by(|one, other| one.name.cmp(&other.name));
        self.change(|context| {
            context.emit(Event::ReferencedObjectsSet(Rc::new(objects.referenced)));
            for node in objects.nodes {
                context.set_node(context.cluster.nodes.next_id(), node);
            }
            for budget in objects.budgets {
                context.emit(Event::BudgetSet(Rc::new(budget)));
            }
            install(context, objects.workloads, objects.pods);
            context.notify(Notification::Installed);
        });
        while self.sync_next_workload() {}
        self.start = self.context.events.len();
        self.context.phase = RunPhase::FirstAttempts;
    }

    /// Does the next thing. Returns false once the cluster is quiet.
    pub fn tick(&mut self) -> bool {
        if self.context.steps.len() > limits::STEPS {
            self.context.diagnostics.add(Diagnostic::past_limit("steps", limits::STEPS));
        }
        if self.context.diagnostics.is_fatal() {
            return false;
        }
        self.sync_next_workload()
            || self.change(queue::schedule_next)
            || self.change(end_first_attempts)
            || self.change(queue::retry_unschedulable)
            || self.until_one_acts(|controller, context| controller.on_idle(context))
            || self.fire_next_timer()
            || self.change(queue::sweep_unschedulable)
            || self.until_one_acts(|controller, context| controller.on_quiet(context))
    }

    /// Ends the first placement or a command, and returns why the command could not finish.
    pub fn conclude(&mut self) -> Option<String> {
        for index in 0..self.controllers.len() {
            self.run(index, |controller, context| controller.conclude(context));
        }
        let end = self.context.events.len();
        match self.context.steps.last_mut() {
            Some(last) => last.end = end as u32,
            None => self.start = end,
        }
        self.context.phase = RunPhase::Commands;
        self.context.fleet.cycle = Default::default();
        self.context.stuck.take()
    }

    fn sync_next_workload(&mut self) -> bool {
        let Some(id) = self.context.dirty.pop_first() else { return false };
        for index in 0..self.controllers.len() {
            self.run(index, |controller, context| controller.before_sync(context, id));
        }
        self.context.admission.refused.remove(&id);
        let workload = &self.context.cluster.workloads[id].spec;
        let kind = workload.kind;
        if !workload.is_deleted
            && !self.context.diagnostics.is_fatal()
            && let Some(index) = self.controllers.iter().position(|own| own.manages(kind))
        {
            self.run(index, |controller, context| controller.sync(context, id));
        }
        true
    }

    fn fire_next_timer(&mut self) -> bool {
        let Some((index, due)) = self.context.timers.pop() else { return false };
        self.run(index, |controller, context| controller.on_timer(context, due));
        true
    }

    fn until_one_acts(&mut self, hook: impl Fn(&mut dyn Controller, &mut Context) -> bool) -> bool {
        (0..self.controllers.len()).any(|index| self.run(index, &hook))
    }

    fn run<T>(
        &mut self,
        index: usize,
        hook: impl FnOnce(&mut dyn Controller, &mut Context) -> T,
    ) -> T {
        self.context.running = index;
        let result = hook(self.controllers[index].as_mut(), &mut self.context);
        self.deliver_notifications();
        result
    }

    fn deliver_notifications(&mut self) {
        while let Some(notification) = self.context.notifications.pop_front() {
            for (index, controller) in self.controllers.iter_mut().enumerate() {
                self.context.running = index;
                controller.on_notification(&mut self.context, &notification);
            }
        }
    }
}

fn end_first_attempts(context: &mut Context) -> bool {
    if context.phase != RunPhase::FirstAttempts {
        return false;
    }
    context.phase = RunPhase::Settling;
    context.dirty.extend(context.cluster.workloads.iter().map(|(id, _)| id));
    context.notify(Notification::FirstAttemptsEnded);
    true
}
