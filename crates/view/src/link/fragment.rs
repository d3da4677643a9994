//! Writes a link as a fragment, and reads it back.
//!
//! The version comes first and the checksum last, so a link that was cut anywhere is told from one that was changed.

use super::compact;
use super::fields::Fields;
use super::place::{LocalFiles, Place};
use super::stored::{changes_as_json, view_from_json};
use super::upgrade::{VERSION, upgrade};
use crate::confine::ANY_SPAN;
use crate::view::View;
use rankline_protocol::LinkError;
use rankline_protocol::packing::{pack, unpack};
use serde_json::Map;

/// Without a version and a checksum, a link can only name a trace.
const KEYS_WITHOUT_VERSION: [&str; 4] = ["url", "sample", "from", "run"];

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub place: Place,
    /// Which of several runs in that place is meant.
    pub run: Option<String>,
    /// The fingerprint that hosted files had when the link was made.
    pub content: Option<u32>,
    pub view: View,
}

impl Link {
    /// The fragment, with its `#`.
    pub fn spell(&self) -> String {
        let mut fields = Fields::default();
        fields.add("v", VERSION.to_string());
        write_place(&self.place, &mut fields);
        if let Some(run) = &self.run {
            fields.add("run", run);
        }
        if let Some(content) = self.content {
            fields.add("content", format!("{content:08x}"));
        }
        if let Some(changes) = changes_as_json(&self.view) {
            fields.add("view", pack(&compact::write(changes)));
        }
        format!("#{}", fields.spell_with_checksum())
    }

    /// Gives `None` for a fragment that is no link: none at all, or the name of an anchor.
    pub fn read(fragment: &str) -> Result<Option<Self>, LinkError> {
        let text = fragment.strip_prefix('#').unwrap_or(fragment);
        match text.split_once('=') {
            None if text == "v" => Err(LinkError::Cut),
            None => Ok(None),
            Some(("v", rest)) => {
                let version = read_version(rest.split('&').next().unwrap_or(rest))?;
                Self::from_fields(&Fields::parse_checked(text)?, version).map(Some)
            }
            Some(_) => {
                let fields = Fields::parse(text);
                if !fields.keys().all(|key| KEYS_WITHOUT_VERSION.contains(&key)) {
                    return Err(LinkError::Damaged);
                }
                Self::from_fields(&fields, VERSION).map(Some)
            }
        }
    }

    fn from_fields(fields: &Fields, version: u32) -> Result<Self, LinkError> {
        let mut changes = match fields.first("view") {
            Some(packed) => compact::read(&unpack(&packed)?)?,
            None => Map::new(),
        };
        upgrade(&mut changes, version)?;
        let mut view = view_from_json(changes)?;
        view.confine(ANY_SPAN);
        let place = read_place(fields).ok_or(LinkError::Damaged)?;
        let content = fields.first("content").and_then(|digits| u32::from_str_radix(&digits, 16).ok());
        Ok(Self { place, run: fields.first("run"), content, view })
    }
}

fn read_version(text: &str) -> Result<u32, LinkError> {
    match text.parse() {
        Ok(known @ 1..=VERSION) => Ok(known),
        Ok(newer) if newer > VERSION => Err(LinkError::Newer),
        _ if text.is_empty() => Err(LinkError::Cut),
        _ => Err(LinkError::Damaged),
    }
}

fn write_place(place: &Place, fields: &mut Fields) {
    match place {
        Place::Sample(name) => fields.add("sample", name),
        Place::Hosted(urls) => {
            for url in urls {
                fields.add("url", url);
            }
        }
        Place::Local(files) => {
            for name in &files.names {
                fields.add("file", name);
            }
            if files.more > 0 {
                fields.add("more", files.more.to_string());
            }
            fields.add("fingerprint", format!("{:08x}", files.fingerprint));
        }
        Place::Excerpt(packed) => fields.add("excerpt", packed),
        Place::Served => fields.add("from", "server"),
    }
}

fn read_place(fields: &Fields) -> Option<Place> {
    if let Some(fingerprint) = fields.first("fingerprint") {
        let mut files = LocalFiles::new(fields.all("file"), u32::from_str_radix(&fingerprint, 16).ok()?);
        if let Some(more) = fields.first("more") {
            files.more = more.parse().ok()?;
        }
        return Some(Place::Local(files));
    }
    if fields.first("from").as_deref() == Some("server") {
        return Some(Place::Served);
    }
    let urls = fields.all("url");
    if !urls.is_empty() {
        return Some(Place::Hosted(urls));
    }
    fields.first("sample").map(Place::Sample).or_else(|| fields.first("excerpt").map(Place::Excerpt))
}
