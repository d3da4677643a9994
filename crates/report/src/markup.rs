//! Writes HTML and SVG so that text can only ever be text.

use quick_xml::Writer;
use quick_xml::events::{BytesEnd, BytesStart, BytesText, Event};
use std::fmt::Display;

pub type Attributes<'a> = [(&'a str, &'a dyn Display)];

pub struct Markup(Writer<Vec<u8>>);

/// Control characters, and those that change the direction of the text around them.
fn steers(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

fn tag<'a>(name: &'a str, attributes: &Attributes) -> BytesStart<'a> {
    let mut tag = BytesStart::new(name);
    for (key, value) in attributes {
        tag.push_attribute((*key, value.to_string().as_str()));
    }
    tag
}

impl Markup {
    pub fn new() -> Self {
        Self(Writer::new(Vec::new()))
    }

    pub fn event(&mut self, event: Event) {
        self.0.write_event(event).expect("memory can be written");
    }

    pub fn open(&mut self, name: &str, attributes: &Attributes) {
        self.event(Event::Start(tag(name, attributes)));
    }

    pub fn close(&mut self, name: &str) {
        self.event(Event::End(BytesEnd::new(name)));
    }

    /// An element with no content. In HTML only void elements, such as `meta`, may be written so.
    pub fn empty(&mut self, name: &str, attributes: &Attributes) {
        self.event(Event::Empty(tag(name, attributes)));
    }

    pub fn text(&mut self, text: &str) {
        self.event(Event::Text(BytesText::new(&text.replace(steers, " "))));
    }

    pub fn element(&mut self, name: &str, attributes: &Attributes, text: &str) {
        self.open(name, attributes);
        self.text(text);
        self.close(name);
    }

    /// Markup that this crate has written. It must never be text from a trace.
    pub fn own(&mut self, markup: &str) {
        self.0.get_mut().extend(markup.as_bytes());
    }

    pub fn finish(self) -> String {
        String::from_utf8(self.0.into_inner()).expect("all events are made of text")
    }
}
