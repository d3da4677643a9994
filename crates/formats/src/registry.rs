use crate::format::Format;
use crate::{alog, chrome, clog, clog2, lam, otf2, paje, paraver, sddf, slog1, slog2, tau};

/// Every format that is read, in the order in which they are asked to recognise a file: magic numbers first.
pub(crate) const FORMATS: &[&dyn Format] = &[
    &lam::Lam,
    &otf2::Otf2,
    &clog2::Clog2,
    &slog2::Slog2,
    &slog1::Slog1,
    &clog::Clog,
    &sddf::Sddf,
    &paraver::Paraver,
    &paje::Paje,
    &chrome::Chrome,
    &alog::Alog,
    &tau::Tau,
];
