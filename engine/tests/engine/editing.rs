use skewlab::playground::*;

use crate::support::*;

fn place(values: &[&str]) -> Place {
    Place(
        [ZONE, RACK]
            .iter()
            .zip(values)
            .map(|(key, value)| PlaceLabel { key: (*key).into(), value: Some((*value).into()) })
            .collect(),
    )
}

fn one(node: &str) -> Vec<Item> {
    vec![Item::Node(node.into())]
}

/// "zone-a(rack-a1(gpu-a1) rack-a2())".
fn shape(group: &Group) -> String {
    let inner = group.groups.iter().map(|inner| format!("{}({})", inner.title, shape(inner)));
    inner.chain(group.nodes.iter().map(|node| node.name.clone())).collect::<Vec<_>>().join(" ")
}

fn zones_after(edits: Vec<Edit>) -> Vec<String> {
    let frame = edits.into_iter().fold(Lab::new(&spread(6)), Lab::edit).last();
    frame.root.groups.iter().map(|zone| format!("{}: {}", zone.title, shape(zone))).collect()
}

#[test]
fn a_moved_node_leaves_its_rack_behind_empty() {
    let zones =
        zones_after(vec![Edit::Move { items: one("gpu-a2"), into: place(&["zone-b", "rack-b2"]) }]);
    assert_eq!(
        zones[..2],
        ["zone-a: rack-a1(gpu-a1) rack-a2()", "zone-b: rack-b1(gpu-b1) rack-b2(gpu-a2 gpu-b2)"]
    );
}

#[test]
fn a_moved_rack_keeps_its_name_and_a_deleted_one_is_gone() {
    let rack = |name| vec![Item::Group(place(&["zone-a", name]))];
    let zones = zones_after(vec![
        Edit::Move { items: rack("rack-a2"), into: place(&["zone-c"]) },
        Edit::Delete(rack("rack-a1")),
    ]);
    assert_eq!(
        [&zones[0], &zones[2]],
        ["zone-a: ", "zone-c: rack-a2(gpu-a2) rack-c1(gpu-c1) rack-c2(gpu-c2)"]
    );
}

#[test]
fn a_new_zone_is_no_domain_until_it_has_a_node() {
    let add = |piece, into: &[&str]| Edit::Add { piece, into: place(into), count: 1 };
    let mut lab =
        Lab::new(&spread(8)).edit(add(Piece::Zone, &[])).edit(add(Piece::Rack, &["zone-d"]));
    assert_eq!(lab.last().constraints[0].domains.len(), 3);
    let mut lab = lab.edit(add(Piece::CpuNode, &["zone-d", "rack-d1"]));
    assert_eq!(
        (lab.last().constraints[0].distribution.as_str(), lab.node("cpu-d1").gpus.as_str()),
        ("2-2-2-2", "0")
    );
    assert_eq!(lab.scenario.vacant, []);
}

#[test]
fn a_copied_zone_gets_racks_and_nodes_of_its_own() {
    assert_eq!(
        zones_after(vec![Edit::Duplicate(vec![Item::Group(place(&["zone-a"]))])])[3],
        "zone-d: rack-d1(gpu-d1) rack-d2(gpu-d2)"
    );
}

#[test]
fn a_cloud_node_takes_all_the_zone_labels_of_its_new_zone() {
    let name = "ip-10-0-1-10.ec2.internal";
    let lab = Lab::new(&spread(1))
        .with(|scenario| scenario.cluster = ClusterSource::Preset("eks".into()));
    let labels =
        lab.edit(Edit::Move { items: one(name), into: place(&["us-east-1c"]) }).node(name).labels;
    assert!(
        labels.contains(&("topology.k8s.aws/zone-id".into(), "use1-az4".into()))
            && labels.contains(&(ZONE.into(), "us-east-1c".into()))
    );
}

#[test]
fn the_inspector_writes_what_it_reads_and_keeps_other_nodes_text() {
    let changes = [
        NodeChange::Cordon(true),
        NodeChange::AddTaint("team=ml:NoSchedule".into()),
        NodeChange::SetLabel { key: "spot".into(), value: "no".into() },
        NodeChange::RemoveLabel(ZONE.into()),
        NodeChange::Memory("1536Mi".into()),
    ];
    let lab = Lab::new(&spread(1)).with(|scenario| {
        scenario.cluster =
            ClusterSource::Nodes((node("a1", "a") + &node("b1", "b") + "# mine\n").into())
    });
    let mut lab = changes
        .into_iter()
        .fold(lab, |lab, change| lab.edit(Edit::ChangeNodes { nodes: vec!["a1".into()], change }));
    let details = lab.node("a1");
    assert_eq!(details.taints, ["team=ml:NoSchedule"]);
    assert!(lab.outline.nodes_yaml.contains("node.kubernetes.io/unschedulable"));
    assert_eq!(
        (details.cordoned, details.memory.as_str(), details.labels.len()),
        (true, "1536Mi", 2)
    );
    assert_eq!(lab.outline.diagnostics, []);
    assert!(lab.outline.nodes_yaml.ends_with(&(node("b1", "b") + "# mine\n")));
}

#[test]
fn bad_values_are_refused_with_the_reason() {
    let change = |change| Edit::ChangeNodes { nodes: vec!["gpu-a1".into()], change };
    let rename = |name: &str| Edit::Rename { item: Item::Node("gpu-a1".into()), name: name.into() };
    let refusals = [
        (rename("GPU 1"), "RFC 1123"),
        (rename("gpu-b1"), "already"),
        (change(NodeChange::Memory("1GB".into())), "256Gi"),
        (change(NodeChange::Gpus("0.5".into())), "whole number"),
        (change(NodeChange::AddTaint("a=b:Never".into())), "NoSchedule"),
        (change(NodeChange::SetLabel { key: "a b".into(), value: String::new() }), "alphanumeric"),
        (Edit::Add { piece: Piece::H100Node, into: Place::default(), count: u32::MAX }, "limited"),
    ];
    for (edit, reason) in refusals {
        let refusal = Lab::new(&spread(1)).try_edit(edit).err().unwrap();
        assert!(refusal.contains(reason), "{refusal}");
    }
}

#[test]
fn a_pin_follows_its_renamed_node() {
    let lab = Lab::new(&spread(1)).with(|scenario| {
        scenario.pins = vec![Pin { pod: "default/Deployment/web/1".into(), node: "gpu-a1".into() }]
    });
    let frame =
        lab.edit(Edit::Rename { item: Item::Node("gpu-a1".into()), name: "big".into() }).frame(0);
    assert!(
        nodes_of(&frame.root).iter().any(|node| node.name == "big" && node.pods.shown[0].pinned)
    );
}
