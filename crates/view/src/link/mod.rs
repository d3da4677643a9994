//! The fragment of an address: where the trace is, and the view of it.
//!
//! ```text
//! #v=1&sample=ring&view=q1YqSsxLT1Wyqg&sum=0c41d7e2
//! ```
//!
//! The version comes first and the checksum last, so a link that was cut anywhere is told from one that was changed.
//! Links are stored data, described in `docs/links.md`: whatever a release has written must open for ever.

mod confine;
mod differences;

pub use rankline_protocol::LinkError;
pub use rankline_protocol::packing::{UNPACKED_BYTES, pack, unpack};

use crate::View;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Deserialize, Serialize};

/// Raise it when an older release would misread the new links, as it would by passing over a new field of the view.
const VERSION: u32 = 1;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const SUM: &str = "&sum=";

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub place: Place,
    /// Which of several runs in that place.
    pub run: Option<String>,
    pub view: View,
}

/// Where a link's trace is to be had.
#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Sample(String),
    /// As they were given: a relative URL still works through another tunnel or under another name of the host.
    Hosted(Vec<String>),
    Local(LocalFiles),
    /// In the link itself, [packed](pack).
    Excerpt(String),
}

/// Files that only the user can supply.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LocalFiles {
    /// The first few.
    pub names: Vec<String>,
    /// How many are not named.
    pub more: u32,
    pub fingerprint: u32,
}

impl LocalFiles {
    const NAMED: usize = 10;

    pub fn new(mut names: Vec<String>, fingerprint: u32) -> Self {
        let more = names.len().saturating_sub(Self::NAMED) as u32;
        names.truncate(Self::NAMED);
        Self { names, more, fingerprint }
    }
}

impl Link {
    /// The fragment, with its `#`.
    pub fn spell(&self) -> String {
        let mut text = format!("v={VERSION}");
        let mut add = |key: &str, value: &str| text += &format!("&{key}={}", utf8_percent_encode(value, ESCAPED));
        match &self.place {
            Place::Sample(name) => add("sample", name),
            Place::Hosted(urls) => urls.iter().for_each(|url| add("url", url)),
            Place::Local(LocalFiles { names, more, fingerprint }) => {
                names.iter().for_each(|name| add("file", name));
                if *more > 0 {
                    add("more", &more.to_string());
                }
                add("fingerprint", &format!("{fingerprint:08x}"));
            }
            Place::Excerpt(packed) => add("excerpt", packed),
        }
        if let Some(run) = &self.run {
            add("run", run);
        }
        if self.view != View::default()
            && let Some(json) = differences::write(&self.view)
        {
            add("view", &pack(&json));
        }
        format!("#{text}{SUM}{}", checksum(&text))
    }

    /// `None` for a fragment that is no link: none at all, or the name of an anchor.
    pub fn read(fragment: &str) -> Result<Option<Self>, LinkError> {
        let text = fragment.strip_prefix('#').unwrap_or(fragment);
        let fields = match text.split_once('=') {
            None if text == "v" => return Err(LinkError::Cut),
            None => return Ok(None),
            Some(("v", rest)) => {
                check_version(rest.split('&').next().unwrap_or(rest))?;
                Fields::new(checked(text)?)
            }
            Some(_) => Fields::new(text).written_by_hand()?,
        };
        let view = fields.first("view").map(|packed| differences::read(&unpack(&packed)?)).transpose()?;
        let mut view = view.unwrap_or_default();
        view.confine(confine::ANY_SPAN);
        Ok(Some(Self { place: fields.place().ok_or(LinkError::Damaged)?, run: fields.first("run"), view }))
    }
}

fn check_version(version: &str) -> Result<(), LinkError> {
    match version.parse() {
        Ok(1..=VERSION) => Ok(()),
        Ok(newer) if newer > VERSION => Err(LinkError::Newer),
        _ if version.is_empty() => Err(LinkError::Cut),
        _ => Err(LinkError::Damaged),
    }
}

/// The text before the checksum. What follows that, such as the full stop of a sentence, is passed over.
fn checked(text: &str) -> Result<&str, LinkError> {
    let (text, rest) = text.rsplit_once(SUM).ok_or(LinkError::Cut)?;
    let sum = checksum(text);
    if rest.len() < sum.len() {
        return Err(LinkError::Cut);
    }
    rest.starts_with(&sum).then_some(text).ok_or(LinkError::Damaged)
}

/// Programs that pass a link on may escape it differently or wrap it, and neither changes the sum.
fn checksum(text: &str) -> String {
    let bytes: Vec<u8> = percent_decode_str(text).filter(|byte| !byte.is_ascii_whitespace()).collect();
    format!("{:08x}", crc32fast::hash(&bytes))
}

struct Fields<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Fields<'a> {
    fn new(text: &'a str) -> Self {
        Self(
            text.split('&')
                .filter(|field| !field.is_empty())
                .map(|field| field.split_once('=').unwrap_or((field, "")))
                .collect(),
        )
    }

    /// Without a version and a checksum, a link can only name a trace.
    fn written_by_hand(self) -> Result<Self, LinkError> {
        let is_plain = self.0.iter().all(|(key, _)| ["url", "sample", "run"].contains(key));
        is_plain.then_some(self).ok_or(LinkError::Damaged)
    }

    fn all(&self, wanted: &str) -> Vec<String> {
        let values = self.0.iter().filter(|(key, _)| *key == wanted);
        values.map(|(_, value)| percent_decode_str(value).decode_utf8_lossy().into()).collect()
    }

    fn first(&self, wanted: &str) -> Option<String> {
        self.all(wanted).into_iter().next()
    }

    fn place(&self) -> Option<Place> {
        if let Some(fingerprint) = self.first("fingerprint") {
            let mut files = LocalFiles::new(self.all("file"), u32::from_str_radix(&fingerprint, 16).ok()?);
            files.more = self.first("more").map_or(Ok(files.more), |more| more.parse()).ok()?;
            return Some(Place::Local(files));
        }
        let urls = self.all("url");
        let hosted = (!urls.is_empty()).then_some(Place::Hosted(urls));
        hosted.or(self.first("sample").map(Place::Sample)).or(self.first("excerpt").map(Place::Excerpt))
    }
}
