//! Files that people take for traces that Rankline reads, so that they can be refused by name.

use crate::File;

pub(crate) struct Foreign {
    pub cause: String,
    /// It is a trace, so leaving it out deserves a warning even when another is read.
    pub is_trace: bool,
}

const OTHER_ARCHIVES: [(&[u8], &str); 5] = [
    (b"BZh", "bzip2"),
    (b"\xfd7zXZ\0", "xz"),
    (b"\x28\xb5\x2f\xfd", "Zstandard"),
    (b"7z\xbc\xaf\x27\x1c", "7-Zip"),
    (b"Rar!\x1a\x07", "RAR"),
];

impl Foreign {
    pub fn of(file: &File, head: &[u8]) -> Option<Self> {
        if let Some((_, kind)) = OTHER_ARCHIVES.iter().find(|(magic, _)| head.starts_with(magic)) {
            let cause =
                format!("is packed with {kind}, which Rankline does not read; unpack it, or use gzip, tar or zip");
            return Some(Self { cause, is_trace: false });
        }
        let text = String::from_utf8_lossy(&head[..head.len().min(256)]);
        let line = text.trim_start_matches('\u{feff}').trim_start().lines().next().unwrap_or("").trim_end();
        let (what, advice, is_trace) = match line {
            _ if line.starts_with("#Paraver") => ("a Paraver trace", "", true),
            "DEFAULT_OPTIONS" => ("part of a Paraver trace", "", false),
            _ if line.starts_with("#DIMEMAS") => ("a Dimemas trace", "", true),
            _ if line.contains(" templated_functions") || line.starts_with("<profile_xml>") => {
                ("a TAU profile", "; it has no events, so run the program again with TAU_TRACE=1", false)
            }
            _ if is_otf_master(file, line) => ("an OTF 1 trace", "; record the run as OTF2", true),
            _ if is_otf_stream(file) => ("part of an OTF 1 trace", "; record the run as OTF2", false),
            _ => return None,
        };
        Some(Self { cause: format!("is {what}, which Rankline does not read{advice}"), is_trace })
    }
}

/// Each line gives a stream and its processes, in hexadecimal. Fonts have the same extension.
fn is_otf_master(file: &File, line: &str) -> bool {
    let is_number = |text: &str| u32::from_str_radix(text, 16).is_ok();
    let is_list = line.split_once(':').is_some_and(|(stream, all)| is_number(stream) && all.split(',').all(is_number));
    is_list && (line == "1:1" || file.name().to_ascii_lowercase().contains(".otf"))
}

/// As in `run.1.events.z`.
fn is_otf_stream(file: &File) -> bool {
    let mut parts = file.name().trim_end_matches(".z").rsplit('.');
    parts.next() == Some("events") && parts.next().is_some_and(|stream| u32::from_str_radix(stream, 16).is_ok())
}
