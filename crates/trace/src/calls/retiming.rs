//! Copies a track's calls onto another clock.

use super::block::Room;
use super::node::{Calls, Content, Node};
use super::writer::{Scratch, Writer};
use crate::{Nanos, Pace, PathId, TimeRange};

/// An event of the walk whose path is not known yet.
#[derive(Clone, Copy)]
struct Event {
    time: Nanos,
    is_leave: bool,
}

/// Writes a walk again.
struct Rewriter {
    writer: Writer,
    scratch: Scratch,
    open_starts: Vec<Nanos>,
}

impl Rewriter {
    fn write(&mut self, event: Event, path_after: PathId) {
        if event.is_leave {
            let start = self.open_starts.pop().unwrap_or(event.time);
            self.writer.leave(TimeRange::new(start, event.time), path_after, &mut self.scratch);
        } else {
            self.open_starts.push(event.time);
            self.writer.enter(event.time, path_after, &mut self.scratch);
        }
    }
}

impl Calls {
    /// The same calls with each time changed by `corrected`, which must keep times in their order.
    pub(crate) async fn retimed(&self, corrected: impl Fn(Nanos) -> Nanos, pace: &Pace, done: f32) -> Self {
        let mut rewriter = Rewriter { writer: Writer::new(), scratch: Scratch::default(), open_starts: Vec::new() };
        let mut room = Room::new();
        // A block gives each event with the path before it, so an event is written once the next has been read.
        let mut held: Option<Event> = None;
        let mut pending: Vec<&Node> = self.root.iter().collect();
        while let Some(node) = pending.pop() {
            let events = match &node.content {
                Content::Branch { children, .. } => {
                    pending.extend(children.iter().rev());
                    continue;
                }
                Content::Block(block) => block.events(&mut room),
            };
            for (index, segment) in events.segments().enumerate() {
                let event = Event { time: corrected(segment.to), is_leave: events.ends_with_leave(index) };
                if let Some(earlier) = held.replace(event) {
                    rewriter.write(earlier, segment.path);
                }
            }
            pace.spend(events.count, || done).await;
        }
        if let Some(last) = held {
            rewriter.write(last, PathId::ROOT);
        }
        rewriter.writer.finish(&mut rewriter.scratch)
    }
}
