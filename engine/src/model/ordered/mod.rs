//! Sorting, and maps and sets in the order of their keys.
//!
//! The standard library compiles its sort and its B-trees anew for each type, which would add a
//! sixth to the engine's wasm. These order indexes instead, through one copy of the code.

mod map;
mod ranking;
mod set;
mod sort;

pub use map::OrderedMap;
pub use set::OrderedSet;
pub use sort::Order;
