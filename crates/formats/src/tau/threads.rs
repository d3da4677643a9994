//! What is remembered of each thread while a run is read, and what that says about parts of the run that are missing.

use super::roles::Signs;
use super::triples::Triple;
use rankline_trace::{Builder, Nanos, TimeRange, TrackId, TrackKey};
use std::collections::{BTreeMap, BTreeSet};

/// What is left of MPI's negative ranks, such as `MPI_PROC_NULL`, lies above this.
const HIGHEST_NODE: u32 = 0xff00;
/// Stretches of ranks that a warning lists.
const MOST_LISTED: usize = 8;

pub struct Thread {
    pub track: TrackId,
    pub triple: Triple,
    pub signs: Signs,
    /// The thread at the other end of its next message.
    pub peer_thread: Option<u16>,
    /// It has its closing record.
    pub is_closed: bool,
    /// It has more than the ends of messages that other nodes write on its behalf.
    pub has_own_records: bool,
    key: TrackKey,
    /// The place in [`Threads::paths`] of the file that has its first record.
    started_in: Option<usize>,
}

/// The thread of a node that was met last.
#[derive(Clone, Copy)]
struct Latest {
    thread: u16,
    track: TrackId,
}

#[derive(Default)]
pub struct Threads {
    /// By track.
    threads: Vec<Thread>,
    /// By node. Most nodes have only one thread, so this spares looking it up.
    latest: Vec<Option<Latest>>,
    /// The paths of the files met so far. The last is being read.
    paths: Vec<String>,
    /// By node, whether a message or a file of definitions speaks of it.
    expected: Vec<bool>,
    /// The other nodes of the run are read elsewhere.
    pub are_of_one_node: bool,
}

impl Threads {
    pub fn begin_file(&mut self, path: &str) {
        self.paths.push(path.into());
    }

    #[inline(always)]
    pub fn get(&mut self, node: u16, thread: u16, builder: &mut Builder) -> &mut Thread {
        let track = match self.latest.get(usize::from(node)) {
            Some(Some(latest)) if latest.thread == thread => latest.track,
            _ => self.find(node, thread, builder),
        };
        &mut self.threads[track.index()]
    }

    #[inline(never)]
    fn find(&mut self, node: u16, thread: u16, builder: &mut Builder) -> TrackId {
        let key = TrackKey::new(node.into(), thread.into());
        let track = builder.track(key);
        if track.index() == self.threads.len() {
            self.threads.push(Thread {
                track,
                triple: Triple::None,
                signs: Signs::NONE,
                peer_thread: None,
                is_closed: false,
                has_own_records: false,
                key,
                started_in: None,
            });
        }
        self.latest.resize(self.latest.len().max(usize::from(node) + 1), None);
        self.latest[usize::from(node)] = Some(Latest { thread, track });
        track
    }

    /// Notes that the file which is being read has a thread's first record.
    pub fn start(&mut self, track: TrackId) {
        self.threads[track.index()].started_in = Some(self.paths.len() - 1);
    }

    /// Notes that the run should have a node.
    #[inline]
    pub fn expect(&mut self, node: u32) {
        if node <= HIGHEST_NODE {
            self.expected.resize(self.expected.len().max(node as usize + 1), false);
            self.expected[node as usize] = true;
        }
    }

    pub fn is_expected(&self, node: u16) -> bool {
        self.expected.get(usize::from(node)) == Some(&true)
    }

