#![no_main]
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    rankline_fuzz::server::request(input);
});
