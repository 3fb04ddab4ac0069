//! The browser tests give these to the real Mermaid, and measure the SVG for overlaps.

use skewlab::playground::*;

use crate::support::*;

#[test]
fn a_diagram_has_nested_subgraphs_arrows_and_the_distribution() {
    let source = Lab::new(&spread(6)).export(ExportFormat::Mermaid, DiagramGrouping::Topology);
    assert!(
        source.contains("<br/>zone 2-2-2, maxSkew 1")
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

fn svg(lab: &mut Lab) -> String {
    lab.export(ExportFormat::Svg { dark: false }, DiagramGrouping::Topology)
}

fn on(cluster: &str, manifests: &str) -> Lab {
    Lab::new(manifests).with(|scenario| scenario.cluster = ClusterSource::named(cluster))
}

#[test]
fn a_diagram_fits_a_docs_column_and_leaves_out_what_is_not_used() {
    for manifests in [spread(6), spread(12), workload("Deployment", 6, "", "")] {
        let svg = svg(&mut on("3x2x1", &manifests));
        let size = regex_lite::Regex::new(r#"viewBox="0 0 688 (\d+)""#).unwrap();
        assert!(size.captures(&svg).unwrap()[1].parse::<u32>().unwrap() <= 240, "{svg}");
        for unused in ["kube-scheduler", "rack-a1", "H100", "font-size=\"11"] {
            assert!(!svg.contains(unused), "{unused} in {svg}");
        }
    }
}

#[test]
fn mermaid_links_the_zones_in_order() {
    let source = Lab::new(&spread(4)).export(ExportFormat::Mermaid, DiagramGrouping::Topology);
    let id = |zone| {
        let line = source.lines().find(|line| line.contains(&format!("[\"{zone} "))).unwrap();
        line.split([' ', '[']).find(|word| word.starts_with('g')).unwrap()
    };
    assert!(source.contains(&["zone-a", "zone-b", "zone-c"].map(id).join(" ~~~ ")), "{source}");
}

#[test]
fn a_count_that_is_not_of_the_pods_drawn_says_so() {
    let mut lab =
        Lab::new(&HARD_ZONE.replace("maxSkew: 1", "maxSkew: 1, matchLabelKeys: [tenant]"));
    assert_eq!(svg(&mut lab).matches(": 2 pods, skew 0<").count(), 3);
    let sharing = spread(3) + "\n---\n" + &spread(3).replacen("name: web", "name: api", 1);
    assert_eq!(svg(&mut Lab::new(&sharing)).matches(">counts 2 of 2 pods<").count(), 3);
}

#[test]
fn what_is_folded_gives_its_count() {
    let svg = svg(&mut on("14x1x1", &spread(28)));
    assert!(svg.contains(">2 more zones<") && svg.contains(">4 pods<"), "{svg}");
    let table = on("3x5x4", &spread(6)).export(ExportFormat::Markdown, DiagramGrouping::Topology);
    let full_hosts = table.lines().filter(|row| row.contains("gpu-") && row.ends_with("| 1 | 1 |"));
    assert_eq!(full_hosts.count(), 6, "{table}");
    assert!(table.contains("| 36 more | 0 |"), "{table}");
}

#[test]
fn names_stay_text() {
    let mut lab = Lab::new(&(node("n1", "<b>\"]|`x\nend") + &spread(1)));
    let mut export = |format| lab.export(format, DiagramGrouping::Topology);
    assert!(export(ExportFormat::Svg { dark: true }).contains(">&lt;b&gt;&quot;]|`x end<"));
    assert!(export(ExportFormat::Mermaid).contains("#60;b#62;#34;#93;#124;#96;x end"));
    assert!(export(ExportFormat::Markdown).contains(r#"| \<b\>\"\]\|\`x end | 1 | 0 |"#));
}
