//! A report on waiting, in a sentence or two that claim no more than the trace shows.

use crate::questions::waits::{Cause, Delay, WaitReport};
use crate::units;
use rankline_trace::Nanos;

/// A C++ signature would push the rest of the sentence out of sight.
const LONGEST_NAME: usize = 48;

impl WaitReport {
    pub fn diagnosis(&self) -> String {
        let doubt = match self.backward_messages {
            0 if self.has_early_exits => {
                "Clocks seem to disagree (ranks leave collectives before others enter), so these figures are unreliable. "
                    .into()
            }
            0 => String::new(),
            backward => format!(
                "Clocks disagree ({} of {} before {}), so these figures are unreliable. ",
                units::count(backward),
                units::counted(self.messages, "message") + if backward == 1 { " arrives" } else { " arrive" },
                if backward == 1 { "it leaves" } else { "they leave" },
            ),
        };
        match self.standing_out().next() {
            _ if self.is_excerpt => "This is an excerpt: it cannot tell who makes the others wait in the run.".into(),
            _ if self.time.total == 0 && self.has_evidence => "No time is spent in communication here.".into(),
            _ if !self.has_evidence => self.without_evidence(),
            Some(cause) => doubt + &self.naming(cause).replace("….", "…"),
            None => doubt + &self.naming_nobody().replace("….", "…"),
        }
    }

    fn without_evidence(&self) -> String {
        let lack = match self.messages {
            0 if self.time.total == 0 => "it has no messages or known collectives",
            0 => "it has no messages, and no collectives that can be paired",
            _ => "its messages lie in no call that is known to send or receive",
        };
        format!("This trace cannot tell who waits for whom: {lack}.")
    }

    fn naming(&self, cause: &Cause) -> String {
        let is_sure = self.is_reliable() && !matches!(cause.delay, Delay::Communicating(_));
        let mut name = shortened(&cause.name);
        if name.split(' ').next().is_some_and(|word| word.chars().all(char::is_alphabetic)) {
            name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        }
        let verb = if is_sure { "makes" } else { "seems to make" };
        let reason = match &cause.delay {
            Delay::In(procedure) => format!(": it spends longer in {}", shortened(procedure)),
            Delay::Communicating(call) => format!(": it spends longer in {}, perhaps waiting too", shortened(call)),
            Delay::OutsideProcedures => ": it spends longer outside the traced calls".into(),
            Delay::Unknown => String::new(),
        };
        let others = self.standing_out().skip(1);
        let others: String = others
            .map(|other| format!(" Another {} is due to {}.", units::duration(other.caused), shortened(&other.name)))
            .collect();
        let place = self.main_call().map(|call| format!(" Most waiting is in {call}.")).unwrap_or_default();
        format!("{name} {verb} the others wait {}{reason}.{others}{place}{}", self.amount(cause.caused), self.rest())
    }

    fn naming_nobody(&self) -> String {
        let place = self.main_call().map(|call| format!(", mostly in {call}")).unwrap_or_default();
        match self.time.all_waiting() {
            0 => format!("No rank stands out: no waiting was found.{}", self.rest()),
            waiting => format!("No rank stands out. Waiting takes {}{place}.{}", self.amount(waiting), self.rest()),
        }
    }

    /// Mentioned when it could change the picture.
    fn rest(&self) -> String {
        let unclassified = self.time.unclassified;
        if unclassified <= self.time.all_waiting() / 2 || self.share(unclassified) < 0.05 {
            return String::new();
        }
        let main = self.calls.iter().find(|(_, time)| time.unclassified > unclassified / 2);
        let place = main.map(|(name, _)| format!(", mostly in {},", shortened(name))).unwrap_or_default();
        format!(" {} of communication{place} could not be classified.", units::duration(unclassified))
    }

    fn main_call(&self) -> Option<String> {
        let (name, time) = self.calls.first()?;
        (time.all_waiting() > self.time.all_waiting() / 2).then(|| shortened(name))
    }

    fn amount(&self, time: Nanos) -> String {
        format!("{} ({} of all time)", units::duration(time), units::percent(self.share(time)))
    }
}

fn shortened(name: &str) -> String {
    let Some((end, _)) = name.char_indices().nth(LONGEST_NAME) else { return name.into() };
    let last_space = name[..end].rfind(' ').filter(|&space| space > end / 2);
    format!("{}…", &name[..last_space.unwrap_or(end)])
}
