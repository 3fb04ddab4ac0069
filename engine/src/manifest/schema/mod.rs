//! The API server's strict decoding: known fields of the right types, with repairs where the
//! intent is plain.

mod cluster_autoscaler;
mod coerce;
mod conform;
mod groups;
mod karpenter;
mod kueue;
mod objects;
mod placement;
mod pod;
mod replica_autoscalers;

pub use cluster_autoscaler::*;
pub use coerce::{as_constraint_list, unsupported};
pub use conform::conform;
pub use groups::of_group_kind;
pub use karpenter::{INSTANCE_TYPE, NODE_POOL};
pub use kueue::*;
pub use objects::*;
pub use pod::*;
pub use replica_autoscalers::*;

#[derive(Clone, Copy)]
pub enum Type {
    Text,
    Int32,
    Int64,
    Bool,
    Quantity,
    IntOrText,
    Choice(&'static [&'static str]),
    TextMap,
    QuantityMap,
    List(&'static Type),
    Object(&'static Struct),
}

pub struct Struct {
    /// Upstream's name, which its errors use.
    pub name: &'static str,
    pub fields: &'static [(&'static str, Type)],
    /// Valid fields whose contents are not checked, separated by spaces.
    pub others: &'static str,
}

impl Struct {
    pub fn field(&self, key: &str) -> Option<Type> {
        self.fields.iter().find(|(name, _)| *name == key).map(|(_, kind)| *kind)
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.fields.iter().map(|(name, _)| *name).chain(self.others.split_ascii_whitespace())
    }

    pub fn knows(&self, key: &str) -> bool {
        self.names().any(|name| name == key)
    }
}

/// Declares one `Struct`.
macro_rules! structure {
    ($constant:ident = $name:literal { $($field:literal: $kind:expr),* $(,)? } $others:literal) => {
        pub static $constant: super::Struct =
            super::Struct { name: $name, fields: &[$(($field, $kind)),*], others: $others };
    };
}
use structure;

/// Declares a kind that has only metadata, a spec and a status.
macro_rules! object {
    ($constant:ident = $name:literal with $spec:ident) => {
        structure!($constant = $name { "metadata": Object(&METADATA), "spec": Object(&$spec) } "apiVersion kind status");
    };
}
use object;
