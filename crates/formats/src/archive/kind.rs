use super::codec::Codec;
use super::{tar_header, zip_directory};

#[derive(Clone, Copy)]
pub(crate) enum Archive {
    /// One compressed file, which may be a tar.
    Compressed(Codec),
    Tar,
    Zip,
}

impl Archive {
    pub fn of(head: &[u8]) -> Option<Self> {
        if let Some(codec) = Codec::of(head) {
            Some(Self::Compressed(codec))
        } else if zip_directory::first_member(head).is_some() {
            Some(Self::Zip)
        } else {
            tar_header::parse(head).map(|_| Self::Tar)
        }
    }
}
