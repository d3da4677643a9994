//! The loop over one location's records.

use super::location::{Location, SilenceCause, Survey};
use crate::fields::Fields;
use crate::otf2::chunks::{self, RecordTaker};
use crate::otf2::encoding::Encoding;
use crate::otf2::numbers::event;
use crate::otf2::stray_leaves::StrayLeaves;
use crate::{File, Result};
use rankline_trace::{Nanos, SyncEvent};

impl Location<'_, '_> {
    pub async fn read(mut self, file: &File, chunk_size: usize) -> Result<()> {
        let mut problems = chunks::read(file, chunk_size, &mut self).await?;
        if self.wild_stamps > 0 {
            let what = "time stamps that lie far outside the run, replaced by the time of the event before";
            problems.push(format!("{what}: {}", self.wild_stamps));
        }
        for problem in problems {
            self.calls.builder.warn(format!("{}: {problem}", file.name()));
        }
        self.finish();
        Ok(())
    }

    fn finish(mut self) {
        if self.has_track {
            if self.silence.is_some_and(|silence| silence.cause == SilenceCause::LostRecords) {
                self.calls.builder.cut_short(self.calls.track);
            }
            self.end_silence(Nanos::MAX);
            self.note_unfinished_send();
        }
        self.give_up_open_calls();
        self.run.requests.finish_thread();
        self.run.metrics.finish_location();
        let counts = &mut self.run.counts;
        counts.resumed_calls += self.tasks.resumed_calls;
        counts.moved_calls += self.tasks.moved_calls;
        counts.estimated_calls += self.contexts.estimated_calls;
        counts.ignored_samples += self.contexts.ignored_samples;
    }

    /// The file will not say how the open calls end.
    fn give_up_open_calls(&mut self) {
        self.contexts.end_sampled_calls(&mut self.calls);
        self.contexts.forget_open_calls();
        self.tasks.forget_running();
        self.calls.forget_open_calls();
        self.unrecorded_receive = None;
    }

    /// Takes an event that is one number.
    #[inline(never)]
    fn take_number(&mut self, kind: u8, number: u64) {
        match kind {
            event::ISEND_COMPLETE => self.complete_send(number),
            event::IRECV_REQUEST => self.post_receive(number),
            event::REQUEST_CANCELLED => self.cancel_request(number),
            event::OMP_FORK => self.calls.synchronise(SyncEvent::Fork),
            event::OMP_TASK_SWITCH | event::OMP_TASK_COMPLETE => self.take_old_task(kind, number),
            // The calls around a failed test and around the making of a task say all that is needed.
            _ => {}
        }
    }

