//! Where a link's trace is to be had.

use std::collections::BTreeSet;

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    Sample(String),
    /// The URLs are as they were given: a relative one still works through another tunnel or under another host name.
    Hosted(Vec<String>),
    Local(LocalFiles),
    /// The trace is in the link itself, [packed](super::pack).
    Excerpt(String),
    /// Among the paths of the `rankline serve` that is behind the page.
    Served,
}

/// Files that only the user can supply.
#[derive(Clone, Debug, PartialEq)]
pub struct LocalFiles {
    /// The first few names.
    pub names: Vec<String>,
    /// How many are not named.
    pub more: u32,
    pub fingerprint: u32,
}

impl LocalFiles {
    const MOST_NAMED: usize = 10;

    pub fn new(mut names: Vec<String>, fingerprint: u32) -> Self {
        let more = names.len().saturating_sub(Self::MOST_NAMED) as u32;
        names.truncate(Self::MOST_NAMED);
        Self { names, more, fingerprint }
    }

    /// Names what was dropped to bring the files at these paths: a folder stands for all that is in it.
    pub fn from_paths<'a>(paths: impl Iterator<Item = &'a str>, fingerprint: u32) -> Self {
        let outermost: BTreeSet<&str> = paths.filter_map(|path| path.split_inclusive('/').next()).collect();
        Self::new(outermost.into_iter().map(String::from).collect(), fingerprint)
    }

    /// `a.trc, b.trc and more`.
    pub fn in_words(&self) -> String {
        self.names.join(", ") + if self.more > 0 { " and more" } else { "" }
    }
}
