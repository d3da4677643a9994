//! What changed and why, in words that claim no more than the traces show.

use crate::comparison::{Comparison, Loss, Presence, Scaling};
use crate::run::RunFigures;
use rankline_protocol::questions::waits::Verdict;
use rankline_protocol::units::{self, shortened};
use rankline_trace::Nanos;

/// A sentence names so many procedures at most, and none whose change is less than this part of the largest.
const MOST_NAMED: usize = 3;
const LEAST_PART: f64 = 0.05;
/// A change of less than this part of the run time is not worth a word.
const NEGLIGIBLE: f64 = 0.001;
/// Within the noise, a procedure is still named if its change is this many times the noise.
const CLEAR_OF_NOISE: Nanos = 3;

impl Comparison {
    /// The sentence on the last run. It names that run if there are more than two.
    pub fn diagnosis(&self) -> String {
        self.sentences().pop().unwrap_or_default()
    }

    /// A sentence for each run but the baseline.
    pub fn sentences(&self) -> Vec<String> {
        let sentence = |run: usize| match self.runs().len() {
            2 => self.sentence(run),
            _ => format!("{}: {}", shortened(self.label(run)), self.sentence(run)),
        };
        (1..self.runs().len()).map(sentence).collect()
    }

    fn sentence(&self, run: usize) -> String {
        let words = if !self.shares_procedures(run) {
            self.nothing_shared(run)
        } else if self.has_other_size(run) {
            self.change_with_size(run)
        } else {
            self.change_in_time(run)
        };
        self.flaw(run).map(|flaw| flaw + " ").unwrap_or_default() + &words
    }

    /// Why the run times of a run and the baseline cannot be set against each other, if they cannot.
    pub fn flaw(&self, run: usize) -> Option<String> {
        let (place, flaw) = [run, 0].into_iter().find_map(|place| Some((place, self.runs()[place].flaw()?)))?;
        Some(format!("{} {flaw}, so the run times say nothing about speed.", shortened(self.label(place))))
    }

    fn nothing_shared(&self, run: usize) -> String {
        let before = units::duration(self.baseline().run_time());
        let after = units::duration(self.runs()[run].run_time());
        let baseline = shortened(self.label(0));
        let other = shortened(self.label(run));
        format!("{baseline} ({before}) and {other} ({after}) share no procedure, so there is nothing to compare.")
    }

    fn change_in_time(&self, run: usize) -> String {
        let lost = self.lost(run);
        let direction = if lost > 0 { "slower" } else { "faster" };
        let percent = self.slowdown(run).map(|part| format!(" ({})", signed_percent(part))).unwrap_or_default();
        let change = match lost {
            0 => "The run time is the same".into(),
            _ => format!("{} {direction}{percent}", units::rough_duration(lost.abs())),
        };
        match self.noise(run).filter(|&noise| lost != 0 && lost.abs() <= noise) {
            None => format!("{change}{}.", self.causes(run, 0)),
            Some(noise) => {
                let causes = self.causes(run, noise.saturating_mul(CLEAR_OF_NOISE));
                let link = if causes.is_empty() { "" } else { ", though time has moved" };
                format!(
                    "{change}, which is within the noise of the steps (±{}){link}{causes}.",
                    units::rough_duration(noise)
                )
            }
        }
    }

    fn change_with_size(&self, run: usize) -> String {
        let sizes = format!("on {} as on {}", self.size_in_words(run), units::count(self.count_beside(0, run).into()));
        let (Some(speedup), Some(efficiency)) = (self.speedup(run), self.efficiency(run)) else {
            return format!("There is no speed-up to give on {}.", self.size_in_words(run));
        };
        let speed = match self.scaling {
            Scaling::Strong => format!("{speedup:.2} times as fast {sizes} ({:.0}% efficiency)", 100.0 * efficiency),
            Scaling::Weak => {
                format!("{:.2} times as long {sizes} ({:.0}% weak efficiency)", 1.0 / efficiency, 100.0 * efficiency)
            }
        };
        let lost = self.lost(run);
        let amount = units::rough_duration(lost.abs());
        let loss = match lost {
            0 => "It scales perfectly".into(),
            1.. => format!("{amount} is lost against perfect scaling"),
            _ => format!("That is {amount} better than perfect scaling"),
        };
        format!("{speed}. {loss}{}.", self.causes(run, 0))
    }

    /// `8 ranks`, or `8 threads` where the runs differ only in those.
    pub fn size_in_words(&self, run: usize) -> String {
        let baseline = self.baseline();
        let figures = &self.runs()[run];
        let ranks_differ = self.runs().iter().any(|other| other.ranks != baseline.ranks);
        if ranks_differ && (figures.ranks != baseline.ranks || figures.threads == baseline.threads) {
            units::counted(figures.ranks.into(), "rank")
        } else {
            units::counted(figures.threads.into(), "thread")
        }
    }

