//! The quick, seeded part of fuzzing, which runs with every other test.

use fastrand::Rng;
use rankline_fuzz::{look_at, pack, samples, unpack};
use rankline_protocol::Query;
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
fn corrupted_requests_to_the_server_are_refused_or_harmless() {
    for sample in rankline_fuzz::server::samples() {
        assert!(rankline_fuzz::server::request(&sample));
        let is_refused = |seed: &u64| {
            let mut damaged = sample.clone();
            let mut random = Rng::with_seed(*seed);
            damaged[random.usize(..sample.len())] = random.u8(..);
            !rankline_fuzz::server::request(&damaged)
        };
        assert!((0..2000).filter(is_refused).count() > 0);
    }
}

#[test]
fn the_fuzzer_asks_every_kind_of_query() {
    let (_, input) = recordings().into_iter().find(|(name, _)| name == "lam-ring").unwrap();
    let asked = look_at(&rankline_fuzz::read(&input, None)[0]);
    assert_eq!(asked, Query::NAMES.iter().copied().collect());
}
