use leptos::prelude::*;

/// A timeline has this in its context if it is one of several, one above the other.
#[derive(Clone)]
pub struct Stacked {
    /// It says whose timeline this is, at the start of the toolbar.
    pub heading: ViewFn,
    /// The keys that work anywhere on the page are meant for this timeline.
    pub has_keys: Signal<bool>,
}
