//! SLOG version 1, from MPE of MPICH 1.2 and from IBM's tools.
//!
//! The tables and the preview are read first, then the frames. A file whose states come in pieces, or whose nodes and
//! CPUs say more than its ranks, is read a second time for those views, so that other files pay nothing for them.

mod frames;
mod header;
mod pieces;
mod preview;
mod profile;
mod record;
mod rows;
#[cfg(test)]
mod tests;
mod threads;

use crate::format::{Claim, Format};
use crate::{File, Listener, Result};
use async_trait::async_trait;
use frames::Directory;
use header::Header;
use pieces::Pieces;
use profile::Profile;
use rankline_trace::Builder;
use record::{Piece, Records};
use rows::{Layout, Rows};
use threads::Threads;

const PIECE_BY_PIECE: &str = "Piece by piece";
const BY_CPU: &str = "By node and CPU";

pub(crate) struct Slog1;

#[async_trait(?Send)]
impl Format for Slog1 {
    fn id(&self) -> &'static str {
        "slog1"
    }

    fn name(&self) -> &'static str {
        "SLOG-1"
    }

    fn claim(&self, file: &File, head: &[u8]) -> Option<Claim> {
        let header = Header::parse(head)?;
        match header.version {
            (0, 7 | 9) => Some(Claim::Read),
            (major @ 0..=1, minor @ 0..=20) if header.profile < file.size() => {
                Some(Claim::Refuse(format!("is SLOG version {major}.{minor}; Rankline reads 0.7 and 0.9")))
            }
            _ => None,
        }
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, listener: &dyn Listener) -> Result<()> {
        let file = &files[0];
        let header =
            Header::parse(&file.read_at(0, Header::BYTES).await?).ok_or_else(|| file.error("has no header"))?;
        let order = if header.by_start_time { "start" } else { "end" };
        builder.about.variant = format!("version 0.{}, in order of {order} time", header.version.1);

        let profile = Profile::read(file, &header, builder).await?;
        let directory = Directory::read(file, &header, builder).await?;
        builder.about.frames = directory.times();
        builder.stored_preview = preview::read(file, &header, &profile, builder).await?;
        if let Some(preview) = &builder.stored_preview {
            listener.preview(preview, &builder.about.frames);
        }
        preview::read_text(file, &header, builder).await?;
        let threads = Threads::read(file, &header, builder).await?;

        let mut records = Records::new(&header, &profile);
        let (mut rows, mut pieces) = (Rows::new(Layout::Threads, &threads, &profile), Pieces::default());
        let mut has_cpus = false;
        let damage = directory.for_each_record(file, builder, |bytes, builder| {
            let Some(record) = records.parse(bytes) else { return };
            has_cpus |= record.task.cpu != 0;
            match (record.other_task, record.piece) {
                (None, Piece::First | Piece::Middle | Piece::Last) => {
                    pieces.add(rows.track(record.task, builder), &record)
                }
                _ => rows.add(&record, builder),
            }
        });
        damage.await?.warn("damaged frames, of whose records some are lost", "at byte", file, builder);
        builder.about.origin.seconds = records.clock.origin();
        records.report(file, builder)?;
        let in_pieces = !pieces.is_empty();
        pieces.join(&mut rows, builder);
        rows.report(file, builder);

        let views =
            [(in_pieces, PIECE_BY_PIECE, Layout::Threads), (has_cpus || rows.ranks_differ, BY_CPU, Layout::Cpus)];
        let views = views.into_iter().filter(|&(wanted, ..)| wanted);
        let mut views: Vec<_> = views.map(|(_, name, layout)| (name, Rows::new(layout, &threads, &profile))).collect();
        if !views.is_empty() {
            let again = directory.for_each_record(file, builder, |bytes, builder| {
                let Some(record) = records.parse(bytes) else { return };
                views.iter_mut().for_each(|(name, rows)| rows.add(&record, builder.aspect(name)));
            });
            again.await?;
        }
        Ok(())
    }
}
