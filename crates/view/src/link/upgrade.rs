//! Brings the view of an older link up to the present version, one version at a time.
//!
//! An upgrader works on JSON alone, so that no change to a Rust type can alter it. Once released, it never changes.

use rankline_protocol::LinkError;
use serde_json::{Map, Value, json};

/// Gets the fields in which a view differs from the default of its version, and rewrites them for the next.
type Upgrader = fn(&mut Map<String, Value>) -> Result<(), LinkError>;

/// Add one when an older release would misread new links, or when something in a link comes to mean something else.
const UPGRADERS: [Upgrader; 1] = [from_version_1];

/// The version of the links that are written.
pub const VERSION: u32 = UPGRADERS.len() as u32 + 1;

pub fn upgrade(view: &mut Map<String, Value>, version: u32) -> Result<(), LinkError> {
    for upgrader in &UPGRADERS[version as usize - 1..] {
        upgrader(view)?;
    }
    Ok(())
}

/// Version 1 keeps the aspect, the clocks and the colours under `lens`, names a column by its title, and
/// has no bands.
fn from_version_1(view: &mut Map<String, Value>) -> Result<(), LinkError> {
    let mut lens = match view.remove("lens") {
        None => Map::new(),
        Some(Value::Object(lens)) => lens,
        Some(_) => return Err(LinkError::Damaged),
    };
    // Its times are on the clocks that its maker saw, so no correction may be added of its own accord.
    let clocks = match lens.remove("clock_offsets") {
        Some(offsets) if offsets != json!({}) => json!({"given": {"offsets": offsets}}),
        _ => json!("file"),
    };
    view.insert("clocks".into(), clocks);
    for key in ["aspect", "colouring"] {
        if let Some(value) = lens.remove(key) {
            view.insert(key.into(), value);
        }
    }

    let timeline = view.entry("timeline").or_insert_with(|| json!({})).as_object_mut().ok_or(LinkError::Damaged)?;
    timeline.insert("grouping".into(), json!("None"));

    let tables = view.get_mut("panels").and_then(|panels| panels.get_mut("tables")?.as_object_mut());
    for (table, arrangement) in tables.into_iter().flatten() {
        // The columns of a table that the file stores have no ids but their titles.
        if table != "stored-table"
            && let Some(Value::String(column)) = arrangement.pointer_mut("/sort/column")
        {
            *column = column.to_lowercase().replace(' ', "_");
        }
    }
    Ok(())
}
