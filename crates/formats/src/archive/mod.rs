//! Archives, one layer at a time. Decoders must seek, so compressed bytes are unpacked once into the [`Store`], and
//! every member is a slice of that or of its archive.

mod gzip;
mod tar;
mod zip;

use crate::reader::Reader;
use crate::{Error, File, MAX_FILES, Result, Sink, Store};
use std::io::{self, Write};
use std::ops::Range;

/// Archives within archives; a `.tar.gz` is two.
pub(crate) const MAX_LAYERS: usize = 6;
const MAX_UNPACKED_BYTES: u64 = 32 << 30;
/// Traces shrink to a tenth or so. Beyond the allowance, this ratio stops a bomb long before the limit above would.
const MAX_RATIO: u64 = 100;
const ALLOWANCE_BYTES: u64 = 256 << 20;
const MAX_PATH_BYTES: usize = 1024;

#[derive(Clone, Copy)]
pub(crate) enum Archive {
    Gzip,
    Tar,
    Zip,
}

impl Archive {
    pub fn of(head: &[u8]) -> Option<Self> {
        match head {
            _ if head.starts_with(gzip::MAGIC) => Some(Self::Gzip),
            _ if head.starts_with(zip::MAGIC) => Some(Self::Zip),
            _ => tar::header(head).map(|_| Self::Tar),
        }
    }
}

/// Unpacks all the archives of one drop, within the limits.
pub(crate) struct Unpacker<'a> {
    store: &'a dyn Store,
    /// One for a whole layer, since each may hold a file descriptor.
    sink: Option<Box<dyn Sink>>,
    in_sink: u64,
    is_broken: bool,
    unpacked: u64,
    limit: Option<u64>,
    files: usize,
    members: Vec<(String, Place)>,
    /// Damage, and what was left out.
    problems: Vec<Error>,
}

enum Place {
    Archive(File),
    Sink(Range<u64>),
}

impl<'a> Unpacker<'a> {
    /// `files` is how many the drop holds so far.
    pub fn new(store: &'a dyn Store, files: usize) -> Self {
        Self {
            store,
            sink: None,
            in_sink: 0,
            is_broken: false,
            unpacked: 0,
            limit: None,
            files,
            members: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// The members of some archives, and what kept any from being read in full.
    pub async fn unpack(&mut self, archives: &[(File, Archive)]) -> Result<(Vec<File>, Vec<Error>)> {
        let packed = archives.iter().map(|(file, _)| file.size()).fold(0, u64::saturating_add);
        self.limit
            .get_or_insert(packed.saturating_mul(MAX_RATIO).saturating_add(ALLOWANCE_BYTES).min(MAX_UNPACKED_BYTES));
        for (file, kind) in archives {
            let before = self.members.len();
            let outcome = match kind {
                Archive::Gzip => gzip::unpack(file, self).await,
                Archive::Tar => tar::unpack(file, self).await,
                Archive::Zip => zip::unpack(file, self).await,
            };
            match outcome {
                Ok(()) => {}
                Err(error) if self.is_broken => return Err(error),
                Err(error) => {
                    self.files -= self.members.drain(before..).len();
                    self.problems.push(error);
                }
            }
        }
        let whole = match (self.sink.take(), archives.first()) {
            (Some(sink), Some((file, _))) => File::new("", sink.finish().await.map_err(|error| no_room(file, &error))?),
            _ => File::in_memory("", []),
        };
        self.in_sink = 0;
        let members = self.members.drain(..).map(|(path, place)| match place {
            Place::Archive(part) => part.part(&path, 0..part.size()),
            Place::Sink(range) => whole.part(&path, range),
        });
        Ok((members.collect(), std::mem::take(&mut self.problems)))
    }

    fn add(&mut self, archive: &File, path: String, place: Place) -> Result<()> {
        // A few packed bytes can stand for a long path too.
        self.count(archive, path.len() as u64)?;
        if self.files >= MAX_FILES {
            return Err(
                archive.error(format_args!("brings the files to more than {MAX_FILES}, which is Rankline's limit"))
            );
        }
        self.files += 1;
        self.members.push((path, place));
        Ok(())
    }

    fn warn(&mut self, path: &str, loss: impl std::fmt::Display) {
        if self.problems.len() < MAX_FILES {
            self.problems.push(Error::new(path, loss));
        }
    }

    /// Feeds a decoder up to the offset `end`, or until it takes no more, and stores what it puts out.
    /// False if it met damage.
    async fn pump<Decoder: Write>(
        &mut self,
        archive: &File,
        (reader, end): (&mut Reader, u64),
        decoder: &mut Decoder,
        mut output: impl FnMut(&mut Decoder) -> Vec<u8>,
    ) -> Result<bool> {
        /// Deflate swells at most a thousandfold, so this bounds what is held in memory.
        const STEP: u64 = 16 << 10;
        let mut outcome = Ok(1);
        while matches!(outcome, Ok(1..)) && reader.offset() < end && reader.fill(1).await? {
            let step = (end - reader.offset()).min(STEP).min(reader.bytes().len() as u64);
            outcome = decoder.write(&reader.bytes()[..step as usize]);
            reader.consume(*outcome.as_ref().unwrap_or(&0));
            self.store(archive, &output(decoder)).await?;
        }
        let flushed = decoder.flush();
        self.store(archive, &output(decoder)).await?;
        Ok(outcome.is_ok() && flushed.is_ok())
    }

    fn count(&mut self, archive: &File, bytes: u64) -> Result<()> {
        self.unpacked = self.unpacked.saturating_add(bytes);
        let limit = match self.limit.filter(|&limit| self.unpacked > limit) {
            None => return Ok(()),
            Some(MAX_UNPACKED_BYTES) => format!("{} GiB", MAX_UNPACKED_BYTES >> 30),
            Some(_) => format!("{} MiB plus {MAX_RATIO} times the packed size", ALLOWANCE_BYTES >> 20),
        };
        let cause = format!("brings what is unpacked to more than {limit}, which is Rankline's limit; unpack it first");
        Err(archive.error(cause))
    }

    async fn store(&mut self, archive: &File, bytes: &[u8]) -> Result<()> {
        self.count(archive, bytes.len() as u64)?;
        let sink = match &mut self.sink {
            Some(sink) => sink,
            None => self.sink.insert(self.store.create().map_err(|error| no_room(archive, &error))?),
        };
        // How much of a failed write arrived is unknown, so nothing may be placed after it.
        self.is_broken = true;
        sink.write(bytes).await.map_err(|error| no_room(archive, &error))?;
        self.is_broken = false;
        self.in_sink += bytes.len() as u64;
        Ok(())
    }
}

fn no_room(archive: &File, error: &io::Error) -> Error {
    archive.error(format_args!("cannot be unpacked into temporary storage: {error}"))
}

/// A member's path under that of its archive. It is only ever a label, so `..` does no harm.
fn member_path(archive: &File, name: &[u8]) -> String {
    let name = String::from_utf8_lossy(&name[name.len().saturating_sub(MAX_PATH_BYTES)..]);
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    std::iter::once(archive.path()).chain(parts).collect::<Vec<_>>().join("/")
}
