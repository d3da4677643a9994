# shellcheck shell=bash
# Runs one step in the background. Its output is held back until it is waited for, so that it mixes with no other.

# start_aside COMMAND...
start_aside() {
    aside_log=$(mktemp)
    # With job control the step gets a process group of its own, which can be ended whole if another step fails.
    set -m
    "$@" >"$aside_log" 2>&1 </dev/null &
    aside_id=$!
    set +m
    trap 'kill -- "-$aside_id" 2>/dev/null || true; rm -f "$aside_log"' EXIT
}

# Fails if the step did.
finish_aside() {
    local status=0
    say "Waiting for the step in the background"
    wait "$aside_id" || status=$?
    trap - EXIT
    cat "$aside_log" >&2
    rm "$aside_log"
    return "$status"
}
