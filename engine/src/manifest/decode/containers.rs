//! Containers, with their resources and host ports.

use super::At;
use super::at::invalid;
use crate::model::{
    Container, ContainerRole, HostPort, PodSpec, Quantity, ResourceFields, ResourceList,
    is_extended, keys, names, raise, words,
};

/// `status` is the pod's, in which a resize under way shows.
pub fn read(spec: At, status: At, into: &mut PodSpec) {
    let mut asks = ResourceFields {
        overhead: resource_list(spec.get("overhead")),
        ..ResourceFields::default()
    };
    for (list, statuses) in
        [("containers", "containerStatuses"), ("initContainers", "initContainerStatuses")]
    {
        for container in spec.get(list).items() {
            let role = match (list, container.get("restartPolicy").str()) {
                ("containers", _) => ContainerRole::Regular,
                (_, "Always") => ContainerRole::Sidecar,
                _ => ContainerRole::Init,
            };
            let name = container.get("name");
            name.check_syntax(name, name.str(), names::dns_label);
            if into.containers.iter().any(|earlier| earlier.name == name.str()) {
                name.duplicate(name.path(), name.str());
            }
            into.containers.push(Container {
                name: name.text(),
                image: container.get("image").text(),
                role,
            });
            let (mut requests, limits) = requirements(container.get("resources"));
            for (resource, limit) in limits {
                requests.entry(resource).or_insert(limit);
            }
            if role != ContainerRole::Init {
                for live in
                    status.get(statuses).items().filter(|live| live.get("name").str() == name.str())
                {
                    raise(&mut requests, &resource_list(live.dig(&["resources", "requests"])));
                    raise(&mut requests, &resource_list(live.get("allocatedResources")));
                }
                let ports = container.get("ports").items();
                into.host_ports.extend(
                    ports.filter_map(|port| host_port(port, spec.get("hostNetwork").is_true())),
                );
            }
            asks.containers.push((role, requests));
        }
    }
    asks.pod_level = pod_level(spec.get("resources"), &asks);
    into.requests = asks.total();
}

/// With any pod-level limit, a missing request is the containers' total or else the limit.
fn pod_level(resources: At, asks: &ResourceFields) -> ResourceList {
    let (mut requests, limits) = requirements(resources);
    if !limits.is_empty() {
        for (resource, amount) in asks.of_containers(&[]).into_iter().chain(limits) {
            requests.entry(resource).or_insert(amount);
        }
    }
    requests.retain(|name, _| {
        name == keys::CPU || name == keys::MEMORY || name.starts_with("hugepages-")
    });
    requests
}

pub fn resource_list(list: At) -> ResourceList {
    let amount = |(name, value): (&crate::model::Text, At)| {
        let amount = Quantity::parse(value.str().trim()).ok()?;
        let fault = match amount {
            _ if amount.is_negative() => "must be greater than or equal to 0",
            _ if !amount.is_whole() && (is_extended(name) || name == keys::PODS) => {
                "must be an integer"
            }
            _ => return Some((name.clone(), amount)),
        };
        value.report(invalid(format!("{}[{name}]", list.path()), amount.to_string(), fault));
        None
    };
    list.entries().filter_map(amount).collect()
}

/// Requests and limits.
fn requirements(resources: At) -> (ResourceList, ResourceList) {
    let (asked, capped) = (resources.get("requests"), resources.get("limits"));
    for list in [asked, capped] {
        list.entries().for_each(|(name, value)| check_resource_name(name, value, list));
    }
    let (requests, limits) = (resource_list(asked), resource_list(capped));
    for (name, request) in &requests {
        let overcommits = !is_extended(name) && !name.starts_with("hugepages-");
        match limits.get(name) {
            Some(limit) if !overcommits && request != limit => {
                asked.invalid(
                    request.to_string(),
                    &format!("must be equal to {name} limit of {limit}"),
                );
            }
            Some(limit) if request > limit => {
                asked.invalid(
                    request.to_string(),
                    &format!("must be less than or equal to {name} limit of {limit}"),
                );
            }
            None if !overcommits
                && capped.entries().all(|(capped_name, _)| capped_name != name) =>
            {
                let diagnostic = super::at::required(
                    capped.path(),
                    "Limit must be set for non overcommitable resources",
                );
                capped.report(
                    diagnostic
                        .hint(format!("Put {name} under limits."))
                        .repair("Simulated with a limit equal to the request."),
                );
            }
            _ => {}
        }
    }
    (requests, limits)
}

fn check_resource_name(name: &str, value: At, list: At) {
    let standard = [keys::CPU, keys::MEMORY, keys::EPHEMERAL_STORAGE];
    if !standard.contains(&name) && !name.contains('/') && !name.starts_with("hugepages-") {
        let diagnostic = invalid(
            format!("{}[{name}]", list.path()),
            name,
            "must be a standard resource type or fully qualified",
        );
        let meant = words::nearest(name, standard).unwrap_or(keys::GPU);
        value.report(diagnostic.hint(format!("Did you mean {meant}?")));
    }
}

fn host_port(port: At, host_network: bool) -> Option<HostPort> {
    let own = port.get("hostPort").integer().filter(|number| *number != 0);
    let number = own.or_else(|| port.get("containerPort").integer().filter(|_| host_network))?;
    if !(1..=65535).contains(&number) {
        port.get("hostPort").invalid(number, "must be between 1 and 65535, inclusive");
    }
    Some(HostPort {
        port: number as i32,
        protocol: port.get("protocol").non_empty().unwrap_or_else(|| "TCP".into()),
        ip: port.get("hostIP").non_empty().filter(|ip| ip != "0.0.0.0"),
    })
}
