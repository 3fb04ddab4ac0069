//! Deployments, ReplicaSets, StatefulSets, DaemonSets, Jobs and CronJobs.

use std::rc::Rc;

use super::at::invalid;
use super::{At, groups, metadata, pod_faults, pod_spec, selector, written};
use crate::manifest::{Scalar, Tree, Value, limits, schema, syntax};
use crate::model::{
    ClusterMetadata, Code, DeploymentSpec, Diagnostic, IntOrPercent, JobSpec, Kind, KindSpec,
    Labels, Selector, StableHash, StatefulSetSpec, Strategy, Template, UpdatePolicy, Workload,
    keys,
};

const PROGRESS_DEADLINE_SECONDS: u32 = 600;

pub fn workload(object: At, kind: Kind) -> Workload {
    let spec = object.get("spec");
    match kind {
        Kind::Deployment => deployment(object, spec),
        Kind::StatefulSet => stateful_set(object, spec),
        Kind::ReplicaSet => replicated(object, spec, KindSpec::ReplicaSet),
        Kind::DaemonSet => daemon_set(object, spec),
        Kind::Job => job(object, spec, KindSpec::Job),
        Kind::CronJob => cron_job(object, spec),
        Kind::ReplicationController => replication_controller(object, spec),
        Kind::LeaderWorkerSet => groups::leader_worker_set(object, spec),
        Kind::JobSet => groups::job_set(object, spec),
        Kind::RayCluster => groups::ray_cluster(object, spec),
        Kind::PyTorchJob => {
            groups::training_job(object, KindSpec::PyTorchJob, "pytorchReplicaSpecs")
        }
        Kind::TfJob => groups::training_job(object, KindSpec::TfJob, "tfReplicaSpecs"),
        Kind::MpiJob => groups::training_job(object, KindSpec::MpiJob, "mpiReplicaSpecs"),
        Kind::XgBoostJob => groups::training_job(object, KindSpec::XgBoostJob, "xgbReplicaSpecs"),
        Kind::PaddleJob => groups::training_job(object, KindSpec::PaddleJob, "paddleReplicaSpecs"),
        Kind::JaxJob => groups::training_job(object, KindSpec::JaxJob, "jaxReplicaSpecs"),
        Kind::VolcanoJob => groups::volcano_job(object, spec),
        Kind::Pod => unreachable!("a Pod is read as a pod, and joins a group when it is installed"),
    }
}

fn deployment(object: At, spec: At) -> Workload {
    let (strategy, deadline) = (spec.get("strategy"), spec.get("progressDeadlineSeconds"));
    let seconds = deadline.count_or(PROGRESS_DEADLINE_SECONDS);
    let own = DeploymentSpec { progress_deadline_seconds: seconds };
    let mut workload = replicated(object, spec, KindSpec::Deployment(own));
    workload.update =
        update_policy(strategy, workload.update.max_surge, workload.update.max_unavailable);
    workload.update.paused = spec.get("paused").is_true();
    check_progress_is_possible(strategy, workload.update);
    if seconds <= workload.min_ready_seconds {
        deadline.invalid(seconds, "must be greater than minReadySeconds");
    }
    workload
}

fn stateful_set(object: At, spec: At) -> Workload {
    let strategy = spec.get("updateStrategy");
    let own = StatefulSetSpec {
        parallel: spec.get("podManagementPolicy").str() == "Parallel",
        first_ordinal: spec.dig(&["ordinals", "start"]).count_or(0),
        partition: strategy.dig(&["rollingUpdate", "partition"]).count_or(0),
    };
    let mut workload = replicated(object, spec, KindSpec::StatefulSet(own));
    super::volume::claim_templates(spec, &mut workload);
    workload.update = update_policy(strategy, IntOrPercent::Count(0), IntOrPercent::Count(1));
    check_stateful_set(object, &workload);
    workload
}

