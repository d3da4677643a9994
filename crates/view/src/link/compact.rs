//! Writes the long lists in a view's JSON so that they deflate well.
//!
//! A list of tracks is written as `["@tracks", step, thread, step, thread, …]`, each step leading from one process to
//! the next, and a long list of numbers as `["@steps", step, step, …]`. Thousands of ranks in any regular pattern
//! then deflate to a few dozen bytes.

use rankline_protocol::LinkError;
use serde_json::{Map, Value, json};

const TRACKS: &str = "@tracks";
const STEPS: &str = "@steps";
/// A list of no more numbers than this is written as it is.
const SHORT_LIST: usize = 8;

pub fn write(mut view: Value) -> Vec<u8> {
    rewrite_lists(&mut view, |list| pack_tracks(list).or_else(|| pack_numbers(list)));
    view.to_string().into_bytes()
}

pub fn read(json: &[u8]) -> Result<Map<String, Value>, LinkError> {
    let mut view: Map<String, Value> = serde_json::from_slice(json).map_err(|_| LinkError::Damaged)?;
    for field in view.values_mut() {
        rewrite_lists(field, |list| unpack_tracks(list).or_else(|| unpack_numbers(list)));
    }
    Ok(view)
}

/// Replaces each list for which `rewrite` gives another. The JSON parser has bounded the depth.
fn rewrite_lists(value: &mut Value, rewrite: fn(&[Value]) -> Option<Vec<Value>>) {
    match value {
        Value::Object(fields) => {
            for field in fields.values_mut() {
                rewrite_lists(field, rewrite);
            }
        }
        Value::Array(list) => match rewrite(list) {
            Some(rewritten) => *list = rewritten,
            None => {
                for item in list {
                    rewrite_lists(item, rewrite);
                }
            }
        },
        _ => {}
    }
}

fn pack_tracks(tracks: &[Value]) -> Option<Vec<Value>> {
    let mut packed = vec![TRACKS.into()];
    let mut previous = 0;
    for track in tracks {
        let track = track.as_object().filter(|fields| fields.len() == 2)?;
        let process = track.get("process")?.as_i64()?;
        packed.push((process - previous).into());
        packed.push(track.get("thread")?.clone());
        previous = process;
    }
    (!tracks.is_empty()).then_some(packed)
}

fn unpack_tracks(packed: &[Value]) -> Option<Vec<Value>> {
    let mut tracks = Vec::new();
    let mut process: i64 = 0;
    for pair in after_mark(packed, TRACKS)?.chunks(2) {
        let [step, thread] = pair else { return None };
        process = process.checked_add(step.as_i64()?)?;
        // A pair takes far less memory than an object, and is read as the same track.
        tracks.push(json!([process, thread]));
    }
    Some(tracks)
}

fn pack_numbers(numbers: &[Value]) -> Option<Vec<Value>> {
    let mut packed = vec![STEPS.into()];
    let mut previous = 0;
    for number in numbers {
        let number = number.as_i64()?;
        packed.push(number.checked_sub(previous)?.into());
        previous = number;
    }
    (numbers.len() > SHORT_LIST).then_some(packed)
}

fn unpack_numbers(packed: &[Value]) -> Option<Vec<Value>> {
    let mut numbers = Vec::new();
    let mut number: i64 = 0;
    for step in after_mark(packed, STEPS)? {
        number = number.checked_add(step.as_i64()?)?;
        numbers.push(number.into());
    }
    Some(numbers)
}

/// A procedure may be called as a mark is, but no number follows its name in a list.
fn after_mark<'a>(list: &'a [Value], mark: &str) -> Option<&'a [Value]> {
    (list.first()? == mark && list.get(1)?.is_number()).then(|| &list[1..])
}
