//! What the server and an engine process say to each other, on the latter's standard input and output.
//!
//! A frame is its length, an order or a note in `postcard`'s encoding, and perhaps a packed parcel.

use rankline_protocol::messages::{Request, encode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io::{self, Read};
use tokio::io::{AsyncRead, AsyncReadExt};

/// The exit status of an engine process that has run out of memory. The command line's allocator has the same.
pub const OUT_OF_MEMORY: i32 = 1;

#[derive(Serialize, Deserialize)]
pub enum Order {
    Request(Request),
    /// Another connection has taken over, and has this number. The questions of the earlier one are void.
    NewConnection(u32),
    /// Answers [`Note::WantsTurn`].
    TakeTurn,
}

#[derive(Serialize, Deserialize)]
pub enum Note {
    /// The parcel is for the connection that was last echoed.
    Parcel,
    /// The parcel is for whichever connection there is: it tells how far the engine has come, or of its end.
    News,
    /// Echoes [`Order::NewConnection`].
    NewConnection(u32),
    /// It begins to read the run of this name.
    Holds(String),
    /// It waits to read a run of so many bytes.
    WantsTurn(u64),
    EndsTurn,
}

pub fn frame(head: &impl Serialize, parcel: &[u8]) -> Vec<u8> {
    let head = encode(head);
    let length = (head.len() + parcel.len()) as u64;
    [&length.to_le_bytes()[..], &head, parcel].concat()
}

pub fn read_order(pipe: &mut impl Read) -> io::Result<Order> {
    let mut length = [0; 8];
    pipe.read_exact(&mut length)?;
    let mut bytes = Vec::new();
    pipe.take(u64::from_le_bytes(length)).read_to_end(&mut bytes)?;
    Ok(split(&bytes)?.0)
}

pub async fn read_note(pipe: &mut (impl AsyncRead + Unpin)) -> io::Result<(Note, Vec<u8>)> {
    let length = pipe.read_u64_le().await?;
    let mut bytes = Vec::new();
    if (pipe.take(length).read_to_end(&mut bytes).await? as u64) < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    split(&bytes)
}

fn split<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<(T, Vec<u8>)> {
    let (head, parcel) = postcard::take_from_bytes(bytes).map_err(|_| io::ErrorKind::InvalidData)?;
    Ok((head, parcel.to_vec()))
}
