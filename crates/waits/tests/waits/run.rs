//! A run spelled out call by call.

use pollster::block_on;
use rankline_protocol::Scope;
use rankline_protocol::questions::waits::WaitReport;
use rankline_trace::{
    Builder, Collective, Communicator, CommunicatorId, Message, Nanos, Note, Pace, SyncEvent, TimeRange, Trace,
    TrackId, TrackKey,
};
use rankline_waits::Waits;

#[derive(Default)]
pub struct Run(pub Builder);

impl Run {
    pub fn track(&mut self, rank: u32) -> TrackId {
        self.0.track(TrackKey::new(rank, 0))
    }

    pub fn call(&mut self, rank: u32, name: &str, start: Nanos, end: Nanos) -> &mut Self {
        self.noted_call(rank, name, [start, end], Note::default())
    }

    pub fn noted_call(&mut self, rank: u32, name: &str, [start, end]: [Nanos; 2], note: Note) -> &mut Self {
        let (track, procedure) = (self.track(rank), self.0.procedure(name, ""));
        self.0.interval(track, procedure, TimeRange::new(start, end), note);
        self
    }

    pub fn thread(&mut self, key: (u32, u32)) -> TrackId {
        self.0.track(TrackKey::new(key.0, key.1))
    }

    /// A call on the thread with this rank and number.
    pub fn on(&mut self, key: (u32, u32), name: &str, start: Nanos, end: Nanos) -> &mut Self {
        let track = self.thread(key);
        let procedure = self.0.procedure(name, "");
        self.0.interval(track, procedure, TimeRange::new(start, end), Note::default());
        self
    }

    pub fn record(&mut self, key: (u32, u32), time: Nanos, event: SyncEvent) -> &mut Self {
        let track = self.thread(key);
        self.0.synchronisation(track, time, event);
        self
    }

    /// One call on each rank from 0.
    pub fn calls(&mut self, name: &str, times: &[[Nanos; 2]]) -> &mut Self {
        (0..).zip(times).fold(self, |run, (rank, &[start, end])| run.call(rank, name, start, end))
    }

    pub fn message(&mut self, ranks: [u32; 2], times: [Nanos; 2]) -> &mut Self {
        self.request(ranks, times, None, None)
    }

    pub fn request(
        &mut self,
        ranks: [u32; 2],
        [sent, received]: [Nanos; 2],
        posted: Option<Nanos>,
        send_completed: Option<Nanos>,
    ) -> &mut Self {
        let [from, to] = ranks.map(|rank| self.track(rank));
        self.0.message(Message { from, to, sent, received, tag: None, bytes: None, posted, send_completed });
        self
    }

    /// `MPI_Send` and `MPI_Recv`, with a message from the start of the one to the end of the other.
    pub fn transfer(&mut self, [from, to]: [u32; 2], send: [Nanos; 2], receive: [Nanos; 2]) -> &mut Self {
        self.call(from, "MPI_Send", send[0], send[1]).call(to, "MPI_Recv", receive[0], receive[1]);
        self.message([from, to], [send[0], receive[1]])
    }

    pub fn communicator(&mut self, members: &[u32]) -> CommunicatorId {
        self.0.communicator(Communicator::new("", members.into()))
    }

    pub fn collective(
        &mut self,
        name: &str,
        communicator: CommunicatorId,
        root: Option<u32>,
        calls: &[(u32, [Nanos; 2])],
    ) -> &mut Self {
        let note = Note { collective: Some(self.0.collective(Collective { communicator, root })), ..Note::default() };
        calls.iter().fold(self, |run, &(rank, times)| run.noted_call(rank, name, times, note))
    }

    /// Its time 0 is the run's.
    pub fn trace(&mut self) -> Trace {
        let first = self.track(0);
        self.0.observe(first, 0);
        std::mem::take(&mut self.0).finish().unwrap()
    }

    pub fn report(&mut self) -> WaitReport {
        report(&self.trace(), TimeRange::ALL)
    }
}

pub fn waits(trace: &Trace) -> Waits {
    block_on(Waits::find(trace, &Pace::default()))
}

pub fn report(trace: &Trace, range: TimeRange) -> WaitReport {
    block_on(waits(trace).report(trace, &Scope { range, ..Scope::whole(trace) }, &Pace::default()))
}

/// Late sender, late receiver, collective, unclassified.
pub fn figures(report: &WaitReport) -> [Nanos; 4] {
    let [late_sender, late_receiver, collective, ..] = report.time.waiting;
    [late_sender, late_receiver, collective, report.time.unclassified]
}

pub fn causes(report: &WaitReport) -> Vec<(u32, Nanos)> {
    report.causes.iter().map(|cause| (cause.process, cause.caused)).collect()
}

/// The procedure, ranks and threads of each finding.
pub fn findings(report: &WaitReport) -> Vec<(&str, Vec<u32>, Vec<u32>)> {
    let findings = report.findings.iter();
    findings.map(|it| (it.procedure.as_deref().unwrap_or(""), it.ranks.clone(), it.threads.clone())).collect()
}

/// The trace on the clocks that are estimated for it.
pub fn corrected(trace: &Trace) -> Trace {
    let clocks = block_on(rankline_waits::estimate_clocks(trace, &Pace::default()));
    block_on(trace.with_clocks(&clocks, &Pace::default()))
}
