//! The details of a call: its times, its caller, what it calls, and its messages.

use super::facts::{LISTED, arguments, fact, related_call};
use super::links::Links;
use super::message::End;
use crate::messages::peer_name;
use crate::search::{Matches, place};
use rankline_protocol::names;
use rankline_protocol::questions::{Description, Related, Relation};
use rankline_protocol::{Colouring, Focus, units};
use rankline_trace::{Interval, MessageEnd, Nanos, Pace, PathId, Side, TimeRange, Trace, TrackId};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::ops::Range;

pub async fn describe(
    trace: &Trace,
    track: TrackId,
    call: Interval,
    colouring: &Colouring,
    pace: &Pace,
) -> Description {
    let descendants = descendants(trace, track, call);
    let children = children(trace, track, call, descendants.clone(), pace).await;
    let caller = caller(trace, track, call);
    let (messages, other_end) = messages(trace, track, descendants.start..call.index + 1, call.range);

    let (links, linked_call) = Links { trace, track, call, colouring }.relations();

    let caller_entry = |it: Interval| related_call(trace, track, it, units::duration(it.range.length()), colouring);
    let child_entry = |child: &Child| {
        let figures = format!("{}, {}", units::counted(child.calls, "call"), units::duration(child.time));
        related_call(trace, track, child.longest, figures, colouring)
    };
    let relations = [
        Relation { title: "Called from".into(), entries: caller.into_iter().map(caller_entry).collect(), unlisted: 0 },
        Relation {
            title: "Calls".into(),
            entries: children.iter().take(LISTED).map(child_entry).collect(),
            unlisted: children.len().saturating_sub(LISTED) as u64,
        },
        messages,
    ];

    let procedure = trace.procedure_at(call.path);
    let paths = trace.paths.select(|other| other == trace.paths.procedure(call.path));
    let alike = Matches { trace, paths, at_least: 0 };
    let focus = |other: Interval| Focus::call(trace, track, other);
    Description {
        title: names::readable(&procedure.name),
        colour: Some(colouring.of(procedure)),
        facts: facts(trace, track, call, &children),
        arguments: arguments(trace, trace.track(track).note(call.index).details),
        relations: links.into_iter().chain(relations).filter(|relation| !relation.entries.is_empty()).collect(),
        caller: caller.map(focus),
        previous: alike.before(track, place(track, call), 0).map(focus),
        next: alike.after(track, place(track, call), trace.span).map(focus),
        other_end: other_end.or(linked_call),
    }
}

fn facts(trace: &Trace, track: TrackId, call: Interval, children: &[Child]) -> Vec<(String, String)> {
    let track = trace.track(track);
    let note = track.note(call.index);
    let end = units::exact_instant(call.range.end);
    let mut facts = vec![
        fact("Track", track.label()),
        fact("Start", units::exact_instant(call.range.start)),
        fact("End", if note.unfinished { format!("not in the trace; drawn to {end}") } else { end }),
        fact("Duration", units::duration(call.range.length())),
    ];
    if !children.is_empty() {
        let in_children = children.iter().map(|child| child.time).fold(0, Nanos::saturating_add);
        facts.push(fact("Exclusive", units::duration((call.range.length() - in_children).max(0))));
    }
    let procedure = trace.procedure_at(call.path);
    let is_shown_as_it_is = names::readable(&procedure.name) == procedure.name;
    let labels = [
        fact("Group", &procedure.group),
        fact("Source", names::source(procedure)),
        fact("In the trace", if is_shown_as_it_is { "" } else { &procedure.name }),
    ];
    facts.extend(labels.into_iter().filter(|(_, value)| !value.is_empty()));
    if let Some(collective) = note.collective.map(|id| trace.collective(id)) {
        let communicator = &trace.communicators[collective.communicator.index()];
        let size = units::counted(communicator.members.len() as u64, "rank");
        facts.push(fact("Collective on", format!("{} ({size})", communicator.name)));
        facts.extend(collective.root.map(|root| fact("Root", format!("rank {root}"))));
    }
    facts
}

/// Calls are numbered as they end, so the caller is the next call of the parent path.
fn caller(trace: &Trace, track: TrackId, call: Interval) -> Option<Interval> {
    let parent = trace.paths.parent(call.path);
    let mut wanted = vec![false; trace.paths.count()];
    wanted[parent.index()] = parent != PathId::ROOT;
    trace.track(track).calls.intervals(TimeRange::ALL).of_paths(&wanted).with_indices(call.index..u32::MAX).next()
}

