//! Brings hosted files into `Blob`s.

use crate::blob::{BlobSource, io_error};
use crate::{page, progress};
use rankline_formats::{Error, File, Result};
use std::rc::Rc;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::Response;

pub async fn fetch(url: &str) -> Result<File> {
    progress::begin("Fetching", 0);
    let failed = |error| Error::new(url, io_error(error));
    let response: Response = JsFuture::from(page::scope().fetch_with_str(url)).await.map_err(failed)?.unchecked_into();
    if !response.ok() {
        return Err(Error::new(url, format_args!("the server answered {}", response.status())));
    }
    let blob = JsFuture::from(response.blob().map_err(failed)?).await.map_err(failed)?;
    Ok(File::new(url, Rc::new(BlobSource(blob.unchecked_into()))))
}
