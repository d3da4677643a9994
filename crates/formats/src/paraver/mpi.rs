//! Communicators, and what the events at the entry of an MPI call say about it.

use super::catalogue::unshortened;
use super::header::Header;
use super::labels::Labels;
use super::meanings::{CALLER, CALLER_LINE, Fact};
use rankline_trace::{Builder, Collective, Communicator, CommunicatorId, DetailsId, Note, Value};
use rustc_hash::FxHashMap;

/// The values of `MPI_Bcast` and `MPI_Reduce`. In a gather or scatter, Extrae compares the root with the world rank.
const CALLS_WITH_SURE_ROOT: [i64; 2] = [7, 9];
/// How many different lists of details are kept to be used again.
const REMEMBERED_DETAILS: usize = 1 << 14;

/// What is known of the MPI call that a thread is in.
#[derive(Clone, Copy, Default)]
pub(super) struct Facts {
    /// The call's own value.
    call: i64,
    communicator: Option<i64>,
    is_root: bool,
    shown: Shown,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Shown {
    bytes_sent: Option<u64>,
    bytes_received: Option<u64>,
    caller: i64,
    caller_line: i64,
}

impl Facts {
    pub fn of_call(call: i64) -> Self {
        Self { call, ..Self::default() }
    }

    pub fn add(&mut self, fact: Fact, value: i64) {
        match fact {
            Fact::BytesSent => self.shown.bytes_sent = value.try_into().ok(),
            Fact::BytesReceived => self.shown.bytes_received = value.try_into().ok(),
            Fact::IsRoot => self.is_root = value == 1,
            Fact::Communicator => self.communicator = Some(value),
            Fact::Caller => self.shown.caller = value,
            Fact::CallerLine => self.shown.caller_line = value,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.communicator.is_none() && self.shown == Shown::default()
    }
}

#[derive(Clone, Copy)]
struct Known {
    id: CommunicatorId,
    /// Each member has the same rank in it as in the world.
    keeps_ranks: bool,
}

#[derive(Default)]
pub(super) struct Mpi {
    /// By application and number.
    communicators: FxHashMap<(i64, i64), Known>,
    details: FxHashMap<Shown, Option<DetailsId>>,
}

impl Mpi {
    /// Takes the numbers of a line that starts with `c:`. Members that are no task of the application are dropped.
    pub fn define_communicator(&mut self, numbers: &[i64], header: &Header, builder: &mut Builder) -> Option<()> {
        let &[application, number, count, ref tasks @ ..] = numbers else { return None };
        if count != tasks.len() as i64 {
            return None;
        }
        let listed = tasks.iter().filter(|&&task| header.task(application, task).is_some());
        let members: Vec<u32> = listed.filter_map(|&task| header.process(application, task)).collect();
        if !members.is_empty() {
            let keeps_ranks = tasks.iter().zip(1..).all(|(&task, place)| task == place);
            let id = builder.communicator(Communicator::new(format!("communicator {number}"), members));
            self.communicators.insert((application, number), Known { id, keeps_ranks });
        }
        Some(())
    }

    pub fn note(
        &mut self,
        facts: &Facts,
        application: i64,
        process: u32,
        labels: &Labels,
        builder: &mut Builder,
    ) -> Note {
        let communicator = facts.communicator.and_then(|number| self.communicators.get(&(application, number)));
        let collective = communicator.map(|known| {
            let is_root = facts.is_root && (known.keeps_ranks || CALLS_WITH_SURE_ROOT.contains(&facts.call));
            builder.collective(Collective { communicator: known.id, root: is_root.then_some(process) })
        });
        if self.details.len() == REMEMBERED_DETAILS {
            self.details.clear();
        }
        let details = *self.details.entry(facts.shown).or_insert_with(|| facts.shown.details(labels, builder));
        Note { details, collective, unfinished: false }
    }
}

impl Shown {
    fn details(&self, labels: &Labels, builder: &mut Builder) -> Option<DetailsId> {
        let text = |kind, value| labels.of_value(kind, value).filter(|_| value != 0).map(unshortened).map(Value::Text);
        let list = [
            ("Sent", self.bytes_sent.map(Value::Bytes)),
            ("Received", self.bytes_received.map(Value::Bytes)),
            ("Called from", text(CALLER, self.caller)),
            ("Line", text(CALLER_LINE, self.caller_line)),
        ];
        builder.details(list.into_iter().filter_map(|(label, value)| Some((label, value?))))
    }
}
