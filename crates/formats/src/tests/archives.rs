use crate::testing::{Files, assert_warns, figures, gzip, one, open, open_in_chunks, recorded, tar, within, zip};
use rawzip::CompressionMethod;
use std::io::Write;

const DEFLATE: CompressionMethod = CompressionMethod::DEFLATE;

fn ring() -> Files {
    recorded("tau-ring-pernode")
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn xz(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), lzma_rust2::XzOptions::with_preset(0)).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

type Compress = fn(&[u8]) -> Vec<u8>;
const CODECS: [(&str, Compress); 4] = [("gz", gzip), ("bz2", bzip2), ("xz", xz), ("zst", zstd)];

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
fn each_compression_is_read_for_single_files_and_for_tars() {
    for (extension, compress) in CODECS {
        let singly: Files =
            ring().iter().map(|(path, bytes)| (format!("{path}.{extension}"), compress(bytes))).collect();
        assert_is_the_ring(&singly);
        assert_eq!(open(&singly).unwrap().about.files, open(&ring()).unwrap().about.files);
        assert_is_the_ring(&one("run", compress(&tar(&ring()))));
    }
}

#[test]
fn each_compression_gives_what_comes_before_a_cut_and_notices_a_changed_byte() {
    // The filler makes the cut fall after the blocks that hold the run.
    let mut filler = vec![0; 300_000];
    fastrand::Rng::with_seed(1).fill(&mut filler);
    let archive = tar(&[ring(), one("state.bin", filler)].concat());
    for (extension, compress) in CODECS {
        let packed = compress(&archive);
        let cut = open(&one("run", &packed[..packed.len() - 1000])).unwrap();
        assert_eq!(figures(&cut), figures(&open(&ring()).unwrap()), "{extension}");
        assert_warns(&cut, &format!("run: is cut short at byte {}", packed.len() - 1000));

        let mut changed = packed.clone();
        changed[packed.len() - 1000] ^= 1;
        assert_warns(&open(&one("run", changed)).unwrap(), "fails its checksum");
    }
}

#[test]
fn the_index_of_a_parallel_zstd_is_skipped() {
    let index = b"\x50\x2a\x4d\x18\x04\0\0\0size".to_vec();
    assert_is_the_ring(&one("run.tar.zst", [index, zstd(&tar(&ring()))].concat()));
}

#[test]
fn a_tar_may_have_a_label() {
    let mut label = tar::Header::new_old();
    label.as_old_mut().name[..5].copy_from_slice(b"label");
    label.as_old_mut().linkflag = *b"V";
    label.set_cksum();
    assert_is_the_ring(&one("run.tar", [label.as_bytes(), &tar(&ring())[..]].concat()));
}

#[test]
fn a_pax_value_may_hold_line_ends() {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, bytes) in ring() {
        archive.append_pax_extensions([("SCHILY.xattr.user.note", &b"a\nb"[..]), ("path", path.as_bytes())]).unwrap();
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, "shortened", bytes.as_slice()).unwrap();
    }
    assert_is_the_ring(&one("run.tar", archive.into_inner().unwrap()));
}

#[test]
fn a_split_zip_may_have_one_segment() {
    let mark = b"PK\x07\x08";
    let mut archive = rawzip::ZipArchiveWriter::builder().with_offset(mark.len() as u64).build(mark.to_vec());
    for (path, bytes) in ring() {
        let (mut entry, config) = archive.new_file(path.as_str()).start().unwrap();
        let mut summed = config.wrap(&mut entry);
        summed.write_all(&bytes).unwrap();
        let (_, descriptor) = summed.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    assert_is_the_ring(&one("run.zip", archive.finish().unwrap()));
}

#[test]
fn a_score_p_profile_gets_its_remedy_under_any_name() {
    let profile = tar(&one("anchor.xml", "<?xml version=\"1.0\"?>\n\n<cube version=\"4.7\">"));
    for name in ["run/profile.cubex", "download"] {
        let error = open(&one(name, profile.as_slice())).unwrap_err();
        assert!(error.file.starts_with(name) && error.cause.contains("SCOREP_ENABLE_TRACING=true"), "{error}");
    }
    assert_is_the_ring(&[ring(), one("profile.cubex", profile)].concat());
}

#[test]
fn several_streams_and_padding_make_one_file() {
    let whole = tar(&ring());
    let (front, back) = whole.split_at(10_001);
    for (_, compress) in CODECS {
        assert_is_the_ring(&one("run", [compress(front), compress(back), vec![0; 100]].concat()));
        assert_is_the_ring(&one("run", [compress(&whole), b"\r\n".to_vec()].concat()));
    }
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
