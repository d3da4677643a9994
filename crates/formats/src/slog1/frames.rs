//! The frame directory, and the walk that meets each record once.
//!
//! A record is copied into every frame that it touches. It is taken from the frame in which it ends or, if the file
//! stops before that, from the last frame.

use super::header::Header;
use crate::damage::Damage;
use crate::fields::Fields;
use crate::mpe::TABLE_BYTES;
use crate::reader::Reader;
use crate::{File, Result};
use rankline_trace::Builder;

const DIRECTORY_HEAD: u64 = 20;
const SLOT_BYTES: u64 = 24;
const FRAME_HEAD: usize = 32;
/// Of a frame's four sectors, these first ones hold the records that end in it.
const ENDING_SECTORS: usize = 2;

#[derive(Default)]
pub(super) struct Directory {
    /// Those that can be read, in time order.
    frames: Vec<Frame>,
    frame_bytes: u64,
}

struct Frame {
    offset: u64,
    times: (f64, f64),
}

impl Directory {
    pub async fn read(file: &File, header: &Header, builder: &mut Builder) -> Result<Self> {
        let (path, size, frame_bytes) = (file.path(), file.size(), u64::from(header.frame_bytes));
        if header.directory == 0 {
            builder.warn(format!("{path}: its writer stopped before it had written a frame"));
            return Ok(Self::default());
        }
        let length = (DIRECTORY_HEAD + SLOT_BYTES * u64::from(header.frame_slots)).min(TABLE_BYTES);
        let bytes = file.read_at(header.directory, length as usize).await?;
        let mut fields = Fields::big_endian(&bytes);
        let (Some(previous), Some(next), Some(count)) = (fields.u64(), fields.u64(), fields.u32()) else {
            return Err(file.error(format_args!("is cut short at byte {size}, before its frame directory")));
        };
        if (previous, next) != (0, 0) {
            builder.warn(format!("{path}: it links to a further frame directory, whose frames are not read"));
        }
        let slots =
            (0..count).map_while(|_| Some(Frame { offset: fields.u64()?, times: (fields.f64()?, fields.f64()?) }));
        let mut frames: Vec<Frame> =
            slots.filter(|frame| (Header::BYTES as u64..size).contains(&frame.offset)).collect();
        // A frame that is cut has lost the records that reach beyond it, so it serves only if there is no other.
        let is_whole = |frame: &Frame| frame_bytes <= size - frame.offset;
        let whole = frames.iter().filter(|frame| is_whole(frame)).count();
        if whole > 0 {
            frames.retain(is_whole);
        }
        if frames.is_empty() && count > 0 {
            return Err(file.error(format_args!("ends at byte {size}, before its first frame")));
        }
        if whole < count as usize {
            builder
                .warn(format!("{path}: cut short or damaged; {whole} of {count} frames are whole in its {size} bytes"));
        }
        Ok(Self { frames, frame_bytes })
    }

    pub fn times(&self) -> Vec<(f64, f64)> {
        let times = self.frames.iter().map(|frame| frame.times);
        times.filter(|&(start, end)| start <= end && (end - start).is_finite()).collect()
    }

    /// Gives each record's bytes, and returns the frames that were damaged.
    pub async fn for_each_record(
        &self,
        file: &File,
        builder: &mut Builder,
        mut take: impl FnMut(&[u8], &mut Builder),
    ) -> Result<Damage> {
        let mut offsets: Vec<u64> = self.frames.iter().map(|frame| frame.offset).collect();
        let (last, mut damage) = (offsets.last().copied(), Damage::default());
        offsets.sort();
        let mut reader = file.reader(offsets.first().copied().unwrap_or(u64::MAX)..u64::MAX);
        for offset in offsets {
            let sectors = if Some(offset) == last { 4 } else { ENDING_SECTORS };
            let mut sound = offset >= reader.offset();
            if sound {
                reader.skip(offset - reader.offset()).await?;
                sound = self.read_frame(&mut reader, sectors, &mut |bytes| take(bytes, builder)).await?;
            }
            if !sound {
                damage.note(offset);
            }
            builder.check().map_err(|limit| file.error(limit))?;
        }
        Ok(damage)
    }

    async fn read_frame(&self, reader: &mut Reader, sectors: usize, take: &mut impl FnMut(&[u8])) -> Result<bool> {
        let frame_end = reader.offset() + self.frame_bytes;
        if !reader.fill(FRAME_HEAD).await? {
            return Ok(false);
        }
        let mut fields = Fields::big_endian(reader.bytes());
        let sizes = [(); 4].map(|()| fields.u32().zip(fields.u32()).unwrap_or_default());
        reader.consume(FRAME_HEAD);
        let mut sound = true;
        for (bytes, records) in sizes.into_iter().take(sectors) {
            let end = reader.offset() + u64::from(bytes);
            if end > frame_end {
                return Ok(false);
            }
            sound &= read_sector(reader, end, take).await? == records && reader.offset() == end;
            reader.skip(end - reader.offset()).await?;
        }
        Ok(sound)
    }
}

/// Returns the number of records; stops at one whose size cannot be right.
async fn read_sector(reader: &mut Reader, end: u64, take: &mut impl FnMut(&[u8])) -> Result<u32> {
    const SMALLEST: usize = 29;
    let mut count = 0;
    loop {
        let left = end - reader.offset();
        reader.fill(left.min(u16::MAX.into()) as usize).await?;
        let window = &reader.bytes()[..left.min(reader.bytes().len() as u64) as usize];
        let mut rest = window;
        while let Some(size) = Fields::big_endian(rest).u16().map(usize::from).filter(|&size| size >= SMALLEST)
            && let Some(record) = rest.split_off(..size)
        {
            take(record);
            count += 1;
        }
        match window.len() - rest.len() {
            0 => return Ok(count),
            used => reader.consume(used),
        }
    }
}
