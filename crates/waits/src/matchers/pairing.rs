//! Says who waits for whom within one collective operation.

use super::series::{Member, Series};
use crate::graph::{ArrivalId, Arrivals};
use rankline_trace::{Nanos, Pattern, TrackId};

/// What a member of a collective operation needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Share {
    /// The trace does not show whether it waited.
    Unknown,
    Nothing,
    Arrival(ArrivalId),
}

/// One operation's members in the order of their ranks. An intercommunicator has two groups of them.
pub struct Groups<'a> {
    pub all: &'a [Member],
    pub first_group: Option<usize>,
}

impl Groups<'_> {
    /// Visits each member with what it needs. Returns whether a root had to be inferred.
    pub fn share_out(&self, pattern: Pattern, arrivals: &mut Arrivals, mut give: impl FnMut(&Member, Share)) -> bool {
        if let [only] = self.all {
            give(only, Share::Nothing);
            return false;
        }
        let named_root = Series::root_of(self.all);
        match pattern {
            Pattern::All | Pattern::Some => self.share_among_all(pattern, arrivals, give),
            Pattern::Scan => self.share_in_scan(arrivals, give),
            Pattern::FromRoot => self.share_from(named_root.or_else(|| self.likely_sender()), arrivals, give),
            Pattern::ToRoot => self.share_to(named_root.or_else(|| self.likely_receiver()), arrivals, give),
        }
        matches!(pattern, Pattern::FromRoot | Pattern::ToRoot) && named_root.is_none()
    }

    /// Pairs of those who may wait and those whom they wait for.
    fn sides(&self) -> Vec<(&[Member], &[Member])> {
        match self.first_group.and_then(|count| self.all.split_at_checked(count)) {
            Some((first, second)) => vec![(first, second), (second, first)],
            None => vec![(self.all, self.all)],
        }
    }

    /// The members with whom a root exchanges data.
    fn partners_of(&self, root: Member) -> &[Member] {
        let has_root = |(own, _): &(&[Member], &[Member])| own.iter().any(|member| member.track == root.track);
        self.sides().into_iter().find(has_root).map_or(self.all, |(_, others)| others)
    }

    fn share_among_all(&self, pattern: Pattern, arrivals: &mut Arrivals, mut give: impl FnMut(&Member, Share)) {
        for (waiting, awaited) in self.sides() {
            let group = arrivals.add(entries(awaited));
            for member in waiting {
                // One that need not wait for all is taken to wait for all who enter before it leaves.
                let until = if pattern == Pattern::All { Nanos::MAX } else { member.exit };
                give(member, arrivals.last_by(group.clone(), until).map_or(Share::Nothing, Share::Arrival));
            }
        }
    }

    fn share_in_scan(&self, arrivals: &mut Arrivals, mut give: impl FnMut(&Member, Share)) {
        let mut latest: Option<(Nanos, Share)> = None;
        for member in self.all {
            give(member, latest.map_or(Share::Nothing, |(_, share)| share));
            if latest.is_none_or(|(entry, _)| member.entry > entry) {
                latest = Some((member.entry, last_of(std::slice::from_ref(member), arrivals)));
            }
        }
    }

    fn share_from(&self, root: Option<Member>, arrivals: &mut Arrivals, mut give: impl FnMut(&Member, Share)) {
        let Some(root) = root else { return };
        let share = last_of(&[root], arrivals);
        let partners = self.partners_of(root);
        for member in self.all {
            give(member, Share::Nothing);
        }
        for member in partners.iter().filter(|member| member.track != root.track) {
            give(member, share);
        }
        let late = partners.iter().filter(|member| member.entry > root.entry && member.entry <= root.exit);
        if let Some(last) = late.max_by_key(|member| member.entry) {
            give(&root, last_of(&[*last], arrivals));
        }
    }

    /// Those who hand data over need nobody, unless they are still in their calls when others enter.
    fn share_to(&self, root: Option<Member>, arrivals: &mut Arrivals, mut give: impl FnMut(&Member, Share)) {
        let group = arrivals.add(entries(self.all));
        for member in self.all {
            let last = arrivals.last_by(group.clone(), member.exit);
            let late =
                last.filter(|last| member.exit != Nanos::MAX && arrivals.get(last.0 as usize).time > member.entry);
            give(member, late.map_or(Share::Nothing, Share::Arrival));
        }
        match root {
            Some(root) if self.first_group.is_some() => give(&root, last_of(self.partners_of(root), arrivals)),
            Some(root) => give(&root, arrivals.last_by(group, Nanos::MAX).map_or(Share::Nothing, Share::Arrival)),
            None => {}
        }
    }

    /// Nobody leaves a broadcast before its root has entered, so the root is taken to be the last to enter before the
    /// first exit.
    fn likely_sender(&self) -> Option<Member> {
        let first_exit = self.all.iter().map(|member| member.exit).min()?;
        self.all.iter().copied().filter(|member| member.entry <= first_exit).max_by_key(|member| member.entry)
    }

    /// The root of a reduce cannot leave before all have entered, and is taken to be the last such member to leave.
    fn likely_receiver(&self) -> Option<Member> {
        let last = self.all.iter().max_by_key(|member| member.entry)?;
        let stays = |member: &Member| member.track != last.track && member.exit >= last.entry;
        self.all.iter().copied().filter(stays).max_by_key(|member| member.exit)
    }
}

fn entries(members: &[Member]) -> impl Iterator<Item = (TrackId, Nanos)> {
    members.iter().map(|member| (member.track, member.entry))
}

fn last_of(members: &[Member], arrivals: &mut Arrivals) -> Share {
    let group = arrivals.add(entries(members));
    arrivals.last_by(group, Nanos::MAX).map_or(Share::Nothing, Share::Arrival)
}
