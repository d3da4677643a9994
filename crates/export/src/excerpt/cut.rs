//! From a trace to an excerpt.

use super::layout::{self, Anchors, Colour, END_OF_TRACK, ENTER, Excerpt, LEAVE, LEAVE_UNFINISHED, Points, Route};
use super::roles;
use indexmap::IndexSet;
use rankline_trace::{Interval, Nanos, PathId, ProcedureId, Rgb, Side, TimeRange, Trace, Track, TrackId};
use rustc_hash::FxBuildHasher;

/// The entry to a call, or the exit from it.
#[derive(Clone, Copy)]
struct Move {
    call: Interval,
    leaves: bool,
}

impl Move {
    fn time(self) -> Nanos {
        if self.leaves { self.call.range.end } else { self.call.range.start }
    }
}

struct Cutter<'a> {
    trace: &'a Trace,
    /// These are in the order of their ids.
    tracks: &'a [TrackId],
    range: TimeRange,
    texts: IndexSet<&'a str, FxBuildHasher>,
    procedures: IndexSet<ProcedureId, FxBuildHasher>,
    anchors: Vec<Anchors>,
    excerpt: Excerpt,
}

pub(super) fn cut(trace: &Trace, tracks: &[TrackId], range: TimeRange) -> Excerpt {
    let mut wanted = vec![false; trace.paths.count()];
    let walks: Vec<_> = tracks.iter().map(|&id| walk(trace, trace.track(id), range, &mut wanted)).collect();
    let times = walks.iter().flatten().map(|step| step.time());
    let base = times.min_by_key(|time| time.abs_diff(range.start)).unwrap_or(0);
    let excerpt = Excerpt { span: trace.span, start: range.start, end: range.end, base, ..Excerpt::default() };
    let mut cutter = Cutter {
        trace,
        tracks,
        range,
        texts: IndexSet::default(),
        procedures: IndexSet::default(),
        anchors: Vec::new(),
        excerpt,
    };
    for (&id, walk) in tracks.iter().zip(&walks) {
        cutter.add_walk(trace.track(id), walk);
    }
    cutter.add_procedures();
    cutter.add_tracks();
    cutter.add_messages();
    cutter.add_unmatched();
    cutter.add_instants();
    let mut excerpt = cutter.excerpt;
    excerpt.texts = cutter.texts.into_iter().map(String::from).collect();
    divide_by_unit(&mut excerpt);
    excerpt
}

/// The calls that overlap the range, each under callers of the same procedures as in the trace. Where a clock stepped
/// back or a call has no length, its caller may lie outside the range, and is taken along all the same.
fn walk(trace: &Trace, track: &Track, range: TimeRange, wanted: &mut [bool]) -> Vec<Move> {
    // Backwards, a caller comes before its calls.
    let mut moves = Vec::new();
    let mut open: Vec<Interval> = Vec::new();
    for call in track.calls.intervals(range).backwards() {
        // This holds the call and those of its callers that are not open yet, innermost first.
        let mut chain = vec![call];
        let mut open_callers = trace.paths.depth(call.path) as usize - 1;
        for caller in trace.paths.ancestry(call.path).skip(1) {
            if open.get(open_callers - 1).is_some_and(|open| open.path == caller) {
                break;
            }
            chain.extend(enclosing_call(track, call, caller, wanted));
            open_callers -= 1;
        }
        moves.extend(open.drain(open_callers..).rev().map(|call| Move { call, leaves: false }));
        moves.extend(chain.iter().rev().map(|&call| Move { call, leaves: true }));
        open.extend(chain.into_iter().rev());
    }
    moves.extend(open.into_iter().rev().map(|call| Move { call, leaves: false }));
    moves.reverse();
    moves
}

/// The first call of a path that ends after another call. `wanted` is working space: a cleared flag for each path.
fn enclosing_call(track: &Track, call: Interval, path: PathId, wanted: &mut [bool]) -> Option<Interval> {
    wanted[path.index()] = true;
    let found = track.calls.intervals(TimeRange::ALL).with_indices(call.index..u32::MAX).of_paths(wanted).next();
    wanted[path.index()] = false;
    found
}

impl<'a> Cutter<'a> {
    fn text(&mut self, text: &'a str) -> u32 {
        self.texts.insert_full(text).0 as u32
    }

    fn add_walk(&mut self, track: &Track, walk: &[Move]) {
        let Excerpt { base, moves, steps, .. } = &mut self.excerpt;
        let mut anchors = vec![*base];
        let mut previous = *base;
        for step in walk {
            let procedure = self.procedures.insert_full(self.trace.paths.procedure(step.call.path)).0 as u32;
            moves.push(match step.leaves {
                false => ENTER + procedure,
                true if track.note(step.call.index).unfinished => LEAVE_UNFINISHED,
                true => LEAVE,
            });
            steps.resize(self.procedures.len() * 2, Vec::new());
            steps[layout::step_kind(procedure, step.leaves)].push(step.time() - previous);
            previous = step.time();
            anchors.push(previous);
        }
        moves.push(END_OF_TRACK);
        anchors.sort();
        self.anchors.push(anchors);
    }

