//! Webhooks and a cloud's own plugins cannot run here. But what a running pod has beyond its
//! template shows what they do, so the workload's new pods get the same.

use std::rc::Rc;

use crate::cluster::{Cluster, RevisionId};
use crate::model::{Container, PodSpec, Template, Toleration, keys};

const DEFAULT_TOLERATION_SECONDS: i64 = 300;

/// A pod from a cluster, with the template that it was made from.
#[derive(Clone)]
pub struct Sibling {
    pod: Rc<PodSpec>,
    template: Rc<Template>,
    /// The template cannot have changed since, as a ReplicaSet's or a Job's cannot. Otherwise a
    /// constraint that only the pod has may be one that the user has just removed.
    is_exact: bool,
    is_daemon: bool,
}

impl Sibling {
    /// `None` if the input does not hold the pod's template.
    pub fn new(cluster: &Cluster, revision: RevisionId, pod: &Rc<PodSpec>) -> Option<Self> {
        let revision = &cluster.revisions[revision].revision;
        let (template, workload) = (&revision.template, &cluster.workloads[revision.workload].spec);
        let is_own = !Rc::ptr_eq(&template.spec, &workload.template.spec);
        let is_known = is_own || template.fingerprint == workload.template.fingerprint;
        let fits = template.spec.containers.iter().all(|own| named(pod, own).is_some());
        (is_known && fits).then(|| Self {
            pod: pod.clone(),
            template: template.clone(),
            is_exact: is_own || workload.kind.facts().has_immutable_template,
            is_daemon: workload.kind.is_one_per_node(),
        })
    }

    /// Returns what `spec` got, in words.
    pub fn give_to(&self, spec: &mut PodSpec) -> Vec<String> {
        let mut given = Vec::new();
        self.give_tolerations(spec, &mut given);
        self.give_resources(spec, &mut given);
        for sidecar in &self.pod.containers {
            if named(&self.template.spec, sidecar).is_none() && named(spec, sidecar).is_none() {
                spec.containers.push(sidecar.clone());
                given.push(format!("the container {}", sidecar.name));
            }
        }
        if !given.is_empty() {
            spec.add_up_requests();
        }
        if spec.priority_class == self.pod.priority_class && spec.priority.is_none() {
            spec.priority = self.pod.priority;
            spec.never_preempts |= self.pod.never_preempts;
        }
        if self.is_exact {
            self.give_placement(spec, &mut given);
        }
        given
    }

    fn give_tolerations(&self, spec: &mut PodSpec, given: &mut Vec<String>) {
        let is_built_in = |own: &Toleration| match own.key.as_str() {
            key if self.is_daemon => key.starts_with("node.kubernetes.io/"),
            keys::NOT_READY | keys::UNREACHABLE => own.seconds == Some(DEFAULT_TOLERATION_SECONDS),
            _ => false,
        };
        let added = self.pod.tolerations.iter().filter(|own| !is_built_in(own));
        for toleration in added.filter(|own| !self.template.spec.tolerations.contains(own)) {
            let is_like =
                |own: &Toleration| own.key == toleration.key && own.effect == toleration.effect;
            if !spec.tolerations.iter().any(is_like) {
                spec.tolerations.push(toleration.clone());
                let key = if toleration.key.is_empty() { "every taint" } else { &toleration.key };
                given.push(format!("a toleration of {key}"));
            }
        }
    }

    /// A default, so only where neither the old template nor the new one names the resource.
    fn give_resources(&self, spec: &mut PodSpec, given: &mut Vec<String>) {
        for container in &mut spec.containers {
            let (Some(running), Some(written)) =
                (named(&self.pod, container), named(&self.template.spec, container))
            else {
                continue;
            };
            let mut own = (*container.resources).clone();
            for (name, amount) in &running.resources.requests {
                if !written.resources.requests.contains_key(name) {
                    own.requests.entry(name.clone()).or_insert(*amount);
                }
            }
            for (name, amount) in &running.resources.limits {
                if !written.resources.limits.contains_key(name)
                    && own.requests.get(name) <= Some(amount)
                {
                    own.limits.entry(name.clone()).or_insert(*amount);
                }
            }
            if own != *container.resources {
                container.resources = Rc::new(own);
                given.push(format!("default resources for {}", container.name));
            }
        }
        let is_same_class = spec.runtime_class == self.template.spec.runtime_class;
        if is_same_class && spec.overhead.is_empty() && !self.pod.overhead.is_empty() {
            spec.overhead = self.pod.overhead.clone();
            given.push("overhead".into());
        }
    }

    fn give_placement(&self, spec: &mut PodSpec, given: &mut Vec<String>) {
        let (pod, written) = (&self.pod, &self.template.spec);
        // The node that Kueue chose for one pod is not for the others.
        for added in pod.node_selector.0.iter().filter(|_| pod.topology_request.is_none()) {
            let mut own = written.node_selector.0.iter().chain(&spec.node_selector.0);
            if own.all(|own| own.key != added.key) {
                spec.node_selector.0.push(added.clone());
                given.push(format!("the node selector {added}"));
            }
        }
        if pod.node_affinity != written.node_affinity && spec.node_affinity == written.node_affinity
        {
            spec.node_affinity = pod.node_affinity.clone();
            given.push("node affinity".into());
        }
        if written.pod_terms.is_empty() && spec.pod_terms.is_empty() && !pod.pod_terms.is_empty() {
            spec.pod_terms = pod.pod_terms.clone();
            given.push("pod affinity".into());
        }
        for added in &pod.spread {
            let mut own = written.spread.iter().chain(&spec.spread);
            if own.all(|own| (&own.key, own.hard) != (&added.key, added.hard)) {
                let mut constraint = added.clone();
                // The selector holds the old pod's values of these keys, and a new pod adds its own.
                if let Some(selector) = &mut constraint.selector {
                    selector.0.retain(|own| !added.match_label_keys.contains(&own.key));
                }
                spec.spread.push(constraint);
                given.push(format!("a spread constraint over {}", added.key));
            }
        }
    }
}

fn named<'a>(spec: &'a PodSpec, like: &Container) -> Option<&'a Container> {
    spec.containers.iter().find(|own| own.name == like.name)
}
