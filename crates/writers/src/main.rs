//! `rankline-writers FORMAT FOLDER INTERVALS RANKS` writes a run.

use rankline_writers::{Script, WRITERS};
use std::error::Error;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::num::NonZeroU32;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [format, folder, intervals, ranks] = arguments.as_slice() else { return Err(usage().into()) };
    let (_, write) = WRITERS.iter().find(|(name, _)| name == format).ok_or_else(usage)?;
    let ranks = ranks.parse::<NonZeroU32>()?.get();
    let steps = intervals.parse::<u32>()?.div_ceil(ranks * Script::INTERVALS_A_STEP);
    write(&Script { seed: 1, ranks, steps }, &mut |name| create(&Path::new(folder).join(name)))?;
    Ok(())
}

fn usage() -> String {
    let formats: Vec<&str> = WRITERS.iter().map(|&(name, _)| name).collect();
    format!("usage: rankline-writers {} FOLDER INTERVALS RANKS", formats.join("|"))
}

fn create(path: &Path) -> io::Result<Box<dyn Write>> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    Ok(Box::new(BufWriter::new(File::create(path)?)))
}