    /// Takes an event that has a length and a body.
    #[inline(never)]
    fn take_body(&mut self, kind: u8, body: Fields<'_>) -> Option<()> {
        match kind {
            event::SEND => self.take_send(body)?,
            event::ISEND => self.take_non_blocking_send(body)?,
            event::RECEIVE => self.take_receive(body)?,
            event::IRECV => self.take_completed_receive(body)?,
            event::PROBE => self.take_probe(body)?,
            event::MATCHED_RECEIVE | event::MATCHED_IRECV => self.take_matched_receive(kind, body)?,
            event::MATCHED_IRECV_REQUEST => self.take_posted_matched_receive(body)?,

            event::COLLECTIVE_END => self.take_collective(body)?,
            event::COLLECTIVE_REQUEST => self.take_started_collective(body)?,
            event::COLLECTIVE_COMPLETE => self.take_completed_collective(body)?,
            event::WINDOW_CREATE | event::WINDOW_DESTROY => self.take_window_event(body)?,
            event::WINDOW_COLLECTIVE_END => self.take_window_collective(body)?,
            event::WINDOW_GROUP_SYNC => self.take_window_group(body)?,
            event::WINDOW_REQUEST_LOCK | event::WINDOW_ACQUIRE_LOCK | event::WINDOW_RELEASE_LOCK => {
                self.take_window_lock(kind, body)?;
            }
            event::FILE_OPEN | event::FILE_CLOSE | event::FILE_SEEK => self.take_file_event(body)?,
            event::FILE_OPERATION_BEGIN => self.take_file_operation(body)?,
            event::FILE_OPERATION_COMPLETE => self.take_completed_file_operation(body)?,

            event::THREAD_FORK => self.calls.synchronise(SyncEvent::Fork),
            event::THREAD_JOIN | event::OMP_JOIN => self.calls.synchronise(SyncEvent::Join),
            event::TEAM_BEGIN => self.begin_team(body)?,
            event::TEAM_END => self.end_team(),
            event::ACQUIRE_LOCK | event::RELEASE_LOCK | event::OMP_ACQUIRE_LOCK | event::OMP_RELEASE_LOCK => {
                self.take_lock(kind, body)?;
            }
            event::TASK_SWITCH | event::TASK_COMPLETE => self.take_task(kind, body)?,
            event::THREAD_BEGIN | event::THREAD_WAIT => self.take_thread(kind, body)?,

            event::CONTEXT_ENTER | event::CONTEXT_LEAVE | event::CONTEXT_SAMPLE => self.take_context(kind, body)?,
            event::PARAMETER_STRING | event::PARAMETER_SIGNED | event::PARAMETER_UNSIGNED => {
                self.take_parameter(kind, body)?;
            }
            event::METRIC => self.take_metric(body)?,
            event::BUFFER_FLUSH => self.take_buffer_flush(body)?,
            event::MEASUREMENT_SWITCH => self.take_measurement_switch(body)?,
            event::PROGRAM_BEGIN => self.take_command_line(body)?,
            event::PROGRAM_END => self.take_exit_status(body)?,

            // These add nothing to the events around them.
            event::COLLECTIVE_BEGIN
            | event::WINDOW_COLLECTIVE_BEGIN
            | event::COMMUNICATOR_CREATE
            | event::COMMUNICATOR_DESTROY
            | event::TASK_CREATE
            | event::THREAD_CREATE
            | event::THREAD_END => {}
            _ => self.run.counts.events_not_shown += 1,
        }
        Some(())
    }
}

impl RecordTaker for Location<'_, '_> {
    #[inline]
    fn take(&mut self, kind: u8, fields: &mut Fields<'_>) -> Option<()> {
        match kind {
            // These two are no events, but belong to the event that follows.
            event::TIMESTAMP => return fields.u64().map(|ticks| self.take_time_stamp(ticks)),
            event::ATTRIBUTES => return fields.body().map(|body| self.calls.facts.read_attributes(body, self.local)),
            _ if !self.has_track => return None,
            event::ENTER => self.take_enter(fields.id()?),
            event::LEAVE => self.take_leave(fields.id()?)?,
            _ => {
                if event::is_one_number(kind) {
                    self.take_number(kind, fields.number()?);
                } else {
                    self.take_body(kind, fields.body()?)?;
                }
                self.calls.builder.observe(self.calls.track, self.calls.time);
            }
        }
        self.calls.facts.attributes.clear();
        Some(())
    }

    async fn look_ahead(&mut self, file: &File, chunk_size: usize) -> Result<bool> {
        if !matches!(self.survey, Survey::Needed) {
            return Ok(false);
        }
        let stray_leaves = StrayLeaves::survey(file, chunk_size, |region| self.procedure(region)).await?;
        self.survey = Survey::Done(stray_leaves);
        Ok(true)
    }

    fn end_chunk(&mut self, file: &File, has_lost: bool) -> Result<()> {
        if has_lost && self.has_track {
            // The ends of the open calls may be among what was lost, so later calls must not nest in them.
            self.give_up_open_calls();
            self.calls.builder.abandon(self.calls.track, self.calls.time);
            self.begin_silence(SilenceCause::LostRecords);
        }
        self.calls.builder.check().map_err(|limit| file.error(limit))
    }
}
