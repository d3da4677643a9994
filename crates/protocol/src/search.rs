use rankline_trace::{Nanos, Trace};
use regex_lite::RegexBuilder;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    pub text: String,
    pub is_regex: bool,
    /// Shorter calls do not match.
    pub at_least: Nanos,
}

impl Search {
    pub fn is_active(&self) -> bool {
        !self.text.is_empty() || self.at_least > 0
    }

    /// For each procedure, whether its name matches in any letter case; or what is wrong with the expression.
    pub fn procedures(&self, trace: &Trace) -> Result<Vec<bool>, String> {
        if self.is_regex {
            return by_pattern(&self.text, trace);
        }
        let text = self.text.to_lowercase();
        Ok(trace.procedures().map(|(_, procedure)| procedure.name.to_lowercase().contains(&text)).collect())
    }
}

#[inline(never)] // so that it can be left out of the first download
fn by_pattern(pattern: &str, trace: &Trace) -> Result<Vec<bool>, String> {
    // Matching costs the pattern's size times the length of all names.
    let letters: u64 = trace.procedures().map(|(_, procedure)| procedure.name.len() as u64).sum();
    let size = ((1 << 33) / letters.max(1)).clamp(1 << 12, 1 << 16) as usize;
    let pattern = RegexBuilder::new(pattern).case_insensitive(true).size_limit(size).build();
    let pattern = pattern.map_err(|error| error.to_string())?;
    Ok(trace.procedures().map(|(_, procedure)| pattern.is_match(&procedure.name)).collect())
}
