//! Common AWS machines, for a NodePool that comes without InstanceTypes. The prices are examples.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::{InstanceType, KarpenterObjects, ON_DEMAND, SPOT};
use crate::model::{Labels, Node, Operator, Price, Quantity, Resources, Text, keys};

const MACHINES: &str = include_str!("catalogue.txt");
const DEFAULT_ZONES: [&str; 3] = ["us-east-1a", "us-east-1b", "us-east-1c"];
const SPOT_SHARE: f64 = 0.4;
const DISK_GIB: i64 = 100;
const ZONE_ID: &str = "topology.k8s.aws/zone-id";
const AUTO_MODE: &str = "eks.amazonaws.com";

pub fn instance_types<'a>(
    objects: &KarpenterObjects,
    nodes: impl Iterator<Item = &'a Node>,
) -> BTreeMap<Text, Rc<InstanceType>> {
    let zones = zones(objects, nodes);
    let is_auto_mode = objects.pools.values().any(|pool| pool.node_class.0 == AUTO_MODE);
    let prefix = if is_auto_mode { AUTO_MODE } else { "karpenter.k8s.aws" };
    let rows = MACHINES.lines().filter_map(Row::parse);
    rows.map(|row| (row.name.into(), Rc::new(row.instance_type(prefix, &zones)))).collect()
}

/// Each zone with the labels that follow from it. A zone that was once offered stays so.
fn zones<'a>(
    objects: &KarpenterObjects,
    nodes: impl Iterator<Item = &'a Node>,
) -> BTreeMap<Text, Labels> {
    let mut zones = BTreeMap::new();
    let earlier = objects.offerings().map(|offering| &offering.labels);
    let mut add = |labels: &Labels| {
        if let Some(zone) = labels.get(keys::ZONE) {
            zones.entry(zone.clone()).or_insert_with(|| zone_labels(zone, labels));
        }
    };
    earlier.for_each(&mut add);
    nodes.for_each(|node| add(&node.labels));
    objects.pools.values().for_each(|pool| add(&pool.labels));
    let requirements = objects.pools.values().flat_map(|pool| &pool.requirements.0);
    let named = requirements.filter(|own| own.key == keys::ZONE && own.operator == Operator::In);
    for zone in named.flat_map(|own| &own.values) {
        add(&Labels::default().with(keys::ZONE, zone.clone()));
    }
    if zones.keys().all(|zone| DEFAULT_ZONES.contains(&zone.as_str())) {
        for zone in DEFAULT_ZONES {
            zones.entry(zone.into()).or_insert_with(|| zone_labels(zone, &Labels::default()));
        }
    }
    zones
}

/// `known` are the labels of something else in the zone.
fn zone_labels(zone: &str, known: &Labels) -> Labels {
    let in_name = zone.strip_suffix(|last: char| last.is_ascii_lowercase());
    let in_name = in_name.filter(|rest| rest.ends_with(|last: char| last.is_ascii_digit()));
    let all = [
        (keys::EBS_ZONE, Some(zone)),
        (keys::REGION, known.get(keys::REGION).map(Text::as_str).or(in_name)),
        (ZONE_ID, known.get(ZONE_ID).map(Text::as_str)),
    ];
    all.into_iter().filter_map(|(key, value)| Some((key, value?))).collect()
}

struct Row<'a> {
    name: &'a str,
    cpus: i64,
    memory_mib: i64,
    pods: i64,
    dollars: f64,
    cpu_maker: &'a str,
    /// Their number, name and memory.
    gpus: Option<(i64, &'a str, &'a str)>,
    /// Elastic Fabric Adapters.
    efas: i64,
}

