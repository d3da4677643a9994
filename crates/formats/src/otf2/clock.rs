//! From ticks to nanoseconds, and the search for time stamps so wild that they would shrink the run to a sliver.
//!
//! The clock's own record cannot settle that: some writers get its length wrong, and others stretch it over the wild
//! stamp. So the stamps are gathered into *spells*, with more than a minute between any two. A spell is wild if it is
//! one moment or holds no calls, and lies very far from the spells that do hold calls.

use rankline_trace::{Nanos, Origin};
use std::ops::RangeInclusive;

/// The clock's record.
#[derive(Clone, Copy, Default)]
pub(super) struct Ticks {
    pub per_second: u64,
    pub start: u64,
    pub length: u64,
    /// Nanoseconds since 1970 at `start`.
    pub wall_time: Option<u64>,
}

#[derive(Clone, Copy)]
struct Spell {
    first: u64,
    last: u64,
    has_calls: bool,
}

pub(super) struct Clock {
    ticks: Ticks,
    nanos_a_tick: f64,
    minute: u64,
    /// Ticks may exceed what a double holds, and the record's start may be 0, so time counts from a real stamp.
    origin: Option<u64>,
    sane: RangeInclusive<u64>,
    earlier: Vec<Spell>,
    spell: Option<Spell>,
}

impl Clock {
    pub fn new(ticks: Ticks, sane: Option<RangeInclusive<u64>>) -> Self {
        Self {
            ticks,
            nanos_a_tick: 1e9 / ticks.per_second as f64,
            minute: ticks.per_second.saturating_mul(60),
            origin: sane.as_ref().map(|sane| *sane.start()),
            sane: sane.unwrap_or(0..=u64::MAX),
            earlier: Vec::new(),
            spell: None,
        }
    }

    /// `None` for a stamp that is known to be wild.
    #[inline]
    pub fn stamp(&mut self, ticks: u64) -> Option<Nanos> {
        if !self.sane.contains(&ticks) {
            return None;
        }
        match &mut self.spell {
            Some(spell) if ticks >= spell.last && ticks - spell.last <= self.minute => spell.last = ticks,
            Some(spell) if (spell.first..spell.last).contains(&ticks) => {}
            spell => self.earlier.extend(spell.replace(Spell { first: ticks, last: ticks, has_calls: false })),
        }
        let origin = *self.origin.get_or_insert(ticks);
        Some(self.nanos(ticks.wrapping_sub(origin) as i64))
    }

    #[inline]
    pub fn nanos(&self, ticks: i64) -> Nanos {
        let nanos = ticks as f64 * self.nanos_a_tick;
        (nanos + 0.5f64.copysign(nanos)) as Nanos
    }

    /// The latest stamp is that of a call.
    #[inline]
    pub fn note_call(&mut self) {
        self.spell.iter_mut().for_each(|spell| spell.has_calls = true);
    }

    pub fn origin(&self) -> Origin {
        let Ticks { start, wall_time, .. } = self.ticks;
        let since_start = self.nanos(self.origin.unwrap_or(start).wrapping_sub(start) as i64);
        Origin { seconds: (since_start as f64 + wall_time.unwrap_or(0) as f64) / 1e9, since_1970: wall_time.is_some() }
    }

    /// The ticks of the run proper, if any stamp is wild.
    pub fn without_wild(mut self) -> Option<RangeInclusive<u64>> {
        self.earlier.extend(self.spell);
        self.earlier.sort_by_key(|spell| spell.first);
        self.earlier.dedup_by(|next, spell| {
            let near = next.first <= spell.last.saturating_add(self.minute);
            if near {
                *spell =
                    Spell { last: spell.last.max(next.last), has_calls: spell.has_calls || next.has_calls, ..*spell };
            }
            near
        });
        let spells = &self.earlier;
        let is_solid = |spell: &Spell| spell.has_calls && spell.first < spell.last;
        let (mut low, mut high) = (spells.iter().position(is_solid)?, spells.iter().rposition(is_solid)?);
        let declared = self.ticks.start..=self.ticks.start.saturating_add(self.ticks.length);
        loop {
            let (first, last) = (spells[low].first, spells[high].last);
            let is_near = |ticks: u64, distance: u64| {
                distance / 100 <= last - first || (declared.contains(&ticks) && distance / 60 <= self.minute)
            };
            if low > 0 && is_near(spells[low - 1].last, first - spells[low - 1].last) {
                low -= 1;
            } else if spells.get(high + 1).is_some_and(|next| is_near(next.first, next.first - last)) {
                high += 1;
            } else {
                return (high + 1 - low < spells.len()).then_some(first..=last);
            }
        }
    }
}
