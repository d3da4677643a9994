//! Bounds on what is asked of the server. `docs/hosting.md` states them.

use rankline_protocol::Query;
use rankline_protocol::messages::{Input, Request};
use rankline_protocol::questions::picture::Screen;
use std::time::Duration;

/// Bytes in the head of an HTTP request. Cookies of other servers on `localhost` count too.
pub const HEAD_BYTES: usize = 32 << 10;
/// The time that a connection may take to send such a head, and a page to say hello.
pub const HEAD_TIME: Duration = Duration::from_secs(10);
/// Connections that have not shown the secret. One more ends the oldest, so idle ones lock nobody out.
pub const STRANGERS: usize = 64;
/// Runs that are open or being listed, in all tabs together.
pub const ENGINES: usize = 16;
/// Runs of this size are read one at a time. A smaller one is read in a moment, and so does not wait.
pub const LARGE_RUN_BYTES: u64 = 64 << 20;
/// Bytes in one request of a page.
pub const REQUEST_BYTES: usize = 8 << 20;
/// Questions about one run that await their answer.
pub const QUESTIONS: usize = 256;
/// Device pixels along either side of a picture, and in all of it.
pub const PICTURE_SIDE: u32 = 16_384;
pub const PICTURE_PIXELS: u32 = 64 << 20;

/// Reads a page's request, or says why it is refused.
pub fn admit(bytes: &[u8]) -> Result<Request, String> {
    let request =
        postcard::from_bytes(bytes).map_err(|_| "The server cannot read this page's request. Reload the page.")?;
    match request {
        Request::Survey { input, .. } if input != Input::Served => {
            Err("The server reads only the paths that it was started with.".into())
        }
        request => Ok(request),
    }
}

/// Says why a query gets no answer, if it passes a limit.
pub fn check(query: &Query, under_way: usize) -> Result<(), String> {
    if under_way >= QUESTIONS {
        Err(format!("The server works on at most {QUESTIONS} questions about a run at once."))
    } else if query.screen().is_some_and(|screen| !can_draw(screen)) {
        let millions = PICTURE_PIXELS >> 20;
        Err(format!("The server draws pictures of 1 to {PICTURE_SIDE} pixels a side, and {millions} million in all."))
    } else {
        Ok(())
    }
}

fn can_draw(screen: Screen) -> bool {
    let sides = 1..=PICTURE_SIDE;
    // Browsers zoom from a quarter to five times, on screens of a density up to four.
    let is_real_density = (0.1..=32.0).contains(&screen.density);
    sides.contains(&screen.width)
        && sides.contains(&screen.height)
        && screen.width * screen.height <= PICTURE_PIXELS
        && is_real_density
}

#[cfg(test)]
mod tests {
    use super::*;
    use rankline_protocol::questions::OutlineQuestion;

    #[test]
    fn one_question_more_than_the_limit_is_refused() {
        let query = Query::from(OutlineQuestion);
        assert_eq!(check(&query, QUESTIONS - 1), Ok(()));
        assert!(check(&query, QUESTIONS).unwrap_err().contains("at most 256 questions"));
    }
}
