use serde_json::Value;
use skewlab::playground::Scenario;
use skewlab::playground::resilience::{
    Analyse, GetFigures, ResilienceRow, ResilienceSection, ScenarioChange, Topic,
};

use crate::support::*;

fn inquire_about(
    scenario: &Scenario,
    topic: Topic,
    workload: Option<u32>,
) -> Vec<ResilienceSection> {
    let mut advised = Advised::new(scenario.clone());
    loop {
        let report = advised.session.ask(Analyse { topic, workload }).unwrap();
        if report.progress.is_none() {
            return report.sections;
        }
    }
}

fn inquire(scenario: &Scenario, topic: Topic) -> Vec<ResilienceSection> {
    inquire_about(scenario, topic, None)
}

fn cells(row: &ResilienceRow) -> Vec<&str> {
    row.cells.iter().map(|cell| cell.text.as_str()).collect()
}

fn replayed(scenario: &Scenario, replay: &ScenarioChange) -> Scenario {
    let mut scenario = scenario.clone();
    match replay {
        ScenarioChange::Command(line) => scenario.commands.push(line.clone()),
        ScenarioChange::Seed(seed) => scenario.seed = *seed,
    }
    scenario
}

fn story(name: &str) -> Scenario {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/recordings/stories.jsonl");
    let text = std::fs::read_to_string(path).unwrap();
    let mut stories = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let story = stories.find(|story| story["name"] == name).unwrap();
    let list = serde_json::json!({"apiVersion": "v1", "kind": "List", "items": story["objects"]});
    let commands = serde_json::from_value(story["commands"].clone()).unwrap();
    Scenario { commands, ..Scenario::new(list.to_string()) }
}

fn runs_ending(odds: &ResilienceSection, ending: &str) -> u32 {
    let row = odds.rows.iter().find(|row| row.name == ending);
    row.map_or(0, |row| row.cells[0].text.parse().unwrap())
}

#[test]
fn the_odds_of_a_skewed_rollout_fit_the_recording_and_the_manual() {
    let mut scenario = story("rollout-may-skew");
    let odds = &inquire(&scenario, Topic::Odds)[0];
    let skewed = runs_ending(odds, "2-1-0");
    assert_eq!(skewed + runs_ending(odds, "1-1-1"), 200);
    // The 95% Clopper-Pearson interval of the recorded 7 of 10 is 35% to 93%.
    assert!((70..=186).contains(&skewed), "{skewed}");
    assert_eq!(odds.headline, format!("{skewed} of 200 rollouts leave a zone empty"));

    scenario.timing.stop_ms = 30_000;
    let when_slow = runs_ending(&inquire(&scenario, Topic::Odds)[0], "2-1-0");
    let manual = include_str!("../../../docs/resilience.md");
    assert!(manual.contains(&format!("stop in 1 s | {skewed} of 200")), "{skewed} {when_slow}");
    assert!(manual.contains(&format!("stop in 30 s | {when_slow} of 200")), "{when_slow}");
}

#[test]
fn each_ending_replays_with_its_seed() {
    let scenario = story("rollout-may-skew");
    for row in &inquire(&scenario, Topic::Odds)[0].rows {
        let mut used = placement(&replayed(&scenario, row.replay.as_ref().unwrap()), "web");
        used.dedup();
        assert_eq!(used.len(), if row.name == "1-1-1" { 3 } else { 2 });
    }
}

#[test]
fn a_rollout_by_revision_never_skews() {
    let odds = &inquire(&story("rollout-per-revision"), Topic::Odds)[0];
    assert_eq!(odds.headline, "All 200 rollouts end 1-1-1");
    assert_eq!(odds.offer, None);
}

#[test]
fn capacity_ends_where_the_smallest_zone_is_full() {
    // zone-b takes 8 pods of one CPU, and zone-a then one more.
    let scenario = Scenario::new(nodes("a1 a2 b1") + &web(3, &[hard(ZONE, "")]));
    let capacity = &inquire(&scenario, Topic::Capacity)[0];
    assert_eq!(capacity.headline, "There is room for 17 replicas of web");
    assert!(capacity.explanation.contains("a full zone still counts"), "{capacity:?}");
    let seats = placement(&replayed(&scenario, &capacity.offer.as_ref().unwrap().1), "web");
    assert_eq!((seats.len(), seats.iter().filter(|seat| *seat == "Pending").count()), (18, 1));
}

#[test]
fn capacity_is_of_the_chosen_workload_and_of_what_can_scale() {
    let bare = running("alone", "default", "app: alone", "a1", 3);
    let scenario = Scenario::new(nodes("a1 b1") + &web(2, &[soft(ZONE)]) + &bare);
    let mut headlines =
        [0, 1].map(|id| inquire_about(&scenario, Topic::Capacity, Some(id))[0].headline.clone());
    headlines.sort();
    assert_eq!(
        headlines,
        ["There is room for 13 replicas of web", "alone has no replicas to raise"]
    );
}