    /// A run's ranks, or its threads if the `other` has as many ranks.
    fn count_beside(&self, run: usize, other: usize) -> u32 {
        let figures = &self.runs()[run];
        if figures.ranks == self.runs()[other].ranks { figures.threads } else { figures.ranks }
    }

    /// `: solve +0.45 s; check is new, +0.15 s`, or nothing if no procedure changed by more than `least`.
    /// What the named ones leave over is given too, so that the parts add up.
    fn causes(&self, run: usize, least: Nanos) -> String {
        let changes = self.largest_changes(run);
        let largest = changes.first().map_or(0, |loss| loss.time.abs());
        let negligible = (NEGLIGIBLE * self.runs()[run].run_time() as f64).max(LEAST_PART * largest as f64);
        let matters = |time: Nanos| time.abs() > least.max(negligible as Nanos);
        let named: Vec<&Loss> = changes.iter().take(MOST_NAMED).filter(|loss| matters(loss.time)).collect();
        if named.is_empty() {
            return String::new();
        }
        let mut parts: Vec<String> = named.iter().map(|loss| cause(loss)).collect();
        let rest = self.lost(run) - named.iter().map(|loss| loss.time).sum::<Nanos>();
        if matters(rest) {
            parts.push(format!("the rest {}", signed_duration(rest)));
        }
        format!(": {}", parts.join("; "))
    }

    /// What may make the comparison mean something else than it seems to.
    pub fn cautions(&self) -> Vec<String> {
        let mut cautions = Vec::new();
        for (place, run) in self.runs().iter().enumerate() {
            let label = shortened(self.label(place));
            let mut add = |words: String| cautions.push(format!("{label} {words}"));
            if !self.shares_procedures(place) {
                continue;
            }
            if !run.waits.is_reliable() {
                add("has clocks that disagree, so its critical path is unreliable.".into());
            } else if matches!(run.waits.verdict, Verdict::Unknown(_)) && run.threads > 1 && run.flaw().is_none() {
                add("cannot tell who waits for whom, so some waiting may be charged to the call that waits.".into());
            }
            if place > 0 {
                for words in differences_in_kind(self.baseline(), run) {
                    add(words);
                }
            }
        }
        cautions
    }
}

/// Each completes a sentence that begins with the run's label.
fn differences_in_kind(baseline: &RunFigures, run: &RunFigures) -> Vec<String> {
    let mut differences = Vec::new();
    let has_own = |run: &RunFigures| run.procedures.values().any(|procedure| procedure.is_own);
    let shares_own = run.procedures.iter().any(|(name, it)| it.is_own && baseline.procedures.contains_key(name));
    if (has_own(baseline) || has_own(run)) && !shares_own {
        differences.push("shares only calls of libraries with the baseline, so it may be another program.".into());
    }
    if run.about.format != baseline.about.format {
        differences.push("has another format than the baseline. Tracers differ in what they record and cost.".into());
    }
    let steps = run.steps.steps.len();
    let baseline_steps = baseline.steps.steps.len();
    if steps > 0 && baseline_steps > 0 && steps != baseline_steps {
        differences.push(format!("has {}, and the baseline {baseline_steps}.", units::counted(steps as u64, "step")));
    }
    let has_as_many_a_rank =
        u64::from(run.threads) * u64::from(baseline.ranks) == u64::from(baseline.threads) * u64::from(run.ranks);
    if run.ranks != baseline.ranks && !has_as_many_a_rank {
        differences.push(format!(
            "has {} in all, and the baseline {}. Efficiency and lost time go by ranks alone.",
            units::counted(run.threads.into(), "thread"),
            baseline.threads
        ));
    }
    differences
}

fn cause(loss: &Loss) -> String {
    let name = loss.procedure.map_or("time outside the traced calls".into(), shortened);
    let time = signed_duration(loss.time);
    match loss.presence {
        Presence::Alike => format!("{name} {time}"),
        Presence::New => format!("{name} is new, {time}"),
        Presence::Gone => format!("{name} is gone, {time}"),
    }
}

fn signed_duration(time: Nanos) -> String {
    format!("{}{}", if time < 0 { '-' } else { '+' }, units::rough_duration(time.abs()))
}

/// `+57%`, `-2.5%`.
fn signed_percent(fraction: f64) -> String {
    let percent = 100.0 * fraction;
    let decimals = match percent.abs() {
        10.0.. => 0,
        0.1.. => 1,
        _ => 2,
    };
    format!("{percent:+.decimals$}%")
}
