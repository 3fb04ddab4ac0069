//! Fills in the required fields that an object lacks, and says so.

use super::fragment::asks_for_device;
use super::{ASSUMED_REPLICAS, SPREAD};
use crate::manifest::decode::{invalid, required};
use crate::manifest::{Tree, schema};
use crate::model::{Code, Diagnostic, Diagnostics, Labels, Span, Text, keys, names, words};

/// Decides whether a gap is a fault or only to be expected.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It has a kind, so the API server would judge it as it stands.
    Object,
    Fragment,
    /// Helm values or an unknown resource, from which a program makes the real object.
    Chart,
    /// The resource of an operator whose labels and defaults are known.
    Operator,
}

pub struct Filler<'a> {
    pub origin: Origin,
    pub diagnostics: &'a mut Diagnostics,
    /// Whether anything was filled in.
    pub changed: bool,
}

impl Filler<'_> {
    /// `error` is the API server's answer to the gap.
    fn assume(&mut self, error: Diagnostic, span: Span, assumption: String) {
        match self.origin {
            Origin::Object => self.report(error.at(span).repair(assumption)),
            _ => self.note(span, assumption),
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.changed = true;
        self.diagnostics.add(diagnostic);
    }

    pub fn note(&mut self, span: Span, assumption: String) {
        self.report(Diagnostic::note(Code::Assumed, assumption).at(span));
    }

    pub fn name(&mut self, object: &mut Tree, name: &str) {
        if object.str_at(&["metadata", "name"]).is_none_or(str::is_empty)
            && object.dig(&["metadata", "generateName"]).is_none()
        {
            if self.origin == Origin::Object {
                let error = required("metadata.name".into(), "name or generateName is required");
                self.assume(error, object.nearest_span(&["metadata"]), format!("Named {name}."));
            }
            object.set_text(&["metadata", "name"], name);
        }
    }

    /// The name that a workload's own selectors suggest.
    pub fn suggested_name(object: &Tree) -> Option<String> {
        let template = object.dig(&["spec", "template"])?;
        let own = template.dig(&["metadata", "labels"]).map(Tree::to_labels);
        let labels =
            own.unwrap_or_else(|| template.get("spec").map(selected_labels).unwrap_or_default());
        ["app", "app.kubernetes.io/name", "name"]
            .iter()
            .find_map(|key| names::slug(labels.get(key)?))
    }

    /// For the kinds that have a selector. Returns the workloads that the object stands for.
    pub fn workload(&mut self, mut object: Tree, counts_replicas: bool) -> Vec<Tree> {
        let labels_were_given = object.dig(&["spec", "template", "metadata", "labels"]).is_some();
        let has_containers = object.dig(&["spec", "template", "spec", "containers"]).is_some();
        let is_partial = self.origin != Origin::Object
            || object.dig(&["spec", "selector"]).is_none()
            || !has_containers;
        if is_partial && counts_replicas && object.dig(&["spec", "replicas"]).is_none() {
            let span = object.nearest_span(&["spec"]);
            object.set(&["spec", "replicas"], Tree::plain(ASSUMED_REPLICAS, span));
            self.note(span, format!("No replica count is given, so there are {ASSUMED_REPLICAS}."));
        }
        self.labels_and_selector(&mut object);
        self.pod(&mut object, &["spec", "template"]);
        if labels_were_given && matches!(self.origin, Origin::Object | Origin::Operator) {
            vec![object]
        } else {
            self.split_by_label_keys(object)
        }
    }

    fn labels_and_selector(&mut self, object: &mut Tree) {
        const LABELS: [&str; 4] = ["spec", "template", "metadata", "labels"];
        let selector = object.dig(&["spec", "selector"]).cloned();
        if object.dig(&LABELS).is_none_or(Tree::is_blank) {
            let mut labels =
                object.dig(&["spec", "template", "spec"]).map(selected_labels).unwrap_or_default();
            if let Some(selector) = &selector {
                labels = accepted_labels(selector);
            }
            let from = if labels.is_empty() { "" } else { ", as the selector asks" };
            if labels.is_empty() {
                labels.set("app", object.str_at(&["metadata", "name"]).unwrap_or("app"));
            }
            let error = invalid(
                LABELS.join("."),
                format_args!("null"),
                "`selector` does not match template `labels`",
            );
            let span = object.nearest_span(&LABELS);
            self.assume(error, span, format!("The pods are labelled {labels}{from}."));
            object.set(&LABELS, Tree::of_labels(&labels, span));
        }
        if selector.is_none() {
            let (labels, span) = (object.reach(&LABELS).clone(), object.nearest_span(&["spec"]));
            if self.origin == Origin::Object {
                self.assume(
                    required("spec.selector".into(), ""),
                    span,
                    format!("The selector is {}.", labels.to_labels()),
                );
            }
            object.set(&["spec", "selector", "matchLabels"], labels);
        }
    }

    /// `template` leads to a pod template, and is empty for a Pod.
    pub fn pod(&mut self, object: &mut Tree, template: &[&str]) {
        let spec_path = [template, &["spec"]].concat();
        let name = object
            .str_at(&["metadata", "name"])
            .and_then(names::slug)
            .unwrap_or_else(|| "app".into());
        let labels = object
            .dig(template)
            .and_then(|owner| owner.dig(&["metadata", "labels"]))
            .filter(|_| self.origin == Origin::Chart)
            .cloned();
        let span = object.nearest_span(&spec_path);
        let spec = object.reach(&spec_path);
        let path = || spec_path.join(".");
        if spec.get("containers").is_none_or(Tree::is_blank) {
            // A pod as a whole can ask only for CPU, memory and huge pages.
            let resources = asks_for_device(spec).then(|| spec.remove("resources")).flatten();
            let asks = if resources.is_some() { "has these resources" } else { "requests nothing" };
            self.assume(
                required(format!("{}.containers", path()), ""),
                span,
                format!("The pods have one container that {asks}."),
            );
            let mut container = Tree::map(
                [("name", Tree::text(&name, span)), ("image", Tree::text(&name, span))],
                span,
            );
            container.entries_mut().extend(resources);
            spec.set(&["containers"], Tree::list(vec![container], span));
        }
        for list in ["containers", "initContainers"] {
            for (index, container) in
                spec.get_mut(list).map_or(&mut [][..], Tree::items_mut).iter_mut().enumerate()
            {
                for field in ["name", "image"] {
                    if container.get(field).is_none_or(Tree::is_blank) {
                        let value = if index == 0 && list == "containers" {
                            name.clone()
                        } else {
                            format!("{name}-{}{index}", &list[..1])
                        };
                        if self.origin == Origin::Object {
                            let error = required(format!("{}.{list}[{index}].{field}", path()), "");
                            self.assume(
                                error,
                                container.nearest_span(&[]),
                                format!("The container's {field} is {value}."),
                            );
                        }
                        container.set_text(&[field], value);
                    }
                }
            }
        }
        for (index, constraint) in
            spec.get_mut(SPREAD).map_or(&mut [][..], Tree::items_mut).iter_mut().enumerate()
        {
            self.constraint(
                constraint,
                || format!("{}.{SPREAD}[{index}]", path()),
                labels.as_ref(),
            );
        }
    }

    /// A chart usually adds `chart_labels` as the selector.
    fn constraint(
        &mut self,
        constraint: &mut Tree,
        path: impl Fn() -> String,
        chart_labels: Option<&Tree>,
    ) {
        let span = constraint.nearest_span(&[]);
        // A value of the wrong type is null by now, and already has its error.
        if constraint.entries().iter().all(|entry| entry.key != "maxSkew")
            || !constraint.has("maxSkew") && !self.diagnostics.is_fatal()
        {
            let error = invalid(format!("{}.maxSkew", path()), 0, "must be greater than zero");
            self.assume(
                error,
                span,
                "maxSkew is required and has no default; 1 is assumed.".into(),
            );
            constraint.set(&["maxSkew"], Tree::plain(1, span));
        }
        if constraint.get("whenUnsatisfiable").is_none_or(Tree::is_blank) {
            let path = format!("{}.whenUnsatisfiable", path());
            let error = Diagnostic::error(
                Code::UnsupportedValue,
                schema::unsupported(&path, "", schema::ACTIONS),
            )
            .path(path);
            self.assume(
                error,
                span,
                "whenUnsatisfiable is required and has no default; DoNotSchedule is assumed."
                    .into(),
            );
            constraint.set_text(&["whenUnsatisfiable"], "DoNotSchedule");
        }
        if let Some(labels) = chart_labels.filter(|_| !constraint.has("labelSelector")) {
            self.note(span, "There is no labelSelector. Charts often add one, so the pods' own labels are assumed; without it, the constraint counts nothing.".into());
            constraint.set(&["labelSelector", "matchLabels"], labels.clone());
        }
    }

    /// The required fields of a Job and a CronJob. `spec` leads to the Job's.
    pub fn job(&mut self, object: &mut Tree, spec: &[&str]) {
        self.pod(object, &[spec, &["template"]].concat());
        let policy = [spec, &["template", "spec", "restartPolicy"]].concat();
        if object.dig(&policy).is_none() {
            let error = required(policy.join("."), "valid values: \"OnFailure\", \"Never\"");
            self.assume(error, object.nearest_span(&policy), "restartPolicy is Never.".into());
            object.set_text(&policy, "Never");
        }
        if spec.len() > 1 && object.dig(&["spec", "schedule"]).is_none() {
            self.assume(
                required("spec.schedule".into(), ""),
                object.nearest_span(&["spec"]),
                "It runs daily.".into(),
            );
            object.set_text(&["spec", "schedule"], "@daily");
        }
    }

    /// The required fields of each pod template in a workload whose pods have roles.
    pub fn roles(&mut self, object: &mut Tree) {
        let Some(spec) = object.get_mut("spec") else { return };
        spec.each_mut(&mut |owner| {
            for key in ["template", "leaderTemplate", "workerTemplate"] {
                // A JobSet's outer template is of a Job.
                let spec = owner.dig(&[key, "spec"]);
                if spec.is_some_and(|spec| {
                    spec.is_map() && !spec.has("template") && !spec.has("parallelism")
                }) {
                    self.pod(owner, &[key]);
                }
            }
        });
    }

    /// A key such as `tenant` shows its effect only between workloads that differ in it.
    fn split_by_label_keys(&mut self, object: Tree) -> Vec<Tree> {
        let labels = object
            .dig(&["spec", "template", "metadata", "labels"])
            .map(Tree::to_labels)
            .unwrap_or_default();
        let constraints =
            object.dig(&["spec", "template", "spec", SPREAD]).map_or(&[][..], Tree::items);
        let listed = constraints
            .iter()
            .filter_map(|constraint| constraint.get("matchLabelKeys"))
            .flat_map(Tree::items);
        let is_lacking = |key: &&Tree| {
            key.as_str().is_some_and(|key| !keys::is_added_by_controller(key) && !labels.has(key))
        };
        let lacking: Vec<_> = listed.filter(is_lacking).collect();
        let Some(first) = lacking.first() else { return vec![object] };
        let mut lacking_keys: Vec<&str> = lacking.iter().filter_map(|key| key.as_str()).collect();
        lacking_keys.sort();
        lacking_keys.dedup();
        let named = words::list(&lacking_keys);
        self.note(first.span, format!("No controller adds {named} to pods, so there are two workloads with different values of it."));
        let name = object.str_at(&["metadata", "name"]).unwrap_or_default();
        let twin = |suffix: &str| {
            let mut twin = object.clone();
            twin.set_text(&["metadata", "name"], format!("{name}-{suffix}"));
            for key in &lacking_keys {
                let value = format!(
                    "{}-{suffix}",
                    names::slug(keys::level(key)).unwrap_or_else(|| "value".into())
                );
                twin.set_text(&["spec", "template", "metadata", "labels", key], &value);
                twin.set_text(&["spec", "selector", "matchLabels", key], &value);
            }
            twin
        };
        vec![twin("a"), twin("b")]
    }
}

