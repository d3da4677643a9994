use crate::File;

fn fingerprint(files: &[(&str, &[u8])]) -> u32 {
    let files: Vec<File> = files.iter().map(|&(path, bytes)| File::in_memory(path, bytes)).collect();
    pollster::block_on(crate::fingerprint(&files)).unwrap()
}

fn large() -> Vec<u8> {
    (0..100_000).map(|place| (place % 251) as u8).collect()
}

#[test]
fn follows_the_documented_recipe_whatever_the_names_and_order() {
    assert_eq!(fingerprint(&[("a.edf", b"small"), ("b.trc", &large())]), 0xae72_8b68);
    assert_eq!(fingerprint(&[("moved/a", &large()), ("moved/z", b"small")]), 0xae72_8b68);
}

#[test]
fn tells_a_change_at_the_start_in_the_middle_or_at_the_end() {
    for place in [0, 50_000, 99_999] {
        let mut changed = large();
        changed[place] ^= 1;
        assert_ne!(fingerprint(&[("run", &changed)]), fingerprint(&[("run", &large())]));
    }
}
