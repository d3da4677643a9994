//! From an excerpt, which anyone may have written, back to a trace. Whatever does not add up gives `None`.

use super::layout::{self, Anchors, Colour, END_OF_TRACK, ENTER, Excerpt, LEAVE_UNFINISHED, Points, Route};
use super::roles;
use rankline_trace::{
    Builder, Channel, Message, Nanos, ProcedureId, Receipt, Rgb, TimeRange, Trace, TrackId, TrackKey, limits,
};

/// Each use of a name copies or hashes it, so a small link could otherwise cost gigabytes.
const TEXT_BYTES: usize = 32 << 20;

struct Rebuilder<'a> {
    excerpt: &'a Excerpt,
    /// The whole run on the builder's clock, on which the longest runs must start before 0.
    run: TimeRange,
    builder: Builder,
    tracks: Vec<TrackId>,
    procedures: Vec<ProcedureId>,
    anchors: Vec<Anchors>,
    /// What is left of [`TEXT_BYTES`].
    text_left: usize,
}

pub(super) fn rebuild(excerpt: &Excerpt) -> Option<Trace> {
    let run = TimeRange::new(0, excerpt.span);
    let range = TimeRange::new(excerpt.start, excerpt.end);
    if run.end > 2 * limits::TIME || range.start > range.end || !run.encloses(range) {
        return None;
    }
    let origin = -(run.end - limits::TIME).max(0);
    let run = run.shifted(origin);
    let mut parts = Rebuilder {
        excerpt,
        run,
        builder: Builder::new(),
        tracks: Vec::new(),
        procedures: Vec::new(),
        anchors: Vec::new(),
        text_left: TEXT_BYTES,
    };
    parts.add_procedures()?;
    parts.add_tracks(range.shifted(origin))?;
    parts.add_calls()?;
    parts.add_messages()?;
    parts.add_instants()?;

    let mut trace = parts.builder.finish_within(run).ok()?;
    for (&id, procedure) in parts.procedures.iter().zip(&excerpt.procedures) {
        trace.set_prominence(id, procedure.prominence);
    }
    // A thread that came without the others of its process is still called what the sender calls it.
    for (track, stored) in trace.tracks.iter_mut().zip(&excerpt.tracks) {
        track.thread_name.clone_from(&excerpt.texts[stored.thread_name as usize]);
    }
    trace.about.format = "excerpt".into();
    trace.about.format_name = "Excerpt".into();
    trace.about.excerpt = Some(range);
    Some(trace)
}

