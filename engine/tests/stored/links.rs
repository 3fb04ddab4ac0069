use skewlab::playground::sharing::{Content, OpenLink};
use skewlab::playground::{ClusterSource, Recipe};

use crate::support::*;

#[test]
fn a_lesson_sized_scenario_with_5000_generated_nodes_is_short() {
    let mut document = document(EXAMPLE);
    document.scenario.commands = vec!["scale deploy/inference --replicas=9".into()];
    document.pinned = Some(document.scenario.clone());
    document.scenario.cluster = ClusterSource::Generated(Recipe {
        zones: 10,
        racks_per_zone: Some(25),
        nodes: 20,
        has_gpus: true,
    });
    assert!(fragment(&document).len() < 1400);
    assert!(shared(&document).file.contains("cluster: 10x25x20\n"));
}

#[test]
fn a_link_opens_as_mail_and_prose_leave_it() {
    let fragment = fragment(&document(EXAMPLE));
    let (head, tail) = fragment.split_at(70);
    for link in [
        format!("https://example.org/lab/?from=chat#{fragment}"),
        format!("#{fragment})."),
        format!("#{head}\r\n  {tail}"),
        format!("#{head}%20{tail}"),
    ] {
        assert_eq!(open_link(&link), Ok(document(EXAMPLE)), "{link}");
    }
}

#[test]
fn a_link_cut_anywhere_says_so() {
    let fragment = fragment(&document(EXAMPLE));
    for end in 1..fragment.len() {
        let reason = open_link(&fragment[..end]).unwrap_err();
        assert!(reason.contains("cut off"), "at {end}: {reason}");
    }
}

#[test]
fn each_bad_link_names_its_fault() {
    let mut changed = fragment(&document(EXAMPLE));
    changed.replace_range(200..204, "AAAA");
    let bomb = format!("skewlab: 1\nmanifests: '{}'", " ".repeat(3 << 20));
    for (link, fault) in [
        (changed, "damaged"),
        ("1.!!!!".into(), "damaged"),
        (packed(b"\xff\xfe"), "damaged"),
        ("2.anything".into(), "format 2, from a newer Skewlab"),
        (packed(b"skewlab: 7\nwidgets: []"), "format 7, from a newer Skewlab"),
        (packed(bomb.as_bytes()), "over 2 MB"),
        (format!("1.{}", "A".repeat(5 << 20)), "over 2 MB"),
        ("https://example.org/".into(), "holds no scenario"),
    ] {
        let reason = open_link(&link).unwrap_err();
        assert!(reason.contains(fault), "{fault}: {reason}");
    }
}

#[test]
fn what_is_too_long_for_a_link_is_still_a_file() {
    for manifests in [noise(40_000), "#\n".repeat(1 << 20)] {
        let shared = shared(&document(&manifests));
        assert_eq!(shared.fragment, None);
        assert!(open_file(&shared.file) == Ok(document(&manifests)));
    }
}

#[test]
fn a_lesson_travels_as_its_own_text() {
    let lesson = "# A teacher's note.\nlesson: 1\ntitle: Zones\n";
    let fragment = share(Content::Lesson(lesson.into())).unwrap().fragment.unwrap();
    assert_eq!(ask(OpenLink(fragment)), Ok(Content::Lesson(lesson.into())));
}
