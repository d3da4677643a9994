use crate::error::Result;
use crate::file::File;
use crate::neighbours::Beside;
use async_trait::async_trait;
use rankline_trace::{Builder, RecordPage, RecordType, StoredPreview};

/// How much of its start a file is recognised by.
pub const HEAD_BYTES: usize = 64 << 10;

/// A new format is one module that implements this, and one line in [`FORMATS`](crate::registry::FORMATS).
#[async_trait(?Send)]
pub(crate) trait Format: Sync {
    /// The format's name as the command line's JSON spells it.
    fn id(&self) -> &'static str;

    /// The format's name as people spell it.
    fn name(&self) -> &'static str;

    /// Recognises a file by its first bytes. The name may only settle what the content leaves open.
    fn claim(&self, file: &File, head: &[u8]) -> Option<Claim>;

    /// Whether a claimed file that starts like this brings [`companions`](Self::companions) when the user names it.
    fn has_companions(&self, _head: &[u8]) -> bool {
        false
    }

    /// Whether naming a claimed file that starts like this means that the user chooses the companions, so that none are
    /// looked for.
    fn is_chosen_companion(&self, _head: &[u8]) -> bool {
        false
    }

    /// Opens the files that a named file cannot be read without. If it is compressed, `file` is only its start.
    async fn companions(&self, _file: &File, _beside: &Beside<'_>) -> Result<Vec<File>> {
        Ok(Vec::new())
    }

    /// Divides all the files that it claimed, in the order of their paths, into runs. An error stands for files that
    /// make no run, and says what to add. By default each file is a run.
    fn group(&self, files: Vec<Claimed>) -> Vec<Result<Group>> {
        files.into_iter().map(|claimed| Ok(Group::of(claimed.file.path().into(), vec![claimed.file]))).collect()
    }

    /// Does the work of [`group`](Self::group), in a format whose files say only further in which run they are of.
    async fn group_by_reading(&self, files: Vec<Claimed>) -> Vec<Result<Group>> {
        self.group(files)
    }

    /// Reads one group. Damage gives a warning and all that can be read. Only if that is nothing is it an error.
    async fn decode(&self, files: &[File], builder: &mut Builder, listener: &dyn Listener) -> Result<()>;

    /// Reads only the stream's share of a group, in a format whose ranks have files of their own.
    #[cfg(not(target_family = "wasm"))]
    async fn stream(&self, _files: &[File], _stream: &mut crate::Stream) -> Result<(), crate::Halt> {
        Err(crate::Halt::Indivisible("this format is not read rank by rank"))
    }

    /// Gives the records, in a format whose files describe their own. Nothing is read until they are asked for.
    fn records(&self, _file: &File) -> Option<Box<dyn Records>> {
        None
    }
}

/// Hears of what is worth showing before a load has ended.
pub trait Listener {
    /// Takes the file's own preview, with its frames.
    fn preview(&self, _preview: &StoredPreview, _frames: &[(f64, f64)]) {}
}

/// A listener that ignores what it hears.
pub struct Unheard;

impl Listener for Unheard {}

/// One file's records as they are. The first question streams the file once.
#[async_trait(?Send)]
pub trait Records {
    async fn types(&mut self) -> Result<Vec<RecordType>>;

    /// Up to `most` records, of any type or only of one. `from` is 0, or the `next` of another page.
    async fn page(&mut self, from: u64, only: Option<u32>, most: usize) -> Result<RecordPage>;
}

pub(crate) enum Claim {
    Read,
    /// The file is recognised, but is of a version or kind that is not read. The text names it.
    Refuse(String),
}

pub(crate) struct Claimed {
    pub file: File,
    /// The file's first [`Claimed::HEAD_BYTES`].
    pub head: Vec<u8>,
    /// Two files of a drop have the same digest only if all their bytes are the same.
    pub digest: u64,
}

impl Claimed {
    pub const HEAD_BYTES: usize = 2048;
}

/// The files of one run.
pub(crate) struct Group {
    /// The path of a file or folder, which tells the run from the others of a drop. Links hold it.
    pub name: String,
    pub files: Vec<File>,
    /// What was left out or is missing.
    pub warnings: Vec<String>,
    /// How many ranks the files at hand show to have no file. A decoder may find more.
    pub missing_ranks: u32,
}

impl Group {
    pub fn of(name: String, files: Vec<File>) -> Self {
        Self { name, files, warnings: Vec::new(), missing_ranks: 0 }
    }
}