fn check_stateful_set(object: At, set: &Workload) {
    if set.name.contains('.') && !metadata::is_stored(object) {
        let name = object.dig(&["metadata", "name"]);
        let diagnostic = invalid(name.path(), &set.name, "must not contain dots");
        name.report(diagnostic.repair("Simulated as written."));
    }
    let rolling = object.dig(&["spec", "updateStrategy", "rollingUpdate"]);
    if set.update.strategy == Strategy::OnDelete && rolling.exists() {
        let written = format!("{{\"Partition\":{},\"MaxUnavailable\":null}}", set.partition());
        let detail = "only allowed for updateStrategy 'RollingUpdate'";
        rolling.invalid(format_args!("{written}"), detail);
    }
}

fn daemon_set(object: At, spec: At) -> Workload {
    let strategy = spec.get("updateStrategy");
    let mut workload = replicated(object, spec, KindSpec::DaemonSet);
    workload.update = update_policy(strategy, IntOrPercent::Count(0), IntOrPercent::Count(1));
    check_progress_is_possible(strategy, workload.update);
    check_daemon_surge(strategy, workload.update);
    workload
}

fn job(object: At, spec: At, kind_spec: fn(JobSpec) -> KindSpec) -> Workload {
    let own = super::job::spec(object, spec);
    let workload = common_fields(object, spec, kind_spec(own), &["OnFailure", "Never"]);
    let mut job = Workload { failure_rules: super::job::failure_rules(spec), ..workload };
    job.replicas = job_pods(object, spec, job.kind);
    if spec.get("suspend").is_true() {
        job.queueing.suspended_replicas = std::mem::take(&mut job.replicas);
    }
    job
}

fn cron_job(object: At, spec: At) -> Workload {
    let schedule = spec.get("schedule");
    if schedule.str().is_empty() {
        schedule.report(super::required(schedule.path(), "").repair("Simulated as written."));
    }
    job(object, spec.dig(&["jobTemplate", "spec"]), KindSpec::CronJob)
}

/// Its selector is a plain map, and by default its pods' labels.
fn replication_controller(object: At, spec: At) -> Workload {
    let mut workload = common_fields(object, spec, KindSpec::ReplicationController, &["Always"]);
    workload.replicas = pod_count(spec.get("replicas"));
    workload.has_replicas = spec.get("replicas").exists();
    let own = Some(metadata::labels(spec.get("selector"))).filter(|own| !own.is_empty());
    workload.selector = Selector::of(own.as_ref().unwrap_or(&workload.template.labels));
    match workload.selector.is_empty() {
        true => spec.get("selector").required(""),
        false => check_selector(spec, &workload),
    }
    workload
}

/// A workload that keeps the pods of its selector running.
fn replicated(object: At, spec: At, kind_spec: KindSpec) -> Workload {
    let mut workload = common_fields(object, spec, kind_spec, &["Always"]);
    workload.replicas = pod_count(spec.get("replicas"));
    workload.has_replicas = spec.get("replicas").exists();
    workload.selector = selector::label_selector(spec.get("selector")).unwrap_or_default();
    check_selector(spec, &workload);
    workload
}

fn common_fields(object: At, spec: At, kind_spec: KindSpec, restart_policies: &[&str]) -> Workload {
    let (namespace, name) = metadata::namespaced_name(object);
    let template = template(spec.get("template"), kind_spec.into());
    let mut workload = Workload::new(kind_spec, namespace, name, Rc::new(template));
    written::keep(object, &mut workload);
    workload.span = object.span();
    workload.has_quorum = metadata::annotation(object, keys::QUORUM).parse().ok();
    workload.min_ready_seconds = spec.get("minReadySeconds").count_or(0);
    workload.stored = ClusterMetadata {
        owner: metadata::owner(object),
        revision: ["deployment.kubernetes.io/revision", "rollout.argoproj.io/revision"]
            .iter()
            .find_map(|key| metadata::annotation(object, key).parse().ok()),
        update_revision: object.dig(&["status", "updateRevision"]).non_empty(),
        replica_failure: metadata::condition(object, "ReplicaFailure")
            .filter(|failure| failure.get("status").str() == "True")
            .and_then(|failure| failure.get("message").non_empty()),
    };
    check_restart_policy(spec.dig(&["template", "spec", "restartPolicy"]), restart_policies);
    workload
}

