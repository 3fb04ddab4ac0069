//! A LimitRange's defaults and bounds. Mirrors the LimitRanger plugin's `PodMutateLimitFunc` and
//! `PodValidateLimitFunc`.

use std::rc::Rc;

use crate::model::{
    AdmissionObjects, ContainerRole, LimitRangeItem, PodSpec, ResourceList, ResourceRequirements,
    Text,
};

pub fn mutate(objects: &AdmissionObjects, namespace: &Text, spec: &mut PodSpec) {
    for item in objects.limits_in(namespace) {
        for container in &mut spec.containers {
            let own = Rc::make_mut(&mut container.resources);
            fill(&mut own.limits, &item.default_limits);
            fill(&mut own.requests, &item.default_requests);
        }
        spec.add_up_requests();
    }
}

fn fill(list: &mut ResourceList, defaults: &ResourceList) {
    for (name, amount) in defaults {
        list.entry(name.clone()).or_insert(*amount);
    }
}

pub fn validate(
    objects: &AdmissionObjects,
    namespace: &Text,
    spec: &PodSpec,
) -> Result<(), String> {
    for item in objects.limits_in(namespace) {
        check_default_limits(spec)?;
        if item.is_for_pod {
            let total = |list| {
                let fields = spec.resource_fields(list);
                fields.of_containers(&[]).into_iter().chain(fields.pod_level).collect()
            };
            let (requests, limits) = (total(|own| &own.requests), total(|own| &own.limits));
            check_bounds(item, "Pod", &ResourceRequirements { requests, limits })?;
        } else {
            let mut containers = spec.containers.iter();
            containers.try_for_each(|own| check_bounds(item, "Container", &own.resources))?;
        }
    }
    Ok(())
}

/// A default limit can be below a written request, which validation then refuses.
fn check_default_limits(spec: &PodSpec) -> Result<(), String> {
    for (list, is_regular) in [("containers", true), ("initContainers", false)] {
        let listed =
            spec.containers.iter().filter(|own| (own.role == ContainerRole::Regular) == is_regular);
        for (index, container) in listed.enumerate() {
            let ResourceRequirements { requests, limits } = &*container.resources;
            for (name, request) in requests {
                if let Some(limit) = limits.get(name).filter(|limit| *limit < request) {
                    return Err(format!(
                        "spec.{list}[{index}].resources.requests: Invalid value: \"{request}\": must be less than or equal to {name} limit of {limit}"
                    ));
                }
            }
        }
    }
    Ok(())
}

fn check_bounds(
    item: &LimitRangeItem,
    per: &str,
    own: &ResourceRequirements,
) -> Result<(), String> {
    let amounts = |name| (own.requests.get(name), own.limits.get(name));
    for (name, min) in &item.min {
        let fault = match amounts(name) {
            (None, _) => ".  No request is specified".into(),
            (Some(request), _) if request < min => format!(", but request is {request}"),
            (_, Some(limit)) if limit < min => format!(", but limit is {limit}"),
            _ => continue,
        };
        return Err(format!("minimum {name} usage per {per} is {min}{fault}"));
    }
    for (name, max) in &item.max {
        let fault = match amounts(name) {
            (_, None) => ".  No limit is specified".into(),
            (_, Some(limit)) if limit > max => format!(", but limit is {limit}"),
            (Some(request), _) if request > max => format!(", but request is {request}"),
            _ => continue,
        };
        return Err(format!("maximum {name} usage per {per} is {max}{fault}"));
    }
    for (name, most) in &item.max_ratio {
        let [request, limit] = <[_; 2]>::from(amounts(name))
            .map(|amount| amount.map_or(0, |own| i128::from(own.millis())));
        let fault = match (request, limit) {
            (0, _) => "no request is specified or request is 0".into(),
            (_, 0) => "no limit is specified or limit is 0".into(),
            _ if limit * 1000 > request * i128::from(most.millis()) => {
                format!("provided ratio is {:.6}", limit as f64 / request as f64)
            }
            _ => continue,
        };
        return Err(format!("{name} max limit to request ratio per {per} is {most}, but {fault}"));
    }
    Ok(())
}
