//! A seat is one engine process, with the page that uses it. The process outlasts the connection for a while, so that a
//! reload or a broken tunnel does not cost another reading of the run.

use crate::pipe::{self, Note, Order};
use crate::relay::{self, Channels, Parting, Socket};
use crate::{limits, memory};
use futures::future::{join_all, join3, pending};
use rankline_protocol::line::{Hello, Parcel};
use rankline_protocol::messages::Reply;
use std::cell::{Cell, RefCell};
use std::io;
use std::process::{Command, ExitStatus, Stdio};
use std::rc::Rc;
use std::time::Duration;
use tokio::io::{AsyncWriteExt, BufReader};
use tokio::process::{Child, ChildStdin};
use tokio::sync::{Semaphore, mpsc};
use tokio::task::{JoinHandle, spawn_local};

/// The longest that a run waits for a page that is being reloaded.
const RELOADING: Duration = Duration::from_secs(10);
const QUEUED_ORDERS: usize = 64;

/// How the server gets its engines, and how long it keeps them.
pub struct Engines {
    /// Makes the command of a process that runs [`host_engine`](crate::host_engine).
    pub command: Box<dyn Fn() -> Command>,
    /// How long a run stays in memory after the connection to its page was lost.
    pub keep: Duration,
}

pub struct Seats {
    engines: Engines,
    seats: RefCell<Vec<Seat>>,
    /// Large runs are read one at a time, so that together they take no more threads than one.
    turn: Semaphore,
}

/// Dropping it ends the process.
struct Seat {
    state: Rc<State>,
    arrivals: mpsc::UnboundedSender<Socket>,
    task: JoinHandle<()>,
}

#[derive(Default)]
struct State {
    /// The number of the latest [`Hello`].
    caller: Cell<u64>,
    is_attended: Cell<bool>,
    /// The name of the run that the engine holds or is reading.
    run: RefCell<Option<String>>,
}

impl Seats {
    pub fn new(engines: Engines) -> Rc<Self> {
        Rc::new(Self { engines, seats: RefCell::default(), turn: Semaphore::new(1) })
    }

    /// Seats a page that has shown the secret, or tells it why not.
    pub async fn receive(self: Rc<Self>, mut socket: Socket) {
        match relay::hello(&mut socket).await.and_then(|hello| self.seat_for(&hello)) {
            Ok(arrivals) => _ = arrivals.send(socket),
            Err(message) => relay::turn_away(socket, message).await,
        }
    }

    pub async fn end_all(&self) {
        let tasks: Vec<JoinHandle<()>> = self.seats.take().into_iter().map(|seat| seat.task).collect();
        join_all(tasks).await;
    }

    /// A page gets its own seat back even before its old connection is known to be dead.
    fn seat_for(self: &Rc<Self>, hello: &Hello) -> Result<mpsc::UnboundedSender<Socket>, String> {
        let mut seats = self.seats.borrow_mut();
        seats.retain(|seat| !seat.arrivals.is_closed());
        let own = seats.iter().position(|seat| seat.state.caller.get() == hello.caller);
        let left_behind = |seat: &Seat| !seat.state.is_attended.get();
        let with_run = seats.iter().position(|seat| left_behind(seat) && *seat.state.run.borrow() == hello.run);
        let place = match own.or(with_run) {
            Some(place) => place,
            None => {
                if seats.len() >= limits::ENGINES {
                    let full = || format!("The server holds at most {} runs at once. Close a tab.", limits::ENGINES);
                    let given_up = seats.iter().position(left_behind).ok_or_else(full)?;
                    seats.remove(given_up);
                }
                seats.push(self.start().map_err(|error| format!("The server cannot start an engine: {error}."))?);
                seats.len() - 1
            }
        };
        let Seat { state, arrivals, .. } = &seats[place];
        state.caller.set(hello.caller);
        state.is_attended.set(true);
        Ok(arrivals.clone())
    }

