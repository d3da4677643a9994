//! Chrome Trace Event JSON in one file. Each call is written when it ends, and each message is a flow.

use crate::Create;
use crate::script::{Event, Kind, PROCEDURES, Script};
use std::io::{self, Write};

pub fn write(script: &Script, create: Create<'_>) -> io::Result<()> {
    let mut out = create("run.json")?;
    write!(out, r#"{{"traceEvents":["#)?;
    let mut separator = "";
    for Event { microseconds: now, rank, kind } in script.events() {
        let flow = |phase: &str, sender: u32, sent: u64| {
            format!(r#""ph":"{phase}","bp":"e","cat":"message","name":"message","id":"{sender}:{sent}","ts":{now}"#)
        };
        let fields = match kind {
            Kind::Enter(_) => continue,
            Kind::Leave { procedure, entered } => {
                format!(r#""ph":"X","name":"{}","ts":{entered},"dur":{}"#, PROCEDURES[procedure], now - entered)
            }
            Kind::Send { tag, bytes, .. } => {
                format!(r#"{},"args":{{"message-size":{bytes},"message-tag":{tag}}}"#, flow("s", rank, now))
            }
            Kind::Receive { from, sent, .. } => flow("f", from, sent),
        };
        write!(out, "{separator}\n{{{fields},\"pid\":{rank},\"tid\":0}}")?;
        separator = ",";
    }
    writeln!(out, "\n]}}")?;
    out.flush()
}
