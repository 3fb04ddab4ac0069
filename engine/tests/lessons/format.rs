//! Lesson files as teachers write them: whole, wrong and hostile.

use skewlab::playground::lessons::DraftLesson;
use skewlab::playground::{ClusterSource, Scenario};

use crate::{ask, check, file, open};

const FROZEN: &str = include_str!("format-1/every-key.yaml");

#[test]
fn the_frozen_sample_opens_whole() {
    let lesson = open(FROZEN, 20).unwrap();
    assert_eq!(lesson.faults, [""; 0]);
    assert_eq!((&*lesson.title, &*lesson.to_try), ("Every key of format 1", "Change something."));
    let [step, question, challenge, comparison] = &lesson.pages[..] else { panic!() };

    let text = "Prose with `code` and **stress**.\n\nA second paragraph: café, <b>not markup</b>.";
    assert_eq!((&*step.text, &*step.result), (text, "Two pods are placed."));
    assert_eq!((step.from, step.step, step.scenario.seed), (0, 2, 7));
    assert_eq!(step.light, ["zone-a", "gpu-b1"]);
    assert_eq!(step.lines.map(|lines| (lines.line, lines.end_line)), Some((14, 18)));

    assert_eq!(question.choices[question.answer as usize], "Two pods");
    assert!(0 < question.from && question.from < question.step);
    assert_eq!(check(FROZEN, 1, &question.scenario).len(), 12);

    assert_eq!((&*challenge.hint, &challenge.scenario), ("Think of taints.", &question.scenario));
    let solved = &challenge.solution.as_ref().unwrap().manifests;
    assert!(solved.contains("maxSkew: 1\n        nodeTaintsPolicy: Honor\n"));

    let facts = check(FROZEN, 3, &comparison.scenario);
    let changes: Vec<_> = facts.iter().map(|it| (it.before.as_deref(), &*it.found)).collect();
    assert_eq!(changes, [(Some("none"), "required"), (Some("4"), "3")]);
    assert!(!comparison.scenario.manifests.contains("maxSkew"));
}

#[test]
fn a_file_saved_on_windows_is_the_same_lesson() {
    let saved = format!("\u{feff}{}", FROZEN.replace('\n', "\r\n"));
    assert_eq!(open(&saved, 0), open(FROZEN, 0));
}

#[test]
fn a_wrong_statement_is_reported() {
    let cases = [
        ("pending: 2", "pending: 1", "Page 2: pending is 2 on seed 7, not 1."),
        ("at least 4", "at least 5", "running is 4"),
        ("at most 2", "at most 1", "most per zone is 2"),
        ("at most 2", "at most two", "most per zone is 2"),
        ("2-2-0", "2-2", "is 2-2-0"),
        ("of app=web", "of app=wbe", "is 0-0-0"),
        ("pods in zone-c", "pods in zone-x", "is none"),
        ("event: didn't", "event: doesn't", "event is 0/6 nodes are available"),
        ("nodes used: 2", "pods in gpu-a1: 0", "pods in gpu-a1 is 1 on seed"),
        ("- fail nodes", "- flail nodes", "unknown command"),
        ("Policy: Honor", "Policy: Ignore", "Page 3: with the solution, pending is 2, not 0."),
        ("    pending: 0", "    pending: 2", "Page 3: the goal is met before anything is changed."),
    ];
    for (old, new, fault) in cases {
        let faults = open(&FROZEN.replace(old, new), 20).unwrap().faults.join("\n");
        assert!(faults.contains(fault), "{new}: {faults}");
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let cases = [
        ("lesson: 1", "lesson: 2\nnovelty: 1", "needs a newer release"),
        ("lesson: 1", "", "lesson must be 1"),
        ("  hint:", "  hnit:", "Line 73: Unknown key \"hnit\". Did you mean hint?"),
        ("- title: A step\n  text", "- text", "title must be given"),
        ("answer: 2", "answer: 3", "answer must be the number of a choice"),
        ("  answer: 2\n", "", "choices must be given together with answer"),
        ("step: 2", "step: soon", "step must be start, before commands"),
        ("step: 2", "compare: true", "compare must be left out on the first page"),
        ("nodes used", "nodes happy", "\"nodes happy\" cannot be measured"),
        ("nodes used: 2", "nodes used:", "needs a value"),
        ("'- topologyKey'", "absent", "lines must be found in the manifests"),
        ("'replicas: 6'", "'replicas: 5'", "replace must be found in the manifests"),
        ("    with:", "    add:", "Each edit must be replace and with"),
        ("3x2x1", "30x10x10", "too large for a lesson"),
        ("'replicas: 3'", "'replicas: 100000'", "too large for a lesson"),
        ("try: Change", &format!("try: {}", "x".repeat(300_000)), "The limit is 256 kB"),
        ("try:", &format!("{}try:", "- title: More\n".repeat(20)), "a list of 1 to 20 pages"),
    ];
    for (old, new, cause) in cases {
        let reason = open(&FROZEN.replace(old, new), 0).map(|it| it.faults).unwrap_err();
        assert!(reason.contains(cause), "{cause}: {reason}");
    }
}

#[test]
fn a_damaged_file_never_panics() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut opened = 0;
    for _ in 0..150 {
        let mut text: Vec<_> = FROZEN.chars().collect();
        let at = random.usize(..text.len());
        let end = text.len().min(at + random.usize(..12));
        text.splice(at..end, random.choice(["", "é", "\n", "- ", ": ", "0"]).unwrap().chars());
        opened += usize::from(open(&String::from_iter(text), 0).is_ok());
    }
    assert!((1..150).contains(&opened));
}

