//! `rankline-writers FORMAT FOLDER INTERVALS` writes a run on 64 ranks.

use rankline_writers::{Script, WRITERS};
use std::error::Error;
use std::fs::{self, File};
use std::io::BufWriter;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let names: Vec<&str> = WRITERS.iter().map(|&(name, _)| name).collect();
    let usage = format!("usage: rankline-writers {} FOLDER INTERVALS", names.join("|"));
    let [_, format, folder, intervals] = &std::env::args().collect::<Vec<String>>()[..] else { Err(usage)? };
    let (_, write) = WRITERS.iter().find(|(name, _)| name == format).ok_or(usage)?;
    let script =
        Script { seed: 1, ranks: 64, steps: intervals.parse::<u32>()?.div_ceil(64 * Script::INTERVALS_A_STEP) };
    write(&script, &mut |name| {
        let path = Path::new(folder).join(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        Ok(Box::new(BufWriter::new(File::create(path)?)))
    })?;
    Ok(())
}
