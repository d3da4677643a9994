//! The timeline, judged by its pixels, shapes and answers.

mod arrows;
mod bands;
mod figure;
mod fixture;
mod layout;
mod marks;
mod pointing;
mod row_sums;
mod shares;
