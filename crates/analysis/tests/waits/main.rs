//! Waiting and its causes, on runs small enough to work out by hand.

mod causes;
mod clocks;
mod collectives;
mod point_to_point;
mod random_runs;
mod run;
