//! The switch that makes a zone or a pool autoscaled, and what other edits do to its NodeGroups.

use skewlab::playground::*;

use crate::support::*;

fn place(key: &str, value: &str) -> Place {
    Place(vec![PlaceLabel { key: key.into(), value: Some(value.into()) }])
}

fn switch(zone: &str, is_on: bool) -> Edit {
    Edit::SetAutoscaled { place: place(ZONE, zone), is_on }
}

/// Its pods each take a whole node.
fn lab(replicas: u32, cluster: &str) -> Lab {
    let manifests = workload("Deployment", replicas, "", "")
        .replace("image: 'web:1'", "image: 'web:1', resources: {requests: {cpu: 60}}");
    Lab::new(&manifests).with(|scenario| scenario.cluster = ClusterSource::named(cluster))
}

fn sizes(lab: &mut Lab, place: Place) -> Vec<(u32, u32)> {
    let groups = lab.session.ask(InspectGroups(place)).unwrap();
    groups.iter().map(|sizes| (sizes.min, sizes.max)).collect()
}

fn names(lab: &mut Lab) -> String {
    let frame = lab.last();
    let mut names: Vec<_> = nodes_of(&frame.root).iter().map(|node| node.name.clone()).collect();
    names.sort();
    names.join(" ")
}

fn text(lab: &Lab) -> String {
    let ClusterSource::Nodes(text) = &lab.scenario.cluster else { panic!("not edited") };
    text.to_string()
}

#[test]
fn the_switch_lets_a_zone_grow_until_it_is_switched_off() {
    let mut on = lab(4, "2x1-cpu").edit(switch("zone-a", true));
    assert_eq!(names(&mut on), "group-a-1 group-a-2 node-a1 node-b1");
    assert_eq!(sizes(&mut on, place(ZONE, "zone-a")), [(1, 5)]);
    assert_eq!(sizes(&mut on, place(ZONE, "zone-b")), []);
    let size = |size: &str| Edit::SetGroupSize {
        place: place(ZONE, "zone-a"),
        bound: SizeBound::Max,
        size: size.into(),
    };
    assert!(on.try_edit(size("many")).is_err());
    let mut capped = on.edit(size("2"));
    assert_eq!(names(&mut capped), "group-a-1 node-a1 node-b1");
    let mut off = capped.edit(switch("zone-a", false));
    assert_eq!(names(&mut off), "node-a1 node-b1");
    assert!(!text(&off).contains("group"));
}

#[test]
fn an_empty_zone_scales_from_zero() {
    let add = Edit::Add { piece: Piece::Zone, into: Place::default(), count: 1 };
    let mut lab = lab(2, "1x1-cpu").edit(add).edit(switch("zone-b", true));
    assert_eq!(names(&mut lab), "group-b-1 node-a1");
}

#[test]
fn a_pool_gets_a_group_for_each_zone_and_a_zone_one_for_each_kind_of_node() {
    let pool = place("node.kubernetes.io/instance-type", "m5.xlarge");
    let mut by_pool =
        lab(1, "eks-general").edit(Edit::SetAutoscaled { place: pool.clone(), is_on: true });
    assert_eq!(sizes(&mut by_pool, pool).len(), 3);
    let mut by_zone = lab(1, "eks-general").edit(switch("us-east-1a", true));
    assert_eq!(sizes(&mut by_zone, place(ZONE, "us-east-1a")).len(), 2);
    assert!(by_zone.outline.diagnostics.is_empty(), "{:?}", by_zone.outline.diagnostics);
}

#[test]
fn a_group_follows_its_zone_and_its_nodes() {
    let zone = |name| Item::Group(place(ZONE, name));
    let on = || lab(3, "2x1-cpu").edit(switch("zone-a", true));
    let mut renamed = on().edit(Edit::Rename { item: zone("zone-a"), name: "east".into() });
    assert_eq!(sizes(&mut renamed, place(ZONE, "east")), [(1, 5)]);
    assert!(text(&renamed).contains("skewlab/node-group") && !text(&renamed).contains("zone-a"));
    let change = NodeChange::Cpu("61".into());
    let resized = on().edit(Edit::ChangeNodes { nodes: vec!["node-a1".into()], change });
    assert!(text(&resized).split("NodeGroup").nth(1).unwrap().contains("61"));
    let items = vec![Item::Node("node-a1".into())];
    let moved = on().edit(Edit::Move { items, into: place(ZONE, "zone-b") });
    assert!(text(&moved).contains("NodeGroup") && !text(&moved).contains("skewlab/node-group"));
    assert!(!text(&on().edit(Edit::Delete(vec![zone("zone-a")]))).contains("NodeGroup"));
}

#[test]
fn an_edit_keeps_the_documents_of_autoscalers_as_they_are_written() {
    let documents = [
        "# Spare room\napiVersion: skewlab/v1\nkind: NodeGroup\nmetadata: {name: spare}\nspec:\n  maxSize: 0 # none yet\n  template: {status: {allocatable: {pods: 9}}}\n",
        "apiVersion: skewlab/v1\nkind: ClusterAutoscaler\nmetadata: {name: default}\nspec: {expander: random}\n",
        "apiVersion: karpenter.sh/v1\nkind: NodePool\nmetadata: {name: default}\nspec: {template: {spec: {requirements: []}}}\n",
    ];
    let nodes = format!("{}---\n{}", node("a1", "zone-a"), documents.join("---\n"));
    let lab = Lab::new(&spread(1)).with(|it| it.cluster = ClusterSource::Nodes(nodes.into()));
    let add = Edit::Add { piece: Piece::CpuNode, into: place(ZONE, "zone-a"), count: 1 };
    let edited = lab.edit(add).edit(switch("zone-a", true)).edit(switch("zone-a", false));
    for document in documents {
        assert!(text(&edited).contains(document), "{}", text(&edited));
    }
}

#[test]
fn a_cluster_that_starts_with_no_nodes_gets_only_the_one_that_is_added() {
    let group = "---\n{apiVersion: skewlab/v1, kind: NodeGroup, metadata: {name: spare}, spec: {maxSize: 1, \
                 template: {status: {allocatable: {pods: 9}}}}}\n";
    let add = Edit::Add { piece: Piece::CpuNode, into: Place::default(), count: 1 };
    let mut lab = Lab::new(&(workload("Deployment", 1, "", "") + group)).edit(add);
    assert_eq!(names(&mut lab), "cpu-1");
}

#[test]
fn a_zone_that_only_karpenter_knows_cannot_be_edited() {
    let mut lab = Lab::new(&fixture("autoscaling/web-and-pool.yaml"));
    let zone = Item::Group(lab.last().root.groups[0].place.clone());
    let rename = Edit::Rename { item: zone.clone(), name: "east".into() };
    for edit in [Edit::Delete(vec![zone.clone()]), Edit::Duplicate(vec![zone]), rename] {
        let refusal = lab.try_edit(edit).err().unwrap();
        assert!(refusal.contains("is not in the starting cluster"), "{refusal}");
    }
}
