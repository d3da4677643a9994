//! A random run that any format can hold, with its true figures.

use fastrand::Rng;
use std::collections::BTreeMap;

/// The first two communicate, and the rest nest at random.
pub const PROCEDURES: [&str; 6] = ["MPI_Send", "MPI_Recv", "solve", "smooth", "stencil", "dot"];
// Places in that list.
pub(crate) const SEND: usize = 0;
pub(crate) const RECEIVE: usize = 1;
pub(crate) const FIRST_OWN_PROCEDURE: usize = 2;

/// In each step every rank makes eight nested calls, sends to the next rank and receives from the one before.
#[derive(Clone, Copy, Debug)]
pub struct Script {
    pub seed: u64,
    pub ranks: u32,
    pub steps: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Event {
    /// Times count from 0, and differ for any two events of a rank.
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
    /// For each name: its calls, and its inclusive and exclusive nanoseconds.
    pub procedures: BTreeMap<String, (u64, i64, i64)>,
    pub messages: u64,
    pub message_bytes: u64,
}

impl Script {
    pub const INTERVALS_A_STEP: u32 = 10;
    /// With this seed a call's depth decides its procedure, so the run has ten call paths, as a program's loop may.
    /// Any other gives tens of thousands, which is hard on the index.
    pub const FEW_PATHS: u64 = 0;

    /// The events in time order. They take no memory by the number of steps, so a writer may ask more than once.
    pub fn events(&self) -> impl Iterator<Item = Event> + use<> {
        let ranks = self.ranks;
        let has_few_paths = self.seed == Self::FEW_PATHS;
        let mut random = Rng::with_seed(self.seed);
        let mut now = 0;
        (0..self.steps).flat_map(move |_| {
            let events = Step::events(ranks, now, has_few_paths, &mut random);
            now = events.last().map_or(now, |last| last.microseconds + 1);
            events
        })
    }

    pub fn figures(&self) -> Figures {
        let mut figures = Figures::default();
        // For each open call of each rank, the time that its children have taken so far.
        let mut stacks: Vec<Vec<i64>> = vec![Vec::new(); self.ranks as usize];
        for Event { microseconds, rank, kind } in self.events() {
            let stack = &mut stacks[rank as usize];
            match kind {
                Kind::Enter(_) => stack.push(0),
                Kind::Leave { procedure, entered } => {
                    let length = (microseconds - entered) as i64 * 1000;
                    let in_children = stack.pop().unwrap_or(0);
                    let (calls, inclusive, exclusive) =
                        figures.procedures.entry(PROCEDURES[procedure].into()).or_default();
                    *calls += 1;
                    *inclusive += length;
                    *exclusive += length - in_children;
                    if let Some(parent) = stack.last_mut() {
                        *parent += length;
                    }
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

/// One step of all ranks, while it is being made.
struct Step<'a> {
    random: &'a mut Rng,
    has_few_paths: bool,
    events: Vec<Event>,
}

#[derive(Clone, Copy)]
struct Sent {
    time: u64,
    /// When the call that sent it returned.
    returned: u64,
    tag: u8,
    bytes: u16,
}

impl Step<'_> {
    fn events(ranks: u32, start: u64, has_few_paths: bool, random: &mut Rng) -> Vec<Event> {
        let mut step = Step { random, has_few_paths, events: Vec::new() };
        let mut sends = Vec::new();
        for rank in 0..ranks {
            let computed = step.compute(rank, start);
            sends.push(step.send(rank, (rank + 1) % ranks, computed));
        }
        for rank in 0..ranks {
            let from = (rank + ranks - 1) % ranks;
            step.receive(rank, sends[rank as usize].returned + 1, from, sends[from as usize]);
        }
        step.events.sort_by_key(|event| event.microseconds);
        step.events
    }

    /// Makes the step's nested calls, and returns a time after the last of them.
    fn compute(&mut self, rank: u32, start: u64) -> u64 {
        const OWN_PROCEDURES: u32 = (PROCEDURES.len() - FIRST_OWN_PROCEDURE) as u32;
        let mut now = start;
        let mut open = Vec::new();
        // The send and the receive make up the step's other two intervals.
        let mut calls_left = Script::INTERVALS_A_STEP - 2;
        while calls_left > 0 || !open.is_empty() {
            if let Some((procedure, entered)) = open.pop_if(|_| calls_left == 0 || self.random.bool()) {
                self.add(now, rank, Kind::Leave { procedure, entered });
            } else {
                let own = if self.has_few_paths {
                    open.len() as u32 % OWN_PROCEDURES
                } else {
                    self.random.u32(..OWN_PROCEDURES)
                };
                let procedure = FIRST_OWN_PROCEDURE + own as usize;
                open.push((procedure, now));
                self.add(now, rank, Kind::Enter(procedure));
                calls_left -= 1;
            }
            now += self.random.u64(1..100);
        }
        now
    }

    fn send(&mut self, rank: u32, to: u32, entered: u64) -> Sent {
        let sent =
            Sent { time: entered + 1, returned: entered + 3, tag: self.random.u8(..3), bytes: self.random.u16(..) };
        self.add(entered, rank, Kind::Enter(SEND));
        self.add(sent.time, rank, Kind::Send { to, tag: sent.tag, bytes: sent.bytes });
        self.add(sent.returned, rank, Kind::Leave { procedure: SEND, entered });
        sent
    }

    fn receive(&mut self, rank: u32, entered: u64, from: u32, sent: Sent) {
        const LATENCY: u64 = 20;
        let received = entered.max(sent.time) + LATENCY;
        self.add(entered, rank, Kind::Enter(RECEIVE));
        self.add(received, rank, Kind::Receive { from, tag: sent.tag, bytes: sent.bytes, sent: sent.time });
        self.add(received + 1, rank, Kind::Leave { procedure: RECEIVE, entered });
    }

    fn add(&mut self, microseconds: u64, rank: u32, kind: Kind) {
        self.events.push(Event { microseconds, rank, kind });
    }
}
