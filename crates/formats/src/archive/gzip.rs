use super::{Place, Unpacker};
use crate::{File, Result};
use flate2::write::GzDecoder;
use std::mem::take;

pub const MAGIC: &[u8] = &[0x1f, 0x8b, 8];

/// Parallel compressors write several streams, one after another; they make one file.
pub async fn unpack(file: &File, unpacker: &mut Unpacker<'_>) -> Result<()> {
    let (mut reader, start) = (file.reader(0..file.size()), unpacker.in_sink);
    let loss = loop {
        let mut decoder = GzDecoder::new(Vec::new());
        let is_sound = unpacker.pump(file, (&mut reader, u64::MAX), &mut decoder, |gz| take(gz.get_mut())).await?;
        let byte = reader.offset();
        if !is_sound {
            break Some(format!(
                "is damaged near byte {byte}; all after that is lost, and what comes just before may be wrong"
            ));
        } else if decoder.try_finish().is_err() {
            break Some(format!(
                "is cut short at byte {byte} or fails its checksum, so part of the contents may be lost or wrong"
            ));
        } else if !reader.fill(MAGIC.len()).await? || !reader.bytes().starts_with(MAGIC) {
            let is_padding = reader.bytes().iter().all(|&byte| byte == 0);
            break (!is_padding).then(|| format!("holds no compressed data from byte {byte} on; that part is skipped"));
        }
    };
    loss.into_iter().for_each(|loss| unpacker.warn(file.path(), loss));
    // A tar keeps the whole name, so that messages name the file that the user has.
    let name = file.name().to_ascii_lowercase();
    let suffix = if name.ends_with(".gz") && !name.ends_with(".tar.gz") { ".gz".len() } else { 0 };
    unpacker.add(file, file.path()[..file.path().len() - suffix].into(), Place::Sink(start..unpacker.in_sink))
}
