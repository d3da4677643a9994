//! From the waits of a range to the report on it: the figures, the findings, and whether there is evidence for them.

mod blame;
mod comparison;
mod efficiency;
mod evidence;
mod findings;
mod imbalance;
mod instances;
mod report;
mod sample;
mod stopped;
mod subject;
mod times;
mod untraced;

pub(crate) use instances::waits_in_call;
pub(crate) use report::Judge;
pub(crate) use stopped::stopped;
