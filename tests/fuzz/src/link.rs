//! A link's checksum and compression would stop nearly every change, so its parts are changed unpacked.

use crate::input::{pack, unpack};
use crate::viewing::{self, SCREEN};
use rankline_engine::{BlockingHost, Engine};
use rankline_formats::MemoryStore;
use rankline_view::link::{self, Link, Place};
use rankline_view::{Action, TraceState, update};
use std::rc::Rc;

/// The input is [packed](pack) files: the text of a link without its checksum, a view's JSON, and an excerpt.
pub fn follow(input: &[u8]) -> bool {
    let files = unpack(input);
    let mut text = String::new();
    for (name, bytes) in &files {
        match name.as_str() {
            "view" | "excerpt" => text += &format!("&{name}={}", link::pack(bytes)),
            _ => text += &String::from_utf8_lossy(bytes),
        }
    }
    _ = Link::read(&text);
    let summed = format!("{text}&sum={:08x}", crc32fast::hash(text.as_bytes()));
    let Ok(Some(Link { place: Place::Excerpt(packed), view, .. })) = Link::read(&summed) else { return false };
    let Ok(engine) = Engine::open_excerpt(&packed, Rc::new(BlockingHost(MemoryStore))) else { return false };
    let mut state = TraceState::default();
    update(&mut state, Action::Restore(view.into()));
    update(&mut state, Action::Outlined(viewing::outline(&engine).into()));
    viewing::look_through(&engine, state.presentation(), &state.view.viewport(state.outline.span, SCREEN));
    true
}

/// Inputs for [`follow`]: each view among some links, with the first excerpt among them, under each version.
pub fn samples(links: &str) -> Vec<Vec<u8>> {
    let parts = |name: &'static str| {
        let values = links.split(['&', '"', '\n']).filter_map(move |field| field.strip_prefix(name)?.strip_prefix('='));
        values.filter_map(move |value| Some((name.to_owned(), link::unpack(value).ok()?)))
    };
    let mut inputs = Vec::new();
    for version in ["v=1", "v=2"] {
        let start = ("text".to_owned(), version.as_bytes().to_vec());
        inputs.extend(parts("view").filter_map(|view| Some(pack(&[start.clone(), view, parts("excerpt").next()?]))));
    }
    inputs
}
