//! The distribution as a Markdown table.

use crate::view::{ConstraintView, Frame, Group};

/// A backslash keeps any ASCII punctuation literal.
pub fn escaped(text: &str) -> String {
    let letter = |letter: char| match letter {
        _ if letter.is_control() => " ".into(),
        _ if letter.is_ascii_punctuation() && !"-.,/=".contains(letter) => format!("\\{letter}"),
        _ => letter.to_string(),
    };
    text.chars().map(letter).collect()
}

/// The listed domains are the fullest, besides the emptiest and the one that gains a pod.
fn unlisted_pods(constraint: &ConstraintView) -> String {
    let listed = constraint.domains.iter().filter(|domain| !domain.gains);
    let mut counts: Vec<_> = listed.map(|domain| domain.count).collect();
    counts.sort_unstable();
    match counts.get(1) {
        None | Some(0) => "0".into(),
        Some(most) => format!("at most {most} each"),
    }
}

/// A row for each domain of each constraint or, without constraints, for each group of nodes.
pub fn distribution(frame: &Frame) -> String {
    let mut rows = vec![
        "| Constraint | Domain | Pods | Skew |".to_owned(),
        "| --- | --- | ---: | ---: |".to_owned(),
    ];
    let mut add = |cells: [&str; 4]| rows.push(format!("| {} |", cells.map(escaped).join(" | ")));
    for constraint in &frame.constraints {
        let name = format!(
            "{}{}, {}",
            frame.counted_workload().map_or(String::new(), |name| format!("{name}: ")),
            constraint.level,
            if constraint.is_default && !constraint.hard {
                "soft by default".into()
            } else if constraint.hard {
                format!("maxSkew {}", constraint.max_skew)
            } else {
                "soft".into()
            }
        );
        for domain in &constraint.domains {
            add([
                &name,
                &domain.name,
                &(domain.count + u32::from(domain.gains)).to_string(),
                &domain.skew.to_string(),
            ]);
        }
        if constraint.more_domains > 0 {
            add([
                &name,
                &format!("{} more", constraint.more_domains),
                &unlisted_pods(constraint),
                "",
            ]);
        }
    }
    // Unlike a constraint's counts, these are of every workload's pods.
    let of_all = |alone| if frame.workloads.len() > 1 { "all workloads" } else { alone };
    if frame.constraints.is_empty() {
        let groups: &[Group] = if frame.root.groups.is_empty() {
            std::slice::from_ref(&frame.root)
        } else {
            &frame.root.groups
        };
        groups.iter().for_each(|group| {
            add([of_all("none"), &group.title, &group.pod_count.to_string(), ""])
        });
        let unlisted = frame.root.page.map_or(0, |page| page.total as usize - groups.len());
        if unlisted > 0 && !frame.root.groups.is_empty() {
            let pods = frame.root.pod_count - groups.iter().map(|it| it.pod_count).sum::<u32>();
            add([of_all("none"), &format!("{unlisted} more"), &pods.to_string(), ""]);
        }
    }
    let pending = frame.pending.shown.len() + frame.pending.more as usize;
    if pending > 0 {
        add([of_all(""), "Pending", &pending.to_string(), ""]);
    }
    rows.join("\n") + "\n"
}
