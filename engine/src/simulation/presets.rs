//! Ready-made clusters, and the generator.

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
    /// Reads `--cluster`: a preset's name, or a recipe such as `3x2x4`.
    pub fn named(name: &str) -> Self {
        match name.split('x').map(str::parse::<u32>).collect::<Result<Vec<_>, _>>().as_deref() {
            Ok(&[zones, racks_per_zone, nodes_per_rack]) => {
                Self::Generated(Recipe { zones, racks_per_zone, nodes_per_rack })
            }
            _ => Self::Preset(name.into()),
        }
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
                        "{meant}The presets are {}, and ZONESxRACKSxNODES generates one.",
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

impl Recipe {
    pub fn check(self) -> Result<(), Box<Diagnostic>> {
        let Self { zones, racks_per_zone, nodes_per_rack } = self;
        if [zones, racks_per_zone, nodes_per_rack].map(u128::from).iter().product::<u128>()
            > limits::NODES as u128
        {
            return Err(Diagnostic::past_limit("nodes", limits::NODES).into());
        }
        if racks_per_zone == 0 || nodes_per_rack == 0 || zones == 0 {
            return Err(Diagnostic::error(
                Code::InvalidValue,
                "A generated cluster needs at least one zone, rack and node.",
            )
            .into());
        }
        Ok(())
    }

    fn yaml(self) -> Result<String, Box<Diagnostic>> {
        self.check()?;
        let Self { zones, racks_per_zone, nodes_per_rack } = self;
        let padded =
            |number: u32, most: u32| format!("{number:0width$}", width = most.to_string().len());
        let mut nodes = Vec::new();
        for zone in (0..zones).map(zone_letters) {
            for rack in
                (1..=racks_per_zone).map(|rack| format!("{zone}{}", padded(rack, racks_per_zone)))
            {
                for node in 1..=nodes_per_rack {
                    let name = if nodes_per_rack == 1 {
                        format!("gpu-{rack}")
                    } else {
                        format!("gpu-{rack}-{}", padded(node, nodes_per_rack))
                    };
                    nodes.push(h100_node(&name, &format!("zone-{zone}"), &format!("rack-{rack}")));
                }
            }
        }
        Ok(nodes.join("---\n"))
    }
}

/// A node like those of the default preset. The names must need no quotes.
pub fn h100_node(name: &str, zone: &str, rack: &str) -> String {
    use keys::{GPU, GPU_PRODUCT, HOSTNAME, RACK, REGION, ZONE};
    format!(
        "apiVersion: v1
kind: Node
metadata:
  name: {name}
  labels:
    {HOSTNAME}: {name}
    {REGION}: region-1
    {ZONE}: {zone}
    {RACK}: {rack}
    kubernetes.io/os: linux
    kubernetes.io/arch: amd64
    {GPU_PRODUCT}: H100-SXM
status:
  allocatable:
    cpu: '192'
    memory: 2Ti
    ephemeral-storage: 900Gi
    pods: '110'
    {GPU}: '8'
"
    )
}
