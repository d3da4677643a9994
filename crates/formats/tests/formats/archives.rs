use crate::opening::{Files, assert_warns, figures, open, open_in_chunks, recorded};
use crate::packing::{gzip, one, tar, within, zip};
use rawzip::CompressionMethod;

const DEFLATE: CompressionMethod = CompressionMethod::DEFLATE;

fn ring() -> Files {
    recorded("tau-ring-pernode")
}

#[track_caller]
fn assert_is_the_ring(files: &Files) {
    let trace = open_in_chunks(files, 333).unwrap();
    assert_eq!(figures(&trace), figures(&open(&ring()).unwrap()));
    assert_eq!(trace.about.warnings, [""; 0]);
}

#[test]
fn archives_are_known_by_content_and_may_hold_each_other() {
    let packed_singly: Files = ring().iter().map(|(path, bytes)| (format!("{path}.GZ"), gzip(bytes))).collect();
    assert_is_the_ring(&packed_singly);
    assert_is_the_ring(&one("download", gzip(&tar(&packed_singly))));
    assert_is_the_ring(&one("a.txt", zip(&one("b", gzip(&tar(&ring()))), CompressionMethod::STORE)));
}

#[test]
fn members_are_named_after_their_archive_however_long_their_paths() {
    let folder = "след".repeat(30);
    let trace = open(&one("run.tar.gz", gzip(&tar(&within(&folder, &ring()))))).unwrap();
    assert_eq!(trace.about.files[0].0, format!("run.tar.gz/{folder}/events.0.edf"));
}

#[test]
fn one_run_may_come_in_two_archives() {
    let (definitions, traces): (Files, Files) = ring().into_iter().partition(|(path, _)| path.ends_with(".edf"));
    assert_is_the_ring(&[one("names.zip", zip(&definitions, DEFLATE)), one("events.tar", tar(&traces))].concat());
}

#[test]
fn several_gzip_streams_and_padding_make_one_file() {
    let whole = tar(&ring());
    let (front, back) = whole.split_at(10_001);
    assert_is_the_ring(&one("run.tgz", [gzip(front), gzip(back), vec![0; 100]].concat()));
}

#[test]
fn a_zip_with_a_long_directory_is_read() {
    let logs = (0..2000).map(|number| (format!("logs/{number:060}"), Vec::new()));
    assert_is_the_ring(&one("run.zip", zip(&logs.chain(ring()).collect(), DEFLATE)));
}

#[test]
fn a_cut_archive_gives_what_comes_before_the_cut() {
    for (name, mut bytes) in [("a.tar", tar(&ring())), ("a.tgz", gzip(&tar(&ring()))), ("a.zip", zip(&ring(), DEFLATE))]
    {
        bytes.truncate(bytes.len() * 7 / 10);
        let trace = open(&one(name, bytes.as_slice())).unwrap();
        assert!((284..567).contains(&trace.interval_count()), "{name}: {}", trace.interval_count());
        assert!(
            trace.about.warnings[0].starts_with(name) && trace.about.warnings[0].contains(&bytes.len().to_string())
        );
        assert_warns(&trace, "add tautrace.3.0.0.trc");
    }
}

#[test]
fn a_changed_byte_does_not_pass_unnoticed() {
    let mut stored = zip(&ring(), CompressionMethod::STORE);
    let at = stored.windows(7).position(|bytes| bytes == b"compute").unwrap();
    stored[at] = b'k';
    assert_warns(&open(&one("a.zip", stored)).unwrap(), "a.zip/events.0.edf: fails its checksum");

    let mut packed = gzip(&tar(&ring()));
    let checksum = packed.len() - 8;
    packed[checksum] ^= 1;
    assert_warns(&open(&one("a.tgz", packed)).unwrap(), "fails its checksum");
}

#[test]
fn a_tar_is_read_on_past_a_damaged_header() {
    let mut bytes = tar(&ring());
    let at = bytes.windows(14).position(|bytes| bytes == b"tautrace.1.0.0").unwrap();
    bytes[at] ^= 1;
    let trace = open(&one("a.tar", bytes)).unwrap();
    assert_eq!(trace.tracks.len(), 3);
    assert_warns(&trace, &format!("a.tar: is damaged at byte {at}"));
}

#[test]
fn an_unknown_method_is_named() {
    let error = open(&one("a.zip", zip(&ring(), CompressionMethod::PPMD))).unwrap_err();
    assert!(error.cause.contains("PPMD"), "{error}");
}

#[test]
fn too_many_layers_are_refused() {
    let layers = |count| one("deep", (0..count).fold(tar(&ring()), |bytes, _| gzip(&bytes)));
    assert_is_the_ring(&layers(5));
    assert!(open(&layers(6)).unwrap_err().cause.contains("6 layers"));
}

#[test]
fn a_bomb_is_refused_by_the_limit_and_spoils_no_other_trace() {
    let bomb = one("bomb.gz", gzip(&[gzip(b"-3 0 0 1 0 0\n"), gzip(&vec![0; 1 << 20]).repeat(400)].concat()));
    assert_warns(&open(&[bomb, ring()].concat()).unwrap(), "bomb: brings what is unpacked to more than 256 MiB");
}
