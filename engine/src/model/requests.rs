//! What a pod asks for in all, from what its containers ask for.

use super::{PodSpec, Quantity, ResourceList, Resources, keys};

/// What a container that names no CPU or memory counts for in NodeResourcesFit's score.
const STAND_INS: [(&str, Quantity); 2] =
    [(keys::CPU, Quantity::from_millis(100)), (keys::MEMORY, Quantity::from_units(200 << 20))];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ContainerRole {
    Regular,
    Init,
    /// An init container that keeps running.
    Sidecar,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Requests {
    /// For the filter and for BalancedAllocation.
    pub real: Resources,
    /// With stand-ins, while the pod is on a node.
    pub scored_on_node: Resources,
    /// With stand-ins, while the pod is being placed. Upstream ignores pod-level requests here.
    pub scored_incoming: Resources,
}

/// A `resources` field, with missing requests already taken from the limits.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ResourceRequirements {
    pub requests: ResourceList,
    pub limits: ResourceList,
}

impl PodSpec {
    /// Sets `requests` from the resources of the containers and of the pod, and its overhead.
    pub fn add_up_requests(&mut self) {
        self.requests = self.resource_fields(|own| &own.requests).total();
    }

    /// Overhead counts only for a resource that has a limit.
    pub fn total_limits(&self) -> Resources {
        let mut fields = self.resource_fields(|own| &own.limits);
        let limited = fields.of_containers(&[]);
        fields
            .overhead
            .retain(|name, _| limited.contains_key(name) || fields.pod_level.contains_key(name));
        fields.total().real
    }

    pub fn resource_fields(
        &self,
        list: fn(&ResourceRequirements) -> &ResourceList,
    ) -> ResourceFields {
        let containers = self.containers.iter().map(|own| (own.role, list(&own.resources).clone()));
        ResourceFields {
            containers: containers.collect(),
            pod_level: list(&self.resources).clone(),
            overhead: self.overhead.clone(),
        }
    }
}

/// A pod's resource fields, with requests already defaulted from limits.
#[derive(Default)]
pub struct ResourceFields {
    pub containers: Vec<(ContainerRole, ResourceList)>,
    pub pod_level: ResourceList,
    pub overhead: ResourceList,
}

impl ResourceFields {
    pub fn total(&self) -> Requests {
        let finish = |mut list: ResourceList, pod_level: &ResourceList| {
            list.extend(pod_level.clone());
            add(&mut list, &self.overhead);
            Resources::of(&list)
        };
        let (plain, padded) = (self.of_containers(&[]), self.of_containers(&STAND_INS));
        let on_node = if self.pod_level.is_empty() {
            padded.clone()
        } else {
            let requested_nowhere = |(name, _): &(&str, Quantity)| !plain.contains_key(*name);
            self.of_containers(&STAND_INS.into_iter().filter(requested_nowhere).collect::<Vec<_>>())
        };
        Requests {
            real: finish(plain, &self.pod_level),
            scored_on_node: finish(on_node, &self.pod_level),
            scored_incoming: finish(padded, &ResourceList::new()),
        }
    }

    /// max(regular + sidecars, each init container + the sidecars before it)
    pub fn of_containers(&self, stand_ins: &[(&str, Quantity)]) -> ResourceList {
        let [mut steady, mut sidecars, mut peak] = [(); 3].map(|()| ResourceList::new());
        for (role, listed) in &self.containers {
            let mut asked = listed.clone();
            for (name, amount) in stand_ins {
                asked.entry((*name).into()).or_insert(*amount);
            }
            match role {
                ContainerRole::Regular => add(&mut steady, &asked),
                ContainerRole::Sidecar => add(&mut sidecars, &asked),
                ContainerRole::Init => {
                    add(&mut asked, &sidecars);
                    raise(&mut peak, &asked);
                }
            }
        }
        add(&mut steady, &sidecars);
        raise(&mut steady, &peak);
        steady
    }
}

fn add(sum: &mut ResourceList, list: &ResourceList) {
    for (name, amount) in list {
        let held = sum.entry(name.clone()).or_default();
        *held = held.plus(*amount);
    }
}

/// Makes each amount at least what `list` has.
pub fn raise(most: &mut ResourceList, list: &ResourceList) {
    for (name, amount) in list {
        let held = most.entry(name.clone()).or_default();
        *held = (*held).max(*amount);
    }
}
