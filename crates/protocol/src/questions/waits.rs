//! Who waits, for whom, and whose fault it is. `docs/waits.md` defines each figure.

use crate::table::Target;
use crate::{Focus, Scope};
use rankline_trace::{Nanos, TimeRange};
use serde::{Deserialize, Serialize};

/// The waiting of the scope's tracks within its range. Any track may be a cause. Aspects play no part.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaitsQuestion(pub Scope);

/// Answered once pictures can show waiting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FindWaitsQuestion;

/// The waits within one call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CallWaitsQuestion(pub Focus);

/// What to add to the clocks of the file so that messages arrive after they leave; empty if nothing would help.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ClockOffsetsQuestion;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WaitKind {
    LateSender,
    LateReceiver,
    Collective,
}

impl WaitKind {
    pub const ALL: [Self; 3] = [Self::LateSender, Self::LateReceiver, Self::Collective];

    pub fn label(self) -> &'static str {
        ["Late sender", "Late receiver", "Collective"][self as usize]
    }
}

/// Time in communicating calls, divided so that no stretch counts twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MpiTime {
    pub total: Nanos,
    /// By [`WaitKind`].
    pub waiting: [Nanos; 3],
    /// The trace does not tell whether this is waiting.
    pub unclassified: Nanos,
}

impl MpiTime {
    pub fn of(&self, kind: WaitKind) -> Nanos {
        self.waiting[kind as usize]
    }

    pub fn all_waiting(&self) -> Nanos {
        self.waiting.into_iter().fold(0, Nanos::saturating_add)
    }

    /// What is left once the partners have arrived.
    pub fn transfer(&self) -> Nanos {
        self.total.saturating_sub(self.all_waiting()).saturating_sub(self.unclassified).max(0)
    }

    /// The parts that add up to the total, with their names.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, Nanos)> {
        let rest = [("Transfer and overhead", self.transfer()), ("Unclassified", self.unclassified)];
        WaitKind::ALL.map(|kind| (kind.label(), self.of(kind))).into_iter().chain(rest)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WaitInstance {
    pub kind: WaitKind,
    pub range: TimeRange,
    /// The call that waits.
    pub call: Focus,
    pub procedure: String,
    pub waiter: String,
    pub waited_for: String,
    /// The end of the chain of waits, if that is another track than the one waited for.
    pub held_up_by: Option<String>,
    /// When the two last met.
    pub since: Nanos,
}

impl WaitInstance {
    /// The call, with the time in which its partner fell behind, as far as the wait then stays easy to see.
    pub fn target(&self) -> Target {
        let start = self.since.max(self.range.end.saturating_sub(self.range.length().saturating_mul(10)));
        Target::Scene(self.call.clone(), self.call.range().union(TimeRange::new(start, self.range.end)))
    }
}

/// Where a cause spent more time than those who waited for it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Delay {
    In(String),
    /// In a communicating call, for a reason that the trace does not show.
    Communicating(String),
    OutsideProcedures,
    /// Too little of the waiting is this rank's to tell.
    Unknown,
}

impl Delay {
    pub fn procedure(&self) -> Option<&str> {
        match self {
            Self::In(name) | Self::Communicating(name) => Some(name),
            Self::OutsideProcedures | Self::Unknown => None,
        }
    }

    pub fn label(&self) -> &str {
        self.procedure().unwrap_or(if *self == Self::Unknown { "" } else { "(outside any traced procedure)" })
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cause {
    pub process: u32,
    pub name: String,
    pub caused: Nanos,
    pub stands_out: bool,
    pub delay: Delay,
    /// The wait for this process that cost most, with all that followed from it.
    pub worst: WaitInstance,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Efficiency {
    pub load_balance: f64,
    pub communication: f64,
}

impl Efficiency {
    pub fn parallel(self) -> f64 {
        self.load_balance * self.communication
    }

    pub fn parts(self) -> [(&'static str, f64); 3] {
        [
            ("Load balance", self.load_balance),
            ("Communication efficiency", self.communication),
            ("Parallel efficiency", self.parallel()),
        ]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct WaitReport {
    /// The traced time of the tracks that communicate.
    pub all_time: Nanos,
    pub time: MpiTime,
    /// By procedure, most waiting first.
    pub calls: Vec<(String, MpiTime)>,
    /// Every process to which some waiting leads, largest first.
    pub causes: Vec<Cause>,
    /// Longest first. Of those who wait for one arrival, only the first to wait is listed.
    pub worst: Vec<WaitInstance>,
    pub efficiency: Option<Efficiency>,
    /// What was assumed and what was left out, in the whole run.
    pub notes: Vec<String>,
    /// The trace has messages within communicating calls, or collectives that could be paired.
    pub has_evidence: bool,
    pub is_excerpt: bool,
    pub messages: u64,
    /// Messages that arrive before they leave.
    pub backward_messages: u64,
    /// Ranks leave collectives before the others have entered them, by enough to matter.
    pub has_early_exits: bool,
}

impl WaitReport {
    pub fn share(&self, time: Nanos) -> f64 {
        time as f64 / self.all_time.max(1) as f64
    }

    /// Nothing suggests that the clocks disagree.
    pub fn is_reliable(&self) -> bool {
        self.backward_messages == 0 && !self.has_early_exits
    }

    pub fn standing_out(&self) -> impl Iterator<Item = &Cause> {
        self.causes.iter().filter(|cause| cause.stands_out)
    }

    /// What "Show me" goes to.
    pub fn worst_instance(&self) -> Option<&WaitInstance> {
        self.standing_out().next().map(|cause| &cause.worst).or(self.worst.first())
    }
}
