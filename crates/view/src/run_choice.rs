//! Which run to read, once the files have been sorted into runs.

use rankline_protocol::messages::Survey;

#[derive(Clone, Debug, PartialEq)]
pub enum Decision {
    /// Holds the run's place among the survey's runs.
    Read(usize),
    /// Several runs would do, so the user must choose.
    Ask,
    /// Holds the places, among the survey's unreadable runs, of those that the newest files belong to.
    Unreadable(Vec<usize>),
    /// The newest files belong to no run.
    Unused,
}

/// Decides among the runs to which the `newest` files belong, or among all runs if no file is new.
/// Those places are sorted. Among such runs, the one that the user or a link has asked for comes first.
pub fn decide(survey: &Survey, newest: &[u32]) -> Decision {
    let is_meant = |given: &[u32]| newest.is_empty() || given.iter().any(|place| newest.binary_search(place).is_ok());
    let meant: Vec<usize> = (0..survey.runs.len()).filter(|&run| is_meant(&survey.runs[run].given)).collect();
    if let Some(run) = survey.wanted.filter(|run| meant.contains(run)) {
        return Decision::Read(run);
    }
    let unreadable = (0..survey.unreadable.len()).filter(|&run| is_meant(&survey.unreadable[run].given));
    let unreadable: Vec<usize> = unreadable.collect();
    match meant[..] {
        [only] => Decision::Read(only),
        [_, _, ..] => Decision::Ask,
        [] if unreadable.is_empty() => Decision::Unused,
        [] => Decision::Unreadable(unreadable),
    }
}