/// The indices of all calls made within one: those that have ended since the last that is no deeper than it.
fn descendants(trace: &Trace, track: TrackId, call: Interval) -> Range<u32> {
    let depth = trace.paths.depth(call.path);
    let no_deeper: Vec<bool> =
        std::iter::once(false).chain(trace.paths.ids().map(|path| trace.paths.depth(path) <= depth)).collect();
    let earlier = trace.track(track).calls.intervals(TimeRange::ALL).of_paths(&no_deeper).with_indices(0..call.index);
    earlier.backwards().next().map_or(0, |before| before.index + 1)..call.index
}

/// The calls that one call makes of one procedure.
struct Child {
    calls: u64,
    time: Nanos,
    longest: Interval,
}

/// Lists the costliest first.
async fn children(trace: &Trace, track: TrackId, call: Interval, descendants: Range<u32>, pace: &Pace) -> Vec<Child> {
    let mut children: FxHashMap<PathId, Child> = FxHashMap::default();
    for inner in trace.track(track).calls.intervals(TimeRange::ALL).with_indices(descendants.clone()) {
        if trace.paths.parent(inner.path) == call.path {
            let child = children.entry(inner.path).or_insert(Child { calls: 0, time: 0, longest: inner });
            child.calls += 1;
            child.time = child.time.saturating_add(inner.range.length());
            if inner.range.length() > child.longest.range.length() {
                child.longest = inner;
            }
        }
        if pace.is_due(1) {
            pace.pause((inner.index - descendants.start) as f32 / descendants.len() as f32).await;
        }
    }
    let mut children: Vec<Child> = children.into_values().collect();
    children.sort_by_key(|child| (Reverse(child.time), child.longest.index));
    children
}

/// The sends and receives within a call, and the call at the far end of the first that is matched.
/// `own_calls` are the indices of the call and all that it makes.
fn messages(trace: &Trace, track: TrackId, own_calls: Range<u32>, range: TimeRange) -> (Relation, Option<Focus>) {
    let mut ends: Vec<(Side, MessageEnd)> = Vec::new();
    let mut count = 0;
    for side in [Side::Send, Side::Receive] {
        // An end on the call's very edge may belong to its neighbour.
        let owns = |time| End { track, time, side }.call(trace).is_some_and(|holder| own_calls.contains(&holder.index));
        let start = if owns(range.start) { range.start } else { range.start + 1 };
        let end = if owns(range.end) { range.end } else { range.end - 1 };
        let within = trace.messages.ends(track, side, TimeRange::new(start, end));
        count += within.len();
        ends.extend(within.take(LISTED).map(|end| (side, end)));
    }
    ends.sort_by_key(|(_, end)| end.time);
    ends.truncate(LISTED);

    let other_end = ends.iter().find_map(|(side, end)| {
        let far_end = End::opposite(&trace.messages.get(end.message?)?, *side);
        Some(Focus::call(trace, far_end.track, far_end.call(trace)?))
    });
    let entries = ends.iter().map(|(side, end)| message_entry(trace, *side, end)).collect();
    (Relation { title: "Messages".into(), entries, unlisted: (count - ends.len()) as u64 }, other_end)
}

fn message_entry(trace: &Trace, side: Side, end: &MessageEnd) -> Related {
    let message = end.message.and_then(|id| trace.messages.get(id));
    let direction = if side == Side::Send { "to" } else { "from" };
    let peer = match message {
        Some(message) => trace.track(End::opposite(&message, side).track).label(),
        None => {
            let peer = if side == Side::Send { end.channel.to } else { end.channel.from };
            format!("{}, unmatched", peer_name(trace, peer))
        }
    };
    let size = message.map_or(end.bytes, |message| message.bytes).map(units::bytes);
    let tag = end.channel.tag.map(|tag| format!("tag {tag}"));
    Related {
        label: format!("{direction} {peer}"),
        figures: size.into_iter().chain(tag).collect::<Vec<String>>().join(", "),
        colour: None,
        focus: message.map(|message| Focus::message(trace, &message)),
    }
}
