//! What lies under a point: an instant, an arrow's head, a counter's value, a call or a gap, in that order.

use crate::rows::Row;
use crate::scene::Scene;
use crate::segment::Point;
use crate::{counters, text};
use rankline_protocol::questions::picture::{Hit, Pick, RowKind};
use rankline_protocol::{Focus, units};
use rankline_trace::{Interval, Message, Nanos, PathId, Rgb, Series, Stretch, TimeRange, Track, TrackId};
use rustc_hash::FxHashMap;

/// How near to an arrow or an instant counts as on it, in CSS pixels.
const NEAR: f32 = 3.0;
const SHARES_LISTED: usize = 4;
/// A pixel of which one procedure has this much is that procedure's, and its shares are not listed.
const NEARLY_ALL: f32 = 0.95;
/// The shares of a pixel are summed from about this many parts.
const PARTS_OF_A_PIXEL: Nanos = 16;
/// This many of the calls in a pixel are looked through for one to pick.
const CALLS_TRIED: usize = 256;

impl Scene<'_> {
    pub fn hit(&self, at: Point, pick: Pick) -> Option<Hit> {
        let y = (at.1 * self.viewport.screen.density) as i32;
        let row = self.layout.row_at(y);
        let column = self.axis.column_at_x(at.0);
        match pick {
            Pick::Instant => self.nearest_instant_hit(row?, self.axis.time(column)),
            Pick::Call => self.row_hit(row?, None, column),
            Pick::Drawn => {
                let lane = |row: &Row| row.is_nested().then(|| ((y - row.top) / row.pitch) as u16);
                let beneath = row.and_then(|row| self.row_hit(row, lane(row), column));
                let is_on_call = beneath.as_ref().is_some_and(|hit| hit.focus.is_some());
                let instant = row.and_then(|row| self.drawn_instant_hit(row, at.0, y));
                instant.or_else(|| self.arrow_hit(at, is_on_call)).or(beneath)
            }
        }
    }

    /// The counter's value or the call that a row has in a column.
    fn row_hit(&self, row: &Row, lane: Option<u16>, column: f64) -> Option<Hit> {
        let start = self.axis.time(column.floor());
        let pixel = TimeRange::new(start, self.axis.time(column.floor() + 1.0).max(start.saturating_add(1)));
        match self.series_of(row) {
            Some((track, series)) => self.counter_hit(track, series, pixel),
            None => Some(self.call_hit(row, lane, self.axis.time(column), pixel)),
        }
    }

    fn moment(&self, time: Nanos) -> String {
        units::instant(time, self.axis.duration(1.0))
    }

    fn drawn_instant_hit(&self, row: &Row, x: f32, y: i32) -> Option<Hit> {
        if row.kind == RowKind::Counter || y >= self.pointer_heights(row).end + self.device(1.0) {
            return None;
        }
        let distances = |&track: &TrackId| {
            let drawn = self.drawn_instants(self.trace.track(track));
            drawn.map(move |(index, time)| ((self.axis.x(time) as f32 - x).abs(), track, index))
        };
        let near = self.marked_tracks(row).iter().flat_map(distances).filter(|&(distance, ..)| distance <= NEAR + 1.0);
        let (_, track, index) = near.min_by(|(one, ..), (other, ..)| one.total_cmp(other))?;
        Some(self.instant_hit(track, index))
    }

    fn nearest_instant_hit(&self, row: &Row, time: Nanos) -> Option<Hit> {
        let around = |&track| {
            let instants = &self.trace.track(track).instants;
            let after = instants.partition_point(|instant| instant.time < time);
            let indices = after.saturating_sub(1)..instants.len().min(after + 1);
            indices.map(move |index| (instants[index].time.abs_diff(time), track, index))
        };
        let (_, track, index) = self.layout.tracks(row).iter().flat_map(around).min()?;
        Some(self.instant_hit(track, index))
    }

    fn instant_hit(&self, id: TrackId, index: usize) -> Hit {
        let track = self.trace.track(id);
        let instant = track.instants[index];
        let name = self.trace.details.text(instant.name);
        let reach = self.axis.duration(NEAR.into());
        let mut lines = vec![format!("{}, at {}", track.label(), self.moment(instant.time))];
        let others = track.instants_in(TimeRange::new(instant.time - reach, instant.time + reach)).len() - 1;
        if others > 0 {
            lines.push(format!("and {} close by", units::counted(others as u64, "other instant")));
        }
        Hit {
            focus: Some(Focus::instant(self.trace, id, index)),
            title: text::shortened(name),
            lines,
            ..Hit::default()
        }
    }

    /// Over a call, only an arrow's head takes the pointer.
    fn arrow_hit(&self, at: Point, is_on_call: bool) -> Option<Hit> {
        let (mut arrows, _) = self.arrows();
        arrows.retain(|arrow| !is_on_call || arrow.line.is_at_head(at));
        let nearest = arrows.iter().min_by(|one, other| one.line.distance(at).total_cmp(&other.line.distance(at)));
        let message = nearest.filter(|arrow| arrow.line.distance(at) <= NEAR)?.message;
        let Message { from, to, sent, received, tag, bytes, .. } = message;
        let flight = units::duration(message.flight().length());
        let mut lines = vec![match received < sent {
            true => format!("Arrives {flight} before it leaves: the two clocks disagree"),
            false => format!("{flight} in flight, from {}", self.moment(sent)),
        }];
        let facts: Vec<String> =
            bytes.map(units::bytes).into_iter().chain(tag.map(|tag| format!("tag {tag}"))).collect();
        lines.extend((!facts.is_empty()).then(|| facts.join(", ")));
        let title = format!("Message from {} to {}", self.trace.track(from).label(), self.trace.track(to).label());
        Some(Hit { focus: Some(Focus::message(self.trace, &message)), title, lines, ..Hit::default() })
    }

    fn counter_hit(&self, track: &Track, series: &Series, pixel: TimeRange) -> Option<Hit> {
        let counter = self.counter(series);
        let (_, value) = series.latest(pixel.end).filter(|_| pixel.start <= track.extent.end)?;
        let mut lines = Vec::new();
        if let Some((least, greatest)) = counters::extremes(track, series, pixel) {
            let low = counters::reading(counter, least);
            let high = counters::reading(counter, greatest);
            lines.push(if low == high { low } else { format!("{low} to {high}") });
        }
        lines.push(format!("{}, at {}", track.label(), self.moment(pixel.start)));
        lines.push(format!("Recorded value: {}", units::recorded(value, &counter.unit)));
        Some(Hit { title: text::shortened(&counter.label()), lines, counters_at: Some(pixel.end), ..Hit::default() })
    }

    /// Without a lane, this takes the call that a closed row would show.
    fn call_hit(&self, row: &Row, lane: Option<u16>, time: Nanos, pixel: TimeRange) -> Hit {
        let tracks = self.layout.tracks(row);
        // This gives the path that the lane shows while another is the innermost.
        let shown = |path: PathId| match lane {
            Some(lane) => self
                .palette
                .stack_of(path)
                .find(|style| style.lanes == lane + 1)
                .map_or(PathId::ROOT, |style| style.drawn),
            None => self.palette.style(path).foremost,
        };
        let call_at = |track: TrackId, time: Nanos| {
            let calls = &self.trace.track(track).calls;
            let path = shown(calls.at(time).next()?.path);
            Some((track, calls.at(time).find(|call| call.path == path)?))
        };
        // A call that is narrower than the pixel can still be picked.
        let call_near = |track: TrackId| {
            let mut calls = self.trace.track(track).calls.intervals(pixel).take(CALLS_TRIED);
            Some((track, calls.find(|call| shown(call.path) == call.path)?))
        };
        let candidates = self.tracks_named_first(row);
        let found = candidates.iter().find_map(|&track| call_at(track, time).or_else(|| call_near(track)));
        let mut hit =
            found.map_or_else(|| self.blank_hit(candidates[0], time), |(track, call)| self.describe(track, call));
        let shares = self.shares_in(tracks, pixel, shown);
        if let Some(group) = self.layout.group(row) {
            hit.lines.push(format!(
                "One of {} tracks in this row: {}",
                units::count(tracks.len() as u64),
                text::shortened(&group.name)
            ));
        } else if tracks.len() > 1 {
            let first = self.trace.track(tracks[0]).label();
            let last = self.trace.track(tracks[tracks.len() - 1]).label();
            hit.lines.push(format!("This row holds {} tracks: {first} to {last}", tracks.len()));
        }
        if shares.len() > 1 || shares.first().is_some_and(|&(_, _, share)| share < NEARLY_ALL) {
            hit.shares = shares;
        }
        hit
    }

    fn describe(&self, id: TrackId, call: Interval) -> Hit {
        let track = self.trace.track(id);
        let procedure = self.trace.paths.procedure(call.path);
        let mut lines = vec![
            format!("{}, {}", units::duration(call.range.length()), track.label()),
            format!("from {}", self.moment(call.range.start)),
        ];
        if track.note(call.index).unfinished {
            lines.push("Unfinished: the trace does not show its end".into());
        }
        Hit {
            focus: Some(Focus::call(self.trace, id, call)),
            title: text::procedure(&self.trace.procedure(procedure).name),
            colour: Some(self.colour(procedure)),
            lines,
            ..Hit::default()
        }
    }

    fn blank_hit(&self, track: TrackId, time: Nanos) -> Hit {
        let track = self.trace.track(track);
        let gap = track.gaps.iter().find(|gap| gap.range.contains(time));
        let title = gap.map_or("No call".into(), |gap| format!("Not known: {}", gap.reason));
        Hit { title, lines: vec![format!("{}, at {}", track.label(), self.moment(time))], ..Hit::default() }
    }

    /// The procedures that have most of a pixel's time, each with its colour, name and share.
    fn shares_in(
        &self,
        tracks: &[TrackId],
        pixel: TimeRange,
        shown: impl Fn(PathId) -> PathId,
    ) -> Vec<(Rgb, String, f32)> {
        let mut times = FxHashMap::default();
        let mut add = |path: PathId, time: f32| match shown(path) {
            PathId::ROOT => {}
            path => *times.entry(self.trace.paths.procedure(path)).or_insert(0.0) += time,
        };
        for &track in tracks {
            self.trace.track(track).calls.stretches(
                pixel,
                pixel.length() / PARTS_OF_A_PIXEL,
                |stretch| match stretch {
                    Stretch::Plain { from, to, path } => {
                        add(path, pixel.clip(TimeRange::new(from, to)).length() as f32)
                    }
                    Stretch::Mixed { range, shares } => {
                        let part = pixel.clip(range).length() as f32 / range.length().max(1) as f32;
                        for share in shares {
                            add(share.path, share.time * part);
                        }
                    }
                },
            );
        }
        let mut times: Vec<_> = times.into_iter().filter(|&(_, time)| time > 0.0).collect();
        let whole = times.iter().map(|(_, time)| time).sum::<f32>().max(pixel.length() as f32 * tracks.len() as f32);
        times.sort_by(|(_, one), (_, other)| other.total_cmp(one));
        let largest = times.into_iter().take(SHARES_LISTED).map(|(procedure, time)| {
            (self.colour(procedure), text::procedure(&self.trace.procedure(procedure).name), time / whole)
        });
        largest.collect()
    }
}
