//! Manifests amid other text.

use crate::support::*;

fn manifest() -> String {
    spread(6).replacen("---\n", "", 1)
}

#[test]
fn the_text_around_a_manifest_is_skipped() {
    let paragraphs = [
        "maxSkew: 1 is the tightest setting, and suits most services.",
        "Conclusion",
        "These are the fields:\n\nkind: Pod\nspec:\n  topologySpreadConstraints:\n  - maxSkew: <integer>\n\nNow try them out.",
        "Example:",
        "Note: rare",
        "- Use three zones if you can.",
        "- topologyKey: the label that tells the domains apart\n- maxSkew: how uneven the pods may be at most.",
        "```go\nNodeAffinity: &v1.NodeAffinity{\n```",
        "resource \"aws_instance\" \"a\" {\n  ami = \"a\"\n}",
        "Only this part matters here:\n\n```yaml\nspec:\n  topologySpreadConstraints:\n  - maxSkew: 2\n     topologyKey: [\n```",
    ];
    for paragraph in paragraphs {
        let article = format!("A guide to zones.\n\n{paragraph}\n{}\n{paragraph}\n", manifest());
        let answer = run(&article, &[]);
        assert_eq!(answer.zones(), [2, 2, 2], "{article}\n{:#}", answer.json["diagnostics"]);
        assert!(answer.of_severity("error").is_empty(), "{article}");
    }
}

#[test]
fn constraints_that_no_whole_workload_has_are_no_excerpt() {
    let plain = workload("Deployment", 1, "", "");
    let article = format!(
        "Begin with this one.\n{plain}\nThen add these lines:\n\n- maxSkew: 1\n  topologyKey: {ZONE}\n"
    );
    assert_eq!(run(&article, &[]).counts(), (7, 0));
}

#[test]
fn a_manifest_may_follow_a_table_and_begin_with_its_kind() {
    let reordered = manifest()
        .replace("apiVersion: apps/v1\nkind: Deployment", "kind: Deployment\napiVersion: apps/v1");
    let answer = run(&format!("NAME    STATUS\nnode1   Ready\n\n{reordered}"), &[]);
    assert_eq!((answer.counts(), answer.of_severity("error").len()), ((6, 0), 0));
}

#[test]
fn a_sentence_in_values_is_a_value() {
    let values = format!(
        "replicaCount: 3\n\nmotd: Welcome to the shop, and enjoy it.\n\ntopologySpreadConstraints: [{HARD_ZONE}]"
    );
    assert_eq!(run(&values, &[]).counts(), (3, 0));
}

#[test]
fn a_terminals_frame_is_removed_and_lines_keep_their_places() {
    let text = manifest().replace("replicas", "replicaz");
    for (top, left, right) in
        [("┌── YAML ──┐", "│ ", "   │"), ("───┬───", " 12 │ ", ""), ("+-----+", "| ", " |")]
    {
        let lines: String = text.lines().map(|line| format!("{left}{line}{right}\n")).collect();
        let answer = run(&format!("{top}\n{lines}{top}\n"), &[]);
        let slip = answer.with_code("unknown-field");
        assert_eq!((answer.counts(), answer.list("diagnostics").len()), ((6, 0), 1), "{top}");
        assert_eq!(
            (&slip["line"], &slip["column"]),
            (&5.into(), &(8 + left.chars().count()).into())
        );
    }
}

#[test]
fn any_line_of_dots_is_an_elision() {
    for dots in ["....", "......", "  .....  ", "……"] {
        let answer = run(
            &format!("replicaCount: 3\n{dots}\ntopologySpreadConstraints: [{HARD_ZONE}]\n{dots}"),
            &[],
        );
        assert_eq!(answer.counts(), (3, 0), "{dots}");
    }
}

#[test]
fn terraform_is_named_and_refused() {
    for text in [
        "provider \"kubernetes\" {\n}\n\nresource \"kubernetes_deployment\" \"web\" {\n  spec {\n  }\n}\n",
        "topology_spread_constraint {\n  max_skew = 1\n}\n",
        "resource \"helm_release\" \"web\" {\n  values = [<<EOT\n    nodeSelector: {a: b}\n  EOT\n  ]\n}\n",
    ] {
        let answer = run(text, &[]);
        assert!(!answer.simulated && answer.says("Terraform"), "{text}");
    }
}

#[test]
fn nodes_without_a_kind_are_known_by_their_status() {
    let node =
        r#"{"metadata": {"name": "west"}, "status": {"allocatable": {"cpu": "4", "pods": "2"}}}"#;
    for nodes in [node.to_owned(), format!("[{node}]"), format!(r#"{{"items": [{node}]}}"#)] {
        let answer = run(&format!("{nodes}\n{}", workload("Deployment", 3, "", "")), &[]);
        assert_eq!(answer.nodes(), ["west", "west"], "{nodes}");
    }
}

#[test]
fn a_key_without_a_value_is_dropped_as_kubectl_apply_does() {
    let with = |value| {
        run(&workload("Deployment", 2, "", &format!("nodeSelector: {{pool: {value}}},")), &[])
    };
    assert_eq!((with("null").counts(), with("''").counts()), ((2, 0), (0, 2)));
}

#[test]
fn a_field_of_stateful_sets_makes_a_fragment_one() {
    let spec = format!(
        "serviceName: db, template: {{spec: {{topologySpreadConstraints: [{HARD_ZONE}]}}}}"
    );
    for text in [format!("spec: {{{spec}}}"), format!("{{{spec}}}")] {
        let answer = run(&text, &[]);
        assert!(answer.of_severity("error").is_empty(), "{text}");
        assert_eq!(answer.list("pods")[0]["name"], "web-0", "{text}");
    }
}