/// Labels that a selector accepts.
fn accepted_labels(selector: &Tree) -> Labels {
    let mut labels = selector.get("matchLabels").map(Tree::to_labels).unwrap_or_default();
    for expression in selector.get("matchExpressions").map_or(&[][..], Tree::items) {
        let first_value =
            expression.get("values").and_then(|values| values.items().first()?.as_text().cloned());
        let value = match expression.str_at(&["operator"]) {
            Some("In") => first_value,
            Some("Exists") => Some(Text::from("true")),
            _ => None,
        };
        if let Some((key, value)) =
            expression.str_at(&["key"]).zip(value).filter(|(key, _)| !labels.has(key))
        {
            labels.set(key, value);
        }
    }
    labels
}

/// Labels that make a pod match its own constraints or, without any, its own anti-affinity.
pub fn selected_labels(spec: &Tree) -> Labels {
    let constraints = spec.get(SPREAD).map_or(&[][..], Tree::items).iter();
    let lists = spec.dig(&["affinity", "podAntiAffinity"]).map_or(&[][..], Tree::entries);
    let terms = lists
        .iter()
        .flat_map(|list| list.tree.items())
        .map(|term| term.get("podAffinityTerm").unwrap_or(term));
    let mut selectors: Vec<_> =
        constraints.filter_map(|constraint| constraint.get("labelSelector")).collect();
    if selectors.is_empty() {
        selectors.extend(terms.filter_map(|term| term.get("labelSelector")).take(1));
    }
    // Where selectors disagree on a key, the first wins.
    selectors.into_iter().rev().flat_map(|selector| accepted_labels(selector).to_pairs()).collect()
}
