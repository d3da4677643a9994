//! Reads the field in which the user types the addresses of traces.

/// Divides a text into addresses. A space parts two if the first ends in a file's extension or the second starts with
/// a scheme. Any other space is part of a name.
pub fn typed_urls(text: &str) -> Vec<String> {
    let mut urls: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match urls.last_mut() {
            Some(url) if !has_extension(url) && !word.contains("://") => *url = format!("{url} {word}"),
            _ => urls.push(word.into()),
        }
    }
    urls
}

fn has_extension(url: &str) -> bool {
    let name = url.rsplit('/').next().unwrap_or(url);
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.starts_with(char::is_alphabetic))
}

#[test]
fn a_space_parts_addresses_only_after_a_whole_one() {
    assert_eq!(typed_urls(" runs/my v1.2 run.tar.gz "), ["runs/my v1.2 run.tar.gz"]);
    assert_eq!(typed_urls("a.0.trc  b 1.trc"), ["a.0.trc", "b 1.trc"]);
    assert_eq!(typed_urls("https://host/a https://host/b"), ["https://host/a", "https://host/b"]);
}
