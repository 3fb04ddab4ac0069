//! Any text, as a request and as a node's room, is refused or scheduled without a panic.
#![no_main]

libfuzzer_sys::fuzz_target!(|amounts: (&str, &str)| {
    let [asked, room] = [amounts.0, amounts.1].map(serde_json::Value::from);
    let node = |name| {
        format!(
            r#"{{"apiVersion": "v1", "kind": "Node", "metadata": {{"name": "{name}"}},
            "status": {{"allocatable": {{"cpu": {room}, "memory": {room}, "pods": "9"}}}}}}"#
        )
    };
    let pods = format!(
        r#"{{"replicas": 3, "containers": [{{"name": "a", "image": "a",
        "resources": {{"requests": {{"cpu": {asked}, "memory": {asked}}}}}}}]}}"#
    );
    let manifests = [node("a"), node("b"), pods].join("\n---\n");
    skewlab::Simulation::new(manifests).then("describe pods").run().text();
});
