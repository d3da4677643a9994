//! What a converted CLOG2 file still says of its communicators: each line is a rank in one of them.

use super::line_maps::{COMMUNICATOR, COMMUNICATOR_RANK, Line, LineMap, WORLD_RANK};
use rankline_trace::{Builder, Collective, CollectiveId, Communicator};
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The file's number for a communicator.
type Number = i32;
const WORLD: Number = 0;

#[derive(Default)]
pub(super) struct Communicators {
    of_line: FxHashMap<Line, Number>,
    /// The world ranks of each, by their ranks in it.
    members: FxHashMap<Number, BTreeMap<i32, u32>>,
    /// Those that have been added to the trace.
    collectives: FxHashMap<Number, CollectiveId>,
}

impl Communicators {
    /// There are none unless the first map gives world ranks, and another gives communicators.
    pub fn among(maps: &[LineMap]) -> Self {
        let mut communicators = Self::default();
        let by_process = maps.first().filter(|map| map.columns.iter().take(1).eq([WORLD_RANK]));
        let by_communicator = maps.iter().find(|map| map.columns.iter().take(2).eq([COMMUNICATOR, COMMUNICATOR_RANK]));
        let Some((by_process, by_communicator)) = by_process.zip(by_communicator) else { return communicators };
        for (line, path) in by_communicator.paths() {
            let &[number, rank, ..] = path else { continue };
            communicators.of_line.insert(line, number);
            communicators.members.entry(number).or_default().insert(rank, by_process.key(line).process);
        }
        communicators
    }

    /// What is known of a collective call on this line. MPE does not log the root.
    pub fn collective(&mut self, line: Line, builder: &mut Builder) -> Option<CollectiveId> {
        let number = *self.of_line.get(&line)?;
        let collective = self.collectives.entry(number).or_insert_with(|| {
            let name = if number == WORLD { "MPI_COMM_WORLD".into() } else { format!("communicator {number}") };
            let members = self.members[&number].values().copied().collect();
            let communicator = builder.communicator(Communicator::new(name, members));
            builder.collective(Collective { communicator, root: None })
        });
        Some(*collective)
    }
}
