//! One program with two roles, so that what they share is downloaded once: the engine in a Web
//! Worker, and the page, which draws what the worker sends and holds no Kubernetes rule.

mod advice;
mod browser;
mod cluster;
mod commands;
mod compare;
mod diagram;
mod editor;
mod embed;
mod engine;
mod lessons;
mod picture;
mod player;
mod resilience;
mod sharing;
mod shell;
mod state;
mod ui;
mod why;
mod widgets;

use talc::cell::TalcSyncCell;
use talc::wasm::{WasmBinning, WasmGrowAndExtend};
use wasm_bindgen::JsCast;

/// Smaller than the standard allocator.
#[global_allocator]
static HEAP: TalcSyncCell<WasmGrowAndExtend, WasmBinning> =
    TalcSyncCell::new_wasm(WasmGrowAndExtend::new());

fn main() {
    console_error_panic_hook::set_once();
    match js_sys::global().dyn_into() {
        Ok(worker) => engine::serve(worker),
        Err(_) if embed::is_asked_for() => ui::mount_to_body(embed::embed),
        Err(_) => ui::mount_to_body(shell::playground),
    }
}
