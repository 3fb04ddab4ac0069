//! Input that must be refused, and not by running out of time or memory.

use skewlab::Simulation;

use crate::support::*;

#[test]
fn input_past_a_limit_is_refused_with_the_limit() {
    let many_aliases = format!("a: &a [{}]\nb: [{}]", "1,".repeat(10_000), "*a,".repeat(10_000));
    let doubling: String =
        (1..60).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    let inputs = [
        "{a: ".repeat(100_000),
        "- ".repeat(100_000),
        format!("{}1{}", "[".repeat(100_000), "]".repeat(100_000)),
        many_aliases,
        format!("a0: &a0 1\n{doubling}"),
        spread(2_000_000_000),
        spread(150_000) + &spread(150_000).replace("name: web}\nspec", "name: other}\nspec"),
        workload(
            "Deployment",
            1,
            "",
            &format!("tolerations: [{}],", "{operator: Exists},".repeat(2000)),
        ),
    ];
    for text in inputs {
        let answer = run(&text, &[]);
        assert!(
            !answer.simulated && answer.says("The limit is"),
            "{}: {}",
            &text[..40],
            answer.json["diagnostics"]
        );
    }
    assert!(
        simulate(Simulation::new(spread(1)).cluster("4000000000x4000000000x9"), &[])
            .says("The limit is 10000 nodes")
    );
    assert!(run(&spread(1), &["scale deploy/web --replicas=2000000000"]).says("The limit is"));
}

#[test]
fn a_syntax_error_in_a_later_document_is_reported_once_at_its_line() {
    let answer =
        run(&format!("{}---\na: [1\nb: 2\n{}", spread(1), spread(1).replace("web", "api")), &[]);
    let errors = answer.of_severity("error");
    assert_eq!((errors.len(), &errors[0]["line"]), (1, &9.into()));
}

#[test]
fn cut_off_json_says_so() {
    let text = fixture("pastes/cluster-dump.json");
    assert!(run(&text[..text.len() / 2], &[]).says("cut off"));
}

#[test]
fn an_endless_cycle_of_evictions_is_cut_short() {
    let tolerant = workload(
        "Deployment",
        1,
        "",
        "tolerations: [{key: k, operator: Exists, effect: NoExecute, tolerationSeconds: 5}],",
    );
    let answer = run(&(node("a1", "a") + &tolerant), &["taint node a1 k:NoExecute"]);
    assert!(answer.simulated && answer.says("without end"));
}
