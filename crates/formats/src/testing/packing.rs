//! Makes archives.

use super::opening::Files;
use flate2::Compression;
use flate2::write::{DeflateEncoder, GzEncoder};
use rawzip::{CompressionMethod, ZipArchiveWriter};
use std::io::Write;

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn tar(files: &Files) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, path, bytes.as_slice()).unwrap();
    }
    archive.into_inner().unwrap()
}

/// With any method but `DEFLATE`, the bytes are stored as they are.
pub fn zip(files: &Files, method: CompressionMethod) -> Vec<u8> {
    let mut archive = ZipArchiveWriter::new(Vec::new());
    for (path, bytes) in files {
        let (mut entry, config) = archive.new_file(path.as_str()).compression_method(method).start().unwrap();
        let mut summed = config.wrap(DeflateEncoder::new(Vec::new(), Compression::fast()));
        summed.write_all(bytes).unwrap();
        let (deflated, descriptor) = summed.finish().unwrap();
        let deflated = deflated.finish().unwrap();
        entry.write_all(if method == CompressionMethod::DEFLATE { &deflated } else { bytes }).unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap()
}

pub fn within(folder: &str, files: &Files) -> Files {
    files.iter().map(|(path, bytes)| (format!("{folder}/{path}"), bytes.clone())).collect()
}

pub fn one(path: &str, bytes: impl Into<Vec<u8>>) -> Files {
    vec![(path.into(), bytes.into())]
}
