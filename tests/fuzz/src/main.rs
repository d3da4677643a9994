//! `rankline-fuzz CORPUS CASES` packs each folder in CASES as a first input for the target that starts its name.

use std::path::PathBuf;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let [_, corpus, cases] = &env::args_os().map(PathBuf::from).collect::<Vec<PathBuf>>()[..] else {
        return Err(io::Error::other("usage: rankline-fuzz CORPUS CASES"));
    };
    for (name, input) in rankline_fuzz::samples(cases)? {
        let folder = corpus.join(name.split('-').next().unwrap_or(&name));
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(name), input)?;
    }
    Ok(())
}
