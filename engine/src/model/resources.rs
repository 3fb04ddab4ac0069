use std::collections::BTreeMap;

use super::{Quantity, Text, keys};

/// Exact amounts by resource name, as a manifest lists them.
pub type ResourceList = BTreeMap<Text, Quantity>;

/// Rounded amounts, as the scheduler adds them up: CPU in millicores, the rest in whole units.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Resources {
    pub cpu: i64,
    pub memory: i64,
    pub pods: i64,
    others: Vec<(Text, i64)>,
}

/// A resource's name, told apart once so that reading the usual amounts compares no text.
#[derive(Clone, Debug)]
pub enum ResourceName {
    Cpu,
    Memory,
    Other(Text),
}

impl ResourceName {
    pub fn new(name: &str) -> Self {
        match name {
            keys::CPU => Self::Cpu,
            keys::MEMORY => Self::Memory,
            _ => Self::Other(name.into()),
        }
    }

    pub fn as_str(&self) -> &str {
        match self {
            Self::Cpu => keys::CPU,
            Self::Memory => keys::MEMORY,
            Self::Other(name) => name,
        }
    }

    #[inline(always)]
    pub fn amount_in(&self, resources: &Resources) -> i64 {
        match self {
            Self::Cpu => resources.cpu,
            Self::Memory => resources.memory,
            Self::Other(name) => resources.get(name),
        }
    }
}

impl Resources {
    pub fn of(list: &ResourceList) -> Self {
        let mut resources = Self::default();
        for (name, amount) in list {
            *resources.slot(name) = Self::amount(name, *amount);
        }
        resources
    }

    pub fn amount(name: &str, quantity: Quantity) -> i64 {
        if name == keys::CPU { quantity.millis() } else { quantity.units() }
    }

    pub fn get(&self, name: &str) -> i64 {
        // Bytes are compared in place, where a `str` would call memcmp in wasm.
        match name.as_bytes() {
            b"cpu" => self.cpu,
            b"memory" => self.memory,
            b"pods" => self.pods,
            _ => self.others.iter().find(|(held, _)| held == name).map_or(0, |(_, amount)| *amount),
        }
    }

    /// The amounts above zero.
    pub fn iter(&self) -> impl Iterator<Item = (&str, i64)> {
        let others = self.others.iter().map(|(name, amount)| (name.as_str(), *amount));
        let all = [(keys::CPU, self.cpu), (keys::MEMORY, self.memory)].into_iter().chain(others);
        all.chain([(keys::PODS, self.pods)]).filter(|(_, amount)| *amount > 0)
    }

    /// Adds `other` once for a `sign` of 1, and takes it away for -1. Absurd amounts wrap, as in
    /// Go, so that taking away always undoes adding.
    pub fn add(&mut self, other: &Self, sign: i64) {
        self.cpu = self.cpu.wrapping_add(other.cpu.max(0) * sign);
        self.memory = self.memory.wrapping_add(other.memory.max(0) * sign);
        self.pods = self.pods.wrapping_add(other.pods.max(0) * sign);
        for (name, amount) in other.others.iter().filter(|(_, amount)| *amount > 0) {
            let slot = self.slot(name);
            *slot = slot.wrapping_add(amount * sign);
        }
    }

    fn slot(&mut self, name: &str) -> &mut i64 {
        match name {
            keys::CPU => &mut self.cpu,
            keys::MEMORY => &mut self.memory,
            keys::PODS => &mut self.pods,
            _ => {
                let index = self.others.iter().position(|(held, _)| held == name);
                let index = index.unwrap_or_else(|| {
                    self.others.push((name.into(), 0));
                    self.others.len() - 1
                });
                &mut self.others[index].1
            }
        }
    }
}

/// A resource that a device plugin or an operator adds, such as a GPU.
pub fn is_extended(name: &str) -> bool {
    name.contains('/') && !name.contains("kubernetes.io/")
}

/// An amount from `Resources` as people write it.
pub fn amount_text(name: &str, amount: i64) -> String {
    match name {
        keys::CPU => Quantity::from_millis(amount).to_string(),
        _ => Quantity::from_units(amount).to_string(),
    }
}
