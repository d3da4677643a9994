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

const DIRECTORY_HEAD_BYTES: u64 = 20;
const SLOT_BYTES: u64 = 24;
const FRAME_HEAD_BYTES: usize = 32;
const SMALLEST_RECORD: usize = 29;
const SECTORS: usize = 4;
/// The first sectors of a frame hold the records that end in it, and the others those that end later.
const ENDING_SECTORS: usize = 2;

#[derive(Default)]
pub(super) struct Directory {
    /// The frames that can be read, in time order.
    frames: Vec<Frame>,
    frame_bytes: u64,
}

struct Frame {
    offset: u64,
    start_s: f64,
    end_s: f64,
}

struct Sector {
    bytes: u32,
    records: u32,
}

/// The directory as the file has it.
struct Listing {
    links_to_another: bool,
    /// How many frames it claims to have.
    count: usize,
    frames: Vec<Frame>,
}

impl Listing {
    fn parse(bytes: &[u8]) -> Option<Self> {
        let mut fields = Fields::big_endian(bytes);
        let previous = fields.u64()?;
        let next = fields.u64()?;
        let count = fields.u32()? as usize;
        let mut slot = || Some(Frame { offset: fields.u64()?, start_s: fields.f64()?, end_s: fields.f64()? });
        let frames = (0..count).map_while(|_| slot()).collect();
        Some(Self { links_to_another: previous != 0 || next != 0, count, frames })
    }
}

impl Directory {
    pub async fn read(file: &File, header: &Header, builder: &mut Builder) -> Result<Self> {
        let path = file.path();
        let size = file.size();
        if header.directory == 0 {
            builder.warn(format!("{path}: its writer stopped before it had written a frame"));
            return Ok(Self::default());
        }
        let length = (DIRECTORY_HEAD_BYTES + SLOT_BYTES * u64::from(header.frame_slots)).min(TABLE_BYTES);
        let Listing { links_to_another, count, frames } =
            Listing::parse(&file.read_at(header.directory, length as usize).await?)
                .ok_or_else(|| file.error(format_args!("is cut short at byte {size}, before its frame directory")))?;
        if links_to_another {
            builder.warn(format!("{path}: it links to a further frame directory, whose frames are not read"));
        }
        let mut directory = Self { frames, frame_bytes: header.frame_bytes.into() };
        let whole = directory.keep_frames_within(size);
        if directory.frames.is_empty() && count > 0 {
            return Err(file.error(format_args!("ends at byte {size}, before its first frame")));
        }
        if whole < count {
            builder
                .warn(format!("{path}: cut short or damaged; {whole} of {count} frames are whole in its {size} bytes"));
        }
        Ok(directory)
    }

    /// The start and end of each frame, in seconds.
    pub fn times(&self) -> Vec<(f64, f64)> {
        let times = self.frames.iter().map(|frame| (frame.start_s, frame.end_s));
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
        let last_frame = offsets.last().copied();
        offsets.sort_unstable();
        let mut damage = Damage::default();
        let mut reader = file.reader(offsets.first().copied().unwrap_or(u64::MAX)..u64::MAX);
        for offset in offsets {
            let sectors = if Some(offset) == last_frame { SECTORS } else { ENDING_SECTORS };
            if !self.read_frame(&mut reader, offset, sectors, &mut |bytes| take(bytes, builder)).await? {
                damage.note(offset);
            }
            builder.check().map_err(|limit| file.error(limit))?;
        }
        Ok(damage)
    }

    /// Drops the frames that a file of this size does not hold, and returns how many it holds whole. A frame that is
    /// cut has lost the records that reach beyond it, so it serves only if there is no other.
    fn keep_frames_within(&mut self, size: u64) -> usize {
        self.frames.retain(|frame| (Header::BYTES as u64..size).contains(&frame.offset));
        let is_whole = |frame: &Frame| self.frame_bytes <= size - frame.offset;
        let whole = self.frames.iter().filter(|frame| is_whole(frame)).count();
        if whole > 0 {
            self.frames.retain(is_whole);
        }
        whole
    }

    /// Gives the records of a frame's first sectors. Returns false if the frame is damaged.
    async fn read_frame(
        &self,
        reader: &mut Reader,
        offset: u64,
        sectors: usize,
        take: &mut impl FnMut(&[u8]),
    ) -> Result<bool> {
        let Some(distance) = offset.checked_sub(reader.offset()) else { return Ok(false) };
        reader.skip(distance).await?;
        reader.fill(FRAME_HEAD_BYTES).await?;
        let Some(sizes) = frame_head(reader.bytes()) else { return Ok(false) };
        reader.consume(FRAME_HEAD_BYTES);
        let mut is_sound = true;
        for sector in &sizes[..sectors] {
            let end = reader.offset() + u64::from(sector.bytes);
            if end > offset + self.frame_bytes {
                return Ok(false);
            }
            let records = read_sector(reader, end, take).await?;
            is_sound &= records == sector.records && reader.offset() == end;
            reader.skip(end - reader.offset()).await?;
        }
        Ok(is_sound)
    }
}

fn frame_head(bytes: &[u8]) -> Option<[Sector; SECTORS]> {
    let mut fields = Fields::big_endian(bytes);
    let mut sector = || Some(Sector { bytes: fields.u32()?, records: fields.u32()? });
    Some([sector()?, sector()?, sector()?, sector()?])
}

/// Gives the records up to an offset, and returns their number. It stops at one whose size cannot be right.
async fn read_sector(reader: &mut Reader, end: u64, take: &mut impl FnMut(&[u8])) -> Result<u32> {
    let mut count = 0;
    loop {
        let left = end - reader.offset();
        reader.fill(left.min(u16::MAX.into()) as usize).await?;
        let window = &reader.bytes()[..left.min(reader.bytes().len() as u64) as usize];
        let mut rest = window;
        while let Some(size) = Fields::big_endian(rest).u16().map(usize::from).filter(|&size| size >= SMALLEST_RECORD)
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
