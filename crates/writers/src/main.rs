//! `rankline-writers FORMAT FOLDER INTERVALS RANKS [SEED]` writes a run. With `truth` as the format, it writes that run's
//! true figures instead.

use rankline_writers::{Script, WRITERS};
use std::error::Error;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::num::NonZeroU32;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [format, folder, intervals, ranks, seed @ ..] = arguments.as_slice() else { return Err(usage().into()) };
    let ranks = ranks.parse::<NonZeroU32>()?.get();
    let steps = intervals.parse::<u32>()?.div_ceil(ranks * Script::INTERVALS_A_STEP);
    let script = Script { seed: seed.first().map_or(Ok(1), |seed| seed.parse())?, ranks, steps };
    if format == "truth" {
        return Ok(write_truth(&script, &mut create(&Path::new(folder).join("truth.json"))?)?);
    }
    let (_, write) = WRITERS.iter().find(|(name, _)| name == format).ok_or_else(usage)?;
    write(&script, &mut |name| create(&Path::new(folder).join(name)))?;
    Ok(())
}

/// Writes each procedure's calls, and its inclusive and exclusive nanoseconds, as JSON.
fn write_truth(script: &Script, out: &mut dyn Write) -> io::Result<()> {
    let entry = |(name, (calls, inclusive, exclusive))| format!(r#""{name}": [{calls}, {inclusive}, {exclusive}]"#);
    let entries: Vec<String> = script.figures().procedures.into_iter().map(entry).collect();
    writeln!(out, "{{{}}}", entries.join(", "))?;
    out.flush()
}

fn usage() -> String {
    let formats: Vec<&str> = WRITERS.iter().map(|&(name, _)| name).collect();
    format!("usage: rankline-writers {} FOLDER INTERVALS RANKS [SEED]", formats.join("|"))
}

fn create(path: &Path) -> io::Result<Box<dyn Write>> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    Ok(Box::new(BufWriter::new(File::create(path)?)))
}
