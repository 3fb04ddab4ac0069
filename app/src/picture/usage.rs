//! How full a node is.

use leptos::prelude::*;
use skewlab::playground::{GpuCell, Usage};

/// Draws the GPUs of a node that has any, and otherwise its CPU.
pub fn usage([gpus, cpu_millis, memory_bytes]: [Usage; 3], cells: Vec<GpuCell>) -> impl IntoView {
    let mut words = format!(
        "{} of {} CPUs and {} of {} GiB requested",
        tenths(cpu_millis.used, 1000),
        tenths(cpu_millis.total, 1000),
        tenths(memory_bytes.used, 1 << 30),
        tenths(memory_bytes.total, 1 << 30),
    );
    if gpus.total > 0 {
        words = format!("{} of {} GPUs, {words}", gpus.used, gpus.total);
    }
    let (meter, label) = match gpus.total {
        ..=0 => (bar(cpu_millis).into_any(), "CPU"),
        _ if cells.is_empty() => (bar(gpus).into_any(), "GPU"),
        _ => (super::gpus::cells(&cells).into_any(), "GPU"),
    };
    view! {
        <span class="usage" data-resource=label role="img" aria-label=words.clone() title=words>
            {meter}
            <span class="unit">{label}</span>
        </span>
    }
}

fn bar(usage: Usage) -> impl IntoView {
    let percent = (usage.used.saturating_mul(100) / usage.total.max(1)).clamp(0, 100);
    view! {
        <span class="bar">
            <i style:width=format!("{percent}%")></i>
        </span>
    }
}

/// `amount / unit` to one decimal, without a trailing ".0".
fn tenths(amount: i64, unit: i64) -> String {
    match (amount / unit, amount % unit * 10 / unit) {
        (whole, 0) => whole.to_string(),
        (whole, tenth) => format!("{whole}.{tenth}"),
    }
}
