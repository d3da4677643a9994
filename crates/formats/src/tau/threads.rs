//! What is remembered of each thread while a run is read, and what that says about parts of the run that are missing.

use super::triples::Triple;
use rankline_trace::{Builder, Nanos, TimeRange, TrackId, TrackKey};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Default)]
pub struct Thread {
    pub triple: Triple,
    pub peer_thread: Option<u16>,
    pub started: bool,
    pub closed: bool,
    /// It has more than the message ends that other nodes write on its behalf.
    pub recorded: bool,
    key: TrackKey,
    file: usize,
}

#[derive(Default)]
pub struct Threads {
    /// By track.
    threads: Vec<Thread>,
    /// By node, the thread that was met last. Most nodes have only one.
    latest: Vec<Option<(u16, TrackId)>>,
    /// The paths of the files met so far; the last is being read.
    pub files: Vec<String>,
    /// By node, whether a message or a file of definitions speaks of it.
    expected: Vec<bool>,
}

impl Threads {
    #[inline(always)]
    pub fn get(&mut self, node: u16, thread: u16, builder: &mut Builder) -> (TrackId, &mut Thread) {
        let track = match self.latest.get(usize::from(node)) {
            Some(&Some((latest, track))) if latest == thread => track,
            _ => self.find(node, thread, builder),
        };
        (track, &mut self.threads[track.index()])
    }

    #[inline(never)]
    fn find(&mut self, node: u16, thread: u16, builder: &mut Builder) -> TrackId {
        let key = TrackKey::new(node.into(), thread.into());
        let track = builder.track(key);
        if track.index() == self.threads.len() {
            self.threads.push(Thread { key, ..Thread::default() });
        }
        self.latest.resize(self.latest.len().max(usize::from(node) + 1), None);
        self.latest[usize::from(node)] = Some((thread, track));
        track
    }

    pub fn start(&mut self, track: TrackId) {
        let thread = &mut self.threads[track.index()];
        (thread.started, thread.file) = (true, self.files.len() - 1);
    }

    #[inline]
    pub fn expect(&mut self, node: u32) {
        /// What is left of MPI's negative ranks, such as `MPI_PROC_NULL`, lies above this.
        const HIGHEST: u32 = 0xff00;
        if node <= HIGHEST {
            self.expected.resize(self.expected.len().max(node as usize + 1), false);
            self.expected[node as usize] = true;
        }
    }

    pub fn node_count(&self) -> usize {
        self.latest.iter().flatten().count()
    }

    /// A track of the node, if it has any.
    pub fn of_node(&self, node: u32) -> Option<TrackId> {
        self.latest.get(node as usize)?.map(|(_, track)| track)
    }

    pub fn finish(mut self, builder: &mut Builder) {
        let (mut extents, mut unclosed) = (BTreeMap::new(), Vec::new());
        for (track, thread) in (0..).map(TrackId).zip(&mut self.threads).filter(|(_, thread)| thread.recorded) {
            thread.triple.end(track, builder);
            let extent = builder.extent(track);
            extents.entry(thread.key.process).and_modify(|all| *all = extent.union(*all)).or_insert(extent);
            if thread.started && !thread.closed {
                builder.gap(track, TimeRange::new(extent.end, Nanos::MAX), "not recorded");
                unclosed.push((thread.key.process, thread.file));
            }
        }
        if let Some(&(_, file)) = unclosed.first() {
            builder.warn(format!(
                "{}: no closing record for {}, so the run was killed or the file cut; what came later is lost",
                self.files[file],
                ranks(unclosed.iter().map(|&(node, _)| node).collect())
            ));
        }
        self.warn_of_nodes(&extents, builder);
    }

    fn warn_of_nodes(&self, extents: &BTreeMap<u32, TimeRange>, builder: &mut Builder) {
        let (Some((first, &lowest)), Some(file)) = (extents.first_key_value(), self.files.first()) else { return };
        let expected = (0..).zip(&self.expected).filter(|(_, expected)| **expected).map(|(node, _)| node);
        let nodes = (0..self.latest.len() as u32).chain(expected);
        let missing: BTreeSet<u32> = nodes.filter(|node| !extents.contains_key(node)).collect();
        if let Some(&node) = missing.first() {
            let others = if missing.len() > 1 { " and the like" } else { "" };
            let ranks = ranks(missing);
            builder.warn(format!("No events of {ranks}: add tautrace.{node}.0.0.trc and events.{node}.edf{others}, and open all files together"));
        }
        let apart = extents.iter().filter(|(_, extent)| !lowest.touches(**extent));
        let apart: BTreeSet<u32> = apart.map(|(&node, _)| node).collect();
        if !apart.is_empty() {
            builder.warn(format!(
                "The times of {} do not overlap those of rank {first}: the clocks disagree, or files of an earlier run \
                 were left in the folder",
                ranks(apart)
            ));
        }
        if builder.extent(TrackId(0)).length() == 0
            && self.threads[0].closed
            && extents.values().all(|&all| all == lowest)
        {
            builder.warn(format!("{file}: all times are equal, so the tracer's clock stood still"));
        }
    }
}

/// As in `ranks 1, 4-7`.
fn ranks(nodes: BTreeSet<u32>) -> String {
    const LISTED: usize = 8;
    let nodes: Vec<u32> = nodes.into_iter().collect();
    let mut runs = nodes.chunk_by(|one, next| one + 1 == *next).map(|run| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    });
    let listed = runs.by_ref().take(LISTED).collect::<Vec<_>>().join(", ");
    let more = runs.next().map_or(String::new(), |_| format!(" and more, {} in all", nodes.len()));
    format!("{} {listed}{more}", if nodes.len() == 1 { "rank" } else { "ranks" })
}
