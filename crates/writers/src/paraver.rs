//! Paraver as Extrae writes it: states, events and messages in one file, sorted by time, and two files of names.

use crate::Create;
use crate::script::{Event, FIRST_OWN_PROCEDURE, Kind, PROCEDURES, Script};
use std::collections::VecDeque;
use std::io::{self, Write};

const MPI_CALL: u32 = 50_000_001;
const USER_FUNCTION: u32 = 60_000_019;
const RUNNING: u8 = 1;
/// The states of a send and of a receive.
const MPI_STATES: [u8; 2] = [4, 3];

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    write_records(script, &mut create("run.prv")?)?;
    write_labels(&mut create("run.pcf")?)?;
    write_rows(script.ranks, &mut create("run.row")?)
}

/// A record names times that lie ahead of it, so it waits here until those are known.
struct Pending {
    /// The line as far as it is known.
    text: String,
    is_whole: bool,
}

#[derive(Default)]
struct Queue {
    lines: VecDeque<Pending>,
    /// How many lines have left the queue.
    written: usize,
}

impl Queue {
    /// Returns the line's number.
    fn add(&mut self, text: String, is_whole: bool) -> usize {
        self.lines.push_back(Pending { text, is_whole });
        self.written + self.lines.len() - 1
    }

    fn complete(&mut self, number: usize, rest: &str) {
        let line = &mut self.lines[number - self.written];
        line.text.push_str(rest);
        line.is_whole = true;
    }

    fn write_whole_lines(&mut self, out: &mut impl Write) -> io::Result<()> {
        while let Some(line) = self.lines.front().filter(|line| line.is_whole) {
            writeln!(out, "{}", line.text)?;
            self.lines.pop_front();
            self.written += 1;
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Default)]
struct Rank {
    /// The line and the number of the state that it is in.
    state: Option<(usize, u8)>,
    /// When its latest call was entered.
    entered: u64,
    /// The line of the message that it has sent last.
    message: usize,
}

impl Rank {
    fn end_state(&mut self, time: u64, queue: &mut Queue) {
        if let Some((line, state)) = self.state.take() {
            queue.complete(line, &format!(":{time}:{state}"));
        }
    }

    fn begin_state(&mut self, state: u8, who: &str, time: u64, queue: &mut Queue) {
        self.end_state(time, queue);
        self.state = Some((queue.add(format!("1:{who}:{time}"), false), state));
    }
}

fn write_records(script: &Script, out: &mut impl Write) -> io::Result<()> {
    let count = script.ranks;
    let duration = script.events().last().map_or(0, |last| last.microseconds * 1000);
    let tasks = vec!["1:1"; count as usize].join(",");
    writeln!(out, "#Paraver (01/01/2020 at 10:00):{duration}_ns:1({count}):1:{count}({tasks}),1")?;
    let members: Vec<String> = (1..=count).map(|task| task.to_string()).collect();
    writeln!(out, "c:1:1:{count}:{}", members.join(":"))?;

    let mut queue = Queue::default();
    let mut ranks = vec![Rank::default(); count as usize];
    for event in script.events() {
        add_event(event, &mut ranks, &mut queue);
        queue.write_whole_lines(out)?;
    }
    for rank in &mut ranks {
        rank.end_state(duration, &mut queue);
    }
    queue.write_whole_lines(out)?;
    out.flush()
}

fn add_event(event: Event, ranks: &mut [Rank], queue: &mut Queue) {
    let time = event.microseconds * 1000;
    let who = format!("{task}:1:{task}:1", task = event.rank + 1);
    let rank = &mut ranks[event.rank as usize];
    if rank.state.is_none() {
        rank.begin_state(RUNNING, &who, time, queue);
    }
    match event.kind {
        Kind::Enter(procedure) => {
            if let Some(&state) = MPI_STATES.get(procedure) {
                rank.begin_state(state, &who, time, queue);
            }
            rank.entered = time;
            queue.add(format!("2:{who}:{time}:{}:{}", event_type(procedure), procedure + 1), true);
        }
        Kind::Leave { procedure, .. } => {
            if procedure < FIRST_OWN_PROCEDURE {
                rank.begin_state(RUNNING, &who, time, queue);
            }
            queue.add(format!("2:{who}:{time}:{}:0", event_type(procedure)), true);
        }
        Kind::Send { .. } => rank.message = queue.add(format!("3:{who}:{}:{time}", rank.entered), false),
        Kind::Receive { from, tag, bytes, .. } => {
            let rest = format!(":{who}:{}:{time}:{bytes}:{tag}", rank.entered);
            queue.complete(ranks[from as usize].message, &rest);
        }
    }
}

fn event_type(procedure: usize) -> u32 {
    if procedure < FIRST_OWN_PROCEDURE { MPI_CALL } else { USER_FUNCTION }
}

fn write_labels(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "DEFAULT_OPTIONS\n\nLEVEL               THREAD\nUNITS               NANOSEC\n")?;
    writeln!(out, "STATES\n0    Idle\n1    Running\n3    Waiting a message\n4    Blocking Send")?;
    for (kind, label) in [(MPI_CALL, "MPI Point-to-point"), (USER_FUNCTION, "User function")] {
        writeln!(out, "\nEVENT_TYPE\n0    {kind}    {label}\nVALUES\n0   End")?;
        for (procedure, name) in PROCEDURES.iter().enumerate().filter(|&(procedure, _)| event_type(procedure) == kind) {
            writeln!(out, "{}   {name}", procedure + 1)?;
        }
    }
    out.flush()
}

fn write_rows(ranks: u32, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "LEVEL NODE SIZE 1\nnode0\n\nLEVEL THREAD SIZE {ranks}")?;
    for task in 1..=ranks {
        writeln!(out, "THREAD 1.{task}.1")?;
    }
    out.flush()
}
