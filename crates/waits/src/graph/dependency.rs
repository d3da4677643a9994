use super::arrivals::ArrivalId;
use rankline_protocol::questions::waits::WaitKind;
use rankline_trace::{Nanos, PathId, TimeRange, TrackId};

/// A time on one track. Moments are ordered by time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub time: Nanos,
    pub track: TrackId,
}

impl Moment {
    pub fn new(track: TrackId, time: Nanos) -> Self {
        Self { time, track }
    }

    /// The last of some sorted moments that is not after a time.
    pub fn last_by(moments: &[Self], time: Nanos) -> Option<Self> {
        moments[..moments.partition_point(|moment| moment.time <= time)].last().copied()
    }
}

/// A track could not go on before a moment on another track.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dependency {
    /// The waiting. It has no length if the awaited moment had passed already.
    pub range: TimeRange,
    /// This is the end of the range if the track waited, and is never later than that.
    pub awaited: Moment,
    /// `None` if the track had nothing to do yet: a thread before its creation, or a stream before a launch.
    pub kind: Option<WaitKind>,
    /// The call in which the track waited, or the root if it was in none.
    pub path: PathId,
    /// The last of several arrivals that were all needed. `awaited` is that arrival.
    pub group: Option<ArrivalId>,
}

impl Dependency {
    pub fn is_wait(&self) -> bool {
        self.range.length() > 0
    }

    /// Whether a track has passed the dependency with this range when it reaches a time.
    #[inline]
    pub fn is_passed(range: TimeRange, time: Nanos) -> bool {
        range.start < time && range.end <= time
    }

    /// Whether the waiting is somebody's fault. A host is meant to wait for its device, and a thread for those that it
    /// joins, so such waits only lead the blame for other waits on.
    pub fn is_blamed(&self) -> bool {
        self.is_wait() && !matches!(self.kind, None | Some(WaitKind::Device | WaitKind::Join))
    }
}

/// What a matcher finds: within a stretch of time, a track needs a moment on another.
#[derive(Clone, Copy, Debug)]
pub struct Need {
    pub stretch: TimeRange,
    pub awaited: Moment,
    pub kind: Option<WaitKind>,
    pub path: PathId,
    pub group: Option<ArrivalId>,
}

impl Need {
    pub fn new(kind: WaitKind, stretch: TimeRange, path: PathId, awaited: Moment) -> Self {
        Self { stretch, awaited, kind: Some(kind), path, group: None }
    }

    /// The track has nothing to do before the awaited moment.
    pub fn of_start(stretch: TimeRange, awaited: Moment) -> Self {
        Self { stretch, awaited, kind: None, path: PathId::ROOT, group: None }
    }

    /// The dependency, given the time until which the track's earlier waits last.
    pub(super) fn after(self, earlier_end: Nanos) -> Dependency {
        let start = self.stretch.start.max(earlier_end);
        let end = self.awaited.time.min(self.stretch.end).max(start);
        // The awaited moment lies after the stretch only if the clocks disagree or the call never ended.
        let is_in_time = self.awaited.time <= end;
        Dependency {
            range: TimeRange::new(start, end),
            awaited: Moment::new(self.awaited.track, self.awaited.time.min(end)),
            kind: self.kind,
            path: self.path,
            group: self.group.filter(|_| is_in_time),
        }
    }
}
