use std::path::Path;

use serde_json::Value;

/// Whether `schema` has a place for every key of `value`.
fn knows_keys(schema: &Value, value: &Value) -> bool {
    let Some(table) = value.as_object() else { return true };
    if let Some(choices) = schema["anyOf"].as_array() {
        return choices.iter().any(|choice| knows_keys(choice, value));
    }
    table.iter().all(|(key, value)| {
        let inner = schema["properties"].get(key).unwrap_or(&schema["additionalProperties"]);
        inner.is_object() && knows_keys(inner, value)
    })
}

fn accepts(text: &str) -> bool {
    knows_keys(&sconce_scenario::schema(), &toml::from_str(text).unwrap())
}

#[test]
fn the_schema_knows_the_keys_of_every_shipped_file() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../scenarios");
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    let paths: Vec<_> = paths.filter(|path| path.extension() == Some("toml".as_ref())).collect();
    assert!(paths.len() > 100);
    for path in paths {
        assert!(accepts(&std::fs::read_to_string(&path).unwrap()), "{}", path.display());
    }
}

#[test]
fn the_schema_refuses_the_keys_that_the_reader_does() {
    // It must allow any key of a player, a room, a Talisman or its traits, since that may be a stat.
    for text in
        ["sead = 1", "ordinances.A.cots = 7", "laws.A.on.dye = []", "piles.A.shufled = true"]
    {
        assert!(!accepts(text) && crate::read(text).is_err(), "{text}");
    }
}

#[test]
fn the_schema_describes_each_key_and_gives_its_range() {
    let dice = &sconce_scenario::schema()["properties"]["rules"]["properties"]["dice"];
    assert_eq!((&dice["minimum"], &dice["maximum"]), (&1.into(), &8.into()));
    assert_eq!(dice["description"], "How many dice make a roll (3).");
}
