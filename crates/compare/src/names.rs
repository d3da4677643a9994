//! The name under which a procedure is the same in two runs. Tracers put source lines and addresses into names, and
//! those change with every edit and every build.

use rankline_protocol::names::readable;
use regex_lite::Regex;
use std::borrow::Cow;
use std::sync::LazyLock;

/// One way in which tracers decorate a name.
struct Decoration {
    /// Only names that hold this are matched against the pattern, which is far slower.
    sign: &'static str,
    pattern: Regex,
    replacement: &'static str,
}

/// They are taken off in this order.
static DECORATIONS: LazyLock<Vec<Decoration>> = LazyLock::new(|| {
    let decorations = [
        // TAU with OPARI: `for [OpenMP location: file:/src/cg.c <44, 50>]`.
        (" <", r"\s+<\d+, *\d+>", ""),
        // `!$omp parallel@0x4021`, `<built-in method add of Tensor object at 0x7f31>`, `addr=<0x4005d0>`.
        ("0x", r"\s*(@|\bat |\bADDR |\baddr=|\+)?\s*(<0x[0-9a-fA-F]+>|\[0x[0-9a-fA-F]+\]|\b0x[0-9a-fA-F]+\b)", ""),
        // Score-P: `!$omp for @cg.c:44`.
        (":", r"(\.[A-Za-z]\w*):\d+([:-]\d+)*", "$1"),
        // PyTorch: `train.py(42): step`.
        (".py(", r"\.py\(\d+\)", ".py"),
        // The folders of a source file, which differ from one checkout to the next.
        ("/", r"(^|[\s@:(\[])(\.{0,2}/)([^\s/]+/)*([^\s/]+\.[A-Za-z])", "$1$4"),
        // TAU: `int main(int, char **) C`. C has no overloading, so the name alone tells the function.
        (") C", r"^[\w\s*]*?(\w+)\(.*\) C\s*$", "$1"),
        // TAU: `MPI_Send()`, which other formats call `MPI_Send`.
        ("()", r"^(\w+)\(\)( C)?\s*$", "$1"),
    ];
    let compiled = decorations.into_iter().map(|(sign, pattern, replacement)| Decoration {
        sign,
        pattern: Regex::new(pattern).expect("the patterns are fixed, and a test compiles them"),
        replacement,
    });
    compiled.collect()
});

/// A name demangled, and without source lines, folders and addresses. A name that is nothing but an address stays as it is.
pub fn joined_name(name: &str) -> String {
    let mut plain = readable(name);
    for decoration in DECORATIONS.iter() {
        if plain.contains(decoration.sign)
            && let Cow::Owned(shorter) = decoration.pattern.replace_all(&plain, decoration.replacement)
        {
            plain = shorter;
        }
    }
    match plain.trim() {
        "" => name.into(),
        trimmed => trimmed.into(),
    }
}
