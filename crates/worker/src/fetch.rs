//! Brings hosted files into `Blob`s. A browser does not say why a request failed, so this finds out what it can.

use crate::blob::{BlobSource, BlobWriter};
use crate::{page, progress};
use async_trait::async_trait;
use js_sys::{Uint8Array, decode_uri_component, encode_uri_component};
use rankline_formats::{Error, File, Neighbours, Result, find_companions};
use rankline_protocol::units;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, ReadableStreamDefaultReader, ReadableStreamReadResult, ReferrerPolicy, RequestCache, RequestCredentials,
    RequestInit, RequestMode, RequestRedirect, Response, Url,
};

const IS_FOLDER: &str = "is a folder, and a URL must name a file. Pack the run with tar and give the URL of that, or \
                         give the URL of an OTF2 anchor such as traces.otf2.";

/// A sample belongs to the site, so it is asked for as the page was, password and all.
pub async fn sample(url: &str) -> Result<File> {
    let blob = receive(url, &RequestInit::new(), "Fetching").await?;
    Ok(File::new(url.rsplit('/').next().unwrap_or(url), Arc::new(BlobSource(blob))))
}

/// The files at some URLs, and after them the companions that they need.
pub async fn hosted(urls: &[String]) -> Result<Vec<File>> {
    let mut files = Vec::new();
    let mut paths = BTreeSet::new();
    for (url, number) in urls.iter().zip(1..) {
        let activity = match urls.len() {
            1 => "Fetching".into(),
            count => format!("File {number} of {count}: fetching"),
        };
        let blob = receive(url, &anonymous(mode_for(url)), &activity).await?;
        let mut path = path_of(url);
        if !paths.insert(path.clone()) {
            path = format!("{path} ({number})");
        }
        files.push(File::new(&path, Arc::new(BlobSource(blob))).named(true));
    }
    let companions = find_companions(&files, &Server { urls, files: &files, has_begun: Cell::new(false) }).await?;
    files.extend(companions);
    Ok(files)
}

/// Fetches companions from the folder of a URL that the user gave, and from nowhere else.
struct Server<'a> {
    urls: &'a [String],
    /// The file at each URL.
    files: &'a [File],
    has_begun: Cell<bool>,
}

#[async_trait(?Send)]
impl Neighbours for Server<'_> {
    /// Servers deny a missing file in many ways, so any refusal counts as that. The run's format then says what is missing.
    async fn open(&self, named: usize, path: &str) -> Result<Option<File>> {
        let Some(url) = url_beside(&self.urls[named], path) else { return Ok(None) };
        if !self.has_begun.replace(true) {
            progress::begin("Fetching the other files of the run", 0);
        }
        let options = anonymous(mode_for(&url));
        options.set_redirect(RequestRedirect::Error);
        let Some(response) = request(&url, &options).await.filter(Response::ok) else { return Ok(None) };
        let blob = read_body(&url, &response).await?;
        Ok(Some(File::new(&self.files[named].path_beside(path), Arc::new(BlobSource(blob)))))
    }

    fn list(&self, _named: usize, _folder: &str) -> Option<Vec<File>> {
        None
    }
}

/// Each part of the path is escaped, so it cannot name another origin or add a query.
fn url_beside(named: &str, path: &str) -> Option<String> {
    let parts: Vec<String> = path.split('/').map(|part| encode_uri_component(part).into()).collect();
    let folder = Url::new_with_base("./", named).ok()?.href();
    let url = Url::new_with_base(&parts.join("/"), &folder).ok()?.href();
    url.starts_with(&folder).then_some(url)
}

/// The user has been asked about other sites only if the URL names one, so one of this site may not redirect there.
fn mode_for(url: &str) -> RequestMode {
    if is_own(url) { RequestMode::SameOrigin } else { RequestMode::Cors }
}

fn is_own(url: &str) -> bool {
    Url::new(url).is_ok_and(|url| url.origin() == page::scope().origin())
}

