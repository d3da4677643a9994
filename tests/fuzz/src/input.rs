//! Several named files as the one string of bytes that a fuzzer changes.

use std::path::{Path, PathBuf};
use std::{fs, io};

const BETWEEN_FILES: &[u8; 8] = b"\n\xf1FILE\xf1\n";

/// Each file is its path, a line end and its content.
pub fn pack(files: &[(String, Vec<u8>)]) -> Vec<u8> {
    let files: Vec<Vec<u8>> = files.iter().map(|(path, bytes)| [path.as_bytes(), b"\n", bytes].concat()).collect();
    files.join(&BETWEEN_FILES[..])
}

pub fn unpack(mut input: &[u8]) -> Vec<(String, &[u8])> {
    let mut files = Vec::new();
    while !input.is_empty() {
        let end = input.windows(BETWEEN_FILES.len()).position(|bytes| bytes == BETWEEN_FILES).unwrap_or(input.len());
        let mut lines = input[..end].splitn(2, |&byte| byte == b'\n');
        let path = String::from_utf8_lossy(lines.next().unwrap_or_default()).into_owned();
        files.push((path, lines.next().unwrap_or_default()));
        input = input.get(end + BETWEEN_FILES.len()..).unwrap_or(&[]);
    }
    files
}

/// The name of each folder within one, with its files packed.
pub fn samples(cases: &Path) -> io::Result<Vec<(String, Vec<u8>)>> {
    entries(cases)?.iter().map(|case| Ok((name(case), pack_folder(case)?))).collect()
}

pub fn pack_folder(case: &Path) -> io::Result<Vec<u8>> {
    let mut pending = vec![case.to_owned()];
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(entries(&path)?);
        } else if name(&path) != "expected.json" {
            let relative = path.strip_prefix(case).unwrap_or(&path);
            files.push((relative.to_string_lossy().into_owned(), fs::read(&path)?));
        }
    }
    Ok(pack(&files))
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<PathBuf>>>()?;
    paths.sort();
    Ok(paths)
}
