//! LAM/MPI's `.lamtr`. LAM traces only MPI, so each of a script's other calls becomes an `MPI_Iprobe` of 1 µs.

use crate::{Create, Kind, Script};
use std::io::{self, Write};

/// Seconds since 1970 at a script's time 0.
const EPOCH: f64 = 1e9;

pub const SWITCH_LIST: i32 = -4;
pub const RUN_LIST: i32 = 0;

/// Writes single records, for files that a script cannot describe. Rank r is pid 100 + r on node 0.
pub struct Records<W>(pub W);

impl<W: Write> Records<W> {
    /// Starts with the list of processes.
    pub fn new(out: W, ranks: u32) -> io::Result<Self> {
        let mut records = Self(out);
        records.0.write_all(b"LAM6")?;
        records.integers(&[ranks as i32])?;
        (0..ranks).try_for_each(|rank| records.process(rank, 0))?;
        Ok(records)
    }

    pub fn timed(&mut self, rank: u32, list: i32, microseconds: u64, kind: i32, payload: &[i32]) -> io::Result<()> {
        self.process(rank, list)?;
        self.0.write_all(&(EPOCH + microseconds as f64 / 1e6).to_be_bytes())?;
        self.integers(&[kind, 0])?;
        self.integers(payload)
    }

    pub fn communicator(&mut self, rank: u32, cid: i32, members: &[u32]) -> io::Result<()> {
        self.process(rank, -2)?;
        self.integers(&[cid, members.len() as i32, 0, 0])?;
        members.iter().try_for_each(|&member| self.process(member, 0))
    }

    pub fn datatype(&mut self, rank: u32, label: i32, tree: &[i32]) -> io::Result<()> {
        self.process(rank, -3)?;
        self.integers(&[label, 8 + 4 * tree.len() as i32])?;
        self.integers(tree)
    }

    /// A process entry and the start of a record are alike, but for their third field.
    fn process(&mut self, rank: u32, third: i32) -> io::Result<()> {
        self.integers(&[0, 100 + rank as i32, third, rank as i32])
    }

    fn integers(&mut self, values: &[i32]) -> io::Result<()> {
        values.iter().try_for_each(|value| self.0.write_all(&value.to_be_bytes()))
    }
}

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    const BYTE: i32 = 6;
    let mut out = Records::new(create("run.lamtr")?, script.ranks)?;
    let world: Vec<u32> = (0..script.ranks).collect();
    let end = script.events().last().map_or(0, |last| last.microseconds);
    for &rank in &world {
        out.timed(rank, SWITCH_LIST, 0, 0, &[0; 10])?;
        out.timed(rank, SWITCH_LIST, 0, 5, &[0, 0])?;
        out.timed(rank, SWITCH_LIST, end, 6, &[0, 0])?;
    }
    world.iter().try_for_each(|&rank| out.communicator(rank, 0, &world))?;
    world.iter().try_for_each(|&rank| out.timed(rank, RUN_LIST, 0, 5, &[0, 0]))?;
    // For each rank, its sends and its receives so far, and the message of the call that it is in.
    let mut states = vec![(0, 0, None); world.len()];
    for event in script.events() {
        let (now, (sent, received, message)) = (event.microseconds, &mut states[event.rank as usize]);
        let (time, kind, payload) = match (event.kind, *message) {
            (Kind::Send { .. } | Kind::Receive { .. }, _) => {
                *message = Some(event.kind);
                continue;
            }
            (Kind::Enter(2..), _) => (now, 4, [73, 0, 1, 0, -1, -1, 0, 0, 0, 0, 0, 0]),
            (Kind::Leave { procedure: 0, entered }, Some(Kind::Send { to, tag, bytes })) => {
                *sent += 1;
                (
                    entered,
                    2,
                    [95, 0, (now - entered) as i32, 0, to as i32, tag.into(), 0, BYTE, bytes.into(), 0, 0, *sent],
                )
            }
            (Kind::Leave { procedure: 1, entered }, Some(Kind::Receive { from, tag, .. })) => {
                *received += 1;
                let blocked = (now - entered - 1) as i32;
                (entered, 3, [85, 0, 1, blocked, -1, -1, 0, BYTE, 1 << 16, from as i32, tag.into(), *received])
            }
            _ => continue,
        };
        out.timed(event.rank, RUN_LIST, time, kind, &payload)?;
    }
    world.iter().try_for_each(|&rank| out.timed(rank, RUN_LIST, end, 6, &[0, 0]))?;
    out.0.flush()
}
