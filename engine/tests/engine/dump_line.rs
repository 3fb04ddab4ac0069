//! The line that dumps a cluster, run by a shell against a stand-in for kubectl.

use std::process::Command;

use skewlab::playground::{GetReference, Session};

fn dump_line() -> String {
    Session::default().ask(GetReference).unwrap().dump_command
}

/// The kinds that the line asks for, on a cluster that serves these resources.
fn kinds_asked(served: &str) -> String {
    let kubectl = format!(
        "kubectl() {{ case $1 in api-resources) printf '%s\\n' {served};; *) echo \"$2\";; esac; }}"
    );
    let line = dump_line().replace(" > cluster.json", "");
    let output = Command::new("sh").arg("-c").arg(format!("{kubectl}\n{line}")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

#[cfg(unix)]
#[test]
fn custom_kinds_are_asked_for_only_where_they_exist() {
    let plain = kinds_asked("pods nodepools.container.example.com");
    assert!(plain.ends_with(",csinodes") && plain.contains(",hpa,pdb,priorityclasses,"), "{plain}");
    assert_eq!(
        kinds_asked("pods nodepools.karpenter.sh scaledobjects.keda.sh"),
        format!("{plain},nodepools.karpenter.sh,scaledobjects.keda.sh")
    );
}

#[cfg(unix)]
#[test]
fn kueues_queues_are_asked_for_without_its_workloads() {
    let asked = kinds_asked(
        "localqueues.kueue.x-k8s.io topologies.kueue.x-k8s.io workloads.kueue.x-k8s.io",
    );
    assert!(asked.ends_with(",localqueues.kueue.x-k8s.io,topologies.kueue.x-k8s.io"), "{asked}");
}

#[test]
fn the_manual_gives_the_same_line() {
    assert!(include_str!("../../../docs/input.md").contains(&dump_line()));
}
