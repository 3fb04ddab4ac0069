//! Seeded damage to real inputs: whatever comes of it is a run or a located error, never a panic.

use skewlab::playground::{DiagramGrouping, Edit, ExportFormat, Severity};

use crate::support::*;

const SCRAPS: [&str; 24] = [
    "\n",
    "  ",
    "\t",
    ": ",
    "- ",
    "{",
    "}",
    "[",
    "]",
    "'",
    "\"",
    "---\n",
    "&a ",
    "*a",
    "<<: ",
    "|\n",
    "#",
    "é",
    "東",
    "-1",
    "2147483647",
    "1e99",
    "null",
    "```\n",
];

fn damaged(text: &str, dice: &mut fastrand::Rng) -> String {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(String::from).collect();
    for _ in 0..dice.usize(1..4) {
        let (at, other) = (dice.usize(..lines.len()), dice.usize(..lines.len()));
        let (cut, scrap) = (
            lines[at].floor_char_boundary(dice.usize(..=lines[at].len())),
            dice.choice(SCRAPS).unwrap(),
        );
        match dice.u8(..5) {
            0 => lines[at].clear(),
            1 => lines.swap(at, other),
            2 => lines[at].insert_str(cut, scrap),
            3 => lines[at] = format!("{}: {scrap}\n", lines[at].split(':').next().unwrap()),
            _ => lines[at] = lines[other].clone(),
        }
    }
    lines.concat()
}

#[test]
fn damaged_manifests_give_a_run_or_an_error() {
    let mut paths: Vec<_> = ["pastes", "cases"]
        .iter()
        .flat_map(|folder| std::fs::read_dir(fixture_path(folder)).unwrap())
        .map(|entry| entry.unwrap().path())
        .collect();
    paths.sort();
    let samples: Vec<_> = paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    let mut runs = 0;
    for seed in 0..2000 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let text = damaged(&samples[dice.usize(..samples.len())], &mut dice);
        let mut lab = Lab::new(&text);
        let lines = text.split('\n').count() as u32;
        assert!(
            lab.outline
                .diagnostics
                .iter()
                .filter_map(|found| found.location)
                .all(|at| (1..=lines).contains(&at.line)),
            "seed {seed}"
        );
        if lab.outline.timeline.is_some() {
            runs += 1;
            assert!(
                lab.export(ExportFormat::Svg { dark: false }, DiagramGrouping::Topology)
                    .ends_with("</svg>\n")
            );
            let refusal = lab.try_edit(Edit::Complete).err();
            assert!(refusal.is_none_or(|it| it.starts_with("Nothing was changed")), "seed {seed}");
        } else {
            assert!(
                lab.outline.diagnostics.iter().any(|found| found.severity == Severity::Error),
                "seed {seed}"
            );
        }
    }
    assert!((300..1700).contains(&runs), "{runs} of the inputs ran, so one side is barely tested");
}

#[test]
fn damaged_commands_are_performed_or_refused() {
    let samples = [
        "kubectl scale deploy/web --replicas=4",
        "drain -l 'topology.kubernetes.io/zone in (zone-a, zone-b)' --force",
        "taint nodes gpu-a1 a=b:NoExecute c-",
        "get pods -o json | jq -r '.items[] | .spec.nodeName' | grep -A 2 a",
        "get nodes --sort-by=.metadata.labels['a.b'] -o custom-columns=A:.spec",
        "apply -f - <<EOF\nreplicas: 2\nnodeSelector: {a: b}\nEOF",
    ];
    let mut performed = [0; 6];
    for seed in 0..1500 {
        let mut dice = fastrand::Rng::with_seed(seed);
        let sample = dice.usize(..samples.len());
        let command = damaged(&samples[sample].replace(' ', " \n"), &mut dice).replace(" \n", " ");
        let answer = run(&spread(2), &[&command]);
        assert_eq!(
            answer.simulated,
            answer.json["commands"][0]["outcome"] != "failed",
            "seed {seed}: {command}"
        );
        performed[sample] += usize::from(answer.simulated);
    }
    let total: usize = performed.iter().sum();
    assert!((150..1350).contains(&total), "{performed:?} ran, so one side is barely tested");
    assert!(!performed.contains(&0), "every form of one sample was refused: {performed:?}");
}
