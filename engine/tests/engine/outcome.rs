//! The frame past the last step, which says how the run ends.

use skewlab::playground::*;

use crate::support::*;

fn after(manifests: &str, commands: &[&str]) -> Lab {
    let commands = commands.iter().map(|command| command.to_string());
    Lab::new(manifests).with(|scenario| scenario.commands = commands.collect())
}

#[track_caller]
fn assert_says(frame: &Frame, headline: &str, sentence: &str, is_trouble: bool) {
    assert!(frame.is_outcome);
    assert_eq!(frame.why.title, frame.outcome.headline);
    assert_eq!(
        (frame.why.title.as_str(), frame.why.sentence.as_str(), frame.outcome.is_trouble),
        (headline, sentence, is_trouble)
    );
}

fn web_and_db(db_pod: &str) -> Lab {
    Lab::new(&(spread(6) + &workload("StatefulSet", 3, "", db_pod).replace("web", "db")))
}

#[test]
fn a_run_ends_on_its_counts() {
    let frame = Lab::new(&spread(6)).last();
    assert_says(&frame, "6 pods run, 2-2-2", "The zone skew is 0, and maxSkew is 1.", false);
}

#[test]
fn an_earlier_step_has_its_own_headline_and_knows_the_outcome() {
    let frame = Lab::new(&spread(6)).frame(6);
    assert!(!frame.is_outcome && frame.why.title.starts_with("Pod 6 goes to"));
    assert_eq!(frame.outcome.headline, "6 pods run, 2-2-2");
}

#[test]
fn pending_pods_come_with_their_cause() {
    assert_says(
        &Lab::new(&spread(6).replacen("maxSkew: 1", "maxSkew: 1, minDomains: 4", 1)).last(),
        "3 pods run, 1-1-1; 3 are Pending",
        "The zone constraint asks for 4 domains and finds 3, so the minimum is taken as 0 and no zone may hold more than 1 pod.",
        true,
    );
}

#[test]
fn a_stuck_drain_is_named_after_the_zone_however_that_is_selected() {
    let manifests = spread(6) + &budget("web", "maxUnavailable: 1");
    for selector in ["-l KEY=zone-b", "--selector=KEY=zone-b", "-l 'KEY==zone-b'"] {
        let command = format!("drain {}", selector.replace("KEY", ZONE));
        let frame = after(&manifests, &[&command]).last();
        assert_eq!(frame.why.title, "The drain of zone-b is stuck", "{command}");
        let (pod, cause) = frame.why.sentence.split_once(" is refused, ").unwrap();
        assert!(pod.starts_with("The eviction of pod "), "{pod}");
        assert_eq!(cause, "because the PodDisruptionBudget web allows no disruption now.");
        assert!(frame.outcome.is_trouble && frame.why.chain.last().unwrap().contains("cordoned"));
    }
}

#[test]
fn a_stuck_rollout_says_what_stops_it() {
    let frame =
        after(&spread(3), &["cordon -l kubernetes.io/hostname", "rollout restart deploy/web"])
            .last();
    let sentence = "Pod 4 is Pending. No node passes the filters: every node is cordoned.";
    assert_says(&frame, "The rollout of web is stuck", sentence, true);
}

#[test]
fn an_outage_ends_on_what_is_left() {
    assert_says(
        &after(&spread(6), &[&format!("fail -l {ZONE}=zone-c")]).last(),
        "4 pods run, 2-2-0; 2 are Pending; 2 are Terminating",
        "zone-c still counts for the zone constraint, with 0 pods, but cannot take the pod, and anywhere else the skew would exceed maxSkew 1.",
        true,
    );
}

#[test]
fn with_two_workloads_the_outcome_is_of_the_chosen_one() {
    let mut lab = web_and_db("");
    assert_says(
        &lab.last(),
        "web: 6 pods run, 2-2-2",
        "The zone skew is 0, and maxSkew is 1.",
        false,
    );
    let request = FrameRequest { step: u32::MAX, workload: Some(1), ..FrameRequest::default() };
    let frame = lab.ask(request);
    assert_eq!(frame.counted_workload(), Some("db"));
    let sentence = "The zone skew is 0, under the scheduler's default constraints.";
    assert_says(&frame, "db: 3 pods run, 1-1-1", sentence, false);
}

#[test]
fn pending_pods_of_another_workload_are_named() {
    let frame = web_and_db("nodeSelector: {disk: none},").last();
    assert_eq!(frame.why.title, "web: 6 pods run, 2-2-2; db has Pending pods");
    assert!(frame.why.sentence.starts_with("db: No node passes"), "{}", frame.why.sentence);
}

#[test]
fn exports_name_the_workload_that_they_count() {
    let mut lab = web_and_db("");
    for format in [ExportFormat::Markdown, ExportFormat::Mermaid, ExportFormat::Svg { dark: false }]
    {
        let text = lab.export(format, DiagramGrouping::Topology);
        let counts = if format == ExportFormat::Markdown { "web\\: zone" } else { "web: 2 pods" };
        assert!(text.replace("#58;", ":").contains(counts), "{text}");
    }
}

#[test]
fn a_job_ends_on_its_running_pods() {
    let job = format!(
        "{{apiVersion: batch/v1, kind: Job, metadata: {{name: web}}, spec: {{parallelism: 3, template: {{
  metadata: {{labels: {{app: web}}}},
  spec: {{restartPolicy: Never, topologySpreadConstraints: [{HARD_ZONE}], containers: [{{name: a, image: a}}]}}}}}}}}"
    );
    assert_says(
        &Lab::new(&job).last(),
        "3 pods run, 1-1-1",
        "The zone skew is 0, and maxSkew is 1.",
        false,
    );
}
