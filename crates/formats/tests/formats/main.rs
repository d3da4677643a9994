//! One test program for all formats, because each further one would be linked anew.

mod archives;
mod bringing;
mod fingerprint;
mod limits;
mod opening;
mod packing;

mod lam;
mod mpe;
mod otf2;
mod sddf;
mod tau;
