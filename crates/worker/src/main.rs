//! The web worker: the browser's files, timers and messages around one [engine](rankline_engine).

mod attachment;
mod blob;
mod crash;
mod fetch;
mod host;
mod memory;
mod page;
mod progress;
mod rehearsal;
mod session;

use rankline_protocol::messages::{Reply, VERSION};
use session::Worker;
use std::rc::Rc;

fn main() {
    crash::report_to_page();
    let worker = Rc::new(Worker::new());
    worker.begin_work(rehearsal::rehearse());
    page::listen(move |request, attachment| worker.hear(request, attachment));
    page::tell(&Reply::Started { version: VERSION.into() });
}
