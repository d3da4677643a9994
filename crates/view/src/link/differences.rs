//! A view as JSON that holds only what differs from the default view, so a field that is added costs old links nothing.
//!
//! A list of tracks is written as `["@tracks", step, thread, step, thread, …]`, each step leading from one process to
//! the next, and a long list of numbers as `["@steps", step, step, …]`. Thousands of ranks in any regular pattern
//! then deflate to a few dozen bytes.

use crate::View;
use rankline_protocol::LinkError;
use serde_json::{Value, json};

const TRACKS: &str = "@tracks";
const STEPS: &str = "@steps";

/// `None` for the default view.
pub(super) fn write(view: &View) -> Option<Vec<u8>> {
    let mut value = differing(to_json(view), &to_json(&View::default()))?;
    rewrite_lists(&mut value, |list| pack_tracks(list).or_else(|| pack_numbers(list)));
    Some(serde_json::to_vec(&value).expect("a JSON value can be written"))
}

pub(super) fn read(json: &[u8]) -> Result<View, LinkError> {
    let mut changes = serde_json::from_slice(json).map_err(|_| LinkError::Damaged)?;
    rewrite_lists(&mut changes, |list| unpack_tracks(list).or_else(|| unpack_numbers(list)));
    let mut value = to_json(&View::default());
    apply(changes, &mut value);
    serde_json::from_value(value).map_err(|_| LinkError::Damaged)
}

fn to_json(view: &View) -> Value {
    serde_json::to_value(view).expect("the keys of a view's maps are text or numbers")
}

fn differing(value: Value, default: &Value) -> Option<Value> {
    match (value, default) {
        (value, _) if value == *default => None,
        (Value::Object(fields), Value::Object(defaults)) => {
            let changed = fields.into_iter().filter_map(|(name, value)| match defaults.get(&name) {
                Some(default) => Some((name, differing(value, default)?)),
                None => Some((name, value)),
            });
            let mut kept = serde_json::Map::new();
            kept.extend(changed);
            Some(kept.into())
        }
        (value, _) => Some(value),
    }
}

fn apply(changes: Value, value: &mut Value) {
    match (changes, value) {
        (Value::Object(changes), Value::Object(fields)) => {
            changes.into_iter().for_each(|(name, change)| apply(change, fields.entry(name).or_insert(Value::Null)));
        }
        (change, value) => *value = change,
    }
}

/// The JSON parser has bounded the depth.
fn rewrite_lists(value: &mut Value, rewrite: fn(&[Value]) -> Option<Vec<Value>>) {
    match value {
        Value::Object(fields) => fields.values_mut().for_each(|field| rewrite_lists(field, rewrite)),
        Value::Array(list) => match rewrite(list) {
            Some(rewritten) => *list = rewritten,
            None => list.iter_mut().for_each(|item| rewrite_lists(item, rewrite)),
        },
        _ => {}
    }
}

fn pack_tracks(keys: &[Value]) -> Option<Vec<Value>> {
    let (mut packed, mut previous) = (vec![TRACKS.into()], 0);
    for key in keys {
        let key = key.as_object().filter(|key| key.len() == 2)?;
        let process = key.get("process")?.as_i64()?;
        packed.extend([(process - previous).into(), key.get("thread")?.clone()]);
        previous = process;
    }
    (!keys.is_empty()).then_some(packed)
}

fn unpack_tracks(packed: &[Value]) -> Option<Vec<Value>> {
    let mut process = 0;
    marked(packed, TRACKS)?
        .chunks(2)
        .map(|pair| Some(json!([advance(&mut process, &pair[0])?, pair.get(1)?])))
        .collect()
}

fn pack_numbers(numbers: &[Value]) -> Option<Vec<Value>> {
    let (mut packed, mut previous) = (vec![STEPS.into()], 0);
    for number in numbers {
        let number = number.as_i64()?;
        packed.push(number.checked_sub(std::mem::replace(&mut previous, number))?.into());
    }
    (numbers.len() > 8).then_some(packed)
}

fn unpack_numbers(packed: &[Value]) -> Option<Vec<Value>> {
    let mut number = 0;
    marked(packed, STEPS)?.iter().map(|step| advance(&mut number, step).map(Value::from)).collect()
}

/// What follows the mark. A procedure may be called anything, but no number follows its name in a list.
fn marked<'a>(list: &'a [Value], mark: &str) -> Option<&'a [Value]> {
    (list.first()? == mark && list.get(1)?.is_number()).then(|| &list[1..])
}

fn advance(number: &mut i64, step: &Value) -> Option<i64> {
    *number = number.checked_add(step.as_i64()?)?;
    Some(*number)
}
