//! A link holds only the fields that differ from their defaults, so a field that is added costs other links nothing.

use super::view::StoredView;
use crate::view::View;
use rankline_protocol::LinkError;
use serde_json::{Map, Value};

/// All fields of a view, under the names that links give them.
pub fn view_as_json(view: &View) -> Value {
    to_json(&view.clone().into())
}

/// Gives `None` if every field has its default.
pub fn changes_as_json(view: &View) -> Option<Value> {
    differing(view_as_json(view), &to_json(&StoredView::default()))
}

/// Fields that are absent get their defaults, and those that are unknown are passed over.
pub fn view_from_json(changes: Map<String, Value>) -> Result<View, LinkError> {
    let stored: StoredView = serde_json::from_value(changes.into()).map_err(|_| LinkError::Damaged)?;
    Ok(stored.into())
}

fn to_json(view: &StoredView) -> Value {
    serde_json::to_value(view).expect("the keys of a view's maps are text or numbers")
}

fn differing(value: Value, default: &Value) -> Option<Value> {
    if value == *default {
        return None;
    }
    let Some(defaults) = default.as_object() else { return Some(value) };
    let Value::Object(fields) = value else { return Some(value) };
    let mut changes = Map::new();
    for (name, field) in fields {
        let change = match defaults.get(&name) {
            Some(default) => differing(field, default),
            None => Some(field),
        };
        changes.extend(change.map(|change| (name, change)));
    }
    Some(changes.into())
}
