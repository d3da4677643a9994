//! The quick, seeded part of fuzzing, which runs with every other test.

use fastrand::Rng;
use rankline_fuzz::{compare, look_at, pack, recording, samples, unpack};
use rankline_protocol::questions::chrome::ChromeQuestion;
use rankline_protocol::questions::picture::{Pick, PointQuestion, Screen, Viewport};
use rankline_protocol::{Presentation, Query, Scope};
use rankline_trace::TimeRange;
use std::collections::BTreeSet;
use std::path::Path;

const TRIES: u64 = 6;

fn recordings() -> Vec<(String, Vec<u8>)> {
    samples(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../traces")).unwrap()
}

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    if random.u8(..3) == 0 {
        return bytes.truncate(random.usize(..=bytes.len()));
    }
    for _ in 0..random.u8(1..20) {
        // Headers and tables lie near the start, and a change there reaches furthest.
        let reach = [256, 4096, usize::MAX][random.usize(..3)].min(bytes.len());
        let start = random.usize(..reach);
        let value = [0, 0x7f, 0x80, 0xff, random.u8(..)][random.usize(..5)];
        let end = bytes.len().min(start + random.usize(1..=8));
        bytes[start..end].fill(value);
    }
}

#[test]
fn cut_and_corrupted_recordings_give_a_trace_or_a_message() {
    let mut recordings = recordings();
    recordings.retain(|(_, input)| input.len() < 100_000);
    let mut tried = 0;
    let mut read = 0;
    for ((name, input), seed) in recordings.iter().flat_map(|case| (0..TRIES).map(move |seed| (case, seed))) {
        println!("{name}, seed {seed}");
        let mut random = Rng::with_seed(seed + input.len() as u64);
        let mut files: Vec<_> = unpack(input).into_iter().map(|(path, bytes)| (path, bytes.to_vec())).collect();
        let victim = random.usize(..files.len());
        damage(&mut files[victim].1, &mut random);
        let engines = rankline_fuzz::read(&pack(&files), None);
        tried += 1;
        read += engines.len().min(1);
        for engine in &engines {
            look_at(engine);
        }
    }
    assert!(read > tried / 2, "only {read} of {tried} damaged runs showed anything");
}

#[test]
fn corrupted_requests_to_the_server_are_refused_or_answered() {
    let mut random = Rng::with_seed(1);
    let mut outcomes = BTreeSet::new();
    for sample in rankline_fuzz::server::samples() {
        assert!(rankline_fuzz::server::request(&sample));
        for _ in 0..TRIES {
            let mut damaged = sample.clone();
            damaged[random.usize(..sample.len())] = random.u8(..);
            outcomes.insert(rankline_fuzz::server::request(&damaged));
        }
    }
    assert_eq!(outcomes, [false, true].into());
}

#[test]
fn the_fuzzer_asks_every_kind_of_query_and_reaches_the_comparison() {
    let engine = recording("lam-ring");
    let asked: BTreeSet<&str> = look_at(&engine).iter().map(Query::name).collect();
    assert_eq!(asked, Query::NAMES.iter().copied().collect());
    let [alone, compared] = compare(&engine).unwrap();
    assert!(alone.contains("MPI_Recv") && compared.contains(" against "));
}

#[test]
fn a_range_that_ends_before_it_starts_exports_no_samples() {
    let (engine, mut json) = (recording("paraver-hybrid-synthetic"), Vec::new());
    let backward = ChromeQuestion(Scope::all_tracks(TimeRange::new(1 << 40, -1)));
    pollster::block_on(engine.ask_into(backward, &Presentation::default(), &mut json)).unwrap();
    assert!(!String::from_utf8(json).unwrap().contains(r#""ph":"C""#));
}

#[test]
fn a_point_beyond_all_time_is_on_no_call() {
    let screen = Screen { width: 96, height: 128, density: 1.0, is_dark: false };
    let question =
        PointQuestion { viewport: Viewport::new(TimeRange::new(0, 1000), screen), at: (1e30, 10.0), pick: Pick::Call };
    let hit = pollster::block_on(recording("lam-ring").ask(question, &Presentation::default())).unwrap();
    assert_eq!(hit.unwrap().focus, None);
}
