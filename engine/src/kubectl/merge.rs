//! The ways in which the API server and `kubectl apply` merge a change into an object.

use serde_json::{Map, Value};

type Merged = Result<(), String>;

/// The field that identifies an item, for the lists that are merged and not replaced.
fn merge_key(list: &str) -> Option<&'static str> {
    Some(match list {
        "containers" | "initContainers" | "env" | "volumes" | "imagePullSecrets"
        | "schedulingGates" | "resourceClaims" => "name",
        "ports" => "containerPort",
        "volumeMounts" => "mountPath",
        "volumeDevices" => "devicePath",
        "hostAliases" => "ip",
        "topologySpreadConstraints" => "topologyKey",
        _ => return None,
    })
}

fn fields_of(value: &mut Value) -> &mut Map<String, Value> {
    if !value.is_object() {
        *value = Map::new().into();
    }
    value.as_object_mut().expect("it was just made an object")
}

/// RFC 7386.
pub fn merge_patch(target: &mut Value, patch: &Value) {
    let Value::Object(changes) = patch else { return *target = patch.clone() };
    let fields = fields_of(target);
    for (name, change) in changes {
        match change {
            Value::Null => drop(fields.remove(name)),
            _ => merge_patch(fields.entry(name).or_insert(Value::Null), change),
        }
    }
}

/// A strategic merge patch, with the directives `$patch` and `$retainKeys`.
pub fn strategic_patch(target: &mut Value, patch: &Value) -> Merged {
    let Value::Object(changes) = patch else {
        *target = patch.clone();
        return Ok(());
    };
    let fields = fields_of(target);
    if let Some(kept) = patch["$retainKeys"].as_array() {
        fields.retain(|name, _| kept.iter().any(|own| own == name));
    }
    match patch["$patch"].as_str() {
        Some("delete") => {
            fields.clear();
            return Ok(());
        }
        Some("replace") => fields.clear(),
        Some(other) => return Err(format!("unknown patch type: {other}")),
        None => {}
    }
    for (name, change) in changes {
        match (name.as_str(), change, merge_key(name)) {
            ("$patch" | "$retainKeys", ..) => {}
            _ if name.starts_with('$') => {
                return Err(format!("The directive {name} is not simulated."));
            }
            (_, Value::Null, _) => drop(fields.remove(name)),
            (_, Value::Array(items), Some(key)) => {
                let old = fields.get(name).and_then(Value::as_array).cloned().unwrap_or_default();
                fields.insert(name.clone(), patched_list(old, items, key)?.into());
            }
            _ => strategic_patch(fields.entry(name).or_insert(Value::Null), change)?,
        }
    }
    Ok(())
}

/// The patch's items keep its order, and a new one goes before the old ones that are left to place.
fn patched_list(mut old: Vec<Value>, changes: &[Value], key: &str) -> Result<Vec<Value>, String> {
    if changes.iter().any(|change| change["$patch"] == "replace") {
        return Ok(changes.iter().filter(|item| item["$patch"].is_null()).cloned().collect());
    }
    let mut named = Vec::<(Option<usize>, Value)>::new();
    for change in changes {
        let id = change
            .get(key)
            .ok_or_else(|| format!("map: {change} does not contain declared merge key: {key}"))?;
        let is_same = |item: &Value| item[key] == *id;
        if change["$patch"] == "delete" {
            old.iter_mut().filter(|item| is_same(item)).for_each(|item| *item = Value::Null);
            continue;
        }
        let index = named.iter().position(|(_, item)| is_same(item)).unwrap_or_else(|| {
            let place = old.iter().position(is_same);
            named.push((place, place.map_or(Value::Null, |place| old[place].take())));
            named.len() - 1
        });
        strategic_patch(&mut named[index].1, change)?;
    }
    let mut others = old.into_iter().enumerate().filter(|(_, item)| !item.is_null()).peekable();
    let mut merged = Vec::new();
    for (place, item) in named {
        while let Some((_, other)) = others.next_if(|(own, _)| Some(*own) < place) {
            merged.push(other);
        }
        merged.push(item);
    }
    merged.extend(others.map(|(_, other)| other));
    Ok(merged)
}