impl<'a> Row<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let words: Vec<_> = line.split_whitespace().collect();
        let [name, cpus, gib, pods, dollars, cpu_maker, ref rest @ ..] = words[..] else {
            return None;
        };
        Some(Self {
            name,
            cpus: cpus.parse().ok()?,
            memory_mib: gib.parse::<i64>().ok()? << 10,
            pods: pods.parse().ok()?,
            dollars: dollars.parse().ok()?,
            cpu_maker,
            efas: rest.last().map_or(Some(0), |count| count.parse().ok())?,
            gpus: match *rest {
                [count, name, memory, _] => Some((count.parse().ok()?, name, memory)),
                _ => None,
            },
        })
    }

    fn instance_type(&self, prefix: &str, zones: &BTreeMap<Text, Labels>) -> InstanceType {
        let mut made = InstanceType::new(self.name.into(), self.capacity(), &self.overhead());
        let own = self.labels(prefix);
        for (zone, of_zone) in zones {
            let all = own.iter().chain(of_zone.iter());
            let labels = all.map(|(key, value)| (key.clone(), value.clone())).collect();
            for (capacity_type, share) in [(ON_DEMAND, 1.0), (SPOT, SPOT_SHARE)] {
                let price = Price::from_dollars(self.dollars * share);
                made.offer(zone.clone(), capacity_type.into(), price, &labels);
            }
        }
        made
    }

    /// Karpenter takes 7.5% of the memory to be lost to the hypervisor.
    fn capacity(&self) -> Resources {
        resources([
            (keys::CPU, Quantity::from_units(self.cpus)),
            (keys::MEMORY, Quantity::from_units((self.memory_mib * 925 / 1000) << 20)),
            (keys::EPHEMERAL_STORAGE, Quantity::from_units(DISK_GIB << 30)),
            (keys::PODS, Quantity::from_units(self.pods)),
            ("vpc.amazonaws.com/efa", Quantity::from_units(self.efas)),
            (keys::GPU, Quantity::from_units(self.gpus.map_or(0, |(count, ..)| count))),
        ])
    }

    /// EKS reserves 6% of the first core, 1% of the second, 0.5% of the next two and 0.25% of the
    /// rest; and 255 MiB, 11 MiB a pod, and 100 MiB as the eviction threshold.
    fn overhead(&self) -> Resources {
        let millis = 70 + 5 * (self.cpus - 2).clamp(0, 2) + 5 * (self.cpus - 4).max(0) / 2;
        resources([
            (keys::CPU, Quantity::from_millis(millis)),
            (keys::MEMORY, Quantity::from_units((355 + 11 * self.pods) << 20)),
            (keys::EPHEMERAL_STORAGE, Quantity::from_units((DISK_GIB / 10 + 1) << 30)),
        ])
    }

    fn labels(&self, prefix: &str) -> Labels {
        let (family, size) = self.name.split_once('.').unwrap_or_default();
        let mut facts = vec![
            ("category", family[..1].to_owned()),
            ("generation", family[1..2].to_owned()),
            ("family", family.into()),
            ("size", size.into()),
            ("cpu", self.cpus.to_string()),
            ("cpu-manufacturer", self.cpu_maker.into()),
            ("memory", self.memory_mib.to_string()),
            ("hypervisor", "nitro".into()),
        ];
        if let Some((count, name, memory)) = self.gpus {
            facts.extend([
                ("gpu-count", count.to_string()),
                ("gpu-name", name.into()),
                ("gpu-manufacturer", "nvidia".into()),
                ("gpu-memory", memory.into()),
            ]);
        }
        let labels =
            facts.into_iter().map(|(fact, value)| (format!("{prefix}/instance-{fact}"), value));
        let arch = if self.cpu_maker == "aws" { "arm64" } else { "amd64" };
        labels.collect::<Labels>().with("kubernetes.io/arch", arch)
    }
}

fn resources<const N: usize>(amounts: [(&str, Quantity); N]) -> Resources {
    Resources::of(&amounts.into_iter().map(|(name, amount)| (name.into(), amount)).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_is_offered_in_the_default_zones() {
        let types = instance_types(&KarpenterObjects::default(), [].into_iter());
        assert_eq!(types.len(), MACHINES.lines().count() - 1);
        assert!(types.values().all(|own| own.offerings.len() == 6));
        assert_eq!(types["m5.large"].allocatable.cpu, 1930);
        assert_eq!(types["p5.48xlarge"].allocatable.cpu, 191_450);
        assert_eq!(types["p5.48xlarge"].allocatable.get(keys::GPU), 8);
    }
}