    fn start(self: &Rc<Self>) -> io::Result<Seat> {
        let mut command = tokio::process::Command::from((self.engines.command)());
        // Ctrl-C then reaches only the server, and no page is told of a crash.
        #[cfg(unix)]
        command.process_group(0);
        let process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).kill_on_drop(true).spawn()?;
        let state = Rc::new(State::default());
        let (arrivals, sockets) = mpsc::unbounded_channel();
        Ok(Seat { task: spawn_local(self.clone().keep(process, state.clone(), sockets)), state, arrivals })
    }

    async fn keep(self: Rc<Self>, mut process: Child, state: Rc<State>, sockets: mpsc::UnboundedReceiver<Socket>) {
        let (orders, orders_to_write) = mpsc::channel(QUEUED_ORDERS);
        let (notes_to_pass, notes) = mpsc::channel(1);
        let writing = write_orders(process.stdin.take().expect("it is piped"), orders_to_write);
        let (wishes_to_pass, wishes) = mpsc::unbounded_channel();
        let reading = self.read_notes(&mut process, &state, wishes_to_pass, notes_to_pass);
        let taking_turns = self.take_turns(&state, wishes, orders.clone());
        let piping = async {
            join3(writing, reading, taking_turns).await;
            pending().await
        };
        tokio::select! {
            () = piping => {}
            _ = self.attend(&state, sockets, Channels { orders, notes }) => {}
        }
        _ = process.kill().await;
    }

    /// Relays for one connection after another, for as long as one may still come.
    async fn attend(
        &self,
        state: &State,
        mut sockets: mpsc::UnboundedReceiver<Socket>,
        mut engine: Channels,
    ) -> Option<()> {
        let mut socket = sockets.recv().await?;
        for number in 0.. {
            state.is_attended.set(true);
            let parting = tokio::select! {
                parting = relay::relay(socket, number, &mut engine) => parting,
                successor = sockets.recv() => {
                    socket = successor?;
                    continue;
                }
            };
            let patience = match parting {
                _ if state.run.borrow().is_none() => break,
                Parting::Done | Parting::Refused(_) => break,
                Parting::WentAway => self.engines.keep.min(RELOADING),
                Parting::Lost => self.engines.keep,
            };
            state.is_attended.set(false);
            // The engine goes on reading its run meanwhile, and must not be held up by its own reports.
            let engine_ends = async { while engine.notes.recv().await.is_some() {} };
            socket = tokio::select! {
                successor = sockets.recv() => successor?,
                _ = tokio::time::timeout(patience, engine_ends) => break,
            };
        }
        None
    }

    /// Acts on the notes that are for the server, and passes on the others. The last one says why the engine has ended.
    async fn read_notes(
        &self,
        process: &mut Child,
        state: &State,
        wishes: mpsc::UnboundedSender<Option<u64>>,
        notes: mpsc::Sender<(Note, Vec<u8>)>,
    ) {
        let mut pipe = BufReader::new(process.stdout.take().expect("it is piped"));
        while let Ok((note, parcel)) = pipe::read_note(&mut pipe).await {
            match note {
                Note::Holds(run) => *state.run.borrow_mut() = Some(run),
                Note::WantsTurn(bytes) => _ = wishes.send(Some(bytes)),
                Note::EndsTurn => _ = wishes.send(None),
                Note::Parcel | Note::News | Note::NewConnection(_) => _ = notes.send((note, parcel)).await,
            }
        }
        drop((wishes, pipe));
        let last_words = obituary(process.wait().await);
        if matches!(last_words, Reply::OutOfMemory) {
            self.make_room(state);
        }
        _ = notes.send((Note::News, Parcel::Reply(&last_words).pack(&[]))).await;
    }

    /// A wish is the size of a run that the engine wants to read, or `None` when it has read one.
    async fn take_turns(
        &self,
        state: &State,
        mut wishes: mpsc::UnboundedReceiver<Option<u64>>,
        orders: mpsc::Sender<Order>,
    ) {
        while let Some(wish) = wishes.recv().await {
            let Some(file_bytes) = wish else { continue };
            let _turn = self.turn.acquire().await;
            if memory::room() < file_bytes {
                self.make_room(state);
            }
            _ = orders.send(Order::TakeTurn).await;
            wishes.recv().await;
        }
    }

    /// Runs that nobody looks at give way to one that may not fit beside them.
    fn make_room(&self, reader: &State) {
        self.seats.borrow_mut().retain(|seat| seat.state.is_attended.get() || std::ptr::eq(&*seat.state, reader));
    }
}

async fn write_orders(mut pipe: ChildStdin, mut orders: mpsc::Receiver<Order>) {
    while let Some(order) = orders.recv().await
        && pipe.write_all(&pipe::frame(&order, &[])).await.is_ok()
    {}
}

fn obituary(status: io::Result<ExitStatus>) -> Reply {
    match status {
        Ok(status) if status.code() == Some(pipe::OUT_OF_MEMORY) => Reply::OutOfMemory,
        Ok(status) => Reply::Crashed { cause: status.to_string() },
        Err(error) => Reply::Crashed { cause: error.to_string() },
    }
}
