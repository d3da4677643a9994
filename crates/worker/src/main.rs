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
use session::Session;
use std::rc::Rc;

fn main() {
    crash::report_to_page();
    let session = Rc::new(Session::default());
    session.begin_work(rehearsal::rehearse());
    page::listen(move |request, attachment| session.hear(request, attachment));
    page::tell(&Reply::Started { version: VERSION.into() });
}
