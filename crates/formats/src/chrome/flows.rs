//! Flows, which are messages if their category says so, and otherwise only lead from one call to another.

use super::event::Args;
use super::thread::Thread;
use rankline_trace::{Builder, Channel, Message, Nanos, Receipt, Side, SyncEvent, TrackId};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Phase {
    Start,
    Step,
    End,
    /// An end that belongs to the next call of its thread, and not to the call around it.
    EndInNext,
}

/// One event of a flow.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub flow: u64,
    pub time: Nanos,
    /// Its place among the file's threads.
    pub thread: u32,
    pub phase: Phase,
}

#[derive(Clone, Copy, Default)]
struct Payload {
    tag: Option<i64>,
    bytes: Option<u64>,
}

/// A send or a receive as Rankline's export writes it: an instant, which a flow follows if it has a partner.
struct LoneEnd {
    thread: u32,
    time: Nanos,
    side: Side,
    from: u32,
    to: u32,
    payload: Payload,
}

#[derive(Default)]
pub(super) struct Flows {
    links: Vec<Point>,
    messages: Vec<(Point, Payload)>,
    lone_ends: Vec<LoneEnd>,
}

pub(super) fn is_message(category: &str) -> bool {
    matches!(category, "message" | "Message")
}

impl Flows {
    pub fn add_link(&mut self, point: Point) {
        self.links.push(point);
    }

    pub fn add_message(&mut self, point: Point, args: &Args<'_>) {
        let instant = self.lone_ends.pop_if(|end| end.thread == point.thread && end.time == point.time);
        let own = || Payload { tag: args.number("message-tag"), bytes: args.number("message-size") };
        self.messages.push((point, instant.map_or_else(own, |end| end.payload)));
    }

    /// Takes an instant of the category of messages. Returns `None` if it is no send or receive.
    pub fn add_lone_end(&mut self, thread: u32, time: Nanos, name: &str, args: &Args<'_>) -> Option<()> {
        let side = match name {
            "send" => Side::Send,
            "receive" => Side::Receive,
            _ => return None,
        };
        let payload = Payload { tag: args.number("tag"), bytes: args.number("bytes") };
        self.lone_ends.push(LoneEnd {
            thread,
            time,
            side,
            from: args.number("from")?,
            to: args.number("to")?,
            payload,
        });
        Some(())
    }

    pub fn has_messages(&self) -> bool {
        !self.messages.is_empty()
    }

    /// Gives the threads the records of the flows that are no messages. Their calls must have been gathered.
    pub fn link(&mut self, threads: &mut [Thread]) {
        self.move_to_next_calls(threads);
        for Point { flow, time, thread, phase } in std::mem::take(&mut self.links) {
            let thread = &mut threads[thread as usize];
            if !thread.extent.is_some_and(|extent| extent.contains(time)) {
                continue;
            }
            if phase != Phase::Start {
                thread.records.push((time, SyncEvent::FlowIn { flow }));
            }
            if phase <= Phase::Step {
                thread.records.push((time, SyncEvent::FlowOut { flow }));
            }
        }
    }

    fn move_to_next_calls(&mut self, threads: &[Thread]) {
        let mut starts: Vec<Option<Vec<Nanos>>> = vec![None; threads.len()];
        let points = self.links.iter_mut().chain(self.messages.iter_mut().map(|(point, _)| point));
        for point in points.filter(|point| point.phase == Phase::EndInNext) {
            let starts = starts[point.thread as usize].get_or_insert_with(|| {
                let calls = &threads[point.thread as usize].calls;
                let mut starts: Vec<Nanos> = calls.iter().map(|call| call.range.start).collect();
                starts.sort_unstable();
                starts
            });
            point.time = *starts.get(starts.partition_point(|&start| start < point.time)).unwrap_or(&point.time);
        }
    }

    /// Pairs the n-th start of each id with its n-th end. Returns how many events are left with no partner.
    /// `tracks` has the track of each thread, and `shift` is added to all times.
    pub fn give_messages(mut self, tracks: &[Option<TrackId>], shift: Nanos, builder: &mut Builder) -> u64 {
        let time = |time: Nanos| time.saturating_add(shift);
        self.messages.retain(|(point, _)| point.phase != Phase::Step);
        self.messages.sort_by_key(|(point, _)| (point.flow, point.phase != Phase::Start, point.time));
        let mut unpaired = self.messages.len();
        for flow in self.messages.chunk_by(|one, other| one.0.flow == other.0.flow) {
            let (starts, ends) = flow.split_at(flow.partition_point(|(point, _)| point.phase == Phase::Start));
            for ((start, sent), (end, received)) in starts.iter().zip(ends) {
                let Some((from, to)) = tracks[start.thread as usize].zip(tracks[end.thread as usize]) else { continue };
                unpaired -= 2;
                builder.message(Message {
                    from,
                    to,
                    sent: time(start.time),
                    received: time(end.time),
                    tag: sent.tag.or(received.tag).and_then(|tag| tag.try_into().ok()),
                    bytes: sent.bytes.or(received.bytes),
                    posted: None,
                    send_completed: None,
                });
            }
        }
        for end in self.lone_ends {
            let Some(track) = tracks[end.thread as usize] else { continue };
            let tag = end.payload.tag.and_then(|tag| tag.try_into().ok());
            // The export has paired all that belong together, so each side gets a context in which nothing matches.
            let context = if end.side == Side::Send { 1 } else { 2 };
            let channel = Channel { from: end.from, to: end.to, tag, context };
            let bytes = end.payload.bytes;
            if end.side == Side::Send {
                builder.send(track, time(end.time), channel, bytes);
            } else {
                builder.receive(track, time(end.time), channel, Receipt { bytes, posted: None });
            }
        }
        unpaired as u64
    }
}
