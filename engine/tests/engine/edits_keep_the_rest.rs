//! An edit changes what it says, and all that has to follow from it.

use skewlab::playground::*;

use crate::support::*;

const REGION: &str = "topology.kubernetes.io/region";
const EBS_ZONE: &str = "topology.ebs.csi.aws.com/zone";
const ZONE_ID: &str = "topology.k8s.aws/zone-id";
const OLD_REGION: &str = "failure-domain.beta.kubernetes.io/region";

fn place(labels: &[(&str, &str)]) -> Place {
    Place(
        labels
            .iter()
            .map(|(key, value)| PlaceLabel { key: (*key).into(), value: Some((*value).into()) })
            .collect(),
    )
}

/// Nodes `a` and `b`, in regions, zones and racks of their own.
fn cloud() -> Lab {
    let node = |name: &str| {
        let labels = format!(
            r#""{REGION}": r-{name}, "{OLD_REGION}": r-{name}, "{EBS_ZONE}": z-{name}, "{ZONE_ID}": id-{name}, "{RACK}": rack-{name}, "{ZONE}""#
        );
        node(name, &format!("z-{name}")).replace(&format!("\"{ZONE}\""), &labels)
    };
    Lab::new(&(spread(2) + &node("a") + &node("b"))).edit(Edit::AdoptNodes)
}

fn labels_of(lab: &mut Lab, node: &str) -> [String; 6] {
    let labels = lab.node(node).labels;
    let value = |key| labels.iter().find(|(own, _)| own == key).map(|(_, value)| value.clone());
    [REGION, OLD_REGION, ZONE, EBS_ZONE, ZONE_ID, RACK].map(|key| value(key).unwrap_or_default())
}

#[test]
fn a_copy_of_a_zone_or_a_region_shares_no_inner_domain_with_the_original() {
    for (key, value, shared) in [(ZONE, "z-a", 2), (REGION, "r-a", 0), (EBS_ZONE, "z-a", 2)] {
        let mut lab = cloud().edit(Edit::Duplicate(vec![Item::Group(place(&[(key, value)]))]));
        let frame = lab.last();
        let name =
            &nodes_of(&frame.root).into_iter().find(|node| node.name.len() > 1).unwrap().name;
        let (old, new) = (labels_of(&mut lab, "a"), labels_of(&mut lab, name));
        assert_eq!(old[..shared], new[..shared]);
        assert!(old.iter().zip(&new).skip(shared).all(|(old, new)| old != new), "{new:?}");
        assert!(new[0] == new[1] && new[2] == new[3], "{new:?}");
    }
}

#[test]
fn a_move_takes_every_label_of_the_new_place() {
    let moved =
        |item, into| labels_of(&mut cloud().edit(Edit::Move { items: vec![item], into }), "a");
    let zone = || Item::Group(place(&[(ZONE, "z-a")]));
    assert_eq!(
        moved(zone(), place(&[(REGION, "r-b")])),
        ["r-b", "r-b", "z-a", "z-a", "id-a", "rack-a"]
    );
    for into in [place(&[(ZONE, "z-b")]), place(&[(EBS_ZONE, "z-b")]), place(&[(REGION, "r-b")])] {
        assert_eq!(
            moved(Item::Node("a".into()), into),
            ["r-b", "r-b", "z-b", "z-b", "id-b", "rack-b"]
        );
    }
    let region = Edit::SetRegion { zone: place(&[(ZONE, "z-a")]), region: "far".into() };
    assert_eq!(labels_of(&mut cloud().edit(region), "a")[..2], ["far", "far"]);
}

#[test]
fn a_renamed_node_or_zone_keeps_its_pods_and_its_commands() {
    let commands = [
        "cordon n0",
        "get node/n0",
        "uncordon -l kubernetes.io/hostname=n0",
        "cordon -l topology.kubernetes.io/zone=z0",
    ];
    let lab = Lab::new(&fixture("pastes/cluster-dump.json"))
        .with(|it| it.commands = commands.map(Into::into).into());
    let mut lab = lab
        .edit(Edit::Rename { item: Item::Node("n0".into()), name: "first".into() })
        .edit(Edit::Rename { item: Item::Group(place(&[(ZONE, "z0")])), name: "east".into() });
    assert_eq!(
        lab.scenario.commands,
        commands.map(|it| it.replace("n0", "first").replace("z0", "east"))
    );
    assert_eq!(lab.last().root.pod_count, 4);
    assert!(
        lab.outline.timeline.unwrap().commands.iter().all(|it| it.outcome == CommandOutcome::Done)
    );
}

#[test]
fn a_misspelt_key_is_corrected_in_the_text() {
    let mut lab = Lab::new(&spread(6).replace(ZONE, &format!("{ZONE}s")));
    assert_eq!((lab.outline.meant_keys.as_deref(), lab.outline.fit.is_some()), (Some(ZONE), true));
    assert_eq!(lab.last().root.pod_count, 0);
    assert_eq!(*lab.edit(Edit::CorrectKeys).scenario.manifests, spread(6));
}

#[test]
fn a_fitted_cluster_says_so_also_after_an_edit() {
    let lab = Lab::new(&spread(6).replace(ZONE, "example.com/cell")).edit(Edit::FitCluster);
    let lab = lab.edit(Edit::Delete(vec![Item::Node("gpu-a1".into())]));
    let note = lab.outline.diagnostics.iter().find(|it| it.code == Code::Fitted).unwrap();
    assert!(note.message.contains("example.com/cell"), "{note:?}");
}

#[test]
fn a_count_that_is_typed_later_replaces_the_chosen_one() {
    let fragment = |count: &str| format!("{count}topologySpreadConstraints: [{HARD_ZONE}]\n");
    let mut scenario = Scenario::new(fragment(""));
    scenario.assume.replicas = Some(7);
    set_manifests(&mut scenario, fragment("# Mine.\n"));
    assert_eq!(Lab::of(scenario.clone()).last().root.pod_count, 7);
    set_manifests(&mut scenario, fragment("replicas: 3\n"));
    assert_eq!(Lab::of(scenario).last().root.pod_count, 3);
}

#[test]
fn a_pod_cannot_be_pinned_past_a_nodes_gpus() {
    let gpus = workload("Deployment", 2, "", "")
        .replace("name: web, image", "resources: {limits: {nvidia.com/gpu: 8}}, name: web, image");
    let mut lab = Lab::new(&gpus);
    let names: Vec<_> =
        lab.frame(0).waiting.shown.into_iter().filter_map(|pod| pod.pin_name).collect();
    let pin = |index: usize| Edit::Pin { pod: names[index].clone(), node: Some("gpu-a1".into()) };
    let mut lab = lab.edit(pin(0));
    assert!(lab.try_edit(pin(1)).err().unwrap().contains("Insufficient nvidia.com/gpu"));
    let mut stored =
        lab.with(|it| it.pins.push(Pin { pod: names[1].clone(), node: "gpu-a1".into() }));
    assert_eq!(stored.outline.diagnostics[0].code, Code::PinDoesNotFit);
    assert!(nodes_of(&stored.last().root).iter().all(|node| node.pods.shown.len() <= 1));
}

#[test]
fn memory_may_have_a_fraction() {
    let change = Edit::ChangeNodes {
        nodes: vec!["gpu-a1".into()],
        change: NodeChange::Memory("1.1Gi".into()),
    };
    assert!(Lab::new(&spread(1)).edit(change).outline.nodes_yaml.contains("1.1Gi"));
}
