//! A report on waiting, in a sentence or two that claim no more than the trace shows.

use crate::questions::processes::ProcessNames;
use crate::questions::stopped::{Awaited, Stopped, StoppedRanks};
use crate::questions::waits::{Doubt, Finding, Shape, Verdict, WaitKind, WaitReport};
use crate::units::{self, shortened};
use rankline_trace::Nanos;

/// The groups of stopped ranks, and the ranks of a deadlock, that a sentence names.
const GROUPS_NAMED: usize = 2;
const CYCLE_NAMED: usize = 8;

impl WaitReport {
    pub fn diagnosis(&self) -> String {
        let verdict = match (&self.stopped, self.findings.first(), self.verdict) {
            (Some(stopped), ..) => return stopped.sentence(),
            (_, Some(finding), _) => self.sentence(finding),
            (.., Verdict::Unknown(doubt)) => self.explain(doubt),
            _ => self.variation.as_ref().map_or_else(|| self.all_clear(), |it| self.no_straggler(it)),
        };
        self.doubt_of_clocks() + &self.late_start() + &verdict
    }

    fn late_start(&self) -> String {
        let Some(late) = self.late_start else { return String::new() };
        format!(
            "Rank {} begins its first recorded step late, which costs about {} of waiting; the cause lies before the recording. ",
            late.rank,
            self.amount(late.caused)
        )
    }

    /// One finding, and what a fix would gain.
    pub fn sentence(&self, finding: &Finding) -> String {
        let place = finding
            .procedure
            .as_deref()
            .map_or("outside the traced calls".into(), |it| format!("in {}", shortened(it)));
        let is_sure = self.is_reliable() && !finding.is_inferred;
        let ending = if finding.is_plural { "" } else { "s" };
        let pronoun = if finding.is_plural { "they" } else { "it" };
        let verb = if is_sure { format!("make{ending}") } else { format!("seem{ending} to make") };
        let subject = capitalised(&finding.subject);
        let waiting = format!("wait {}{}", self.amount_after_startup(finding.caused), in_steps(&finding.steps));
        let cause = match finding.shape {
            Shape::Slower => format!("{subject} {verb} the others {waiting}: {pronoun} spend{ending} longer {place}."),
            Shape::Serial => format!("{subject} {verb} the others {waiting} for work {place} that they do not share."),
            Shape::InTurn => {
                format!("{subject} {verb} the others {waiting}: a different one spends longer {place} each time.")
            }
            Shape::OneAtATime => {
                format!("{subject} {verb} each other {waiting}: they do their work {place} one at a time.")
            }
        };
        let basis =
            if finding.is_inferred { " This is inferred from the imbalance; the waiting is not recorded." } else { "" };
        format!("{cause}{basis} {}", self.gain(finding)).replace("….", "…")
    }

    fn gain(&self, finding: &Finding) -> String {
        const NEGLIGIBLE: f64 = 0.005;
        let part = finding.gain as f64 / self.range.length().max(1) as f64;
        let after_startup = self.range.end - self.startup.map_or(self.range.start, |startup| startup.end);
        let percent = if part < 0.01 { "under 1%".into() } else { format!("{:.0}%", 100.0 * part) };
        let amount = format!("{} ({percent})", units::rough_duration(finding.gain));
        let saving = match finding.shape {
            _ if finding.gain as f64 <= NEGLIGIBLE * after_startup as f64 => {
                return "Mending only this would not shorten the run.".into();
            }
            Shape::Serial => format!("Sharing or overlapping it would save up to {amount}"),
            Shape::OneAtATime => format!("Overlapping it would save up to {amount}"),
            Shape::Slower | Shape::InTurn => format!("Balancing it would save about {amount}"),
        };
        match finding.gain_if_moved.map(units::rough_duration) {
            Some(less) => format!("{saving}, or at most {less} if the work is only moved."),
            None => format!("{saving}."),
        }
    }

    fn no_straggler(&self, variation: &Finding) -> String {
        format!("No rank is a straggler. {}", self.sentence(variation))
    }

    fn all_clear(&self) -> String {
        let waiting = self.time.all_waiting();
        let transfer = match self.time.transfer() {
            time if self.share(time) >= 0.2 => format!(" Communication itself takes {}.", self.amount(time)),
            _ => String::new(),
        };
        if waiting == 0 {
            return format!("The work is balanced: no waiting was found.{transfer}");
        }
        let is_most = |time: Nanos| time > waiting / 2;
        let main_call = self.calls.first().filter(|(_, time)| is_most(time.all_waiting()));
        let place = match main_call.and_then(|(name, _)| name.as_deref()) {
            _ if self.startup.is_some_and(|startup| is_most(startup.waiting)) => ", mostly during start-up".into(),
            _ if is_most(self.time.of(WaitKind::Device)) => ", mostly of the host for its device".into(),
            _ if is_most(self.due_to_overhead) => ", mostly for transfers and the library's own work".into(),
            Some(call) => format!(", mostly in {}", shortened(call)),
            None => String::new(),
        };
        let waiting = self.amount(waiting);
        format!("The work is balanced: no procedure holds others up much. Waiting takes {waiting}{place}.{transfer}")
            .replace("….", "…")
    }

