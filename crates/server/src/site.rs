//! The page's own files. They are read once, so no request ever leads to the disk.

use flate2::read::GzDecoder;
use http_body_util::Full;
use hyper::Response;
use hyper::body::Bytes;
use hyper::header::{CACHE_CONTROL, CONTENT_ENCODING, CONTENT_TYPE, HeaderValue, VARY};
use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::path::Path;

const PAGE: &str = "index.html";
/// The folder of the code is named after its content, and starts like this.
const CODE_FOLDER: &str = "app-";
const SAMPLES_FOLDER: &str = "samples";
/// The element by which Rankline's page is known, and the one that tells it that it has a server.
const WORKER_MARK: &str = r#"<meta name="rankline-worker""#;
const SERVER_MARK: &str = r#"<meta name="rankline-server" id="server"/>"#;

/// The files by their paths. One whose path ends in `.gz` is also served without that ending, as compressed content.
pub struct Site(BTreeMap<String, Bytes>);

impl Site {
    /// Takes only what belongs to a built site, since anyone on the machine may fetch it.
    pub fn in_folder(folder: &Path) -> io::Result<Self> {
        let mut files = BTreeMap::from([(PAGE.to_owned(), fs::read(folder.join(PAGE))?.into())]);
        for part in folder.read_dir()? {
            let part = part?.file_name().to_string_lossy().into_owned();
            if part.starts_with(CODE_FOLDER) || part == SAMPLES_FOLDER {
                for file in folder.join(&part).read_dir()? {
                    let file = file?;
                    files.insert(format!("{part}/{}", file.file_name().display()), fs::read(file.path())?.into());
                }
            }
        }
        Self::marked(files)
    }

    /// The tar archive is the one that `./dev build` puts into the program.
    pub fn in_archive(archive: &'static [u8]) -> io::Result<Self> {
        let mut files = BTreeMap::new();
        for entry in tar::Archive::new(archive).entries()? {
            let entry = entry?;
            if entry.header().entry_type().is_file() {
                let bytes = &archive[entry.raw_file_position() as usize..][..entry.size() as usize];
                files.insert(entry.path()?.to_string_lossy().into_owned(), Bytes::from_static(bytes));
            }
        }
        Self::marked(files)
    }

    fn marked(mut files: BTreeMap<String, Bytes>) -> io::Result<Self> {
        let page = files.get(PAGE).and_then(|page| str::from_utf8(page).ok()).filter(|page| page.contains(WORKER_MARK));
        let page = page.ok_or_else(|| io::Error::other("its index.html is not Rankline's page"))?;
        files.insert(PAGE.into(), page.replacen(WORKER_MARK, &format!("{SERVER_MARK}{WORKER_MARK}"), 1).into());
        Ok(Self(files))
    }

    pub(crate) fn response(&self, path: &str, takes_gzip: bool) -> Option<Response<Full<Bytes>>> {
        let path = if path.is_empty() { PAGE } else { path };
        let caching = if path.starts_with(CODE_FOLDER) { "max-age=31536000, immutable" } else { "no-store" };
        let mut response = Response::builder()
            .header(CONTENT_TYPE, media_type(path))
            .header(CACHE_CONTROL, caching)
            .header(VARY, "accept-encoding");
        let bytes = match self.0.get(path) {
            Some(plain) => plain.clone(),
            None if takes_gzip => {
                response = response.header(CONTENT_ENCODING, "gzip");
                self.0.get(&format!("{path}.gz"))?.clone()
            }
            None => inflated(self.0.get(&format!("{path}.gz"))?)?,
        };
        response.body(bytes.into()).ok()
    }
}

fn inflated(gzipped: &[u8]) -> Option<Bytes> {
    let mut plain = Vec::new();
    GzDecoder::new(gzipped).read_to_end(&mut plain).ok()?;
    Some(plain.into())
}

fn media_type(path: &str) -> HeaderValue {
    HeaderValue::from_static(match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript",
        Some("css") => "text/css",
        Some("wasm") => "application/wasm",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use flate2::Compression;
    use flate2::read::GzEncoder;
    use futures::FutureExt;
    use http_body_util::BodyExt;

    #[test]
    fn the_code_in_an_archive_is_compressed_only_for_those_who_take_that() {
        let mut gzipped = Vec::new();
        GzEncoder::new(&b"code"[..], Compression::fast()).read_to_end(&mut gzipped).unwrap();
        let mut archive = tar::Builder::new(Vec::new());
        for (path, bytes) in [(PAGE, WORKER_MARK.as_bytes()), ("app-1/start.js.gz", &gzipped)] {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            archive.append_data(&mut header, path, bytes).unwrap();
        }
        let site = Site::in_archive(archive.into_inner().unwrap().leak()).unwrap();
        for (takes_gzip, expected) in [(true, &gzipped[..]), (false, b"code")] {
            let response = site.response("app-1/start.js", takes_gzip).unwrap();
            assert_eq!(response.headers().contains_key(CONTENT_ENCODING), takes_gzip);
            assert_eq!(response.headers()[CONTENT_TYPE], "text/javascript");
            assert_eq!(response.collect().now_or_never().unwrap().unwrap().to_bytes(), expected);
        }
    }
}
