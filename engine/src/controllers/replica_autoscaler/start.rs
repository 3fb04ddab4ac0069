//! What autoscalers do to the input before anything runs.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use crate::controllers::Context;
use crate::model::{Code, Diagnostic, Kind, Owner, ReplicaAutoscaler, Workload, words};

/// Kubernetes first makes the written count, or 1, and corrects it within 15 s. A run skips that.
pub fn start_within_bounds(context: &mut Context, workloads: &mut [Workload]) {
    let autoscalers = &context.cluster.referenced.replica_autoscalers;
    for workload in workloads {
        let Some(autoscaler) = autoscalers.of(workload) else { continue };
        let (written, bounded) = (workload.replicas, autoscaler.bounded(workload.replicas));
        workload.replicas = bounded;
        if workload.has_replicas && written != bounded {
            let message = format!(
                "{} starts with {}, not {written}, because of its {}.",
                workload.name,
                words::count(bounded, "replica"),
                autoscaler.kind()
            );
            let note = Diagnostic::note(Code::Assumed, message)
                .hint("Leave out `replicas`, since each apply sets the count back to it.");
            context.diagnostics.add(note.at(autoscaler.span));
        }
    }
}

/// Names each autoscaler that scales nothing here.
pub fn warn_of_idle_autoscalers(context: &mut Context) {
    let autoscalers = &context.cluster.referenced.replica_autoscalers;
    let mut with_target = FxHashSet::default();
    for (_, live) in context.cluster.workloads.iter() {
        with_target.extend(autoscalers.all_of(&live.spec).map(Rc::as_ptr));
        let mut own = autoscalers.all_of(&live.spec).filter(|own| !own.is_made_by_keda);
        if let Some((first, second)) = own.next().zip(own.next()) {
            let what = format!("A second autoscaler for {}", live.spec.name);
            let instead = format!("only the {} {} scales it", first.kind(), first.name);
            let warning = Diagnostic::not_simulated(what, &instead)
                .hint("Kubernetes stops both, with the reason AmbiguousSelector. Keep one.");
            context.diagnostics.add(warning.at(second.span));
        }
    }
    let idle = autoscalers.iter().filter(|own| !with_target.contains(&Rc::as_ptr(own)));
    context.diagnostics.extend(idle.map(|own| without_target(own).at(own.span)));
}

fn without_target(autoscaler: &ReplicaAutoscaler) -> Diagnostic {
    let (own_kind, Owner { kind, name }) = (autoscaler.kind(), &autoscaler.target);
    if !Kind::all().any(|known| known.can_scale() && known.name() == kind) {
        let what = format!("A {own_kind} that scales a {kind}");
        return Diagnostic::not_simulated(what, "it changes no replica count");
    }
    let message = format!(
        "{own_kind} {} scales {kind} {name}, which the input lacks in the namespace {}.",
        autoscaler.name, autoscaler.namespace
    );
    Diagnostic::warning(Code::MissingObject, message)
}