#[test]
fn a_draft_opens_on_the_same_scenario_and_sets_luck_apart() {
    let rollout = open(&file("rollouts"), 0).unwrap().pages.remove(1).scenario;
    let empty = Scenario { cluster: ClusterSource::named("kubeadm"), ..Scenario::new("") };
    for (scenario, is_lucky) in [(rollout, true), (empty, false)] {
        let text = ask(DraftLesson(scenario.clone())).unwrap();
        assert_eq!(text.contains("expectThisSeed:\n    pods per zone: 2-1-0"), is_lucky, "{text}");
        let lesson = open(&text, 20).unwrap();
        assert_eq!((&lesson.pages[0].scenario, lesson.faults.len()), (&scenario, 0));
    }
}

#[test]
fn the_example_in_the_manual_is_true() {
    let manual = include_str!("../../../docs/lessons.md");
    let example = manual.split("```yaml\n").nth(1).unwrap().split("```").next().unwrap();
    assert_eq!(open(example, 20).unwrap().faults, [""; 0]);
}

#[test]
fn a_link_is_https_and_shows_its_real_host() {
    let with_link = |url: &str| {
        let page = format!("- title: A step\n  links: [{{title: Docs, url: '{url}'}}]\n");
        open(&FROZEN.replace("- title: A step\n", &page), 0)
    };
    let link = with_link("https://kubernetes.io/docs/?a=b#c").unwrap().pages[0].links[0].clone();
    assert_eq!((&*link.title, &*link.host), ("Docs", "kubernetes.io"));
    assert_eq!(link.url, "https://kubernetes.io/docs/?a=b#c");
    for url in [
        "http://example.com",
        "javascript:alert(1)",
        "//example.com",
        "https://",
        "https:///example.com",
        "https://kubernetes.io@example.com",
        "https://example.com\\.kubernetes.io",
    ] {
        assert!(with_link(url).unwrap_err().contains("url must be an https address"), "{url}");
    }
}

#[test]
fn a_quiz_needs_a_question() {
    let quiz = |page| open(&format!("lesson: 1\ntitle: A\nquiz: true\npages: [{page}]"), 0);
    assert!(quiz("{title: B, choices: [C, D], answer: 1}").unwrap().is_quiz);
    assert!(quiz("{title: B}").unwrap_err().contains("quiz must be left out"));
    assert!(!open(FROZEN, 0).unwrap().is_quiz);
}
