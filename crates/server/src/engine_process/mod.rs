//! The process that holds one run: the disk, pipes and clock around the engine's session.

mod answering;
mod host;
mod opening;
mod output;
mod watch;

use crate::pipe::{self, Note, Order};
use crate::{limits, memory};
use futures::FutureExt;
use host::ServerHost;
use opening::Opener;
use rankline_engine::Session;
use rankline_formats::{Error, File, Store};
use rankline_protocol::QueryError;
use rankline_protocol::messages::{Reply, Request};
use std::panic::AssertUnwindSafe;
use std::rc::Rc;
use std::{io, process, thread};
use tokio::sync::mpsc;
use tokio::task::{JoinSet, LocalSet, yield_now};
use watch::Watch;

/// Orders pile up while a run is read or a job does not pause. Beyond these, the server waits.
const QUEUED_ORDERS: usize = 1024;

/// The files under the server's paths, and the entries there that could not be looked at.
type Walked = (Vec<File>, Vec<Error>);

/// What an engine process needs of the file system.
pub struct Disk {
    pub walk: Box<dyn Fn() -> Result<Walked, Error>>,
    pub scratch: Box<dyn Store>,
    /// Counts all bytes that this process has streamed from files.
    pub bytes_read: fn() -> u64,
}

/// Follows the server's orders on standard input. The process ends when that closes.
pub fn host_engine(disk: Disk) -> io::Result<()> {
    memory::volunteer();
    let watch = Watch::start(disk.bytes_read)?;
    let (to_follow, orders) = mpsc::channel(QUEUED_ORDERS);
    let (to_take, turns) = mpsc::channel(1);
    thread::Builder::new().spawn(move || listen(&to_follow, &to_take))?;

    let host = Rc::new(ServerHost::new(disk.scratch));
    let session = Rc::new(Session::new(host.clone(), output::tell));
    let opener = Opener::new(session.clone(), host, disk.walk, watch, turns);
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    LocalSet::new().block_on(&runtime, follow(orders, opener, session));
    Ok(())
}

/// Has a thread of its own, so that the end of the server is noticed even in the middle of reading a run.
fn listen(orders: &mpsc::Sender<Order>, turns: &mpsc::Sender<()>) {
    let mut input = io::stdin().lock();
    loop {
        match pipe::read_order(&mut input) {
            Ok(Order::TakeTurn) => _ = turns.blocking_send(()),
            Ok(order) => _ = orders.blocking_send(order),
            Err(_) => process::exit(0),
        }
    }
}

async fn follow(mut orders: mpsc::Receiver<Order>, mut opener: Opener, session: Rc<Session>) {
    let mut jobs = JoinSet::new();
    while let Some(order) = orders.recv().await {
        while jobs.try_join_next().is_some() {}
        match order {
            Order::NewConnection(number) => {
                jobs.shutdown().await;
                output::note(&Note::NewConnection(number));
            }
            Order::Request(Request::Survey { wanted, .. }) => output::tell(&opener.survey(wanted).await),
            Order::Request(Request::Read { run }) => output::tell(&opener.read(run).await),
            Order::Request(Request::Ask { ticket, presentation, query }) => match limits::check(&query, jobs.len()) {
                Ok(()) => {
                    jobs.spawn_local(answering::answer(session.clone(), ticket, query, presentation));
                    // The job can be withdrawn only once it has begun.
                    yield_now().await;
                }
                Err(reason) => output::tell(&Reply::Answer { ticket, answer: Err(QueryError(reason)) }),
            },
            Order::Request(Request::Withdraw { ticket }) => session.withdraw(ticket),
            Order::TakeTurn => {}
        }
    }
}

/// Turns a panic into its message.
async fn contained<T>(work: impl Future<Output = T>) -> Result<T, String> {
    AssertUnwindSafe(work).catch_unwind().await.map_err(|panic| {
        let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        words.unwrap_or("a panic").into()
    })
}