#[test]
fn a_larger_max_skew_saves_nodes_and_loses_more_at_once() {
    let packing = "---
apiVersion: kubescheduler.config.k8s.io/v1
kind: KubeSchedulerConfiguration
profiles:
- schedulerName: default-scheduler
  pluginConfig:
  - {name: NodeResourcesFit, args: {scoringStrategy: {type: MostAllocated}}}
  plugins: {score: {disabled: [{name: NodeResourcesBalancedAllocation}]}}
";
    let scenario = Scenario::new(nodes("a1 b1 c1") + &web(3, &[hard(ZONE, "")]) + packing);
    let rows = &inquire(&scenario, Topic::Capacity)[1].rows;
    let table: Vec<_> =
        rows.iter().map(|row| (row.name.as_str(), cells(row).join(" | "))).collect();
    let expected = [
        ("1", "1-1-1 | 3 | 1 of 3 | 0"),
        ("2", "2-1-0 | 2 | 2 of 3 | 0"),
        ("3", "3-0-0 | 1 | 3 of 3 | 0"),
    ];
    assert_eq!(table, expected.map(|(name, cells)| (name, cells.to_owned())));
}

#[test]
fn a_survival_row_replays_to_its_figures() {
    let scenario = Scenario::new(nodes("a1 a2 b1 b2 c1 c2") + &web(6, &[hard(ZONE, "")]));
    let survival = &inquire(&scenario, Topic::Survival)[0];
    assert_eq!(survival.headline, "At worst 4 of 6 Ready pods are left");
    assert_eq!(survival.rows.len(), 2 * (3 + 6));
    for row in &survival.rows {
        let seats = placement(&replayed(&scenario, row.replay.as_ref().unwrap()), "web");
        let pending = seats.iter().filter(|seat| *seat == "Pending").count();
        assert_eq!(cells(row)[1..3], [seats.len() - pending, pending].map(|n| n.to_string()));
    }
}

#[test]
fn a_summary_has_the_figures_of_the_end() {
    let mut advised = advise(
        &(nodes("a1 b1 c1") + &web(4, &[hard(ZONE, "")])),
        &["scale deploy/web --replicas=5"],
    );
    let figures = advised.session.ask(GetFigures).unwrap();
    let figure = |label: &str| &figures.iter().find(|(own, _)| own == label).unwrap().1;
    let shown = ["Ready pods", "web by zone", "Worst zone loss", "Nodes used"].map(figure);
    assert_eq!(shown, ["5", "2-2-1", "2 pods", "3"]);
}

#[test]
fn without_pods_there_is_nothing_to_find() {
    for topic in [Topic::Survival, Topic::Odds, Topic::Capacity] {
        assert_eq!(inquire(&Scenario::new(nodes("a1") + &web(0, &[])), topic), []);
    }
}

fn named(name: &str, replicas: u32, constraints: &[String]) -> String {
    web(replicas, constraints).replace("web", name)
}

fn figures(manifests: &str) -> Vec<(String, String)> {
    advise(&(nodes("a1 b1 c1") + manifests), &[]).session.ask(GetFigures).unwrap()
}

#[test]
fn a_change_to_the_second_workload_shows_in_its_own_rows() {
    let with_db = |replicas| figures(&(web(3, &[hard(ZONE, "")]) + &named("db", replicas, &[])));
    let (old, new) = (with_db(3), with_db(6));
    let changed: Vec<_> = new.iter().filter(|row| !old.contains(row)).map(|row| &row.0).collect();
    assert_eq!(changed[..3], ["All workloads: Ready pods", "db: Ready pods", "db by zone"]);
    assert!(
        new.iter().all(|(label, _)| ["All", "web", "db"].iter().any(|it| label.starts_with(it)))
    );
}

#[test]
fn of_many_workloads_those_with_constraints_have_rows_and_the_rest_are_added_up() {
    let many: String = (0..22).map(|number| named(&format!("app{number}"), 1, &[])).collect();
    let figures = figures(&(many + &web(2, &[hard(ZONE, "")])));
    assert_eq!(figures[2], ("web: Ready pods".into(), "2".into()));
    let rest = ("Other workloads".into(), "3 workloads: 3 Ready, 0 Pending".into());
    assert_eq!(figures.last(), Some(&rest));
}

#[test]
fn with_several_workloads_each_section_names_its_own() {
    let zonal = [hard(ZONE, "")];
    let scenario = Scenario::new(nodes("a1 b1 c1") + &web(6, &zonal) + &named("db", 3, &zonal));
    let survival =
        |workload| inquire_about(&scenario, Topic::Survival, workload).remove(0).headline;
    assert_eq!(survival(None), "web: At worst 4 of 6 Ready pods are left");
    assert_eq!(survival(Some(0)), "web: At worst 4 of 6 Ready pods are left");
    assert_eq!(survival(Some(1)), "db: At worst 2 of 3 Ready pods are left");
    assert_eq!(
        inquire_about(&scenario, Topic::Odds, Some(1))[0].headline,
        "db: All 200 runs end 1-1-1"
    );
    let capacity = inquire_about(&scenario, Topic::Capacity, Some(1));
    assert!(capacity[0].headline.ends_with("of db"), "{}", capacity[0].headline);
    assert_eq!(capacity[1].headline, "db: The zone constraint with another maxSkew");
}