    pub fn expected_nodes(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.expected).filter(|(_, is_expected)| **is_expected).map(|(node, _)| node)
    }

    pub fn node_count(&self) -> usize {
        self.latest.iter().flatten().count()
    }

    /// A track of the node, if it has any.
    pub fn of_node(&self, node: u32) -> Option<TrackId> {
        self.latest.get(node as usize)?.map(|latest| latest.track)
    }

    /// Gives the builder the samples that still wait for the rest of a triple.
    pub fn end_triples(&mut self, builder: &mut Builder) {
        for thread in &mut self.threads {
            thread.triple.end(thread.track, builder);
        }
    }

    /// `builder` has just absorbed the part's, whose triples have been ended.
    pub fn absorb(&mut self, part: Self, builder: &mut Builder) {
        let earlier_files = self.paths.len();
        self.paths.extend(part.paths);
        for thread in part.threads {
            let own = self.get(thread.key.process as u16, thread.key.thread as u16, builder);
            own.signs.add(thread.signs);
            own.is_closed |= thread.is_closed;
            own.has_own_records |= thread.has_own_records;
            own.started_in = thread.started_in.map(|file| earlier_files + file).or(own.started_in);
        }
        for (node, _) in (0..).zip(part.expected).filter(|&(_, is_expected)| is_expected) {
            self.expect(node);
        }
    }

    pub fn finish(mut self, builder: &mut Builder) {
        self.end_triples(builder);
        self.threads.retain(|thread| thread.has_own_records);
        let mut extents: BTreeMap<u32, TimeRange> = BTreeMap::new();
        for thread in &self.threads {
            let extent = builder.extent(thread.track);
            extents.entry(thread.key.process).and_modify(|all| *all = extent.union(*all)).or_insert(extent);
        }
        self.mark_streams(builder);
        self.warn_of_unclosed_threads(builder);
        if !self.are_of_one_node {
            self.warn_of_missing_nodes(&extents, builder);
        }
        self.warn_of_clocks(&extents, builder);
    }

    /// In a node that uses a GPU, a further thread is one of its streams unless something shows it to be a real one.
    fn mark_streams(&self, builder: &mut Builder) {
        let users = self.threads.iter().filter(|thread| thread.signs.include(Signs::USES_DEVICE));
        let nodes_with_device: BTreeSet<u32> = users.map(|thread| thread.key.process).collect();
        let mut guessed = 0;
        for Thread { track, signs, key, .. } in &self.threads {
            let is_certain = signs.include(Signs::STREAM);
            let may_be_a_stream = key.thread > 0 && !signs.include(Signs::HOST);
            if may_be_a_stream && (is_certain || nodes_with_device.contains(&key.process)) {
                builder.mark_as_stream(*track, key.process);
                guessed += u64::from(!is_certain);
            }
        }
        if guessed > 0 {
            builder.remark(format!("Threads taken for streams of a GPU, since they call no library: {guessed}"));
        }
    }

    fn warn_of_unclosed_threads(&self, builder: &mut Builder) {
        let mut nodes = BTreeSet::new();
        let mut first_path = None;
        for thread in self.threads.iter().filter(|thread| !thread.is_closed) {
            let Some(file) = thread.started_in else { continue };
            let end = builder.extent(thread.track).end;
            builder.gap(thread.track, TimeRange::new(end, Nanos::MAX), "not recorded");
            builder.cut_short(thread.track);
            nodes.insert(thread.key.process);
            first_path.get_or_insert(&self.paths[file]);
        }
        if let Some(path) = first_path {
            builder.warn(format!(
                "{path}: no closing record for {}, so the run was killed or the file cut; what came later is lost",
                ranks(&nodes)
            ));
        }
    }

    fn warn_of_missing_nodes(&self, extents: &BTreeMap<u32, TimeRange>, builder: &mut Builder) {
        let nodes = (0..self.latest.len() as u32).chain(self.expected_nodes());
        let missing: BTreeSet<u32> = nodes.filter(|node| !extents.contains_key(node)).collect();
        let Some(warning) = warning_of_missing(&missing).filter(|_| !extents.is_empty()) else { return };
        builder.warn(warning);
        builder.about.missing_ranks = missing.len() as u32;
    }

    fn warn_of_clocks(&self, extents: &BTreeMap<u32, TimeRange>, builder: &mut Builder) {
        let Some((first_node, &first_extent)) = extents.first_key_value() else { return };
        let apart = extents.iter().filter(|(_, extent)| !first_extent.touches(**extent));
        let apart: BTreeSet<u32> = apart.map(|(&node, _)| node).collect();
        if !apart.is_empty() {
            builder.warn(format!(
                "The times of {} do not overlap those of rank {first_node}: the clocks disagree, or the folder holds \
                 files of another run",
                ranks(&apart)
            ));
        }
        let all_times_are_equal = first_extent.length() == 0 && extents.values().all(|&extent| extent == first_extent);
        if all_times_are_equal && self.threads[0].is_closed {
            builder.warn(format!("{}: all times are equal, so the tracer's clock stood still", self.paths[0]));
        }
    }
}

pub fn warning_of_missing(nodes: &BTreeSet<u32>) -> Option<String> {
    let node = nodes.first()?;
    let others = if nodes.len() > 1 { " and the like" } else { "" };
    Some(format!(
        "No events of {}: add tautrace.{node}.0.0.trc and events.{node}.edf{others}, and open all files together",
        ranks(nodes)
    ))
}

/// Spells a set of nodes, as in `ranks 1, 4-7`.
fn ranks(nodes: &BTreeSet<u32>) -> String {
    let nodes: Vec<u32> = nodes.iter().copied().collect();
    let mut stretches = nodes.chunk_by(|one, next| one + 1 == *next).map(|stretch| match stretch {
        [first, .., last] => format!("{first}-{last}"),
        _ => stretch[0].to_string(),
    });
    let listed = stretches.by_ref().take(MOST_LISTED).collect::<Vec<_>>().join(", ");
    let more = stretches.next().map_or(String::new(), |_| format!(" and more, {} in all", nodes.len()));
    format!("{} {listed}{more}", if nodes.len() == 1 { "rank" } else { "ranks" })
}
