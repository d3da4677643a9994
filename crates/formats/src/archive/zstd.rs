//! One Zstandard frame, a block at a time. The crate reads whole blocks, so each step is given room for the largest.

use super::decompressor::{Decompressor, MAX_WINDOW_BYTES, Step};
use ruzstd::decoding::errors::{FrameDecoderError, ReadFrameHeaderError};
use ruzstd::decoding::{BlockDecodingStrategy, FrameDecoder};

/// The largest block, with its header and the frame's checksum.
pub(super) const BLOCK_BYTES: usize = (128 << 10) + 7;
/// A last block of no bytes, and room for a checksum.
const EMPTY_ENDING: &[u8] = &[1, 0, 0, 0, 0, 0, 0];

#[derive(Default)]
pub(super) enum Frame {
    #[default]
    BeforeHeader,
    Blocks(Box<FrameDecoder>),
    /// A skippable frame, with the bytes that are left of it. Parallel compressors keep their index in these.
    Skipped(usize),
}

impl Decompressor for Frame {
    fn step(&mut self, input: &[u8], output: &mut Vec<u8>) -> Step {
        match self {
            Self::BeforeHeader => self.read_header(input),
            Self::Blocks(decoder) => read_block(decoder, input, output),
            Self::Skipped(left) if *left <= input.len() => Step::Ended(*left),
            Self::Skipped(left) => {
                *left -= input.len();
                Step::Took(input.len())
            }
        }
    }

    fn input_bytes(&self) -> usize {
        BLOCK_BYTES
    }

    /// The decoder holds back megabytes until its frame ends, so it is given an end.
    fn salvage(&mut self, output: &mut Vec<u8>) {
        if let Self::Blocks(decoder) = self {
            let _ = decoder.decode_blocks(EMPTY_ENDING, BlockDecodingStrategy::All);
            let _ = decoder.collect_to_writer(output);
        }
    }
}

impl Frame {
    fn read_header(&mut self, input: &[u8]) -> Step {
        let mut rest = input;
        let mut decoder = Box::new(FrameDecoder::new());
        decoder.set_max_window_size(MAX_WINDOW_BYTES);
        *self = match decoder.init(&mut rest) {
            Ok(()) => Self::Blocks(decoder),
            Err(FrameDecoderError::ReadFrameHeaderError(ReadFrameHeaderError::SkipFrame { length, .. })) => {
                Self::Skipped(length as usize)
            }
            Err(FrameDecoderError::WindowSizeTooBig { .. }) => return Step::NeedsTooMuchMemory,
            Err(_) => return Step::Damaged,
        };
        Step::Took(input.len() - rest.len())
    }
}

fn read_block(decoder: &mut FrameDecoder, input: &[u8], output: &mut Vec<u8>) -> Step {
    let mut rest = input;
    let Ok(has_ended) = decoder.decode_blocks(&mut rest, BlockDecodingStrategy::UptoBlocks(1)) else {
        return if input.len() < BLOCK_BYTES { Step::Took(0) } else { Step::Damaged };
    };
    if decoder.collect_to_writer(output).is_err() {
        return Step::Damaged;
    }
    let taken = input.len() - rest.len();
    match decoder.get_checksum_from_data() {
        _ if !has_ended => Step::Took(taken),
        Some(stated) if Some(stated) != decoder.get_calculated_checksum() => Step::Damaged,
        _ => Step::Ended(taken),
    }
}
