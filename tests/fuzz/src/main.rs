//! `rankline-fuzz CORPUS CASES...` writes the targets' first inputs: each folder in CASES for the target that starts
//! its name, and the links on standard input.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let [_, corpus, cases @ ..] = &env::args_os().map(PathBuf::from).collect::<Vec<PathBuf>>()[..] else {
        return Err(io::Error::other("usage: rankline-fuzz CORPUS CASES... <LINKS"));
    };
    let links = rankline_fuzz::link::samples(&io::read_to_string(io::stdin())?);
    let mut samples: Vec<(String, Vec<u8>)> = (0..).map(|number| format!("link-{number}")).zip(links).collect();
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
