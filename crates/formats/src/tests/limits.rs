//! Each limit is refused by name, and a few bytes never stand for a great deal of memory or time.

use crate::testing::{Files, assert_warns, one, open, recorded};
use crate::{ByteStream, File, MAX_FILES, Memory, MemoryStore, Source, Unheard, find_runs};
use async_trait::async_trait;
use rankline_trace::limits;
use rankline_writers::otf2::Field::{Byte, Number};
use rankline_writers::otf2::{Layout, Records};
use std::ops::Range;
use std::sync::Arc;

#[track_caller]
fn assert_refused(files: &Files, words: &str) {
    let error = open(files).unwrap_err();
    assert!(error.cause.contains(words) && error.cause.contains("Rankline's limit"), "{error}");
}

fn alog(count: usize, line: impl Fn(usize) -> String) -> Files {
    one("run.alog", format!("-3 0 0 1 0 0\n{}", (0..count).map(line).collect::<String>()))
}

#[test]
fn too_many_event_numbers_are_refused() {
    let numbers = |count| alog(count, |number| format!("{number} 0 0 0 0 0\n"));
    assert_eq!(open(&numbers(limits::KINDS)).unwrap().tracks[0].instants.len(), limits::KINDS);
    assert_refused(&numbers(limits::KINDS + 1), "100000 different event numbers");
}

#[test]
fn too_many_files_are_refused() {
    assert_refused(&vec![("a".into(), Vec::new()); MAX_FILES + 1], "500000 files");
}

#[test]
fn too_many_locations_are_refused_before_they_are_named() {
    let mut global = Records::new(Vec::new(), Layout::USUAL);
    for id in 0..=limits::TRACKS as u64 {
        global.definition(14, &[Number(id), Number(0), Byte(1), Number(0), Number(0)]).unwrap();
    }
    let files = [one("t.otf2", Layout::USUAL.anchor(0, 0)), one("t.def", global.finish().unwrap())];
    assert_refused(&files.concat(), "200000 tracks");
}

#[test]
fn hard_links_count_as_unpacked() {
    let with_links = |count| {
        let mut archive = tar::Builder::new(Vec::new());
        let mut header = tar::Header::new_gnu();
        header.set_size(1 << 20);
        let mut events = Records::new(Vec::new(), Layout::USUAL).finish().unwrap();
        events.resize(1 << 20, 0);
        archive.append_data(&mut header, "0.evt", events.as_slice()).unwrap();
        header.set_size(0);
        header.set_entry_type(tar::EntryType::Link);
        for link in 1..count {
            archive.append_link(&mut header, format!("{link}.evt"), "0.evt").unwrap();
        }
        open(&[one("links.tar", archive.into_inner().unwrap()), recorded("alog-ring")].concat()).unwrap()
    };
    assert_eq!(with_links(10).about.warnings, [""; 0]);
    assert_warns(&with_links(500), "links.tar: brings what is unpacked to more than 256 MiB");
}

/// Claims a size, but holds only its start.
struct Huge(Memory);

#[async_trait(?Send)]
impl Source for Huge {
    fn size(&self) -> u64 {
        (128 << 20) + 1
    }

    async fn read(&self, range: Range<u64>) -> std::io::Result<Vec<u8>> {
        self.0.read(range).await
    }

    fn stream(&self, range: Range<u64>) -> Box<dyn ByteStream> {
        self.0.stream(range.start..self.0.size())
    }
}

#[test]
fn huge_definitions_are_refused_unread() {
    let file = |(path, mut bytes): (String, Vec<u8>)| {
        if path.ends_with(".trc") {
            return File::in_memory(&path, bytes);
        }
        bytes.resize(1 << 20, b'\n');
        File::new(&path, Arc::new(Huge(Memory::new(bytes, 4096))))
    };
    let files = recorded("tau-ring-merged").into_iter().map(file).collect();
    let runs = pollster::block_on(find_runs(files, &MemoryStore, None)).unwrap().runs;
    assert!(pollster::block_on(runs[0].read(&Unheard)).unwrap_err().cause.contains("128 MiB of definitions"));
}
