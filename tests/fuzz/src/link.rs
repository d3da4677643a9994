//! A link's checksum and compression would stop nearly every change, so its parts are changed unpacked.

use crate::input::{pack, unpack};
use crate::viewing::{self, SCREEN};
use rankline_engine::{BlockingHost, Engine};
use rankline_formats::MemoryStore;
use rankline_trace::TimeRange;
use rankline_view::link::{self, Link, Place};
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
    let Ok(Some(Link { place: Place::Excerpt(packed), mut view, .. })) = Link::read(&summed) else { return false };
    let Ok(engine) = Engine::open_excerpt(&packed, Rc::new(BlockingHost(MemoryStore))) else { return false };
    let outline = viewing::outline(&engine);
    view.confine(outline.span);
    view.keep_within(outline.about.excerpt.unwrap_or(TimeRange::new(0, outline.span)), outline.span);
    viewing::look_through(&engine, view.presentation.clone(), &view.viewport(outline.span, SCREEN));
    true
}

/// Inputs for [`follow`]: each view among some links, with the first excerpt among them.
pub fn samples(links: &str) -> Vec<Vec<u8>> {
    let parts = |name: &'static str| {
        let values = links.split(['&', '"', '\n']).filter_map(move |field| field.strip_prefix(name)?.strip_prefix('='));
        values.filter_map(move |value| Some((name.to_owned(), link::unpack(value).ok()?)))
    };
    let start = ("text".to_owned(), b"v=1".to_vec());
    parts("view").filter_map(|view| Some(pack(&[start.clone(), view, parts("excerpt").next()?]))).collect()
}
