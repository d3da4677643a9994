//! A random run that any format can hold, with its true figures.

use std::collections::BTreeMap;

/// The first two communicate; the rest nest at random.
pub const PROCEDURES: [&str; 6] = ["MPI_Send", "MPI_Recv", "solve", "smooth", "stencil", "dot"];
const SEND: usize = 0;
const RECEIVE: usize = 1;

/// In each step every rank makes eight nested calls, sends to the next rank and receives from the one before.
#[derive(Clone, Copy, Debug)]
pub struct Script {
    pub seed: u64,
    pub ranks: u32,
    pub steps: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// From 0, and different for any two events of a rank.
    pub microseconds: u64,
    pub rank: u32,
    pub kind: Kind,
}

/// Procedures are places in [`PROCEDURES`]. A send or receive lies inside its call.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Enter(usize),
    Leave { procedure: usize, entered: u64 },
    Send { to: u32, tag: u8, bytes: u16 },
    Receive { from: u32, tag: u8, bytes: u16, sent: u64 },
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Figures {
    /// Calls, and inclusive and exclusive nanoseconds.
    pub procedures: BTreeMap<String, (u64, i64, i64)>,
    pub messages: u64,
    pub message_bytes: u64,
}

impl Script {
    pub const INTERVALS_A_STEP: u32 = 10;

    /// In time order. Costs no memory by the number of steps, so a writer may go through it more than once.
    pub fn events(&self) -> impl Iterator<Item = Event> + use<> {
        let (ranks, mut random, mut now) = (self.ranks, fastrand::Rng::with_seed(self.seed), 0);
        (0..self.steps).flat_map(move |_| {
            let events = step(ranks, now, &mut random);
            now = events.last().map_or(now, |last| last.microseconds + 1);
            events
        })
    }

    pub fn figures(&self) -> Figures {
        let (mut figures, mut in_children) = (Figures::default(), vec![Vec::new(); self.ranks as usize]);
        for Event { microseconds, rank, kind } in self.events() {
            let in_children: &mut Vec<i64> = &mut in_children[rank as usize];
            match kind {
                Kind::Enter(_) => in_children.push(0),
                Kind::Leave { procedure, entered } => {
                    let length = (microseconds - entered) as i64 * 1000;
                    let sums = figures.procedures.entry(PROCEDURES[procedure].into()).or_default();
                    *sums = (sums.0 + 1, sums.1 + length, sums.2 + length - in_children.pop().unwrap_or(0));
                    in_children.last_mut().into_iter().for_each(|parent| *parent += length);
                }
                Kind::Send { .. } => {}
                Kind::Receive { bytes, .. } => {
                    figures.messages += 1;
                    figures.message_bytes += u64::from(bytes);
                }
            }
        }
        figures
    }
}

fn step(ranks: u32, start: u64, random: &mut fastrand::Rng) -> Vec<Event> {
    let (mut events, mut sends) = (Vec::new(), Vec::new());
    let mut add = |microseconds: u64, rank: u32, kind: Kind| events.push(Event { microseconds, rank, kind });
    for rank in 0..ranks {
        let (mut now, mut open, mut left) = (start, Vec::new(), Script::INTERVALS_A_STEP - 2);
        while left > 0 || !open.is_empty() {
            if let Some((procedure, entered)) = open.pop_if(|_| left == 0 || random.bool()) {
                add(now, rank, Kind::Leave { procedure, entered });
            } else {
                open.push((2 + random.u32(..4) as usize, now));
                add(now, rank, Kind::Enter(open[open.len() - 1].0));
                left -= 1;
            }
            now += random.u64(1..100);
        }
        let (tag, bytes) = (random.u8(..3), random.u16(..));
        add(now, rank, Kind::Enter(SEND));
        add(now + 1, rank, Kind::Send { to: (rank + 1) % ranks, tag, bytes });
        add(now + 3, rank, Kind::Leave { procedure: SEND, entered: now });
        sends.push((now + 1, tag, bytes));
    }
    for rank in 0..ranks {
        let from = (rank + ranks - 1) % ranks;
        let (entered, (sent, tag, bytes)) = (sends[rank as usize].0 + 3, sends[from as usize]);
        let received = entered.max(sent) + 20;
        add(entered, rank, Kind::Enter(RECEIVE));
        add(received, rank, Kind::Receive { from, tag, bytes, sent });
        add(received + 1, rank, Kind::Leave { procedure: RECEIVE, entered });
    }
    events.sort_by_key(|event| event.microseconds);
    events
}
