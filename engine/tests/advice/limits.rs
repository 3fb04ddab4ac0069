//! Large inputs get advice in slices, and are told what was left out.

use skewlab::playground::{ClusterSource, Recipe, Scenario};

use crate::support::*;

#[test]
fn five_thousand_nodes_are_diagnosed_in_slices() {
    let cluster = ClusterSource::Generated(Recipe {
        zones: 5,
        racks_per_zone: Some(50),
        nodes: 20,
        has_gpus: true,
    });
    let advised = Advised::new(Scenario {
        cluster,
        ..Scenario::new(web(
            4000,
            &[hard(ZONE, "minDomains: 6").replace("maxSkew: 1", "maxSkew: 2")],
        ))
    });
    assert_eq!(advised.item("min-domains").pending.len(), 3990);
    assert_eq!(advised.fix("minDomains to 5").gains[0], "All 4000 pods run");
    assert!(advised.slices > 20, "{}", advised.slices);
}

#[test]
fn the_survival_table_says_which_domains_it_left_out() {
    let report = json("check", &["--cluster", "3x4x6"], &web(6, &[soft(HOST)]));
    let rows = report["survival"].as_array().unwrap().iter().filter(|row| row["level"] == "node");
    assert_eq!(rows.clone().count(), 100);
    assert_eq!(rows.filter(|row| row["atOnce"] == 5).count(), 12);
    assert!(report["leftOut"].to_string().contains("22 nodes, with no more pods"));
}

#[test]
fn a_repeated_note_is_cut_short() {
    let input: String =
        (0..25).map(|index| web(2, &[]).replace("web", &format!("web{index}"))).collect();
    let advised = advise(&input, &[]);
    assert_eq!(advised.codes(), ["no-budget"; 20]);
    assert!(advised.list.left_out[0].contains("5 further notes"));
}

#[test]
fn the_fullest_zone_is_lost_however_large_it_is() {
    let report = json("check", &["--cluster", "2x1x1000"], &web(12_001, &[hard(ZONE, "")]));
    let rows = report["survival"].as_array().unwrap();
    let loss = rows.iter().find(|row| row["level"] == "zone" && row["event"] == "loss").unwrap();
    assert_eq!(loss["atOnce"], 6000);
    assert!(report["leftOut"].to_string().contains("1 zone, with no more pods"));
}
