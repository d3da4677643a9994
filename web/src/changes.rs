//! Following a memo whose value is not needed. A memo that nobody has read does not know its sources yet, so
//! `track` alone would never hear of a change.

use leptos::prelude::*;

/// Makes the running effect or view run again when the memo changes.
pub fn depend_on<T: Send + Sync + 'static>(memo: Memo<T>) {
    memo.with(|_| ());
}

/// Calls `action` after each change of the memo, for as long as the calling component lives.
pub fn on_change<T: Send + Sync + 'static>(memo: Memo<T>, action: impl Fn() + 'static) {
    Effect::watch(move || depend_on(memo), move |(), _, _| action(), false);
}
