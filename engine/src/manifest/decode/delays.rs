//! How long a container's probes and preStop hook make its pod wait.

use super::At;
use crate::manifest::Tree;
use crate::model::{Delays, Span};

const SHELLS: [&str; 5] = ["sh", "bash", "ash", "dash", "zsh"];

pub fn read(container: At) -> Delays {
    let initial_delay = |probe| container.dig(&[probe, "initialDelaySeconds"]).count_or(0);
    let hook = container.dig(&["lifecycle", "preStop"]);
    let pre_stop = match hook.dig(&["sleep", "seconds"]).present() {
        Some(seconds) => seconds.count_or(0),
        None => sleep_in_command(hook),
    };
    Delays {
        startup: initial_delay("startupProbe"),
        readiness: initial_delay("readinessProbe"),
        pre_stop,
    }
}

/// A command is free text, so a link holds only its seconds.
fn sleep_in_command(hook: At) -> u32 {
    let Some(seconds) = hook.tree().and_then(pre_stop_seconds) else { return 0 };
    let map = |key, value| Tree::map([(key, value)], Span::NOWHERE);
    hook.share_as(|| map("sleep", map("seconds", Tree::plain(seconds, Span::NOWHERE))));
    seconds
}

/// How long the command of a `preStop` hook sleeps.
pub fn pre_stop_seconds(hook: &Tree) -> Option<u32> {
    let command = hook.dig(&["exec", "command"])?.items();
    let words: Vec<_> = command.iter().filter_map(Tree::as_str).collect();
    let seconds = match words[..] {
        [shell, flags, script, ..] if SHELLS.contains(&program(shell)) && flags.ends_with('c') => {
            sleep_of_script(script)
        }
        _ => sleep_of(&words),
    };
    seconds.map(|seconds| seconds.ceil() as u32)
}

/// Leaves out the bodies of loops and conditions, since those run an unknown number of times.
fn sleep_of_script(script: &str) -> Option<f64> {
    let (mut depth, mut total) = (0u32, None);
    for command in script.split([';', '&', '|', '\n']) {
        let words: Vec<_> = command.split_whitespace().collect();
        match words.first() {
            Some(&("while" | "until" | "for" | "if")) => depth += 1,
            Some(&("done" | "fi")) => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            _ => total = sleep_of(&words).map(|own| own + total.unwrap_or(0.0)).or(total),
        }
    }
    total
}

fn sleep_of(words: &[&str]) -> Option<f64> {
    let [name, time, ..] = *words else { return None };
    let units = [('s', 1.0), ('m', 60.0), ('h', 3600.0)];
    let in_unit =
        units.iter().find_map(|(unit, seconds)| Some((time.strip_suffix(*unit)?, seconds)));
    let (number, unit) = in_unit.unwrap_or((time, &1.0));
    number.parse::<f64>().ok().filter(|_| program(name) == "sleep").map(|number| number * unit)
}

fn program(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Span;

    #[test]
    fn a_command_sleeps_as_long_as_its_plain_sleeps_add_up_to() {
        let cases: [(&[&str], _); 7] = [
            (&["sleep", "15"], Some(15)),
            (&["/bin/sleep", "2m"], Some(120)),
            (&["/bin/sh", "-c", "sleep 5 && nginx -s quit; sleep 0.5s"], Some(6)),
            (&["bash", "-ec", "sleep 3\nwhile up; do\n  sleep 1\ndone"], Some(3)),
            (&["sh", "-c", "sleep $WAIT"], None),
            (&["sh", "-c", "echo sleep 5"], None),
            (&["/drain", "30"], None),
        ];
        for (command, seconds) in cases {
            let (span, mut hook) = (Span::default(), Tree::map([], Span::default()));
            let words = command.iter().map(|word| Tree::text(*word, span));
            hook.set(&["exec", "command"], Tree::list(words.collect(), span));
            assert_eq!(pre_stop_seconds(&hook), seconds, "{command:?}");
        }
    }
}
