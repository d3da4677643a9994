use crate::names;
use rankline_trace::{Nanos, Trace};
use regex_lite::RegexBuilder;
use serde::{Deserialize, Serialize};
use std::ops::RangeInclusive;

/// Matching costs the size of the compiled pattern times the length of all names. This bounds that product.
const MOST_MATCHING_WORK: u64 = 1 << 33;
/// The size that a compiled pattern may have, in bytes, from a trace with very many names to one with few.
const PATTERN_SIZES: RangeInclusive<u64> = 1 << 12..=1 << 16;

/// Which calls the user is looking for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Search {
    pub text: String,
    pub is_regex: bool,
    /// Shorter calls do not match.
    pub at_least: Nanos,
}

/// What is wrong with a regular expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadPattern(String);

impl Search {
    pub fn is_active(&self) -> bool {
        !self.text.trim().is_empty() || self.at_least > 0
    }

    /// Tells for each procedure whether its name matches, in any letter case, as the trace has it or as it is shown.
    pub fn procedures(&self, trace: &Trace) -> Result<Vec<bool>, BadPattern> {
        if self.is_regex {
            return by_pattern(self.text.trim(), trace);
        }
        let text = self.text.trim().to_lowercase();
        Ok(trace.procedures().map(|(_, procedure)| names::contains(&procedure.name, &text)).collect())
    }
}

fn by_pattern(pattern: &str, trace: &Trace) -> Result<Vec<bool>, BadPattern> {
    let letters: u64 = trace.procedures().map(|(_, procedure)| procedure.name.len() as u64).sum();
    let size = (MOST_MATCHING_WORK / letters.max(1)).clamp(*PATTERN_SIZES.start(), *PATTERN_SIZES.end());
    let pattern = RegexBuilder::new(pattern).case_insensitive(true).size_limit(size as usize).build();
    let pattern = pattern.map_err(|error| BadPattern(error.to_string()))?;
    let matches = |name: &str| pattern.is_match(name) || pattern.is_match(&names::readable(name));
    Ok(trace.procedures().map(|(_, procedure)| matches(&procedure.name)).collect())
}
