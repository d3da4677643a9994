//! The web worker that holds the trace: browser files in, answers out.

mod answers;
mod blob;
mod chrome;
mod fetch;
mod jobs;
mod load;
mod page;
mod picture;
mod progress;
mod records;
mod rehearsal;
mod tables;
mod waits;

use rankline_protocol::messages::{Reply, Request};
use wasm_bindgen_futures::spawn_local;

fn main() {
    std::panic::set_hook(Box::new(|panic| page::tell(&Reply::Crashed { cause: panic.to_string() })));
    let (rehearsal, rehearsing) = futures::future::abortable(rehearsal::rehearse());
    spawn_local(async { rehearsal.await.unwrap_or_default() });
    page::listen(move |request, attachment| match request {
        Request::Open { input, run } => {
            rehearsing.abort();
            spawn_local(load::open(input, attachment, run));
        }
        Request::Ask { ticket, topic, presentation, question } => {
            jobs::start(ticket, topic, presentation, question, attachment)
        }
        Request::Withdraw { ticket } => jobs::withdraw(ticket),
    });
    page::tell(&Reply::Started);
}
