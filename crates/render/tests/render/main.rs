//! The timeline, judged by its pixels, shapes and answers.

mod arrows;
mod figure;
mod fixture;
mod layout;
mod marks;
mod pointing;
mod shares;
