//! Ready-made clusters, and the generator.

use std::fmt;

use super::{ClusterSource, Recipe};
use crate::manifest::limits;
use crate::model::{Code, Diagnostic, keys, words};

pub struct Preset {
    pub name: &'static str,
    /// Node manifests under two comment lines: the title and the description.
    pub yaml: &'static str,
}

macro_rules! presets {
    ($($name:literal),*) => {
        pub const ALL: &[Preset] = &[$(Preset { name: $name, yaml: include_str!(concat!("../../presets/", $name, ".yaml")) }),*];
    };
}

presets!(
    "default",
    "h100-racks",
    "h100-queues",
    "mixed",
    "one-zone",
    "uneven-zones",
    "kubeadm",
    "eks",
    "gke",
    "eks-general",
    "gke-general"
);

impl Preset {
    /// The title and the description.
    pub fn heading(&self) -> [&'static str; 2] {
        let mut comments = self.yaml.lines().map(|line| line.trim_start_matches("# "));
        [(); 2].map(|()| comments.next().unwrap_or_default())
    }
}

impl ClusterSource {
    /// Reads `--cluster`: a preset's name, or a recipe such as `3x2x4` or `3x2-cpu`.
    pub fn named(name: &str) -> Self {
        Recipe::parse(name).map_or_else(|| Self::Preset(name.into()), Self::Generated)
    }

    /// The cluster as Node manifests.
    pub fn yaml(&self) -> Result<String, Box<Diagnostic>> {
        match self {
            Self::Unchosen => Ok(ALL[0].yaml.into()),
            Self::Nodes(yaml) => Ok(yaml.to_string()),
            Self::Generated(recipe) => recipe.yaml(),
            Self::Preset(name) => ALL
                .iter()
                .find(|preset| preset.name == name)
                .map(|preset| preset.yaml.into())
                .ok_or_else(|| {
                    let names: Vec<_> = ALL.iter().map(|preset| preset.name).collect();
                    let meant = words::nearest(name, names.iter().copied())
                        .map_or(String::new(), |meant| format!("Did you mean {meant}? "));
                    let hint = format!(
                        "{meant}The presets are {}, and ZONESxNODES or ZONESxRACKSxNODES generates one.",
                        names.join(", ")
                    );
                    Diagnostic::error(
                        Code::UnknownPreset,
                        format!("There is no cluster preset named {name:?}."),
                    )
                    .hint(hint)
                    .into()
                }),
        }
    }
}

/// a to z, then aa, ab and so on.
pub fn zone_letters(index: u32) -> String {
    let last = char::from(b'a' + (index % 26) as u8);
    if index < 26 { last.into() } else { format!("{}{last}", zone_letters(index / 26 - 1)) }
}

const WITHOUT_GPUS: &str = "-cpu";

/// As `ClusterSource::named` reads it.
impl fmt::Display for Recipe {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sizes: Vec<_> = self.sizes().map(|size| size.to_string()).collect();
        write!(out, "{}{}", sizes.join("x"), if self.has_gpus { "" } else { WITHOUT_GPUS })
    }
}

impl Recipe {
    fn parse(name: &str) -> Option<Self> {
        let sizes = name.strip_suffix(WITHOUT_GPUS).unwrap_or(name).split('x');
        let sizes: Vec<u32> = sizes.map(|size| size.parse().ok()).collect::<Option<_>>()?;
        let (zones, racks_per_zone, nodes) = match sizes[..] {
            [zones, nodes] => (zones, None, nodes),
            [zones, racks, nodes] => (zones, Some(racks), nodes),
            _ => return None,
        };
        Some(Self { zones, racks_per_zone, nodes, has_gpus: !name.ends_with(WITHOUT_GPUS) })
    }

    /// Outermost first.
    pub fn sizes(self) -> impl Iterator<Item = u32> {
        [Some(self.zones), self.racks_per_zone, Some(self.nodes)].into_iter().flatten()
    }

