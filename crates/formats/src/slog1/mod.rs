//! SLOG version 1, from MPE of MPICH 1.2 and from IBM's tools.
//!
//! The tables and the preview are read first, and then the frames. A file whose states come in pieces, or whose nodes
//! and CPUs say more than its ranks, is read a second time for those aspects, so that other files pay nothing for them.

mod frames;
mod header;
mod pieces;
mod preview;
mod profile;
mod record;
mod rows;
mod sizes;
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
use record::Parser;
use rows::{Layout, Rows};
use threads::Threads;

// The names of the aspects.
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
        match (header.major_version, header.minor_version) {
            (0, 7 | 9) => Some(Claim::Read),
            // Other numbers are taken for a version only if they could be one.
            (major @ 0..=1, minor @ 0..=20) if header.profile < file.size() => {
                Some(Claim::Refuse(format!("is SLOG version {major}.{minor}; Rankline reads 0.7 and 0.9")))
            }
            _ => None,
        }
    }

    async fn decode(&self, files: &[File], builder: &mut Builder, listener: &dyn Listener) -> Result<()> {
        let file = &files[0];
        let head = file.read_at(0, Header::BYTES).await?;
        let header = Header::parse(&head).ok_or_else(|| file.error("has no header"))?;
        let order = if header.by_start_time { "start" } else { "end" };
        builder.about.variant = format!("version 0.{}, in order of {order} time", header.minor_version);

        let profile = Profile::read(file, &header, builder).await?;
        let directory = Directory::read(file, &header, builder).await?;
        builder.about.frames = directory.times();
        builder.stored_preview = preview::read(file, &header, &profile, builder).await?;
        if let Some(preview) = &builder.stored_preview {
            listener.preview(preview, &builder.about.frames);
        }
        preview::read_text(file, &header, builder).await?;
        let threads = Threads::read(file, &header, builder).await?;

        let parser = Parser::new(&header, &profile);
        let mut frames = Frames { file, directory, profile: &profile, threads: &threads, parser };
        let aspects = frames.read_trace(builder).await?;
        frames.read_aspects(aspects, builder).await
    }
}

/// What it takes to read the records of the frames.
struct Frames<'a> {
    file: &'a File,
    directory: Directory,
    profile: &'a Profile,
    threads: &'a Threads,
    parser: Parser<'a>,
}

struct Aspect<'a> {
    name: &'static str,
    rows: Rows<'a>,
}

impl<'a> Frames<'a> {
    /// Reads the states, with their pieces joined, and the arrows. Returns the aspects that would show more.
    async fn read_trace(&mut self, builder: &mut Builder) -> Result<Vec<Aspect<'a>>> {
        let mut rows = self.rows(Layout::Threads);
        rows.sizes = self.profile.has_argument(sizes::SIZE_SENT).then(Default::default);
        let mut pieces = Pieces::default();
        let mut has_cpus = false;
        let take = |bytes: &[u8], builder: &mut Builder| {
            let Some(record) = self.parser.parse(bytes) else { return };
            has_cpus |= record.task.cpu != 0;
            if record.is_piece_of_state() {
                pieces.add(rows.track(record.task, builder), &record);
            } else {
                rows.add(&record, builder);
            }
        };
        let damage = self.directory.for_each_record(self.file, builder, take).await?;
        damage.warn("damaged frames, of whose records some are lost", "at byte", self.file, builder);
        builder.about.origin.seconds = self.parser.clock.origin();
        self.parser.report(self.file, builder)?;

        let mut aspects = Vec::new();
        if !pieces.is_empty() {
            aspects.push(Aspect { name: PIECE_BY_PIECE, rows: self.rows(Layout::Threads) });
        }
        if has_cpus || rows.ranks_differ {
            aspects.push(Aspect { name: BY_CPU, rows: self.rows(Layout::Cpus) });
        }
        pieces.join(&mut rows, builder);
        if let Some(sizes) = rows.sizes.take() {
            sizes.add_messages(builder);
        }
        rows.report(self.file, builder);
        Ok(aspects)
    }

    async fn read_aspects(&mut self, mut aspects: Vec<Aspect<'a>>, builder: &mut Builder) -> Result<()> {
        if aspects.is_empty() {
            return Ok(());
        }
        let take = |bytes: &[u8], builder: &mut Builder| {
            let Some(record) = self.parser.parse(bytes) else { return };
            for aspect in &mut aspects {
                aspect.rows.add(&record, builder.aspect(aspect.name));
            }
        };
        self.directory.for_each_record(self.file, builder, take).await?;
        Ok(())
    }

    fn rows(&self, layout: Layout) -> Rows<'a> {
        Rows::new(layout, self.threads, self.profile)
    }
}
