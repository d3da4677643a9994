//! Makes a track for each thread that the records name.

use super::header::Header;
use super::record::Who;
use super::rows::Rows;
use rankline_trace::{Builder, TrackId, TrackKey};
use rustc_hash::FxHashMap;

/// How the label of a row begins if it only repeats the thread's numbers.
const PLAIN_LABEL: &str = "THREAD ";
/// How Extrae and nsys2prv begin the label of a device's stream.
const STREAM_LABEL: &str = "CUDA-D";

/// It is the same in the trace and in its aspect, since both are given their tracks in the same order.
#[derive(Clone, Copy)]
pub(super) struct Thread {
    pub track: TrackId,
    pub application: i64,
    pub process: u32,
}

pub(super) struct Threads<'a> {
    header: &'a Header,
    rows: &'a Rows,
    has_several_nodes: bool,
    known: FxHashMap<Who, Thread>,
}

impl<'a> Threads<'a> {
    pub fn new(header: &'a Header, rows: &'a Rows) -> Self {
        Self { header, rows, has_several_nodes: header.has_several_nodes(), known: FxHashMap::default() }
    }

    /// It is `None` if there can be no such thread.
    #[inline]
    pub fn find(&mut self, who: Who, builder: &mut Builder, aspect: &mut Builder) -> Option<Thread> {
        self.known.get(&who).copied().or_else(|| self.add(who, builder, aspect))
    }

    #[cold]
    fn add(&mut self, who: Who, builder: &mut Builder, aspect: &mut Builder) -> Option<Thread> {
        let process = self.header.process(who.application, who.task)?;
        let key = TrackKey::new(process, u32::try_from(who.thread).ok()?.checked_sub(1)?);
        self.add_track(who, key, aspect);
        let thread = Thread { track: self.add_track(who, key, builder), application: who.application, process };
        self.known.insert(who, thread);
        Some(thread)
    }

    fn add_track(&self, who: Who, key: TrackKey, builder: &mut Builder) -> TrackId {
        let track = builder.track(key);
        if who.application > 1 {
            builder.name_process(key.process, format!("application {}, task {}", who.application, who.task));
        }
        let Some(task) = self.header.task(who.application, who.task) else { return track };
        match task.node.checked_sub(1).map(|place| self.rows.nodes.get(place)) {
            Some(Some(name)) => builder.name_node(key.process, name),
            Some(None) if self.has_several_nodes => builder.name_node(key.process, &format!("node {}", task.node)),
            _ => {}
        }
        let place = key.thread as usize;
        let label = self.rows.threads.get(task.first_row.saturating_add(place)).filter(|_| place < task.threads);
        if let Some(label) = label.filter(|label| !label.starts_with(PLAIN_LABEL)) {
            builder.name_thread(track, label);
            if label.starts_with(STREAM_LABEL) {
                builder.mark_as_stream(track, key.process);
            }
        }
        track
    }
}
