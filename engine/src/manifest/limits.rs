//! How much input is taken. `docs/limits.md` states the same numbers.

pub const INPUT_BYTES: usize = 256 << 20;
/// YAML in braces is read whole, unlike JSON and block YAML.
pub const FLOW_YAML_BYTES: usize = 16 << 20;
pub const DEPTH: usize = 100;
/// In one object, and in all that the aliases of one input expand to.
pub const VALUES: usize = 1_000_000;
/// Entries in one list or map that bears on placement.
pub const ENTRIES: usize = 1000;
/// Shards, node sets and the like.
pub const WORKLOADS_OF_A_RESOURCE: usize = 100;
pub const NODES: usize = 10_000;
pub const NODE_GROUPS: usize = 200;
pub const PODS: usize = 200_000;
/// With surge and terminating pods.
pub const PODS_AT_ONCE: usize = 300_000;
pub const STEPS: usize = 2_000_000;
pub const COMMANDS: usize = 1000;
/// How many times the shortest `expireAfter` one `sleep` may last.
pub const LIFETIMES: i64 = 20;