/// RFC 6902, without `copy` and `move`.
pub fn json_patch(target: &mut Value, patch: &Value) -> Merged {
    let steps = patch.as_array().ok_or("A JSON patch is a list of operations.")?;
    for step in steps {
        let (Some(action), Some(path)) = (step["op"].as_str(), step["path"].as_str()) else {
            return Err("Each operation needs an op and a path.".into());
        };
        let missing =
            || format!("{action} operation does not apply: doc is missing path: {path:?}");
        let value = step["value"].clone();
        if action == "test" {
            if *target.pointer(path).unwrap_or(&Value::Null) != value {
                return Err(format!("testing value {path} failed"));
            }
            continue;
        }
        let (parent, last) = path.rsplit_once('/').ok_or_else(missing)?;
        // A stored container has this field even when it is empty.
        if let Some(container) = parent.strip_suffix("/resources")
            && let Some(Value::Object(fields)) = target.pointer_mut(container)
        {
            fields.entry("resources").or_insert_with(|| Map::new().into());
        }
        let name = last.replace("~1", "/").replace("~0", "~");
        match (target.pointer_mut(parent).ok_or_else(missing)?, action) {
            (Value::Object(fields), "add" | "replace") => drop(fields.insert(name, value)),
            (Value::Object(fields), "remove") => drop(fields.remove(&name).ok_or_else(missing)?),
            (Value::Array(items), "add") if last == "-" => items.push(value),
            (Value::Array(items), "add" | "replace" | "remove") => {
                let end = items.len() + usize::from(action == "add");
                let index = last.parse().ok().filter(|index| *index < end).ok_or_else(missing)?;
                match action {
                    "add" => items.insert(index, value),
                    "replace" => items[index] = value,
                    _ => drop(items.remove(index)),
                }
            }
            (_, "add" | "replace" | "remove") => return Err(missing()),
            _ => return Err(format!("The operation {action:?} is not simulated.")),
        }
    }
    Ok(())
}

/// What `apply` does: sets what `new` has, drops what only `last` had, and leaves the rest.
pub fn three_way(live: &mut Value, last: &Value, new: &Value) {
    let Some(wanted) = new.as_object().filter(|_| live != last) else { return *live = new.clone() };
    let fields = fields_of(live);
    for name in last.as_object().into_iter().flat_map(Map::keys) {
        match fields.get_mut(name) {
            _ if wanted.contains_key(name) => {}
            // Others have written here too, and theirs stays.
            Some(held) if held.is_object() && *held != last[name] => {
                three_way(held, &last[name], &Map::new().into())
            }
            _ => drop(fields.remove(name)),
        }
    }
    for (name, value) in wanted {
        let held = fields.entry(name).or_insert(Value::Null);
        match (held, value, merge_key(name)) {
            (_, Value::Null, _) => drop(fields.remove(name)),
            (Value::Array(held), Value::Array(items), Some(key)) => {
                let before = last[name].as_array().map_or(&[][..], Vec::as_slice);
                *held = three_way_list(std::mem::take(held), before, items, key);
            }
            (held, ..) => three_way(held, &last[name], value),
        }
    }
}

fn three_way_list(mut live: Vec<Value>, last: &[Value], new: &[Value], key: &str) -> Vec<Value> {
    let mut last = last.to_vec();
    let take = |list: &mut Vec<Value>, item: &Value| {
        let index = list.iter().position(|own| own[key] == item[key]);
        index.map_or(Value::Null, |index| list.remove(index))
    };
    let mut merged = Vec::new();
    for item in new {
        let mut held = take(&mut live, item);
        three_way(&mut held, &take(&mut last, item), item);
        merged.push(held);
    }
    last.iter().for_each(|dropped| drop(take(&mut live, dropped)));
    merged.extend(live);
    merged
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_strategic_patch_merges_lists_by_their_key() {
        let (a, b) = (json!({"name": "a", "image": "1"}), json!({"name": "b"}));
        let cases = [
            (json!([{"name": "b", "image": "2"}]), json!([a, {"name": "b", "image": "2"}])),
            (json!([{"name": "c"}]), json!([{"name": "c"}, a, b])),
            (json!([{"name": "a", "$patch": "delete"}]), json!([b])),
            (json!([{"$patch": "replace"}, {"name": "c"}]), json!([{"name": "c"}])),
        ];
        for (change, result) in cases {
            let mut spec = json!({"containers": [a, b], "tolerations": [{"key": "x"}]});
            let patch = json!({"containers": change, "tolerations": [{"key": "y"}]});
            strategic_patch(&mut spec, &patch).unwrap();
            assert_eq!(spec, json!({"containers": result, "tolerations": [{"key": "y"}]}));
        }
    }

    #[test]
    fn a_json_patch_needs_its_path() {
        let mut object = json!({"a/b": [1, 2]});
        let steps = json!([
            {"op": "add", "path": "/a~1b/-", "value": 3},
            {"op": "remove", "path": "/a~1b/0"},
        ]);
        json_patch(&mut object, &steps).unwrap();
        assert_eq!(object, json!({"a/b": [2, 3]}));
        for path in ["/a~1b/2", "/c", "/c/d", ""] {
            assert!(json_patch(&mut object, &json!([{"op": "remove", "path": path}])).is_err());
        }
    }
}
