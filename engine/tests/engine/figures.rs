//! The picture, the storyboard and the animation, and the manual's page of them.

use std::path::Path;
use std::process::Command;

use regex_lite::Regex;

use crate::command_line::invoke;
use crate::support::*;

const FAIL_ZONE: &str = "fail nodes -l topology.kubernetes.io/zone=zone-b";

fn svg(input: &str, flags: &[&str]) -> String {
    let (status, text) =
        invoke(&[&["run", "-", "--format", "svg"], flags].concat(), input.as_bytes());
    assert_eq!(status, 0, "{flags:?}");
    text
}

fn captures(pattern: &str, text: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

fn texts(svg: &str) -> Vec<String> {
    captures("<text[^>]*>([^<]*)</text>", svg)
}

fn count(svg: &str, text: &str) -> usize {
    texts(svg).iter().filter(|each| *each == text).count()
}

fn height(svg: &str) -> u32 {
    captures(r#"^<svg[^>]* width="688" height="(\d+)""#, svg)[0].parse().unwrap()
}

#[test]
fn the_manuals_figures_are_true_current_and_fit_a_column() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let skewlab = |arguments: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_skewlab"));
        let output = command.current_dir(root).args(arguments.split(' ')).output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{arguments}: {text}");
        text
    };
    skewlab("check docs/figures.md");
    let page = std::fs::read_to_string(root.join("docs/figures.md")).unwrap();
    let commands = captures("(?m)^    skewlab (run .*)$", &page);
    assert_eq!(commands.len(), 6);
    for (arguments, path) in commands.iter().map(|line| line.split_once(" >").unwrap()) {
        let drawn = skewlab(arguments);
        if std::env::var_os("UPDATE_FIGURES").is_some() {
            std::fs::write(root.join(path), &drawn).unwrap();
        }
        let committed = std::fs::read_to_string(root.join(path)).unwrap();
        assert!(committed == drawn, "{path} is out of date: run this test with UPDATE_FIGURES=1");
        assert!(height(&drawn) <= 440, "{path}");
        let sizes = captures(r#"<text[^>]* font-size="(\d+)""#, &drawn);
        assert_eq!(sizes.len(), texts(&drawn).len());
        assert!(sizes.iter().all(|size| size.parse::<u32>().unwrap() >= 12), "{path}");
    }
}

#[test]
fn a_scenario_files_view_is_the_default_and_flags_override_it() {
    let manifests = serde_json::to_string(&spread(6)).unwrap();
    let file = |keys: &str| format!("skewlab: 1\n{keys}\nmanifests: {manifests}\n");
    for (keys, flags, undo) in [
        ("step: 3", ["--step", "3"], ["--step", "last"]),
        ("view: diagram", ["--view", "diagram"], ["--view", "cluster"]),
        ("boxes: label=app", ["--boxes", "label=app"], ["--boxes", "topology"]),
        (&format!("groupBy: [{RACK}]"), ["--group-by", "rack"], ["--group-by", "zone"]),
    ] {
        let (plain, stored) = (svg(&file(""), &[]), svg(&file(keys), &[]));
        assert_ne!(stored, plain, "{keys}");
        assert_eq!(stored, svg(&file(""), &flags), "{keys}");
        assert_eq!(svg(&file(keys), &undo), plain, "{keys}");
    }
    for flags in [["--step", "next"], ["--boxes", "label="], ["--theme", "blue"]] {
        assert_eq!(invoke(&[&["run", "-"], &flags[..]].concat(), b"").0, 2);
    }
}

#[test]
fn a_step_shows_where_the_pod_may_go() {
    let drawn = svg(&spread(6), &["--step", "5"]);
    assert_eq!(drawn.matches("data-pod=").count(), 6);
    let shown = ["minimum: 1", "+ maxSkew: 2", "skew 2", "skew 1", "2 pods", "1 pod", "Waiting"];
    assert_eq!(shown.map(|text| count(&drawn, text)), [1, 1, 1, 2, 2, 1, 1]);
}

#[test]
fn counts_hold_at_every_level_of_detail_and_size() {
    for (detail, pods) in [("cards", 12), ("compact", 12), ("dots", 12), ("heat", 0)] {
        let drawn = svg(&spread(12), &["--detail", detail]);
        assert_eq!((count(&drawn, "4 pods"), drawn.matches("data-pod=").count()), (3, pods));
    }
    let crowded = svg(&spread(300), &["--detail", "cards"]);
    let rest = captures(r">\+(\d+)<", &crowded).into_iter().map(|it| it.parse::<usize>().unwrap());
    assert_eq!(crowded.matches("data-pod=").count() + rest.sum::<usize>(), 300);
    for cluster in ["3x3x4", "3x10x10"] {
        let flags = ["--cluster", cluster, "--group-by", "zone", "--boxes", "label=app"];
        let large = svg(&spread(600), &flags);
        assert_eq!((count(&large, "600 pods"), count(&large, "200 pods")), (1, 3));
        assert!(height(&large) <= 440, "{cluster}");
    }
}

#[test]
fn a_storyboard_tells_a_failure_in_order() {
    let flags = ["--then", FAIL_ZONE, "--view", "storyboard"];
    let drawn = svg(&spread(6), &flags);
    assert_eq!(["zone-b fails", "6 running"].map(|text| count(&drawn, text)), [1, 1]);
    assert!(count(&drawn, "2 Pending") > 0);
    let arguments = [&["run", "-", "--format", "mermaid"], &flags[..]].concat();
    let source = invoke(&arguments, spread(6).as_bytes()).1.replace("#58;", ":");
    let times = captures(r#"\["(\d+:\d\d)"#, &source);
    assert!(times.len() >= 4 && times.is_sorted(), "{source}");
    assert_eq!(times, captures(r">(\d+:\d\d)<", &drawn));
    assert!(
        source.contains("zone-a: 2 pods<br/>zone-b: 2 pods, down<br/>zone-c: 2 pods"),
        "{source}"
    );
}

#[test]
fn an_animation_has_every_step_and_moves_only_if_motion_is_welcome() {
    let drawn = svg(&spread(6), &["--animate"]);
    assert!((0..=6).all(|step| count(&drawn, &format!("Step {step}")) == 1));
    assert_eq!(drawn.matches("data-pod=").count(), 6);
    let (style, body) = drawn.split_once("</style>").unwrap();
    let (before, _) = style.split_once("@media (prefers-reduced-motion:no-preference){").unwrap();
    assert!(!before.contains("animation:") && !body.contains("animation:"));
    assert!(!drawn.contains("<script") && !drawn.contains("href"));
    let at_rest =
        Regex::new(r#"<g class="\w+" opacity="0">.*?</g>"#).unwrap().replace_all(body, "");
    assert_eq!(
        (count(&at_rest, "Outcome"), count(&at_rest, "Step 6"), count(&at_rest, "2 pods")),
        (1, 0, 3)
    );
    assert!(svg(&spread(600), &["--animate"]).matches(">Step ").count() < 60);
}

#[test]
fn every_view_has_three_themes() {
    for view in ["cluster", "diagram", "storyboard"] {
        let has = |theme| {
            let drawn = svg(&spread(3), &["--view", view, "--theme", theme]);
            ["#161b25", "prefers-color-scheme:dark"].map(|text| drawn.contains(text))
        };
        let expected = [[false, false], [true, false], [true, true]];
        assert_eq!(["light", "dark", "system"].map(has), expected, "{view}");
    }
}

#[test]
fn names_stay_text_in_every_figure() {
    let input = node("n1", "<i>\"]&\u{1}") + &node("n2", "</style>") + &spread(2);
    for flags in [&[][..], &["--animate"], &["--view", "storyboard"], &["--boxes", "label=<i>"]] {
        let drawn = svg(&input, flags);
        assert!(drawn.contains("&lt;i&gt;&quot;]&amp;"), "{drawn}");
        let tags = ["svg", "title", "style", "rect", "path", "text", "g"];
        assert!(captures("</?([^ >]*)", &drawn).iter().all(|tag| tags.contains(&&**tag)));
        assert_eq!(drawn.matches("</style>").count(), drawn.matches("<style>").count());
        assert!(!drawn.contains('\u{1}'));
    }
    let flags = ["run", "-", "--format", "mermaid", "--view", "storyboard"];
    let source = invoke(&flags, input.as_bytes()).1;
    assert!(source.contains("#60;i#62;#34;#93;#38;") && !source.contains("<i>"), "{source}");
}