impl<'a> Rebuilder<'a> {
    fn text(&mut self, place: u32) -> Option<&'a str> {
        let text = self.excerpt.texts.get(place as usize)?;
        self.text_left = self.text_left.checked_sub(text.len())?;
        Some(text)
    }

    /// The time that lies so many units after another, if that is within the run.
    fn time(&self, from: Nanos, units: Nanos) -> Option<Nanos> {
        from.checked_add(units.checked_mul(self.excerpt.unit)?).filter(|&time| self.run.contains(time))
    }

    fn add_procedures(&mut self) -> Option<()> {
        for procedure in &self.excerpt.procedures {
            let name = self.text(procedure.name)?;
            let group = self.text(procedure.group)?;
            let id = self.builder.procedure(name, group);
            match procedure.colour {
                Colour::None => {}
                Colour::Offered([red, green, blue]) => self.builder.colour(id, Some(Rgb(red, green, blue))),
                Colour::Painted([red, green, blue]) => self.builder.paint(id, Rgb(red, green, blue)),
            }
            self.builder.role(id, roles::role_of(procedure.role));
            self.procedures.push(id);
        }
        Some(())
    }

    fn add_tracks(&mut self, range: TimeRange) -> Option<()> {
        let mut previous: Option<TrackKey> = None;
        let mut process_name = None;
        for track in &self.excerpt.tracks {
            let process = previous.unwrap_or_default().process.checked_add(track.process_step)?;
            let key = Some(TrackKey::new(process, track.thread)).filter(|&key| previous < Some(key))?;
            previous = Some(key);
            let id = self.builder.track(key);
            self.builder.check().ok()?;
            // Every thread gets a copy of its process's name, whether or not it asks for one.
            process_name = track.process_name.or(process_name.filter(|_| track.process_step == 0));
            if let Some(name) = process_name {
                let name = self.text(name)?;
                self.builder.name_process(process, name);
            }
            self.text(track.thread_name)?;
            for time in [range.start.checked_add(track.margins.0)?, range.end.checked_sub(track.margins.1)?] {
                self.builder.observe(id, range.contains(time).then_some(time)?);
            }
            self.tracks.push(id);
        }
        for gap in &self.excerpt.gaps {
            let reason = self.text(gap.reason)?;
            self.builder.gap(
                *self.tracks.get(gap.track as usize)?,
                TimeRange::new(gap.start, gap.end).shifted(self.run.start),
                reason,
            );
        }
        Some(())
    }

    fn add_calls(&mut self) -> Option<()> {
        let Excerpt { base, moves, steps, .. } = self.excerpt;
        let base = base.checked_add(self.run.start)?;
        let mut steps: Vec<_> = steps.iter().map(|steps| steps.iter()).collect();
        let mut walks = moves.split(|&step| step == END_OF_TRACK);
        for &track in &self.tracks {
            let mut anchors = vec![base];
            let mut time = base;
            let mut open = Vec::new();
            for &step in walks.next()? {
                let entered = step.checked_sub(ENTER);
                let procedure = entered.or_else(|| open.pop())?;
                let id = *self.procedures.get(procedure as usize)?;
                time = self.time(time, *steps.get_mut(layout::step_kind(procedure, entered.is_none()))?.next()?)?;
                anchors.push(time);
                if entered.is_some() {
                    open.push(procedure);
                    self.builder.enter(track, id, time);
                } else {
                    self.builder.open_note(track, None)?.unfinished = step == LEAVE_UNFINISHED;
                    self.builder.leave_innermost(track, time);
                }
            }
            if !open.is_empty() {
                return None;
            }
            anchors.sort();
            self.anchors.push(anchors);
        }
        Some(())
    }

    fn add_messages(&mut self) -> Option<()> {
        let Excerpt { messages, unmatched, .. } = self.excerpt;
        let ends = self.times(&messages.sends)?.into_iter().zip(self.times(&messages.receives)?);
        for (((from, sent), (to, received)), (tag, bytes)) in ends.zip(messages.envelopes.iter()) {
            self.builder.message(Message { from, to, sent, received, tag, bytes, posted: None, send_completed: None });
        }
        let ends = self.times(&unmatched.points)?.into_iter().zip(&unmatched.routes);
        for (((track, time), &Route { is_send, from, to }), (tag, bytes)) in ends.zip(unmatched.envelopes.iter()) {
            // Sends and receives get different contexts, so that they stay unmatched.
            let channel = Channel { from, to, tag, context: is_send.into() };
            if is_send {
                self.builder.send(track, time, channel, bytes);
            } else {
                self.builder.receive(track, time, channel, Receipt { bytes, posted: None });
            }
        }
        Some(())
    }

    fn add_instants(&mut self) -> Option<()> {
        let instants = &self.excerpt.instants;
        for ((track, time), &name) in self.times(&instants.points)?.into_iter().zip(&instants.names) {
            let name = self.text(name)?;
            self.builder.instant(track, time, name, None);
        }
        Some(())
    }

    fn times(&self, points: &Points) -> Option<Vec<(TrackId, Nanos)>> {
        let mut track = 0_usize;
        let mut latest_anchors = vec![0_usize; self.tracks.len()];
        let columns = points.track_steps.iter().zip(&points.anchor_steps).zip(&points.offsets);
        let times = columns.map(|((&track_step, &anchor_step), &offset)| {
            track = track.checked_add_signed(track_step as isize)?;
            let anchor = latest_anchors.get_mut(track)?;
            *anchor = anchor.checked_add_signed(anchor_step as isize)?;
            Some((self.tracks[track], self.time(*self.anchors[track].get(*anchor)?, offset)?))
        });
        times.collect()
    }
}
