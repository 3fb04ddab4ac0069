//! Containers, with their resources and host ports.

use std::rc::Rc;

use super::at::invalid;
use super::{At, delays};
use crate::manifest::schema;
use crate::model::{
    Code, Container, ContainerRole, Diagnostic, HostPort, PodSpec, Quantity, ResourceList,
    ResourceRequirements, is_extended, keys, names, raise, words,
};

/// `status` is the pod's, in which a resize under way shows.
pub fn read(spec: At, status: At, into: &mut PodSpec) {
    into.overhead = resource_list(spec.get("overhead"));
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
            let (mut requests, limits) = requirements(container.get("resources"));
            for (resource, limit) in &limits {
                requests.entry(resource.clone()).or_insert(*limit);
            }
            if role != ContainerRole::Init {
                for live in
                    status.get(statuses).items().filter(|live| live.get("name").str() == name.str())
                {
                    raise(&mut requests, &resource_list(live.dig(&["resources", "requests"])));
                    raise(&mut requests, &resource_list(live.get("allocatedResources")));
                }
                let ports = container.get("ports").items();
                into.host_ports.extend(ports.filter_map(|port| host_port(port, into.host_network)));
            }
            into.containers.push(Container {
                name: name.text(),
                image: container.get("image").text(),
                role,
                resources: Rc::new(ResourceRequirements { requests, limits }),
                delays: delays::read(container),
            });
        }
    }
    if !into.host_ports.is_empty() {
        check_host_ports(spec, into.host_network);
    }
    if let Some(resources) = spec.get("resources").present() {
        read_pod_level(resources, into);
    }
    into.add_up_requests();
}

/// With any pod-level limit, a missing request is the containers' total or else the limit.
fn read_pod_level(resources: At, into: &mut PodSpec) {
    let (mut requests, mut limits) = requirements(resources);
    move_to_container(resources, into);
    for list in [&mut requests, &mut limits] {
        list.retain(|name, _| is_pod_level(name));
    }
    let mut totals = into.resource_fields(|own| &own.requests).of_containers(&[]);
    totals.retain(|name, _| is_pod_level(name));
    for (name, total) in &totals {
        if let Some(request) = requests.get(name).filter(|request| *request < total) {
            let (field, detail) = (
                resources.get("requests"),
                format!("must be greater than or equal to aggregate container requests of {total}"),
            );
            field.report(invalid(
                format!("{}[{name}]", field.path()),
                request.to_string(),
                &detail,
            ));
        }
    }
    let regular = into.containers.iter().filter(|own| own.role == ContainerRole::Regular);
    for (index, container) in regular.enumerate() {
        for (name, own) in &container.resources.limits {
            if let Some(limit) = limits.get(name).filter(|limit| *limit < own) {
                resources.report(invalid(
                    format!("{}.containers[{index}][{name}].limits", resources.path()),
                    own.to_string(),
                    &format!("must be less than or equal to pod limits of {limit}"),
                ));
            }
        }
    }
    if !limits.is_empty() {
        for (resource, amount) in totals.into_iter().chain(limits.clone()) {
            requests.entry(resource).or_insert(amount);
        }
    }
    into.resources = ResourceRequirements { requests, limits };
}

fn is_pod_level(resource: &str) -> bool {
    resource == keys::CPU || resource == keys::MEMORY || resource.starts_with("hugepages-")
}

/// Refuses what only a container can ask for, such as a GPU, and gives it to the first one.
fn move_to_container(resources: At, into: &mut PodSpec) {
    let Some(container) = into.containers.first_mut() else { return };
    for field in ["requests", "limits"] {
        let list = resources.get(field);
        for (name, value) in list.entries().filter(|(name, _)| !is_pod_level(name)) {
            let path = format!("{}[{name}]", list.path());
            let message =
                schema::unsupported(&path, name, &[keys::CPU, "hugepages-", keys::MEMORY]);
            value.report(
                Diagnostic::error(Code::UnsupportedValue, message)
                    .path(path)
                    .hint(format!("For {name}, resources belongs under a container."))
                    .repair(format!("Simulated with {name} in the container {}.", container.name)),
            );
            if let Some(amount) =
                Quantity::parse(value.str().trim()).ok().filter(|own| !own.is_negative())
            {
                let own = Rc::make_mut(&mut container.resources);
                own.requests.entry(name.clone()).or_insert(amount);
                if field == "limits" {
                    own.limits.entry(name.clone()).or_insert(amount);
                }
            }
        }
    }
}

/// The API server compares only the regular containers' ports with each other.
fn check_host_ports(spec: At, host_network: bool) {
    let mut taken = Vec::new();
    for port in spec.get("containers").items().flat_map(|container| container.get("ports").items())
    {
        let field = port.get("hostPort");
        let Some(number) = field.integer().filter(|number| *number != 0) else { continue };
        if host_network && port.get("containerPort").integer() != Some(number) {
            field.invalid(number, "must match `containerPort` when `hostNetwork` is true");
        }
        let protocol = port.get("protocol").non_empty().unwrap_or_else(|| "TCP".into());
        let address = format!("{protocol}/{}/{number}", port.get("hostIP").str());
        if taken.contains(&address) {
            field.duplicate(field.path(), &address);
        }
        taken.push(address);
    }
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
