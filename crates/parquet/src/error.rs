use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Unread(#[from] rankline_formats::Error),
    #[error("{}: cannot be written to: {cause}", folder.display())]
    Unwritten { folder: PathBuf, cause: io::Error },
    #[error("{}: holds {what}, which would add up with this export. Remove the folder, or name another", folder.display())]
    Occupied { folder: PathBuf, what: String },
}

impl Error {
    pub(crate) fn writing_to(folder: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Unwritten { folder: folder.into(), cause }
    }
}
