//! Runs natively and in wasm against one stored answer, so the two cannot differ. After a
//! deliberate change, `UPDATE_STEPS=1 cargo test --test same_steps` stores the new one.

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

const COMMANDS: [&str; 5] = [
    "rollout restart deploy/web",
    "drain gpu-a1-1 gpu-a1-2",
    "fail -l topology.kubernetes.io/zone=zone-c",
    "scale deploy/web --replicas=5",
    "deschedule",
];

/// A line a step: its time, kind, pods and node, and every node's total score.
fn steps() -> String {
    let simulation =
        skewlab::Simulation::new(include_str!("same_steps.yaml")).cluster("3x2x2").seed(7);
    let json = COMMANDS.iter().fold(simulation, |all, command| all.then(*command)).run().json();
    let report: serde_json::Value = serde_json::from_str(&json).unwrap();
    let line = |step: &serde_json::Value| {
        let total = |node: &serde_json::Value| {
            node["scores"]
                .as_object()
                .unwrap()
                .values()
                .filter_map(|score| score.as_i64())
                .sum::<i64>()
        };
        let totals: Vec<_> = step["nodes"].as_array().into_iter().flatten().map(total).collect();
        let pods = if step["pod"].is_null() { &step["pods"] } else { &step["pod"] };
        format!("{} {} {pods} {} {totals:?}\n", step["seconds"], step["kind"], step["node"])
    };
    report["steps"].as_array().unwrap().iter().map(line).collect()
}

#[cfg_attr(target_arch = "wasm32", wasm_bindgen_test::wasm_bindgen_test)]
#[cfg_attr(not(target_arch = "wasm32"), test)]
fn every_platform_takes_the_same_steps() {
    let steps = steps();
    if std::env::var_os("UPDATE_STEPS").is_some() {
        std::fs::write("tests/same_steps.txt", &steps).unwrap();
    }
    assert_eq!(steps, include_str!("same_steps.txt"));
}
