//! One test program for all formats, because each further one would be linked anew.

mod opening;

// alog

// clog

// clog2

mod lam;

// otf2

// sddf

// slog1

// slog2

// tau
