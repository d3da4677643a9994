//! Tells the link to one run from the link to a comparison.

use super::comparison::{ComparisonLink, KEY};
use super::fields::Fields;
use super::fragment::Link;
use super::upgrade::VERSION;
use rankline_protocol::LinkError;

/// Whatever the page's address can name.
#[derive(Clone, Debug, PartialEq)]
pub enum PageLink {
    Run(Box<Link>),
    Comparison(ComparisonLink),
}

impl From<Link> for PageLink {
    fn from(link: Link) -> Self {
        Self::Run(Box::new(link))
    }
}

impl PageLink {
    pub fn spell(&self) -> String {
        match self {
            Self::Run(link) => link.spell(),
            Self::Comparison(link) => link.spell(),
        }
    }

    /// Gives `None` for a fragment that is no link.
    pub fn read(fragment: &str) -> Result<Option<Self>, LinkError> {
        let text = fragment.strip_prefix('#').unwrap_or(fragment);
        if !Fields::parse(text).keys().any(|key| key == KEY) {
            return Ok(Link::read(fragment)?.map(Self::from));
        }
        let fields = Fields::parse_checked(text)?;
        match fields.first("v").and_then(|version| version.parse::<u32>().ok()) {
            Some(newer) if newer > VERSION => Err(LinkError::Newer),
            Some(_) => Ok(Some(Self::Comparison(ComparisonLink::unpacked(&fields.first(KEY).unwrap_or_default())?))),
            None => Err(LinkError::Damaged),
        }
    }

    /// Whether this link is a further view of what an `earlier` one names.
    pub fn continues(&self, earlier: &Self) -> bool {
        // A link that names no run yet is that of the choice among them.
        let is_same = |new: &Link, old: &Link| old.place == new.place && (old.run == new.run || old.run.is_none());
        match (self, earlier) {
            (Self::Run(new), Self::Run(old)) => is_same(new, old),
            (Self::Comparison(new), Self::Comparison(old)) => {
                new.runs.len() == old.runs.len() && new.runs.iter().zip(&old.runs).all(|(new, old)| is_same(new, old))
            }
            _ => false,
        }
    }
}
