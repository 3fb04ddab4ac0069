//! A repair changes only what it names, and an error names the right line.

use fastrand::Rng;
use skewlab::playground::*;

use crate::support::*;

const EXAMPLE: &str = include_str!("../../../static/example.yaml");
const DATABASE: &str = r#"apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db # "primary"
spec:
  replicas: 3
  serviceName: db
  selector:
    matchLabels:
      app: db
  template:
    metadata:
      labels:
        app: db
    spec:
      # Keep them apart.
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
          - topologyKey: kubernetes.io/hostname # one a node
            labelSelector:
              matchLabels:
                app: db
      tolerations:
      - key: dedicated
        operator: Exists
      containers:
      - name: db
        image: "postgres:17" # it's pinned
        env:
        - name: MODE
          value: fast
"#;

fn with_line(text: &str, index: usize, change: impl Fn(&str) -> Option<String>) -> Option<String> {
    let line = |(own, line): (usize, &str)| {
        Some(if own == index { change(line)? } else { line.into() } + "\n")
    };
    text.lines().enumerate().map(line).collect()
}

fn shifted(text: &str, index: usize, shift: isize) -> Option<String> {
    with_line(text, index, |line| {
        let content = line.trim_start();
        let margin = (line.len() - content.len()).checked_add_signed(shift)?;
        (!content.starts_with('#')).then(|| " ".repeat(margin) + content)
    })
}

fn repaired(text: &str) -> String {
    Lab::new(text).edit(Edit::Complete).scenario.manifests.to_string()
}

#[test]
fn a_slip_is_repaired_in_its_own_line() {
    for (old, new) in [
        ("    spec:\n", "  spec:\n"),
        ("topologySpreadConstraints", "topologySpread"),
        ("topologySpreadConstraints", "topologySpreadConstraint"),
        ("whenUnsatisfiable: DoNotSchedule", "whenUnsatisfiable: DoNotSchedul"),
        ("maxSkew: 1", "maxskew: 1"),
        ("replicas: 6", "replicas: '6'"),
        ("kind: Deployment", "kind: Deploymnt"),
        ("labelSelector:\n          matchLabels", "labelSelector:\n        matchLabels"),
    ] {
        let slip = EXAMPLE.replacen(old, new, 1);
        assert_eq!(run(&slip, &[]).zones(), [2, 2, 2], "{new}");
        assert_eq!(repaired(&slip), EXAMPLE, "{new}");
    }
}

#[test]
fn match_labels_beside_the_selector_belongs_under_it() {
    let answer = run(&EXAMPLE.replacen("          matchLabels", "        matchLabels", 1), &[]);
    let hint = answer.with_code("unknown-field")["hint"].as_str().unwrap();
    assert!(
        hint.starts_with("matchLabels belongs under") && hint.ends_with(".labelSelector."),
        "{hint}"
    );
}

#[test]
fn a_field_that_moves_far_keeps_its_lines() {
    let (start, end) =
        (EXAMPLE.find("      topologySpreadC").unwrap(), EXAMPLE.find("      containers").unwrap());
    let block: String =
        EXAMPLE[start..end].lines().map(|line| format!("{}\n", &line[4..])).collect();
    let misplaced = [&EXAMPLE[..start], &EXAMPLE[end..]]
        .concat()
        .replace("  replicas", &format!("{block}  replicas"));
    assert_eq!(repaired(&misplaced), EXAMPLE);
}

#[test]
fn a_scheduling_field_that_finds_no_place_stops_the_run() {
    for (old, new) in [
        ("topologySpreadConstraints", "spreadRules"),
        ("  replicas: 6\n", "  replicas: 6\n  topologySpreadConstraints: [{maxSkew: 2}]\n"),
    ] {
        let answer = run(&EXAMPLE.replace(old, new), &[]);
        assert!(!answer.simulated && answer.says("unknown field"), "{new}");
    }
}

/// Its values and comments.
fn contents(text: &str) -> Vec<String> {
    let words = text.split(|letter: char| letter.is_whitespace() || "{}[],\"'".contains(letter));
    words.filter(|word| !word.ends_with(':') && !["", "-"].contains(word)).map(Into::into).collect()
}

