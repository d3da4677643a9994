//! The parameter of a send or receive.

use rankline_trace::{Channel, Side};

/// A message's parameter, unpacked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Envelope {
    /// The destination of a send, or the source of a receive.
    pub peer: u32,
    pub tag: i32,
    /// Only a send's size can be trusted, since a receive may give the size of its buffer.
    pub bytes: u64,
}

impl Envelope {
    /// Each field has a low part from the days of 32 bits, and a high part.
    #[inline]
    pub fn unpack(parameter: u64) -> Self {
        let bits = |lowest: u32, count: u32| (parameter >> lowest) & ((1 << count) - 1);
        Self {
            peer: (bits(24, 8) | bits(56, 8) << 8) as u32,
            tag: (bits(16, 8) | bits(48, 8) << 8) as i32,
            bytes: bits(0, 16) | bits(32, 10) << 16,
        }
    }

    /// The channel, for the end of a message that `node` has recorded.
    #[inline]
    pub fn channel(self, side: Side, node: u32) -> Channel {
        let tag = Some(self.tag);
        match side {
            Side::Send => Channel { from: node, to: self.peer, tag, context: 0 },
            Side::Receive => Channel { from: self.peer, to: node, tag, context: 0 },
        }
    }
}
