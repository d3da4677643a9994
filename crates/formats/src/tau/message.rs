use rankline_trace::{Channel, Side};

/// A message's parameter, unpacked. Each field has a low part from the days of 32 bits, and a high part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Envelope {
    /// The destination of a send, the source of a receive.
    pub peer: u32,
    pub tag: i32,
    /// Only a send's can be trusted: a receive may give the size of its buffer.
    pub bytes: u64,
}

impl Envelope {
    #[inline]
    pub fn unpack(parameter: u64) -> Self {
        let bits = |from: u32, count: u32| (parameter >> from) & ((1 << count) - 1);
        Self {
            peer: (bits(24, 8) | bits(56, 8) << 8) as u32,
            tag: (bits(16, 8) | bits(48, 8) << 8) as i32,
            bytes: bits(0, 16) | bits(32, 10) << 16,
        }
    }

    /// For the end of a message that `node` recorded.
    #[inline]
    pub fn channel(self, side: Side, node: u32) -> Channel {
        let (from, to) = if side == Side::Send { (node, self.peer) } else { (self.peer, node) };
        Channel { from, to, tag: Some(self.tag), context: 0 }
    }
}
