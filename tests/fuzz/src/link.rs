//! A link's checksum and compression would stop nearly every change, so its parts are changed unpacked.

use crate::{pack, unpack, viewing};
use rankline_export::excerpt;
use rankline_view::link::{self, Link, Place};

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
    let Ok(trace) = excerpt::open(&packed) else { return false };
    view.confine(trace.span);
    view.keep_within(trace.about.excerpt.unwrap_or(trace.range()), trace.span);
    viewing::look_at(trace, &view);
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
