//! One program with two roles, so that what they share is downloaded once: the engine in a Web
//! Worker, and the page, which draws what the worker sends and holds no Kubernetes rule.
//!
//! The order is widgets, then state, then one folder a feature, then the shell.
//! `tests/browser/modules.spec.ts` lists it in full and checks it.

mod advice;
mod browser;
mod checklist;
mod cluster;
mod commands;
mod compare;
mod diagram;
mod editor;
mod engine;
mod lessons;
mod picture;
mod player;
mod resilience;
mod sharing;
mod shell;
mod state;
mod why;
mod widgets;

use wasm_bindgen::JsCast;

fn main() {
    console_error_panic_hook::set_once();
    match js_sys::global().dyn_into() {
        Ok(worker) => engine::serve(worker),
        Err(_) => shell::mount(),
    }
}
