//! The browser tests give these to the real Mermaid, and measure the SVG for overlaps.

use skewlab::playground::*;

use crate::support::*;

#[test]
fn a_diagram_has_nested_subgraphs_arrows_and_the_distribution() {
    let source = Lab::new(&spread(6)).export(ExportFormat::Mermaid, DiagramGrouping::Topology);
    assert!(
        source.contains("-.->|\"zone 2-2-2, maxSkew 1")
            && source.contains("[\"zone-b · 2 pods, skew 0\"]"),
        "{source}"
    );
    assert_eq!((source.matches("subgraph").count(), source.matches(" --> ").count()), (4, 6));
    let mut over_racks = Lab::new(&spread(6).replace("kubernetes.io/hostname", RACK));
    let source = over_racks.export(ExportFormat::Mermaid, DiagramGrouping::Topology);
    assert_eq!(source.matches("subgraph").count(), 10);
}

#[test]
fn every_preset_is_valid_and_a_large_cluster_folds_into_counts() {
    let reference = Session::default().ask(GetReference).unwrap();
    for preset in &reference.presets {
        let mut lab = Lab::new(&workload("Deployment", 3, "", ""))
            .with(|scenario| scenario.cluster = ClusterSource::Preset(preset.name.clone()));
        assert_eq!(
            (lab.outline.diagnostics.len(), lab.last().root.pod_count),
            (0, 3),
            "{}",
            preset.name
        );
    }
    let recipe = Recipe { zones: 3, racks_per_zone: Some(10), nodes: 10, has_gpus: true };
    let mut lab =
        Lab::new(&spread(600)).with(|scenario| scenario.cluster = ClusterSource::Generated(recipe));
    let source = lab.export(ExportFormat::Mermaid, DiagramGrouping::Topology);
    assert_eq!(
        (source.matches("\"100 nodes\"").count(), source.matches("\"200 pods\"").count()),
        (3, 3)
    );
}

#[test]
fn pods_can_be_grouped_by_a_label() {
    let mut lab =
        Lab::new(&HARD_ZONE.replace("maxSkew: 1", "maxSkew: 1, matchLabelKeys: [tenant]"));
    let source = lab.export(ExportFormat::Mermaid, DiagramGrouping::PodLabel("tenant".into()));
    assert!(
        source.contains("tenant=tenant-a · zone 2-2-2, skew 0")
            && source.contains("tenant=tenant-b · zone 2-2-2, skew 0"),
        "{source}"
    );
}

#[test]
fn names_stay_text() {
    let mut lab = Lab::new(&(node("n1", "<b>\"]|`x\nend") + &spread(1)));
    let mut export = |format| lab.export(format, DiagramGrouping::Topology);
    assert!(export(ExportFormat::Svg { dark: true }).contains(">&lt;b&gt;&quot;]|`x end<"));
    assert!(export(ExportFormat::Mermaid).contains("#60;b#62;#34;#93;#124;#96;x end"));
    assert!(export(ExportFormat::Markdown).contains(r#"| \<b\>\"\]\|\`x end | 1 | 0 |"#));
}