    fn add_procedures(&mut self) {
        for id in std::mem::take(&mut self.procedures) {
            let procedure = self.trace.procedure(id);
            let stored = layout::Procedure {
                name: self.text(&procedure.name),
                group: self.text(&procedure.group),
                colour: match procedure.file_colour.map(|Rgb(red, green, blue)| [red, green, blue]) {
                    None => Colour::None,
                    Some(colour) if procedure.is_painted => Colour::Painted(colour),
                    Some(colour) => Colour::Offered(colour),
                },
                role: roles::number_of(procedure.role),
                prominence: procedure.prominence,
            };
            self.excerpt.procedures.push(stored);
        }
    }

    fn add_tracks(&mut self) {
        let range = self.range;
        let mut previous = 0;
        for (place, &id) in self.tracks.iter().enumerate() {
            let track = self.trace.track(id);
            let process = track.key.process;
            let extent = range.clip(track.extent);
            let stored = layout::Track {
                process_step: process - std::mem::replace(&mut previous, process),
                thread: track.key.thread,
                process_name: (track.process_name != format!("rank {process}")).then(|| self.text(&track.process_name)),
                thread_name: self.text(&track.thread_name),
                margins: (extent.start - range.start, range.end - extent.end),
            };
            self.excerpt.tracks.push(stored);
            for gap in track.gaps.iter().filter(|gap| range.overlaps(gap.range)) {
                let TimeRange { start, end } = gap.range;
                let reason = self.text(&gap.reason);
                self.excerpt.gaps.push(layout::Gap { track: place as u32, start, end, reason });
            }
        }
    }

    fn add_messages(&mut self) {
        let mut sends = Vec::new();
        let mut receives = Vec::new();
        for (from, &id) in self.tracks.iter().enumerate() {
            for (_, message) in self.trace.messages.sent_by(id, self.range) {
                let Ok(to) = self.tracks.binary_search(&message.to) else { continue };
                sends.push((from, message.sent));
                receives.push((to, message.received));
                self.excerpt.messages.envelopes.add(message.tag, message.bytes);
            }
        }
        self.excerpt.messages.sends = self.points(&sends);
        self.excerpt.messages.receives = self.points(&receives);
    }

    fn add_unmatched(&mut self) {
        let mut points = Vec::new();
        for (place, &id) in self.tracks.iter().enumerate() {
            for side in [Side::Send, Side::Receive] {
                for end in self.trace.messages.ends(id, side, self.range).filter(|end| end.message.is_none()) {
                    points.push((place, end.time));
                    let route = Route { is_send: side == Side::Send, from: end.channel.from, to: end.channel.to };
                    self.excerpt.unmatched.routes.push(route);
                    self.excerpt.unmatched.envelopes.add(end.channel.tag, end.bytes);
                }
            }
        }
        self.excerpt.unmatched.points = self.points(&points);
    }

    fn add_instants(&mut self) {
        let mut points = Vec::new();
        for (place, &id) in self.tracks.iter().enumerate() {
            for instant in self.trace.track(id).instants_in(self.range) {
                points.push((place, instant.time));
                let name = self.text(self.trace.details.text(instant.name));
                self.excerpt.instants.names.push(name);
            }
        }
        self.excerpt.instants.points = self.points(&points);
    }

    /// Stores times, each with the place of its track, as offsets from that track's nearest anchors.
    fn points(&self, times: &[(usize, Nanos)]) -> Points {
        let mut points = Points::default();
        let mut latest_track = 0;
        let mut latest_anchors = vec![0; self.tracks.len()];
        for &(track, time) in times {
            let anchors = &self.anchors[track];
            let after = anchors.partition_point(|&anchor| anchor < time);
            let around = after.saturating_sub(1)..anchors.len().min(after + 1);
            let anchor = around.min_by_key(|&index| anchors[index].abs_diff(time)).unwrap_or(0);
            points.track_steps.push(track as i32 - std::mem::replace(&mut latest_track, track as i32));
            points.anchor_steps.push(anchor as i32 - std::mem::replace(&mut latest_anchors[track], anchor as i32));
            points.offsets.push(time - anchors[anchor]);
        }
        points
    }
}

/// Most clocks tick in microseconds, which saves ten bits a time.
fn divide_by_unit(excerpt: &mut Excerpt) {
    let Excerpt { unit, steps, messages, unmatched, instants, .. } = excerpt;
    let points = [&mut messages.sends, &mut messages.receives, &mut unmatched.points, &mut instants.points];
    let mut times: Vec<&mut Nanos> =
        steps.iter_mut().chain(points.map(|points| &mut points.offsets)).flatten().collect();
    let mut units = (1..=9).rev().map(|digits| 10_i64.pow(digits));
    *unit = units.find(|unit| times.iter().all(|time| **time % unit == 0)).unwrap_or(1);
    for time in &mut times {
        **time /= *unit;
    }
}
