//! Links, scenario files and saves.

#[cfg(all(feature = "cli", not(target_arch = "wasm32")))]
mod command_line;
mod essentials;
mod files;
mod frozen;
mod links;
#[cfg(all(feature = "cli", not(target_arch = "wasm32")))]
mod pages;
mod privacy;
mod round_trip;
mod support;
