# shellcheck shell=bash
# Runs the targets of tests/fuzz with cargo-fuzz, on stable Rust and so without a sanitiser: they reach no unsafe code of ours.

CARGO_FUZZ_VERSION=0.13.2

# Small runs are changed more to the point than the recordings, which are cut to the longest input.
make_first_inputs() {
    local work=$1 made=$1/made writer
    cargo build --locked --package rankline-writers --package rankline-fuzz
    rm -rf "$made"
    for writer in $(target/debug/rankline-writers 2>&1 | grep -o '[a-z0-9|-]*|[a-z0-9|-]*' | tr '|' ' '); do
        target/debug/rankline-writers "$writer" "$made/$writer-made" 20 2
    done
    mkdir -p "$made"/archive-{tar,tgz,zip}
    tar -cf "$made/archive-tar/run.tar" -C "$made" tau-made
    tar -czf "$made/archive-tgz/run.tgz" -C "$made" otf2-made
    python3 -m zipfile --create "$made/archive-zip/run.zip" "$made/tau-made"
    cat tests/links/* | target/debug/rankline-fuzz "$work/corpus" "$made" tests/traces
}

# fuzz [SECONDS [TARGET...]]
fuzz() {
    local seconds=${1:-300} targets=("${@:2}") work=$PWD/target/fuzz target failed=()
    need_rust
    need_program c++ build-essential
    need_program python3 python3
    need_crate cargo-fuzz cargo-fuzz "$CARGO_FUZZ_VERSION"
    make_first_inputs "$work"
    [ ${#targets[@]} -gt 0 ] || mapfile -t targets < <(cargo fuzz list --fuzz-dir tests/fuzz)
    for target in "${targets[@]}"; do
        say "Fuzzing $target"
        CARGO_PROFILE_RELEASE_LTO=false CARGO_PROFILE_RELEASE_STRIP=false CARGO_PROFILE_RELEASE_OPT_LEVEL=2 \
            cargo fuzz run --fuzz-dir tests/fuzz --target-dir "$work" --features libfuzzer --sanitizer none \
            --debug-assertions --codegen-units 16 "$target" "$work/corpus/$target" -- -max_total_time="$seconds" \
            -max_len=40000 -entropic_scale_per_exec_time=1 -timeout=10 -rss_limit_mb=1024 -print_final_stats=1 \
            -artifact_prefix="$work/$target-" || failed+=("$target")
    done
    [ ${#failed[@]} = 0 ] || fail "Faults in ${failed[*]}; the inputs are in $work."
}