    pub fn check(self) -> Result<(), Box<Diagnostic>> {
        let nodes: u128 = self.sizes().map(u128::from).product();
        if nodes > limits::NODES as u128 {
            return Err(Diagnostic::past_limit("nodes", limits::NODES).into());
        }
        if nodes == 0 {
            let parts = if self.racks_per_zone.is_some() { "zone, rack" } else { "zone" };
            let message = format!("A generated cluster needs at least one {parts} and node.");
            return Err(Diagnostic::error(Code::InvalidValue, message).into());
        }
        Ok(())
    }

    fn yaml(self) -> Result<String, Box<Diagnostic>> {
        self.check()?;
        let numbers = |most: u32| {
            (1..=most)
                .map(move |number| format!("{number:0width$}", width = most.to_string().len()))
        };
        let mut nodes = Vec::new();
        for zone in (0..self.zones).map(zone_letters) {
            let mut add = |suffix: &str, rack: Option<&str>| {
                let name = format!("{}-{suffix}", if self.has_gpus { "gpu" } else { "node" });
                nodes.push(node(&name, &format!("zone-{zone}"), rack, self.has_gpus));
            };
            let Some(racks) = self.racks_per_zone else {
                numbers(self.nodes).for_each(|number| add(&format!("{zone}{number}"), None));
                continue;
            };
            for place in numbers(racks).map(|rack| format!("{zone}{rack}")) {
                let rack = format!("rack-{place}");
                for number in numbers(self.nodes) {
                    match self.nodes {
                        1 => add(&place, Some(&rack)),
                        _ => add(&format!("{place}-{number}"), Some(&rack)),
                    }
                }
            }
        }
        Ok(nodes.join("---\n"))
    }
}

/// A node like those of the default preset. The names must need no quotes.
pub fn h100_node(name: &str, zone: &str, rack: &str) -> String {
    node(name, zone, Some(rack), true)
}

fn node(name: &str, zone: &str, rack: Option<&str>, has_gpus: bool) -> String {
    use keys::{GPU, GPU_PRODUCT, HOSTNAME, RACK, REGION, ZONE};
    let line = |key: &str, value: Option<&str>| {
        value.map_or(String::new(), |value| format!("\n    {key}: {value}"))
    };
    let rack = line(RACK, rack);
    let product = line(GPU_PRODUCT, has_gpus.then_some("H100-SXM"));
    let gpus = line(GPU, has_gpus.then_some("'8'"));
    let (cpu, memory) = if has_gpus { (192, "2Ti") } else { (64, "256Gi") };
    format!(
        "apiVersion: v1
kind: Node
metadata:
  name: {name}
  labels:
    {HOSTNAME}: {name}
    {REGION}: region-1
    {ZONE}: {zone}{rack}
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64{product}
status:
  allocatable:
    cpu: '{cpu}'
    memory: {memory}
    ephemeral-storage: 900Gi
    pods: '110'{gpus}
"
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_recipe_may_have_no_racks_and_no_gpus() {
        let cases = [
            ("2x2", "gpu-a1 gpu-a2 gpu-b1 gpu-b2", false, true),
            ("2x1-cpu", "node-a1 node-b1", false, false),
            ("1x2x1", "gpu-a1 gpu-a2", true, true),
            ("1x1x2-cpu", "node-a1-1 node-a1-2", true, false),
        ];
        for (name, nodes, has_racks, has_gpus) in cases {
            assert_eq!(Recipe::parse(name).unwrap().to_string(), name);
            let yaml = ClusterSource::named(name).yaml().unwrap();
            let names: Vec<_> = yaml.lines().filter_map(|it| it.strip_prefix("  name: ")).collect();
            assert_eq!(names.join(" "), nodes);
            assert_eq!((yaml.contains(keys::RACK), yaml.contains("nvidia")), (has_racks, has_gpus));
        }
        for name in ["3", "3-cpu", "3x0", "0x2-cpu", "3x2x2x2", "9999x9999"] {
            assert!(ClusterSource::named(name).yaml().is_err(), "{name}");
        }
    }
}