fn path_of(url: &str) -> String {
    let path = Url::new(url).map(|url| url.pathname()).unwrap_or_default();
    let path = decode_uri_component(&path).map_or(path, String::from);
    Some(path.trim_matches('/')).filter(|path| !path.is_empty()).unwrap_or(url).into()
}

fn anonymous(mode: RequestMode) -> RequestInit {
    let options = RequestInit::new();
    options.set_mode(mode);
    options.set_credentials(RequestCredentials::Omit);
    options.set_referrer_policy(ReferrerPolicy::NoReferrer);
    // A trace is often written anew under the same name.
    options.set_cache(RequestCache::NoStore);
    options
}

async fn request(url: &str, options: &RequestInit) -> Option<Response> {
    JsFuture::from(page::scope().fetch_with_str_and_init(url, options)).await.ok().map(JsCast::unchecked_into)
}

async fn receive(url: &str, options: &RequestInit, activity: &str) -> Result<Blob> {
    progress::begin(activity, 0);
    let Some(response) = request(url, options).await else { return Err(Error::new(url, why_unanswered(url).await)) };
    if is_folder(&response) {
        return Err(Error::new(url, IS_FOLDER));
    }
    if !response.ok() {
        return Err(Error::new(url, refusal(response.status())));
    }
    let length = header(&response, "content-length").filter(|_| header(&response, "content-encoding").is_none());
    progress::begin(activity, length.and_then(|length| length.parse().ok()).unwrap_or(0));
    read_body(url, &response).await
}

fn header(response: &Response, name: &str) -> Option<String> {
    response.headers().get(name).ok().flatten()
}

/// A server redirects a folder's URL to one that ends in a slash, and there gives a listing or declines to.
fn is_folder(response: &Response) -> bool {
    let ends_in_slash = Url::new(&response.url()).is_ok_and(|url| url.pathname().ends_with('/'));
    let is_page = header(response, "content-type").is_some_and(|kind| kind.starts_with("text/html"));
    ends_in_slash && (response.ok() && is_page || matches!(response.status(), 403 | 404))
}

async fn read_body(url: &str, response: &Response) -> Result<Blob> {
    let no_room = |error| {
        Error::new(url, format_args!("the browser has no room for it ({error}). Download it and drop it here."))
    };
    let mut writer = BlobWriter::default();
    let mut received = 0;
    if let Some(body) = response.body() {
        let reader: ReadableStreamDefaultReader = body.get_reader().unchecked_into();
        loop {
            let read = JsFuture::from(reader.read()).await.map_err(|_| Error::new(url, broken_off(received)))?;
            let read: ReadableStreamReadResult = read.unchecked_into();
            if read.get_done() == Some(true) {
                break;
            }
            let bytes = read.get_value().unchecked_into::<Uint8Array>().to_vec();
            writer.append(&bytes).map_err(no_room)?;
            received += bytes.len() as u64;
            progress::advance(bytes.len() as u64);
        }
    }
    writer.into_blob().map_err(no_room)
}

/// A request whose answer the page may not read still shows whether there is one.
async fn why_unanswered(url: &str) -> &'static str {
    if is_own(url) {
        return "the server did not answer, or it redirects to another site. Check the network or your SSH tunnel, \
                or give the URL at which the file really is.";
    }
    let probe = anonymous(RequestMode::NoCors);
    probe.set_method("HEAD");
    match request(url, &probe).await {
        Some(_) => {
            "the server does not let other sites read this file (CORS). Download it and drop it here, serve Rankline \
             from the same server, or have that server send the header “Access-Control-Allow-Origin: *”."
        }
        None => "the server cannot be reached. Check the address, and the network or your SSH tunnel.",
    }
}

fn refusal(status: u16) -> String {
    let advice = match status {
        404 | 410 => "there is no such file. Check the address, or ask whether the file has moved",
        401 | 403 => "it wants a login, and Rankline sends no cookies or passwords. Download the file and drop it here",
        _ => "it could not send the file. Try again later, or download the file and drop it here",
    };
    format!("the server answered {status}: {advice}.")
}

fn broken_off(received: u64) -> String {
    format!(
        "the transfer broke off after {}. Try again, or download the file and drop it here.",
        units::bytes(received)
    )
}