fn slipped(text: &str, random: &mut Rng) -> Option<String> {
    let index = random.usize(..text.lines().count());
    let (at, shift) = (random.usize(2..12), random.choice([-4, -2, 2])?);
    match random.usize(..3) {
        0 => shifted(text, index, shift),
        1 => with_line(text, index, |line| {
            let key = line.trim_start_matches([' ', '-']).split_once(':')?.0;
            (!key.starts_with('#')).then_some(line.replacen(
                key,
                &[key.get(..at)?, key.get(at + 1..)?].concat(),
                1,
            ))
        }),
        _ => with_line(text, index, |line| {
            let margin = line.len() - line.trim_start().len();
            Some(format!("{:margin$}extra{at}: [kept{at}] # note{at}\n{line}", ""))
        }),
    }
}

#[test]
fn a_repair_or_a_fix_keeps_every_value_and_comment() {
    let (mut repairs, mut fixes) = (0, 0);
    for seed in 0..600 {
        let random = &mut Rng::with_seed(seed);
        let text = random.choice([EXAMPLE, DATABASE]).unwrap();
        let Some(text) = slipped(text, random).and_then(|text| slipped(&text, random)) else {
            continue;
        };
        let mut lab = Lab::new(&text);
        let Ok(new) = lab.try_edit(Edit::Complete) else { continue };
        repairs += 1;
        let kept = contents(&new.scenario.manifests);
        let lost: Vec<_> =
            contents(&text).into_iter().filter(|word| !kept.contains(word)).collect();
        assert!(lost.is_empty(), "{lost:?} of\n{text}\nis not in\n{}", new.scenario.manifests);
        if seed % 20 == 0 {
            fixes += check_fixes(new.with(|it| {
                it.commands =
                    vec!["cordon gpu-a1 gpu-a2".into(), "rollout restart deploy/inference".into()]
            }));
        }
    }
    assert!(repairs > 100 && fixes > 5, "{repairs} repairs and {fixes} fixes");
}

/// Returns how many there were. A fix may replace only the values in the lines that it shows.
fn check_fixes(mut lab: Lab) -> usize {
    use skewlab::playground::advice::{ApplyFix, GetAdvice};
    let mut lists = std::iter::repeat_with(|| lab.session.ask(GetAdvice).unwrap()).flatten();
    let list = lists.find(|list| list.is_whole).unwrap();
    let fixes: Vec<_> = list.items.iter().flat_map(|advice| &advice.fixes).collect();
    for fix in &fixes {
        let fixed =
            lab.session.ask(ApplyFix { scenario: lab.scenario.clone(), fix: fix.id }).unwrap();
        for line in lab.scenario.manifests.lines().filter(|line| !fixed.manifests.contains(line)) {
            assert!(fix.diff.iter().any(|shown| shown.text == line), "{}: {line}", fix.title);
            let comment = line.find('#').map_or("", |at| &line[at..]);
            assert!(fixed.manifests.contains(comment), "{}: {line}", fix.title);
        }
    }
    fixes.len()
}

#[test]
fn a_syntax_error_names_the_line_that_was_shifted() {
    let (mut errors, mut misses) = (0, Vec::new());
    for text in [EXAMPLE, DATABASE] {
        for index in 0..text.lines().count() {
            let tabbed = with_line(text, index, |line| {
                Some(format!("\t{}", line.strip_prefix("  ")?))
                    .filter(|_| !line.trim_start().starts_with('#'))
            });
            for broken in [-2, -1, 1, 2]
                .map(|shift| shifted(text, index, shift))
                .into_iter()
                .chain([tabbed])
                .flatten()
            {
                let diagnostics = Lab::new(&broken).outline.diagnostics;
                let Some(error) = diagnostics.iter().find(|it| it.code == Code::Syntax) else {
                    continue;
                };
                let (line, hint) =
                    (broken.lines().nth(index).unwrap(), error.hint.clone().unwrap_or_default());
                if error.location.unwrap().line as usize != index + 1
                    && !hint.contains(&format!("{:.40}", line.trim()))
                {
                    misses.push(format!(
                        "{} {line:?}: {} {hint}",
                        index + 1,
                        error.location.unwrap().line
                    ));
                }
                errors += 1;
            }
        }
    }
    assert!(errors > 150 && misses.is_empty(), "{errors}: {misses:#?}");
}

#[test]
fn an_outdented_gpu_request_is_refused() {
    let answer = run(&EXAMPLE.replace("        resources:", "      resources:"), &[]);
    assert!(
        answer
            .of_severity("error")
            .iter()
            .any(|it| it["message"].as_str().unwrap().contains("nvidia.com/gpu"))
    );
}