pub(super) fn pod_count(field: At) -> u32 {
    let count = field.count_or(1);
    if count as usize > limits::PODS {
        field.report(Diagnostic::past_limit("pods", limits::PODS));
    }
    count
}

/// How many pods a Job runs at once, unless it is suspended.
fn job_pods(object: At, spec: At, kind: Kind) -> u32 {
    let has_ended = ["Complete", "Failed"]
        .iter()
        .filter_map(|kind| metadata::condition(object, kind))
        .any(|end| end.get("status").str() == "True");
    if has_ended || kind == Kind::CronJob && object.dig(&["spec", "suspend"]).is_true() {
        return 0;
    }
    let left = spec
        .get("completions")
        .count_or(u32::MAX)
        .saturating_sub(object.dig(&["status", "succeeded"]).count_or(0));
    pod_count(spec.get("parallelism")).min(left)
}

pub(super) fn template(at: At, kind: Kind) -> Template {
    let labels = metadata::own_labels(at);
    let (spec, lines) = pod_spec::read(at);
    let in_template = pod_faults::clashes(at.get("spec"), &spec, &Labels::default());
    let added = kind.can_roll().then_some(kind.facts().revision_key);
    let of_pods = added.iter().fold(labels.clone(), |labels, key| labels.with(*key, ""));
    let refusal = pod_faults::all(at.get("spec"), &spec, &of_pods)
        .into_iter()
        .next()
        .filter(|_| in_template.is_empty());
    let refusal = refusal.map(|(place, clash)| {
        let reason = clash.message.replacen(&format!("{}.", at.path()), "", 1);
        let message = format!(
            "The API server accepts this {} but refuses each of its pods: {reason}",
            kind.name()
        );
        place.report(Diagnostic {
            hint: clash.hint,
            path: clash.path,
            ..Diagnostic::warning(Code::PodsRefused, message)
        });
        reason.into()
    });
    in_template.into_iter().for_each(|(place, clash)| place.report(clash));
    Template {
        name: Default::default(),
        labels,
        spec: Rc::new(spec),
        lines: Rc::new(lines),
        node: at.dig(&["spec", "nodeName"]).non_empty(),
        deletion_cost: metadata::deletion_cost(at),
        fingerprint: at.tree().map(fingerprint).unwrap_or_default(),
        restarts: 0,
        written: Default::default(),
        refusal,
    }
}

/// The same whatever the order of keys, and for a Deployment's template and its ReplicaSet's.
fn fingerprint(tree: &Tree) -> StableHash {
    match &tree.value {
        Value::Null => StableHash::default(),
        Value::Scalar(_, text) => StableHash::of(text),
        Value::List(items) => items
            .iter()
            .fold(StableHash::of("[]"), |hash, item| hash.with(fingerprint(item).bits())),
        Value::Map(entries) => {
            let is_image =
                |key: &str| key == "image" && tree.has("name") && tree.str_at(&["image"]).is_some();
            let counted = entries.iter().filter(|entry| {
                !entry.tree.is_null()
                    && !is_image(&entry.key)
                    && entry.key != keys::TEMPLATE_HASH
                    && entry.key != keys::ROLLOUT_HASH
            });
            let sum = counted
                .map(|entry| fingerprint(&entry.tree).and(&entry.key).bits())
                .fold(0, u64::wrapping_add);
            StableHash::of("{}").with(sum)
        }
    }
}

fn check_restart_policy(policy: At, allowed: &[&str]) {
    if policy.exists() && !allowed.contains(&policy.str()) {
        let diagnostic = Diagnostic::error(
            Code::UnsupportedValue,
            schema::unsupported(&policy.path(), policy.str(), allowed),
        );
        policy.report(diagnostic.repair("Simulated as written."));
    }
}

