//! The page. It draws what the engine's worker sends and holds no Kubernetes rule.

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
mod why;
mod widgets;

fn main() {
    console_error_panic_hook::set_once();
    leptos::mount::mount_to_body(if embed::is_asked_for() {
        embed::embed
    } else {
        shell::playground
    });
}
