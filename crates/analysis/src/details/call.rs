use super::message::{call_holding, far_end};
use super::{arguments, fact};
use crate::search::{Matches, place};
use rankline_protocol::questions::{Description, Related, Relation};
use rankline_protocol::{Colouring, Focus, units};
use rankline_trace::{Interval, MessageEnd, Nanos, Pace, PathId, Side, TimeRange, Trace, TrackId};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::ops::Range;

/// Entries in a relation.
const LISTED: usize = 12;

pub async fn describe(trace: &Trace, id: TrackId, call: Interval, colouring: &Colouring, pace: &Pace) -> Description {
    let (track, procedure) = (trace.track(id), trace.procedure_at(call.path));
    let (note, focus) = (track.note(call.index), |other: Interval| Focus::call(trace, id, other));
    let related = |other: Interval, figures: String| {
        let procedure = trace.procedure_at(other.path);
        Related {
            label: procedure.name.clone(),
            figures,
            colour: Some(colouring.of(procedure)),
            focus: Some(focus(other)),
        }
    };

    let descendants = descendants(trace, id, call);
    let children = children(trace, id, call, descendants.clone(), pace).await;
    let in_children = children.iter().fold(0, |sum: Nanos, child| sum.saturating_add(child.time));
    let end = units::exact_instant(call.range.end);
    let mut facts = vec![
        fact("Track", track.label()),
        fact("Start", units::exact_instant(call.range.start)),
        fact("End", if note.unfinished { format!("not in the trace; drawn to {end}") } else { end }),
        fact("Duration", units::duration(call.range.length())),
    ];
    facts.extend(
        (!children.is_empty()).then(|| fact("Exclusive", units::duration((call.range.length() - in_children).max(0)))),
    );
    let labels = [fact("Group", &procedure.group), fact("Source", &procedure.source)];
    facts.extend(labels.into_iter().filter(|(_, value)| !value.is_empty()));
    if let Some(collective) = note.collective.map(|id| trace.collective(id)) {
        let communicator = &trace.communicators[collective.communicator.index()];
        let size = units::counted(communicator.members.len() as u64, "rank");
        facts.push(fact("Collective on", format!("{} ({size})", communicator.name)));
        facts.extend(collective.root.map(|root| fact("Root", format!("rank {root}"))));
    }

    let caller = of_path(trace, id, trace.paths.parent(call.path), call.index..u32::MAX, false);
    let (messages, other_end) = messages(trace, id, call, descendants.start..call.index + 1);
    let callers = caller.map(|caller| related(caller, units::duration(caller.range.length())));
    let callees = children.iter().take(LISTED).map(|child| {
        related(child.longest, format!("{}, {}", units::counted(child.calls, "call"), units::duration(child.time)))
    });
    let relations = [
        Relation { title: "Called from".into(), entries: callers.into_iter().collect(), unlisted: 0 },
        Relation {
            title: "Calls".into(),
            entries: callees.collect(),
            unlisted: children.len().saturating_sub(LISTED) as u64,
        },
        messages,
    ];

    let paths = trace.paths.select(|other| other == trace.paths.procedure(call.path));
    let alike = Matches { trace, paths, at_least: 0 };
    Description {
        title: procedure.name.clone(),
        colour: Some(colouring.of(procedure)),
        facts,
        arguments: arguments(trace, note.details),
        relations: relations.into_iter().filter(|relation| !relation.entries.is_empty()).collect(),
        caller: caller.map(focus),
        previous: alike.before(id, place(id, call), 0).map(focus),
        next: alike.after(id, place(id, call), trace.span).map(focus),
        other_end,
    }
}

/// The first or last call of one path among some indices.
fn of_path(trace: &Trace, track: TrackId, path: PathId, indices: Range<u32>, last: bool) -> Option<Interval> {
    let mut wanted = vec![false; trace.paths.count()];
    wanted[path.index()] = path != PathId::ROOT;
    let calls = trace.track(track).calls.intervals(TimeRange::ALL).of_paths(&wanted).with_indices(indices);
    if last { calls.backwards() } else { calls }.next()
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

/// The costliest first.
async fn children(trace: &Trace, track: TrackId, call: Interval, descendants: Range<u32>, pace: &Pace) -> Vec<Child> {
    let mut children: FxHashMap<PathId, Child> = FxHashMap::default();
    for inner in trace.track(track).calls.intervals(TimeRange::ALL).with_indices(descendants.clone()) {
        if trace.paths.parent(inner.path) == call.path {
            let child = children.entry(inner.path).or_insert(Child { calls: 0, time: 0, longest: inner });
            (child.calls, child.time) = (child.calls + 1, child.time.saturating_add(inner.range.length()));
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
fn messages(trace: &Trace, track: TrackId, call: Interval, own_calls: Range<u32>) -> (Relation, Option<Focus>) {
    let (mut ends, mut count): (Vec<(Side, MessageEnd)>, usize) = (Vec::new(), 0);
    for side in [Side::Send, Side::Receive] {
        // An end on the call's very edge may belong to its neighbour.
        let owns = |time: Nanos| {
            call_holding(trace, track, time, side).is_some_and(|holder| own_calls.contains(&holder.index))
        };
        let TimeRange { start, end } = call.range;
        let own = TimeRange::new(start + Nanos::from(!owns(start)), end - Nanos::from(!owns(end)));
        let within = trace.messages.ends(track, side, own);
        count += within.len();
        ends.extend(within.take(LISTED).map(|end| (side, end)));
    }
    ends.sort_by_key(|(_, end)| end.time);
    ends.truncate(LISTED);
    let message = |end: &MessageEnd| trace.messages.get(end.message?);
    let entry = |&(side, end): &(Side, MessageEnd)| {
        let (message, (word, process)) =
            (message(&end), if side == Side::Send { ("to", end.channel.to) } else { ("from", end.channel.from) });
        let peer = message.map(|message| trace.track(far_end(&message, side).0).label());
        let size = message.map_or(end.bytes, |message| message.bytes).map(units::bytes);
        let figures = size.into_iter().chain(end.channel.tag.map(|tag| format!("tag {tag}")));
        Related {
            label: format!("{word} {}", peer.unwrap_or_else(|| format!("rank {process}, unmatched"))),
            figures: figures.collect::<Vec<String>>().join(", "),
            colour: None,
            focus: message.map(|message| Focus::message(trace, &message)),
        }
    };
    let other_end = ends.iter().find_map(|(side, end)| {
        let (track, time, side) = far_end(&message(end)?, *side);
        Some(Focus::call(trace, track, call_holding(trace, track, time, side)?))
    });
    let unlisted = (count - ends.len()) as u64;
    (Relation { title: "Messages".into(), entries: ends.iter().map(entry).collect(), unlisted }, other_end)
}
