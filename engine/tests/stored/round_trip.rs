//! Seeded properties: any scenario comes back as it was, and no fragment or file panics.

use fastrand::Rng;
use skewlab::playground::sharing::{
    Document, FileKind, OpenLink, Save, Saved, Share, StageTab, StoredView,
};
use skewlab::playground::*;

use crate::support::*;

#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "\n", "\n", "\n\n", " ", "  ", "\t", "---", "...", "# note", ": ", "- ", "|", ">", "'", "\"", "\\",
    "null", "~", "no", "on", "1", "010", "1e3", "0x1f", ".inf", "1_000", "<<", "&a", "*a", "!t", "%", "@",
    "`", "```", "{", "}", "[", "]", ",", "?", "=", "kind: List", "items:", "skewlab: 2", "lesson: 1",
    "é", "区", "🚀", "\u{a0}", "\u{85}", "\u{2028}", "\u{2029}", "\u{feff}", "\0", "\u{7f}", "\u{1b}", "\r",
    "kubectl apply -f - <<EOF", "EOF", "a long line of words that a writer might wish to fold somewhere",
];

fn text(random: &mut Rng) -> String {
    let piece = |random: &mut Rng| match random.u8(..20) {
        0 => random.char(..).to_string(),
        1 => EXAMPLE.into(),
        2..6 => "word".into(),
        _ => AWKWARD[random.usize(..AWKWARD.len())].into(),
    };
    several(random, 9, piece).concat()
}

fn several<T>(random: &mut Rng, most: usize, make: fn(&mut Rng) -> T) -> Vec<T> {
    (0..random.usize(..=most)).map(|_| make(random)).collect()
}

fn maybe<T>(random: &mut Rng, make: fn(&mut Rng) -> T) -> Option<T> {
    random.bool().then(|| make(random))
}

fn number(random: &mut Rng) -> u32 {
    [0, 1, 1000, 3000, u32::MAX, random.u32(..)][random.usize(..6)]
}

fn place(random: &mut Rng) -> Place {
    let label = |level| PlaceLabel {
        key: format!("{}{level}", ["", "example.com/zone-", "no"][random.usize(..3)]),
        value: maybe(random, text),
    };
    let labels: Vec<_> = (0..3).map(label).collect();
    Place(labels[..random.usize(..=3)].into())
}

fn scenario(random: &mut Rng) -> Scenario {
    Scenario {
        manifests: text(random).into(),
        cluster: match random.u8(..4) {
            0 => ClusterSource::Unchosen,
            1 => ClusterSource::Preset(text(random)),
            2 => ClusterSource::Nodes(text(random).into()),
            _ => {
                let [zones, racks, nodes] = [(); 3].map(|()| number(random));
                let racks_per_zone = (racks != 1000).then_some(racks);
                ClusterSource::Generated(Recipe {
                    zones,
                    racks_per_zone,
                    nodes,
                    has_gpus: nodes.is_multiple_of(2),
                })
            }
        },
        expect: several(random, 2, text),
        vacant: several(random, 2, place),
        pins: several(random, 2, |random| Pin { pod: text(random), node: text(random) }),
        commands: several(random, 3, text),
        seed: [0, 1, u64::MAX, random.u64(..)][random.usize(..4)],
        timing: Timing {
            start_min_ms: number(random),
            start_max_ms: number(random),
            stop_ms: number(random),
        },
        assume: Assume {
            kind: if random.bool() { AssumedKind::Deployment } else { AssumedKind::StatefulSet },
            replicas: maybe(random, number),
        },
    }
}

fn any_document(seed: u64) -> Document {
    let random = &mut Rng::with_seed(seed);
    let frame = FrameRequest {
        step: number(random),
        pod: maybe(random, text),
        group_by: maybe(random, |random| several(random, 2, text)),
        unfolded: several(random, 2, place),
        pages: several(random, 1, |random| (place(random), number(random))),
        all_workloads: random.bool(),
        ..FrameRequest::default()
    };
    let tab = random.choice([StageTab::Cluster, StageTab::Diagram, StageTab::Compare]).unwrap();
    let view = StoredView::new(frame, tab, maybe(random, text));
    Document { scenario: scenario(random), pinned: maybe(random, scenario), view }
}

#[test]
fn any_scenario_survives_a_save_and_a_link() {
    let mut linked = 0;
    for seed in 0..1000 {
        let document = any_document(seed);
        let Ok(Saved { text, .. }) = ask(Save(document.clone())) else {
            panic!("seed {seed} was not saved");
        };
        assert_eq!(FileKind::of(&text), Some(FileKind::Scenario), "seed {seed}");
        assert_eq!(open_file(&text).as_ref(), Ok(&document), "seed {seed}:\n{text}");
        // Sharing turns CRLF into LF.
        if !text.contains("\\r\\n") {
            assert_eq!(open_link(&fragment(&document)), Ok(document), "seed {seed}");
            linked += 1;
        }
    }
    assert!(linked > 750, "only {linked} were linked");
}

fn mutated(random: &mut Rng, original: &str) -> String {
    let mut characters: Vec<char> = original.chars().collect();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(..=characters.len());
        let end = characters.len().min(at + random.usize(..8));
        characters.splice(at..end, text(random).chars().take(6));
    }
    characters.into_iter().collect()
}

#[test]
fn a_changed_link_opens_unchanged_or_is_refused() {
    for seed in 0..1000 {
        let random = &mut Rng::with_seed(seed);
        let original = fragment(&any_document(seed % 20));
        let link = if seed % 3 == 0 { text(random) } else { mutated(random, &original) };
        match open_link(&link) {
            Ok(document) => assert_eq!(Ok(document), open_link(&original), "seed {seed}"),
            Err(reason) => assert!(reason.starts_with("This link"), "seed {seed}: {reason}"),
        }
    }
}

#[test]
fn a_sound_link_to_any_text_never_panics() {
    let mut opened = 0;
    for seed in 0..1000 {
        let random = &mut Rng::with_seed(seed);
        let file = mutated(random, &shared(&any_document(seed % 20)).file);
        if let Ok(content) = ask(OpenLink(packed(file.as_bytes()))) {
            _ = ask(Share(content.clone(), AS_WRITTEN));
            _ = ask(Share(content, Default::default()));
            opened += 1;
        }
    }
    assert!((50..950).contains(&opened), "{opened} opened, so one path was hardly tried");
}
