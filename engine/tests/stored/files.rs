use skewlab::playground::sharing::{Document, FileKind, StageTab};

use crate::support::*;

const FILE: &str = "# Written by hand.
skewlab: 1
seed: 4
manifests: |
  # A comment.
  kind: Pod
  ---
  kind: Service
commands:
- drain gpu-a1
";

#[test]
fn a_file_opens_however_it_was_saved() {
    let mut expected = document("# A comment.\nkind: Pod\n---\nkind: Service\n");
    expected.scenario.seed = 4;
    expected.scenario.commands = vec!["drain gpu-a1".into()];
    let json = r##"{"skewlab": 1, "seed": 4, "commands": ["drain gpu-a1"],
        "manifests": "# A comment.\nkind: Pod\n---\nkind: Service\n"}"##;
    for text in [
        FILE.into(),
        format!("\u{feff}{FILE}"),
        format!("---\n{FILE}"),
        FILE.replace('\n', "\r\n"),
        FILE.replace('\n', "\r"),
        json.into(),
    ] {
        assert_eq!(FileKind::of(&text), Some(FileKind::Scenario), "{text:?}");
        assert_eq!(open_file(&text).as_ref(), Ok(&expected), "{text:?}");
    }
}

#[test]
fn manifests_are_not_taken_for_a_file() {
    for text in
        [EXAMPLE, "metadata:\n  labels:\n    skewlab: 1\n", "lesson: spread your pods\n", ""]
    {
        assert_eq!(FileKind::of(text), None, "{text}");
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (line, reason) in [
        ("comands: []", "Line 2: Unknown key \"comands\". Did you mean commands?"),
        ("seed: -1", "Line 2: seed must be a whole number"),
        ("step: soon", "Line 2: step must be a number or last."),
        ("manifests:\n  kind: Pod", "Line 2: manifests must be text"),
        ("commands: drain gpu-a1", "Line 2: commands must be a list."),
        ("commands:\n- a: b", "Line 3: Each item of commands must be text."),
        ("cluster: eks\nnodes: ''", "Line 2: cluster must be left out beside nodes."),
        ("pins:\n- pod: a", "Line 3: node must be given."),
        ("vacant: [zone-a]", "Line 2: A group of nodes must be a map"),
        ("compare:\n  step: 1", "Line 3: Unknown key \"step\"."),
        ("seed: 1\nseed: 2", "Line 3: This key is written twice."),
        ("---\nkind: Pod", "Line 3: The file must be one YAML document."),
        ("seed: [", "Line 2: Not valid YAML"),
    ] {
        let found = open_file(&format!("skewlab: 1\n{line}\n")).unwrap_err();
        assert!(found.starts_with(reason), "{line}: {found}");
    }
}

#[test]
fn scalars_keep_their_spelling() {
    let text = "skewlab: '1'\nseed: 010\nallWorkloads: Yes\nexplain: 1.10\ntiming:\npins: ~\n\
        commands: [on, 0x1F, 1e3]\nvacant: [{1: no, rack: }]\nmanifests: \"\\ta\u{a0}b\"\n";
    let Document { scenario, view, .. } = open_file(text).unwrap();
    assert_eq!((scenario.seed, scenario.manifests.as_str()), (10, "\ta\u{a0}b"));
    assert_eq!(scenario.commands, ["on", "0x1F", "1e3"]);
    let labels: Vec<_> =
        scenario.vacant[0].0.iter().map(|it| (&*it.key, it.value.as_deref())).collect();
    assert_eq!(labels, [("1", Some("no")), ("rack", None)]);
    assert_eq!((view.all_workloads, view.pod.as_deref()), (true, Some("1.10")));
}

#[test]
fn words_that_look_like_other_types_and_odd_line_breaks_are_saved_exactly() {
    let words =
        ["on", "yes", "y", "null", "~", "", "010", "<<", "\n", "a \nb", "a\u{2028}b\n", "a\u{85}b"];
    for word in words {
        let mut expected = document(word);
        expected.scenario.commands = vec![word.into()];
        assert_eq!(open_file(&expected.write()), Ok(expected), "{word:?}");
    }
}

#[test]
fn manifests_are_written_as_a_readable_block() {
    assert_eq!(document("a: 1\nb: é\n").write(), "skewlab: 1\nmanifests: |\n  a: 1\n  b: é\n");
}

#[test]
fn merge_keys_are_merged() {
    let text = "skewlab: 1\ncompare: &base {seed: 4, manifests: a}\n<<: *base\nmanifests: b\n";
    let Document { scenario, pinned, .. } = open_file(text).unwrap();
    assert_eq!(
        (scenario.seed, scenario.manifests.as_str(), pinned.unwrap().manifests.as_str()),
        (4, "b", "a")
    );
}

#[test]
fn a_tab_is_named_in_any_case_and_an_unknown_one_is_the_first() {
    for (name, tab) in [("Diagram", StageTab::Diagram), ("later", StageTab::Cluster)] {
        assert_eq!(open_file(&format!("skewlab: 1\nview: {name}\n")).unwrap().view.tab, tab);
    }
}

#[test]
fn deep_nesting_many_aliases_and_a_broken_second_document_are_refused() {
    let aliases = format!("pins: &a [{}]\nvacant: [{}]", "x,".repeat(10_000), "*a,".repeat(10_000));
    for (text, reason) in [
        (format!("compare: {}", "{a: ".repeat(100_000)), "levels of nesting"),
        (aliases, "aliases expanded"),
        ("---\na: [".into(), "Not valid YAML"),
    ] {
        let found = open_file(&format!("skewlab: 1\n{text}\n")).unwrap_err();
        assert!(found.contains(reason), "{reason}: {found}");
    }
}
