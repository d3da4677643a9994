//! `rankline-fuzz CORPUS CASES...` writes the targets' first inputs: each folder in CASES for the target that starts
//! its name, the links on standard input, and some small runs.

use rankline_writers::Script;
use rankline_writers::mpe::{clog, clog2, slog1, slog2};
use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let [_, corpus, cases @ ..] = &env::args_os().map(PathBuf::from).collect::<Vec<PathBuf>>()[..] else {
        return Err(io::Error::other("usage: rankline-fuzz CORPUS CASES... <LINKS"));
    };
    let links = rankline_fuzz::link::samples(&io::read_to_string(io::stdin())?);
    let mut samples: Vec<(String, Vec<u8>)> = (0..).map(|number| format!("link-{number}")).zip(links).collect();
    samples.extend((0..).map(|number| format!("server-{number}")).zip(rankline_fuzz::server::samples()));
    samples.extend(in_small_blocks()?);
    for folder in cases {
        samples.extend(rankline_fuzz::samples(folder)?);
    }
    for (name, input) in samples {
        let folder = corpus.join(name.split('-').next().unwrap_or(&name));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(name), input)?;
    }
    Ok(())
}

/// At their usual sizes, a second block or the tables after the last would lie beyond the longest input.
fn in_small_blocks() -> io::Result<[(String, Vec<u8>); 4]> {
    let script = &Script { seed: 1, ranks: 2, steps: 1 };
    let mut files = ["clog", "clog2", "slog1", "slog2"].map(|target| (target, Vec::new()));
    clog::write_as(script, 1024, true, &mut files[0].1)?;
    clog2::write_as(script, 512, &mut files[1].1)?;
    slog1::write_as(script, &slog1::Layout { minor_version: 9, ranks: 2, records_a_frame: 8 }, &mut files[2].1)?;
    slog2::write_as(script, 8, &mut files[3].1)?;
    Ok(files.map(|(target, bytes)| (format!("{target}-blocks"), rankline_fuzz::pack(&[("run".into(), bytes)]))))
}
