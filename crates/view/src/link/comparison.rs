//! The link to a comparison. It holds the link of each run whole, so those are read and upgraded as any other.
//!
//! The names of the stored types' fields and variants *are* the format, and must never change.

use super::fields::Fields;
use super::fragment::Link;
use super::place::Place;
use super::upgrade::VERSION;
use crate::comparison_view::{Alignment, ComparisonPanel, ComparisonView, MOST_COMPARED};
use crate::confine::ANY_SPAN;
use rankline_protocol::LinkError;
use rankline_protocol::packing::{pack, unpack};
use rankline_trace::{TimeRange, TrackKey};
use serde::{Deserialize, Serialize};

pub(super) const KEY: &str = "compare";

#[derive(Clone, Debug, PartialEq)]
pub struct ComparisonLink {
    /// The baseline comes first. Their views have no range, since the comparison has one for all.
    pub runs: Vec<Link>,
    pub view: ComparisonView,
}

impl ComparisonLink {
    pub fn spell(&self) -> String {
        let stored = StoredComparison {
            runs: self.runs.iter().map(Link::spell).collect(),
            alignment: self.view.alignment.clone().into(),
            range: self.view.range.map(|range| [range.start, range.end]),
            weak: self.view.is_weak,
            panel: self.view.panel.map(Into::into),
        };
        let mut fields = Fields::default();
        fields.add("v", VERSION.to_string());
        fields.add(KEY, pack(&serde_json::to_vec(&stored).expect("a comparison holds no maps")));
        format!("#{}", fields.spell_with_checksum())
    }

    pub(super) fn unpacked(packed: &str) -> Result<Self, LinkError> {
        let stored: StoredComparison = serde_json::from_slice(&unpack(packed)?).map_err(|_| LinkError::Damaged)?;
        if !(1..=MOST_COMPARED).contains(&stored.runs.len()) {
            return Err(LinkError::Damaged);
        }
        // An excerpt has no critical path to compare.
        let is_whole = |link: &Link| !matches!(link.place, Place::Excerpt(_));
        let read = |fragment: &String| Link::read(fragment)?.filter(is_whole).ok_or(LinkError::Damaged);
        let range = stored.range.map(|ends| ends.map(|time| time.clamp(-ANY_SPAN, ANY_SPAN)));
        Ok(Self {
            runs: stored.runs.iter().map(read).collect::<Result<_, _>>()?,
            view: ComparisonView {
                alignment: stored.alignment.into(),
                range: range.map(|[one, other]| TimeRange::between(one, other)),
                is_weak: stored.weak,
                panel: stored.panel.map(Into::into),
            },
        })
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredComparison {
    runs: Vec<String>,
    alignment: StoredAlignment,
    range: Option<[i64; 2]>,
    weak: bool,
    panel: Option<StoredPanel>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredAlignment {
    #[default]
    Start,
    Startup,
    Step(u32),
    Call {
        procedure: String,
        process: u32,
        thread: u32,
        earlier: u64,
    },
}

impl From<Alignment> for StoredAlignment {
    fn from(alignment: Alignment) -> Self {
        match alignment {
            Alignment::Start => Self::Start,
            Alignment::EndOfStartup => Self::Startup,
            Alignment::Step(number) => Self::Step(number),
            Alignment::Call { procedure, track, earlier } => {
                Self::Call { procedure, process: track.process, thread: track.thread, earlier }
            }
        }
    }
}

impl From<StoredAlignment> for Alignment {
    fn from(stored: StoredAlignment) -> Self {
        match stored {
            StoredAlignment::Start => Self::Start,
            StoredAlignment::Startup => Self::EndOfStartup,
            StoredAlignment::Step(number) => Self::Step(number),
            StoredAlignment::Call { procedure, process, thread, earlier } => {
                Self::Call { procedure, track: TrackKey { process, thread }, earlier }
            }
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum StoredPanel {
    Procedures,
    CallTree,
    Verdicts,
    Scaling,
}

impl From<ComparisonPanel> for StoredPanel {
    fn from(panel: ComparisonPanel) -> Self {
        match panel {
            ComparisonPanel::Procedures => Self::Procedures,
            ComparisonPanel::CallTree => Self::CallTree,
            ComparisonPanel::Verdicts => Self::Verdicts,
            ComparisonPanel::Scaling => Self::Scaling,
        }
    }
}

impl From<StoredPanel> for ComparisonPanel {
    fn from(stored: StoredPanel) -> Self {
        match stored {
            StoredPanel::Procedures => Self::Procedures,
            StoredPanel::CallTree => Self::CallTree,
            StoredPanel::Verdicts => Self::Verdicts,
            StoredPanel::Scaling => Self::Scaling,
        }
    }
}