    fn explain(&self, doubt: Doubt) -> String {
        let lack = match doubt {
            Doubt::Excerpt => return "This is an excerpt: it cannot tell who makes the others wait in the run.".into(),
            Doubt::NoCalls => "it has no calls".into(),
            Doubt::OneThread => return "This trace has one thread, so there is nobody to wait for.".into(),
            Doubt::Clocks => return "No delay shows on these clocks, but they could hide one.".into(),
            Doubt::MissingRanks(count) => {
                format!("it lacks {} of the run. Open the files of all ranks together", units::counted(count.into(), "rank"))
            }
            Doubt::UntracedRanks(count) => {
                format!("it has no calls of {} of the run. Record all ranks", units::counted(count.into(), "rank"))
            }
            Doubt::IdleThreads => {
                "its threads idle or block, and it does not say for which task or thread. That time is listed as unclassified".into()
            }
            Doubt::Stopped => "the run did not end".into(),
            Doubt::NoSynchronisation => {
                "it has no messages, collectives or barriers that can be paired. Record the calls of MPI and OpenMP too".into()
            }
            Doubt::MessagesOutsideCalls => {
                "its messages lie in no call that is known to send or receive. Record the library's calls too".into()
            }
            Doubt::Unclassified(time) => {
                let main = self.calls.iter().find(|(_, call)| call.unclassified > time / 2);
                let place = main.and_then(|(name, _)| Some(format!(", mostly in {},", shortened(name.as_deref()?))));
                let advice = "Record messages and communicators too, as Score-P does";
                format!("{} of communication{} has no known partner. {advice}", self.amount(time), place.unwrap_or_default())
            }
            Doubt::ThreadsApart => "many threads show no synchronisation. Record OpenMP's or the threads' calls too".into(),
            Doubt::RareSynchronisation => {
                "it shows no synchronisation for most of the run, so waiting could hide in the program's own procedures. \
                 Record all calls that communicate, or finer procedures"
                    .into()
            }
        };
        format!("This trace cannot tell who waits for whom: {lack}.")
    }

    fn doubt_of_clocks(&self) -> String {
        let proof = match self.backward_messages {
            _ if self.is_reliable() => return String::new(),
            0 => "calls end before their partners have begun".into(),
            1 => format!("1 of {} arrives before it leaves", units::counted(self.messages, "message")),
            count => format!(
                "{} of {} arrive before they leave",
                units::count(count),
                units::counted(self.messages, "message")
            ),
        };
        format!("Clocks disagree ({proof}), so these figures are unreliable. ")
    }

    /// Where start-up takes most of the time, a share of all time would hide how much a finding matters.
    fn amount_after_startup(&self, time: Nanos) -> String {
        let Some(startup) = self.startup.filter(|startup| startup.all_time > self.all_time / 2) else {
            return self.amount(time);
        };
        let part = time as f64 / (self.all_time - startup.all_time).max(1) as f64;
        format!("{} ({} of the time after start-up)", units::duration(time), units::percent(part))
    }

    fn amount(&self, time: Nanos) -> String {
        format!("{} ({} of all time)", units::duration(time), units::percent(self.share(time)))
    }
}

impl Stopped {
    pub fn sentence(&self) -> String {
        let opening = match self.cycle.as_slice() {
            [] => "The run hung or was killed, or its trace is cut short.".into(),
            &[only] => format!("The run is deadlocked: {} waits for itself.", self.names_of(only).spell(&[only])),
            cycle => {
                let mut ranks: Vec<String> =
                    cycle.iter().take(CYCLE_NAMED).map(|&rank| self.names_of(rank).bare(rank)).collect();
                ranks.extend((cycle.len() > CYCLE_NAMED).then(|| "…".into()));
                format!(
                    "The run is deadlocked: {} wait for each other in a circle ({} → {}).",
                    if units::is_rank(cycle[0]) { "ranks" } else { "processes" },
                    ranks.join(" → "),
                    ranks[0]
                )
            }
        };
        let groups: String =
            self.groups.iter().take(GROUPS_NAMED).map(|group| format!(" {}", group.sentence())).collect();
        let others = || self.groups.iter().skip(GROUPS_NAMED).flat_map(|group| &group.ranks);
        let rest = match others().count() as u64 {
            0 => String::new(),
            count if others().all(|&rank| units::is_rank(rank)) => {
                format!(" {} ended elsewhere.", units::counted(count, "more rank"))
            }
            count => format!(" {} more ended elsewhere.", units::count(count)),
        };
        opening + &groups + &rest
    }

    fn names_of(&self, process: u32) -> ProcessNames {
        let group = self.groups.iter().find(|group| group.ranks.contains(&process));
        group.map(|group| group.names.clone()).unwrap_or_default()
    }
}

impl StoppedRanks {
    pub fn sentence(&self) -> String {
        let ranks = capitalised(&shortened(&self.names.spell(&self.ranks)));
        let procedure = shortened(&self.procedure);
        let since = units::duration(self.since);
        let is_one = self.ranks.len() == 1;
        if !self.is_open {
            return format!(
                "{ranks} {} last seen leaving {procedure} at {since}.",
                if is_one { "was" } else { "were" }
            );
        }
        let awaited = self.awaited_in_words().map(|whom| format!(", waiting for {whom}")).unwrap_or_default();
        format!("{ranks} {} been in {procedure} since {since}{awaited}.", if is_one { "has" } else { "have" })
    }

    /// `None` if the trace does not say.
    pub fn awaited_in_words(&self) -> Option<String> {
        match &self.awaited {
            Awaited::Ranks(ranks) if ranks.is_empty() => None,
            Awaited::Ranks(ranks) => Some(shortened(&self.names.spell(ranks))),
            Awaited::Next => Some("the next rank".into()),
            Awaited::Previous => Some("the previous rank".into()),
        }
    }
}

fn in_steps(steps: &[u32]) -> String {
    match steps {
        [] => String::new(),
        [only] => format!(" in step {only}"),
        [earlier @ .., last] => {
            let earlier: Vec<String> = earlier.iter().map(u32::to_string).collect();
            format!(" in steps {} and {last}", earlier.join(", "))
        }
    }
}

fn capitalised(words: &str) -> String {
    let mut words = words.to_owned();
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}
