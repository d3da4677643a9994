//! The `key=value&…` text of a fragment, and its checksum.
//!
//! This is no form encoding: a `+` stands for itself, as it does in the URLs that users paste into links.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rankline_protocol::LinkError;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');
const BEFORE_CHECKSUM: &str = "&sum=";

/// Keys with their decoded values, in order. A key may be repeated.
#[derive(Default)]
pub struct Fields<'a>(Vec<(&'a str, String)>);

impl<'a> Fields<'a> {
    pub fn parse(text: &'a str) -> Self {
        let mut fields = Self::default();
        for field in text.split('&').filter(|field| !field.is_empty()) {
            let (key, value) = field.split_once('=').unwrap_or((field, ""));
            fields.add(key, percent_decode_str(value).decode_utf8_lossy());
        }
        fields
    }

    /// Parses a text that ends in its checksum. What follows that, such as a sentence's full stop, is passed over.
    pub fn parse_checked(text: &'a str) -> Result<Self, LinkError> {
        let (fields, ending) = text.rsplit_once(BEFORE_CHECKSUM).ok_or(LinkError::Cut)?;
        let expected = checksum(fields);
        if ending.len() < expected.len() {
            return Err(LinkError::Cut);
        }
        if !ending.starts_with(&expected) {
            return Err(LinkError::Damaged);
        }
        Ok(Self::parse(fields))
    }

    pub fn spell_with_checksum(&self) -> String {
        let spell = |(key, value): &(&str, String)| format!("{key}={}", utf8_percent_encode(value, ESCAPED));
        let text = self.0.iter().map(spell).collect::<Vec<_>>().join("&");
        format!("{text}{BEFORE_CHECKSUM}{}", checksum(&text))
    }

    pub fn add(&mut self, key: &'a str, value: impl Into<String>) {
        self.0.push((key, value.into()));
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(key, _)| *key)
    }

    pub fn all(&self, wanted: &str) -> Vec<String> {
        self.0.iter().filter(|(key, _)| *key == wanted).map(|(_, value)| value.clone()).collect()
    }

    pub fn first(&self, wanted: &str) -> Option<String> {
        self.0.iter().find(|(key, _)| *key == wanted).map(|(_, value)| value.clone())
    }
}

/// Programs that pass a link on may escape it differently or wrap it, and neither changes the sum.
fn checksum(text: &str) -> String {
    let bytes: Vec<u8> = percent_decode_str(text).filter(|byte| !byte.is_ascii_whitespace()).collect();
    format!("{:08x}", crc32fast::hash(&bytes))
}
