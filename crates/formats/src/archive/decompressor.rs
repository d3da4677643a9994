//! One shape for the crates that decompress. They are fed slices, because a browser's sources cannot block.

use flate2::write::GzDecoder;
use lzma_rust2::XzStream;
use std::io::{ErrorKind, Write};

/// The most that one step puts out, where the crate lets its caller choose.
const OUTPUT_STEP_BYTES: usize = 64 << 10;

/// How far back a stream may refer. The strongest presets of xz and zstd need 64 and 128 MiB.
pub(super) const MAX_WINDOW_BYTES: u64 = 128 << 20;

pub(super) trait Decompressor {
    /// Takes some of `input` and appends a bounded amount to `output`. An empty input means that no more will come.
    fn step(&mut self, input: &[u8], output: &mut Vec<u8>) -> Step;

    /// How much input a step needs, unless the file ends first.
    fn input_bytes(&self) -> usize {
        1
    }

    /// Appends what is still held back when the stream breaks off.
    fn salvage(&mut self, _output: &mut Vec<u8>) {}
}

pub(super) enum Step {
    /// It took this many bytes. If it neither took nor gave any, the stream is cut short.
    Took(usize),
    /// It took this many bytes, and the stream is whole.
    Ended(usize),
    Damaged,
    /// The stream refers further back than [`MAX_WINDOW_BYTES`].
    NeedsTooMuchMemory,
}

impl Step {
    fn new(taken: usize, has_ended: bool) -> Self {
        if has_ended { Self::Ended(taken) } else { Self::Took(taken) }
    }
}

/// Lets `fill` write into fresh room at the end of `output`. `fill` returns how much it wrote, and the step.
fn into_room(output: &mut Vec<u8>, fill: impl FnOnce(&mut [u8]) -> (usize, Step)) -> Step {
    let start = output.len();
    output.resize(start + OUTPUT_STEP_BYTES, 0);
    let (written, step) = fill(&mut output[start..]);
    output.truncate(start + written);
    step
}

/// Passes on bytes that are not compressed.
pub(super) struct Stored;

impl Decompressor for Stored {
    fn step(&mut self, input: &[u8], output: &mut Vec<u8>) -> Step {
        let taken = input.len().min(OUTPUT_STEP_BYTES);
        output.extend_from_slice(&input[..taken]);
        Step::new(taken, input.is_empty())
    }
}

impl Decompressor for GzDecoder<Vec<u8>> {
    fn step(&mut self, input: &[u8], output: &mut Vec<u8>) -> Step {
        let step = match self.write(input) {
            Ok(0) if self.try_finish().is_ok() => Step::Ended(0),
            Ok(0) if !input.is_empty() => Step::Damaged,
            Ok(taken) => Step::Took(taken),
            Err(_) => Step::Damaged,
        };
        output.append(self.get_mut());
        step
    }

    fn salvage(&mut self, output: &mut Vec<u8>) {
        // The stream is known to be broken, so another error says nothing new.
        let _ = self.flush();
        output.append(self.get_mut());
    }
}

impl Decompressor for flate2::Decompress {
    fn step(&mut self, input: &[u8], output: &mut Vec<u8>) -> Step {
        into_room(output, |room| {
            let taken_before = self.total_in();
            let written_before = self.total_out();
            let status = self.decompress(input, room, flate2::FlushDecompress::None);
            let taken = (self.total_in() - taken_before) as usize;
            let step = status.map_or(Step::Damaged, |status| Step::new(taken, status == flate2::Status::StreamEnd));
            ((self.total_out() - written_before) as usize, step)
        })
    }
}

impl Decompressor for bzip2::Decompress {
    fn step(&mut self, input: &[u8], output: &mut Vec<u8>) -> Step {
        into_room(output, |room| {
            let taken_before = self.total_in();
            let written_before = self.total_out();
            let status = self.decompress(input, room);
            let taken = (self.total_in() - taken_before) as usize;
            let step = status.map_or(Step::Damaged, |status| Step::new(taken, status == bzip2::Status::StreamEnd));
            ((self.total_out() - written_before) as usize, step)
        })
    }
}

impl Decompressor for XzStream {
    fn step(&mut self, input: &[u8], output: &mut Vec<u8>) -> Step {
        let action = if input.is_empty() { lzma_rust2::Action::Finish } else { lzma_rust2::Action::Run };
        into_room(output, |room| match self.process(input, room, action) {
            Ok(done) => {
                (done.bytes_produced, Step::new(done.bytes_consumed, done.status == lzma_rust2::Status::StreamEnd))
            }
            Err(error) if error.kind() == ErrorKind::OutOfMemory => (0, Step::NeedsTooMuchMemory),
            Err(_) if input.is_empty() => (0, Step::Took(0)),
            Err(_) => (0, Step::Damaged),
        })
    }
}