fn check_selector(spec: At, workload: &Workload) {
    if workload.selector.is_empty() {
        let path = spec.get("selector").path();
        let message = format!(
            "{path}: Invalid value: {{}}: empty selector is invalid for {}",
            workload.kind.name().to_ascii_lowercase()
        );
        spec.get("selector").report(Diagnostic::error(Code::InvalidValue, message));
    } else if !workload.selector.matches(&workload.template.labels) {
        let labels = spec.dig(&["template", "metadata", "labels"]);
        let written = labels.tree().map_or("null".into(), syntax::to_json);
        let diagnostic = invalid(
            labels.path(),
            format_args!("{written}"),
            "`selector` does not match template `labels`",
        );
        labels.report(diagnostic.hint(format!("The selector asks for {}.", workload.selector)));
    }
}

/// `surge` and `unavailable` are the kind's defaults.
fn update_policy(strategy: At, surge: IntOrPercent, unavailable: IntOrPercent) -> UpdatePolicy {
    let rolling = strategy.get("rollingUpdate");
    let update = UpdatePolicy {
        strategy: match strategy.get("type").str() {
            "Recreate" => Strategy::Recreate,
            "OnDelete" => Strategy::OnDelete,
            _ => Strategy::RollingUpdate,
        },
        max_surge: int_or_percent(rolling.get("maxSurge")).unwrap_or(surge),
        max_unavailable: share(rolling.get("maxUnavailable")).unwrap_or(unavailable),
        paused: false,
    };
    if update.strategy == Strategy::Recreate && rolling.exists() {
        rolling.forbidden("may not be specified when strategy `type` is 'Recreate'");
    }
    update
}

fn check_progress_is_possible(strategy: At, update: UpdatePolicy) {
    if update.strategy != Strategy::Recreate
        && update.max_surge.is_zero()
        && update.max_unavailable.is_zero()
    {
        let field = strategy.dig(&["rollingUpdate", "maxUnavailable"]);
        invalid_int_or_percent(field, "may not be 0 when `maxSurge` is 0");
    }
}

fn check_daemon_surge(strategy: At, update: UpdatePolicy) {
    if update.strategy == Strategy::RollingUpdate
        && !update.max_surge.is_zero()
        && !update.max_unavailable.is_zero()
    {
        let field = strategy.dig(&["rollingUpdate", "maxSurge"]);
        let written = field.tree().map(syntax::to_json).unwrap_or_default();
        let detail = "may not be set when maxUnavailable is non-zero";
        field.report(
            invalid(field.path(), format_args!("{written}"), detail)
                .hint("maxUnavailable is 1 by default. Set it to 0."),
        );
    }
}

fn invalid_int_or_percent(field: At, detail: &str) {
    field
        .invalid(format_args!("{}", field.tree().map(syntax::to_json).unwrap_or_default()), detail);
}

pub(super) fn int_or_percent(field: At) -> Option<IntOrPercent> {
    let Value::Scalar(Scalar::Text, text) = &field.tree()?.value else {
        return Some(IntOrPercent::Count(field.count_or(0)));
    };
    let digits =
        text.strip_suffix('%').filter(|digits| digits.bytes().all(|byte| byte.is_ascii_digit()));
    let percent = digits.and_then(|digits| digits.parse().ok());
    if percent.is_none() {
        let detail = "a valid percent string must be a numeric string followed by an ending '%' (e.g. '1%',  or \
            '93%', regex used for validation is '[0-9]+%')";
        field.report(
            invalid(field.path(), text, detail)
                .hint("Write a count without quotes, or a percentage such as 25%."),
        );
    }
    percent.map(IntOrPercent::Percent)
}

/// A count or percentage that cannot be more than the whole.
pub fn share(field: At) -> Option<IntOrPercent> {
    let int_or_percent = int_or_percent(field)?;
    if matches!(int_or_percent, IntOrPercent::Percent(101..)) {
        invalid_int_or_percent(field, "must not be greater than 100%");
    }
    Some(int_or_percent)
}
