//! The quick, seeded part of fuzzing, which runs with every other test.

use fastrand::Rng;
use rankline_fuzz::{look_at, pack, samples, unpack};
use rankline_view::View;
use std::path::Path;

const TRIES: u64 = 6;

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    if random.u8(..3) == 0 {
        return bytes.truncate(random.usize(..=bytes.len()));
    }
    for _ in 0..random.u8(1..20) {
        // Headers and tables lie near the start, and a change there reaches furthest.
        let reach = [256, 4096, usize::MAX][random.usize(..3)].min(bytes.len());
        let (at, value) = (random.usize(..reach), [0, 0x7f, 0x80, 0xff, random.u8(..)][random.usize(..5)]);
        bytes[at..].iter_mut().take(random.usize(1..=8)).for_each(|byte| *byte = value);
    }
}

#[test]
fn cut_and_corrupted_recordings_give_a_trace_or_a_message() {
    let mut recordings = samples(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../traces")).unwrap();
    recordings.retain(|(_, input)| input.len() < 100_000);
    let (mut tried, mut read) = (0, 0);
    for ((name, input), seed) in recordings.iter().flat_map(|case| (0..TRIES).map(move |seed| (case, seed))) {
        println!("{name}, seed {seed}");
        let mut random = Rng::with_seed(seed + input.len() as u64);
        let mut files: Vec<_> = unpack(input).into_iter().map(|(path, bytes)| (path, bytes.to_vec())).collect();
        let victim = random.usize(..files.len());
        damage(&mut files[victim].1, &mut random);
        let traces = rankline_fuzz::read(&pack(&files), None);
        (tried, read) = (tried + 1, read + traces.len().min(1));
        traces.into_iter().for_each(|trace| look_at(trace, &View::default()));
    }
    assert!(read > tried / 2, "only {read} of {tried} damaged runs showed anything");
}
