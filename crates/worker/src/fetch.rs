//! Brings hosted files into `Blob`s. A browser does not say why a request failed, so this finds out what it can.

use crate::blob::{BlobSource, BlobWriter};
use crate::{page, progress};
use js_sys::{Uint8Array, decode_uri_component};
use rankline_formats::{Error, File, Result};
use rankline_protocol::units;
use std::collections::BTreeSet;
use std::rc::Rc;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Blob, ReadableStreamDefaultReader, ReadableStreamReadResult, ReferrerPolicy, RequestCache, RequestCredentials,
    RequestInit, RequestMode, Response, Url,
};

/// A sample belongs to the site, so it is asked for as the page was, password and all.
pub async fn sample(url: &str) -> Result<File> {
    let blob = receive(url, &RequestInit::new(), "Fetching").await?;
    Ok(File::new(url.rsplit('/').next().unwrap_or(url), Rc::new(BlobSource(blob))))
}

pub async fn hosted(urls: &[String]) -> Result<Vec<File>> {
    let (mut files, mut paths) = (Vec::new(), BTreeSet::new());
    for (url, number) in urls.iter().zip(1..) {
        let activity = match urls.len() {
            1 => "Fetching".into(),
            count => format!("File {number} of {count}: fetching"),
        };
        // The user has been asked about other sites only if the URL names one, so this one may not redirect there.
        let mode = if is_own(url) { RequestMode::SameOrigin } else { RequestMode::Cors };
        let blob = receive(url, &anonymous(mode), &activity).await?;
        let mut path = path_of(url);
        if !paths.insert(path.clone()) {
            path = format!("{path} ({number})");
        }
        files.push(File::new(&path, Rc::new(BlobSource(blob))));
    }
    Ok(files)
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
    if !response.ok() {
        return Err(Error::new(url, refusal(response.status())));
    }
    let header = |name| response.headers().get(name).ok().flatten();
    let length = header("content-length").filter(|_| header("content-encoding").is_none());
    progress::begin(activity, length.and_then(|length| length.parse().ok()).unwrap_or(0));

    let no_room = |error| {
        Error::new(url, format_args!("the browser has no room for it ({error}). Download it and drop it here."))
    };
    let (mut writer, mut received) = (BlobWriter::default(), 0);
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
