//! `rankline-writers FORMAT FOLDER INTERVALS RANKS` writes a run.

use rankline_writers::{Script, WRITERS};
use std::error::Error;
use std::fs::{self, File};
use std::io::BufWriter;
use std::num::NonZeroU32;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let names: Vec<&str> = WRITERS.iter().map(|&(name, _)| name).collect();
    let usage = format!("usage: rankline-writers {} FOLDER INTERVALS RANKS", names.join("|"));
    let [_, format, folder, intervals, ranks] = &std::env::args().collect::<Vec<String>>()[..] else { Err(usage)? };
    let (_, write) = WRITERS.iter().find(|(name, _)| name == format).ok_or(usage)?;
    let ranks = ranks.parse::<NonZeroU32>()?.get();
    let script = Script { seed: 1, ranks, steps: intervals.parse::<u32>()?.div_ceil(ranks * Script::INTERVALS_A_STEP) };
    write(&script, &mut |name| {
        let path = Path::new(folder).join(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        Ok(Box::new(BufWriter::new(File::create(path)?)))
    })?;
    Ok(())
}
