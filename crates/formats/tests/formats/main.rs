//! One test program for all formats, because each further one would be linked anew.

mod archives;
mod bringing;
mod opening;
mod packing;

// alog

// clog

// clog2

mod lam;

mod otf2;

// sddf

// slog1

// slog2

mod tau;
