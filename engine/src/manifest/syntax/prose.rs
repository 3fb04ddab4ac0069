//! Tells the lines of an article that look like YAML from those that are.

/// Parts of the keys that only a manifest has.
const MANIFEST_KEYS: [&str; 6] =
    ["kind", "spec", "topology", "ffinity", "nodeSelector", "tolerations"];

pub fn has_manifest_key(text: &str) -> bool {
    let keys = text.split([' ', '\n', '{', ',']).filter_map(|word| word.split_once(':'));
    keys.into_iter().any(|(key, _)| MANIFEST_KEYS.iter().any(|part| key.contains(part)))
}

/// "maxSkew: 1 is the tightest setting."
pub fn is_remark(line: &str) -> bool {
    line.split_once(": ").is_some_and(|(key, value)| {
        // A PriorityClass has a description.
        key != "description" && !key.contains(['{', '[', '"']) && is_sentence(value.trim_start())
    })
}

/// "- Use three zones."
pub fn is_bullet(line: &str) -> bool {
    line.strip_prefix("- ").is_some_and(|item| !item.contains(':') && is_sentence(item))
}

/// "Output:" or "Note: rare". Kubernetes' keys begin with a small letter, unless they are misspelt.
pub fn is_caption(line: &str) -> bool {
    line.split_once(':').is_some_and(|(key, _)| {
        let is_misspelt = ["apiversion", "kind", "metadata", "spec", "topologyspreadconstraints"]
            .contains(&key.to_ascii_lowercase().as_str());
        key.starts_with(char::is_uppercase) && !is_misspelt
    })
}

fn is_sentence(text: &str) -> bool {
    let text = text.split(" #").next().unwrap_or_default().trim_end();
    let words = text.split_whitespace().count();
    !text.starts_with(['"', '\'', '{', '[', '|', '>', '&', '*', '!', '#'])
        && (words > 5 || words > 2 && text.ends_with(['.', ':', '!', '?']))
}

/// `label` follows the marks that open a fence. Shell blocks may hold YAML, so they are read.
pub fn is_other_language(label: &str) -> bool {
    let languages =
        "mermaid go golang python java js javascript ts typescript rust hcl terraform tf rego";
    let mut words = label.split(|c: char| !c.is_ascii_alphanumeric());
    let named = words.find(|word| !word.is_empty()).unwrap_or_default();
    languages.split(' ').any(|language| language.eq_ignore_ascii_case(named))
}

/// `resource "kubernetes_deployment" "web" {`, or a block cut from one.
pub fn opens_terraform_block(line: &str) -> bool {
    let Some(head) = line.strip_suffix(" {") else { return false };
    match head.split_once(" \"") {
        Some((word, _)) => {
            ["resource", "module", "provider", "data", "variable", "dynamic"].contains(&word)
        }
        None => ["terraform", "spec", "template", "affinity", "topology_spread_constraint"]
            .contains(&head),
    }
}
