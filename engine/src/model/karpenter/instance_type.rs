//! A kind of machine, and where and at what price it is sold.

use super::OfferingName;
use crate::model::{Labels, Price, Resources, Text, keys};

#[derive(Clone, Debug, PartialEq)]
pub struct InstanceType {
    pub name: Text,
    /// What counts against a pool's limits.
    pub capacity: Resources,
    pub allocatable: Resources,
    pub offerings: Vec<Offering>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Offering {
    pub name: OfferingName,
    pub price: Price,
    /// Those of a node that is bought in this way.
    pub labels: Labels,
}

impl InstanceType {
    pub fn new(name: Text, capacity: Resources, overhead: &Resources) -> Self {
        let mut allocatable = capacity.clone();
        allocatable.add(overhead, -1);
        Self { name, capacity, allocatable, offerings: Vec::new() }
    }

    pub fn offer(&mut self, zone: Text, capacity_type: Text, price: Price, labels: &Labels) {
        let defaults = [("kubernetes.io/os", "linux"), ("kubernetes.io/arch", "amd64")];
        let mut labels = labels
            .clone()
            .with(keys::INSTANCE_TYPE, self.name.clone())
            .with(keys::ZONE, zone.clone())
            .with(keys::CAPACITY_TYPE, capacity_type.clone());
        for (key, value) in defaults {
            if !labels.has(key) {
                labels.set(key, value);
            }
        }
        self.offerings.push(Offering {
            name: [self.name.clone(), zone, capacity_type],
            price,
            labels,
        });
    }
}

impl Offering {
    pub fn instance_type(&self) -> &Text {
        &self.name[0]
    }

    pub fn zone(&self) -> &Text {
        &self.name[1]
    }

    pub fn capacity_type(&self) -> &Text {
        &self.name[2]
    }
}
