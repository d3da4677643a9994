//! Files that people take for traces that Rankline reads, so that they can be refused by name.

use crate::file::File;
use crate::lines::without_byte_order_mark;

pub(crate) struct Foreign {
    pub cause: String,
    /// It is a trace, so it is listed even when another is read. Any other file only explains why there is none.
    pub is_trace: bool,
}

/// How much of a file's start is searched for telling text.
const TEXT_BYTES: usize = 256;
const OTHER_ARCHIVES: [(&[u8], &str); 3] =
    [(b"7z\xbc\xaf\x27\x1c", "7-Zip"), (b"Rar!\x1a\x07", "RAR"), (b"\x04\x22\x4d\x18", "LZ4")];
const USE_OTF2: &str = "; record the run as OTF2";
const TRACE_WITH_TAU: &str = "; it has no events, so run the program again with TAU_TRACE=1";
const TRACE_WITH_SCORE_P: &str = "; it has no events, so run the program again with SCOREP_ENABLE_TRACING=true";

impl Foreign {
    pub fn of(file: &File, head: &[u8]) -> Option<Self> {
        if let Some((_, kind)) = OTHER_ARCHIVES.iter().find(|(magic, _)| head.starts_with(magic)) {
            let cause = format!("is packed with {kind}, which Rankline does not read; unpack it, or use tar or zip");
            return Some(Self { cause, is_trace: false });
        }
        let text = String::from_utf8_lossy(without_byte_order_mark(&head[..head.len().min(TEXT_BYTES)]));
        let line = text.trim_start().lines().next().unwrap_or("").trim_end();
        Some(match line {
            "#ParaverCFG" => Self::other("a saved view of Paraver", "; open the .prv file"),
            _ if line.starts_with("#DIMEMAS") => Self::trace("a Dimemas trace", ""),
            _ if is_tau_profile(line) => Self::other("a TAU profile", TRACE_WITH_TAU),
            _ if is_named_like_cube(file) => Self::other("a Score-P profile", TRACE_WITH_SCORE_P),
            _ if is_cube_anchor(line, &text) => Self::other("part of a Score-P profile", TRACE_WITH_SCORE_P),
            _ if is_otf_master(file, line) => Self::trace("an OTF 1 trace", USE_OTF2),
            _ if is_otf_stream(file) => Self::other("part of an OTF 1 trace", USE_OTF2),
            _ => return None,
        })
    }

    fn trace(what: &str, remedy: &str) -> Self {
        Self { is_trace: true, ..Self::other(what, remedy) }
    }

    fn other(what: &str, remedy: &str) -> Self {
        Self { cause: format!("is {what}, which Rankline does not read{remedy}"), is_trace: false }
    }
}

/// A Cube profile is a tar file. Its name spares looking into it.
pub(crate) fn is_named_like_cube(file: &File) -> bool {
    file.name().rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("cubex"))
}

/// This is the member that tells a Cube profile under any name.
fn is_cube_anchor(line: &str, text: &str) -> bool {
    line.starts_with('<') && text.contains("<cube version")
}

fn is_tau_profile(line: &str) -> bool {
    line.contains(" templated_functions") || line.starts_with("<profile_xml>")
}

/// Each line gives a stream and its processes, in hexadecimal. Fonts have the same extension.
fn is_otf_master(file: &File, line: &str) -> bool {
    let Some((stream, processes)) = line.split_once(':') else { return false };
    let is_list = is_hexadecimal(stream) && processes.split(',').all(is_hexadecimal);
    is_list && (line == "1:1" || file.name().to_ascii_lowercase().contains(".otf"))
}

/// A stream has a name such as `run.1.events.z`.
fn is_otf_stream(file: &File) -> bool {
    let mut parts = file.name().trim_end_matches(".z").rsplit('.');
    parts.next() == Some("events") && parts.next().is_some_and(is_hexadecimal)
}

fn is_hexadecimal(text: &str) -> bool {
    u32::from_str_radix(text, 16).is_ok()
}
