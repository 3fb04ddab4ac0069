//! Markdown pages with `skewlab` fences, through the command.

use serde_json::Value;

use crate::command_line::skewlab;

const WEB: &str = "\
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 6
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: web, image: web}]
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: DoNotSchedule
        labelSelector: {matchLabels: {app: web}}
";

fn fence(options: &str, body: &str) -> String {
    let options: String = options.lines().map(|line| format!("#| {line}\n")).collect();
    format!("Some prose.\n\n```skewlab\n{options}{body}```\n\n")
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}\n")).collect()
}

/// The exit status, and each error's code with the page's text from its line and column on.
fn check(page: &str) -> (i32, Vec<String>) {
    let (status, json, _) = skewlab(&["check", "-", "--format=json"], page);
    let report: Value = serde_json::from_str(&json).unwrap();
    let errors = report["diagnostics"].as_array().unwrap().iter();
    let quoted = errors.filter(|it| it["severity"] == "error").map(|error| {
        let [line, column] =
            ["line", "column"].map(|key| error[key].as_u64().unwrap() as usize - 1);
        let text = &page.lines().nth(line).unwrap()[column..];
        format!("{} at {text}", error["code"].as_str().unwrap())
    });
    (status, quoted.collect())
}

#[test]
fn each_fence_is_a_scenario_of_its_own_and_lints_do_not_fail_it() {
    let page = fence("expect: {pods per zone: 2-2-2}\nautoplay: true\nheight: 300", WEB)
        + &fence("cluster: 2x1x1\nexpect:\n  pods per zone: 3-3\n  pending: 0", WEB)
        + &fence("step: 0\nexpect: ['nodes used: 0']", WEB).replace("skewlab", "{skewlab}");
    let summary = "3 figures with 4 stated results: 0 errors, 0 warnings\n";
    assert_eq!(skewlab(&["check", "-"], &page), (0, summary.into(), String::new()));
    let no_selector = WEB.replace("        labelSelector: {matchLabels: {app: web}}\n", "");
    assert_eq!(skewlab(&["check", "-"], &no_selector).0, 1);
    assert_eq!(check(&fence("", &no_selector)), (0, vec![]));
}

#[test]
fn a_false_result_fails_the_page_at_its_line() {
    let page = fence("", WEB) + &fence("expect:\n  pending: 0\n  pods per zone: 3-2-1", WEB);
    assert_eq!(check(&page), (1, vec!["false-expectation at pods per zone: 3-2-1".into()]));
    let (_, text, _) = skewlab(&["check", "-"], &page);
    assert!(
        text.contains("pods per zone is 2-2-2, not 3-2-1.") && text.contains("input:26:6"),
        "{text}"
    );
}

#[test]
fn an_error_is_at_the_pages_own_line_and_column() {
    let wrong = WEB.replace("maxSkew: 1", "maxSkew: 0");
    let file = format!("skewlab: 1\nmanifests: |\n{}", indented(&wrong));
    let (_, alone) = check(&wrong);
    assert_eq!(alone.len(), 1);
    let cases = [
        (fence("seed: 2", &wrong), alone[0].as_str()),
        (fence("", &wrong.replace("spec:\n  r", "#| seed: 2\nspec:\n  r")), &alone[0]),
        (indented(&fence("seed: 2", &file)).replace('\n', "\r\n"), &alone[0]),
        (fence("seed: 2\nexpct: {}", WEB), "unknown-field at expct: {}"),
        (fence("seed: 2\ncluster: nowhere", WEB), "unknown-preset at cluster: nowhere"),
        (fence("expect: {pods: 2}", WEB), "invalid-value at pods: 2}"),
        (fence("commands:\n- get pods\n- juggle", WEB), "bad-command at juggle"),
    ];
    for (page, expected) in cases {
        assert_eq!(check(&(fence("", WEB) + &page)), (1, vec![expected.into()]), "{page}");
    }
    assert_eq!(check(&fence("expect: {error: maxSkew}", &wrong)), (0, vec![]));
}

#[test]
fn an_option_overrides_the_same_key_of_a_scenario_file() {
    let file = format!("skewlab: 1\ncluster: 3x1x1\nmanifests: |\n{}", indented(WEB));
    assert_eq!(check(&fence("cluster: 2x1x1\nexpect: {pods per zone: 3-3}", &file)), (0, vec![]));
}

#[test]
fn run_takes_one_figure_of_a_page() {
    let page = fence("", WEB) + &fence("commands: [scale deploy/web --replicas=2]", WEB);
    let (_, json, _) = skewlab(&["run", "-", "--figure=2", "--format=json"], &page);
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["pods"].as_array().unwrap().len(), 2);
    for arguments in [&["run", "-"][..], &["run", "-", "--figure=3"]] {
        let (status, text, _) = skewlab(arguments, &page);
        assert!(status == 2 && text.contains("has 2 figures"), "{text}");
    }
}

#[test]
fn a_page_without_a_figure_is_read_as_manifests() {
    let page = fence("", WEB).replace("skewlab", "yaml");
    assert!(skewlab(&["check", "-"], page).1.contains("Survival of 6 Ready pods"));
}
