use skewlab::playground::sharing::Kind;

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
        assert_eq!(Kind::of(&text), Some(Kind::Scenario), "{text:?}");
        assert_eq!(open_file(&text).as_ref(), Ok(&expected), "{text:?}");
    }
}

#[test]
fn manifests_are_not_taken_for_a_file() {
    for text in
        [EXAMPLE, "metadata:\n  labels:\n    skewlab: 1\n", "lesson: spread your pods\n", ""]
    {
        assert_eq!(Kind::of(text), None, "{text}");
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
