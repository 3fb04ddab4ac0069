use crate::cluster::Load;
use crate::model::PodSpec;
use crate::scheduler::Rejection;

pub fn filter(spec: &PodSpec, load: &Load) -> Option<Rejection> {
    let is_taken = spec
        .host_ports
        .iter()
        .any(|wanted| load.ports.iter().any(|held| held.conflicts_with(wanted)));
    is_taken.then_some(Rejection::PortTaken)
}
