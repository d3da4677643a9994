# shellcheck shell=bash
# Finds or installs the tools that `dev` needs. What is downloaded goes to a cache outside the checkout.

WASM=wasm32-unknown-unknown
TRUNK_VERSION=0.21.14
CONDA_RUST_VERSION=1.96.0
BINARYEN_VERSION=121
ACTIONLINT_VERSION=1.7.12
RUFF_VERSION=0.17.8
MYPY_VERSION=2.5.0

cache=${XDG_CACHE_HOME:-$HOME/.cache}/rankline
python_tools=$cache/ruff-$RUFF_VERSION-mypy-$MYPY_VERSION

say() { printf '\n== %s\n' "$*" >&2; }

fail() {
    printf 'dev: %s\n' "$*" >&2
    exit 1
}

have() { command -v "$1" >/dev/null; }

# Installs a Debian package where that needs no password, and otherwise says how to.
install_package() {
    if have apt-get && [ "$(id -u)" = 0 ]; then
        say "Installing $1"
        apt-get update -qq || true
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$1" && return
    fi
    fail "$1 is missing. Install it (on Debian: sudo apt-get install $1) and run this again."
}

# need_program PROGRAM DEBIAN_PACKAGE
need_program() { have "$1" || install_package "$2"; }

has_wasm_target() { have rustc && [ -d "$(rustc --print target-libdir --target "$WASM" 2>/dev/null)" ]; }

# conda-forge comes first where it is at hand: it has Trunk and Binaryen ready-made, and needs no other host.
need_rust() {
    need_program cc build-essential
    if [ ! -x "$cache/conda/bin/rustc" ] && have micromamba; then
        say "Taking Rust, Trunk and Binaryen from conda-forge"
        rm -rf "$cache/conda"
        micromamba create --yes --quiet --prefix "$cache/conda" --channel conda-forge \
            "rust=$CONDA_RUST_VERSION" "rust-std-$WASM=$CONDA_RUST_VERSION" "trunk=$TRUNK_VERSION" "binaryen=$BINARYEN_VERSION"
    fi
    if [ -x "$cache/conda/bin/rustc" ]; then
        PATH=$cache/conda/bin:$PATH
        has_wasm_target || fail "$cache/conda is incomplete. Remove it and run this again."
    fi
    has_wasm_target && return
    say "Installing Rust's $WASM target"
    have rustup && rustup target add "$WASM" && has_wasm_target && return
    fail "Rust with the $WASM target is missing. Install rustup (https://rustup.rs) or micromamba, and run this again."
}

# need_crate PROGRAM CRATE VERSION
need_crate() {
    local root=$cache/$1-$3
    PATH=$root/bin:$PATH
    [ "$("$1" --version 2>/dev/null | cut -d' ' -f2)" = "$3" ] && return
    say "Compiling $1 $3, once. This takes a few minutes"
    local install=(cargo install "$2" --version "$3" --bin "$1" --root "$root" --debug --force)
    # Not every mirror of the registry has all the versions that a crate pins.
    CARGO_PROFILE_DEV_DEBUG=false "${install[@]}" --locked || CARGO_PROFILE_DEV_DEBUG=false "${install[@]}"
}

has_binaryen() { [[ $(wasm-opt --version 2>/dev/null) == "wasm-opt version $BINARYEN_VERSION"* ]]; }

# Trunk runs offline, so it does not download wasm-opt by itself.
need_binaryen() {
    local name=binaryen-version_$BINARYEN_VERSION system
    PATH=$cache/$name/bin:$PATH
    has_binaryen && return
    need_program curl curl
    system=$(uname -m)-$(uname -s | sed 's/Linux/linux/; s/Darwin/macos/')
    say "Downloading Binaryen $BINARYEN_VERSION"
    mkdir -p "$cache"
    curl --fail --silent --show-error --location \
        "https://github.com/WebAssembly/binaryen/releases/download/version_$BINARYEN_VERSION/$name-$system.tar.gz" |
        tar -xzf - -C "$cache" && hash -r && has_binaryen && return
    fail "Binaryen $BINARYEN_VERSION could not be downloaded. Put it on the PATH, or install micromamba, and run this again."
}

need_site_tools() {
    need_rust
    need_program python3 python3
    need_binaryen
    need_crate trunk trunk "$TRUNK_VERSION"
    need_crate wasm-bindgen wasm-bindgen-cli "$(sed -n '/^name = "wasm-bindgen"$/{n;s/^version = "\(.*\)"/\1/p;}' Cargo.lock)"
}

need_npm_packages() {
    need_program node nodejs
    need_program npm npm
    node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' ||
        fail "The tests need Node.js 20 or later, and this is $(node --version). See https://nodejs.org."
    cmp -s tests/package-lock.json tests/node_modules/.installed && return
    say "Installing the tests' npm packages"
    (cd tests && npm ci --no-audit --no-fund && cp package-lock.json node_modules/.installed)
}

need_actionlint() {
    local root=$cache/actionlint-$ACTIONLINT_VERSION
    PATH=$PATH:$root/bin
    have actionlint && return
    have micromamba || fail "actionlint is missing. Install it or micromamba, and run this again."
    say "Taking actionlint from conda-forge"
    micromamba create --yes --quiet --prefix "$root" --channel conda-forge --no-deps "actionlint=$ACTIONLINT_VERSION"
}

# need_python_packages FOLDER REQUIREMENT...
need_python_packages() {
    local install=("$1/bin/pip" install --quiet --disable-pip-version-check --no-compile "${@:2}")
    # Without an index, this succeeds only if all are there.
    "${install[@]}" --no-index >/dev/null 2>&1 && return
    need_program python3 python3
    python3 -c 'import ensurepip' 2>/dev/null || install_package python3-venv
    say "Installing ${*:2}"
    python3 -m venv --clear "$1"
    "${install[@]}"
}

need_linters() {
    if ! cargo fmt --version >/dev/null 2>&1 || ! cargo clippy --version >/dev/null 2>&1; then
        have rustup || fail "rustfmt or clippy is missing. Install both for your Rust and run this again."
        rustup component add rustfmt clippy
    fi
    need_program shellcheck shellcheck
    need_actionlint
    need_npm_packages
    need_python_packages "$python_tools" "ruff==$RUFF_VERSION" "mypy==$MYPY_VERSION"
}

# CHROMIUM and FIREFOX name browsers that are not on the PATH under Debian's names.
need_chromium() {
    need_npm_packages
    need_program "${CHROMIUM:-chromium}" chromium
}

need_browser_tools() {
    need_chromium
    need_program "${FIREFOX:-firefox-esr}" firefox-esr
    need_program WebKitWebDriver webkit2gtk-driver
    need_program xvfb-run xvfb
    need_program xauth xauth
}
