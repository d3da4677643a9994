//! The Chrome export is many times the size of the trace, so it goes into a `Blob` piece by piece.

use crate::answers::Context;
use crate::blob::BlobWriter;
use rankline_protocol::Scope;
use std::io;

pub async fn export(scope: &Scope, context: &Context<'_>) -> io::Result<()> {
    let mut file = BlobWriter::default();
    rankline_export::write_chrome(&mut file, context.trace, scope, context.pace).await?;
    let blob = file.into_blob()?;
    // A browser that has no room for a blob says so only when it is read.
    crate::blob::read_slice(&blob, blob.size() as u64 - 1..blob.size() as u64).await?;
    context.attachment.replace(blob.into());
    Ok(())
}
