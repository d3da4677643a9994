//! What PyTorch's events say of its communication.
//!
//! With NCCL a collective is a kernel, and the calls on the host only launch it. With gloo a `c10d::` call hands the
//! operation to one of its group's two worker threads, where it is a `gloo:` call. Sends and receives stay on the caller.

use super::categories::Category;
use super::event::Args;
use super::groups::{Group, Groups};
use super::header::Distributed;
use super::peers::{Peers, Transfer};
use super::thread::Thread;
use indexmap::IndexSet;
use rankline_trace::{
    Builder, Channel, Collective, Nanos, Operation, Pattern, Receipt, Role, Side, SyncEvent, TimeRange, TrackId,
};
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::collections::VecDeque;
use std::sync::Arc;

/// The numbers of work that is handed to a thread start here, far above those that CUDA gives to launches.
const FIRST_HANDOVER: u64 = 1 << 62;

/// A call among the threads of a file.
#[derive(Clone, Copy)]
struct Place {
    thread: u32,
    /// Its place among the thread's calls, in the file's order.
    call: usize,
    range: TimeRange,
}

/// What a call does, as far as its name says.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Send,
    Receive,
    /// Several sends and receives in one go.
    Batch,
    Broadcast,
    Reduce,
    Gather,
    Scatter,
    AllGather,
    AllToAll,
    Barrier,
    /// An all-reduce, as which gloo also runs a reduce-scatter, or an operation that is not known.
    AllReduce,
}

struct Kernel {
    place: Place,
    pattern: Pattern,
    kind: Option<Kind>,
    correlation: Option<u64>,
    /// Its place in `Communication::named_groups`.
    group: Option<usize>,
    number: Option<u32>,
    /// A rank within the group.
    peer: Option<usize>,
}

/// A `c10d::` call. Its inputs are known only if shapes were recorded.
struct Request {
    place: Place,
    kind: Kind,
    /// The root or the peer, as a rank within the group.
    partner: Option<u32>,
    tag: Option<u32>,
}

#[derive(Default)]
pub(super) struct Communication {
    kernels: Vec<Kernel>,
    /// The name and the list of ranks of each group that kernels name.
    named_groups: IndexSet<(String, String), FxBuildHasher>,
    nccl_ranges: Vec<(Place, Kind)>,
    requests: Vec<Request>,
    gloo_calls: Vec<(Place, Kind)>,
    /// The ranks of each group in which those calls may be made. It is empty if that is not known.
    gloo_groups: Vec<Arc<[u32]>>,
}

impl Communication {
    /// Looks at the call that has just been added to a thread.
    pub fn note(&mut self, number: u32, thread: &Thread, category: Category, name: &str, args: &Args<'_>) {
        let call = thread.calls.len() - 1;
        let place = Place { thread: number, call, range: thread.calls[call].range };
        if category == Category::Kernel {
            if name.contains("ccl")
                && let Operation::Collective(pattern) = Role::of(name, "").operation
            {
                self.note_kernel(place, pattern, args);
            }
        } else if let Some(operation) = name.strip_prefix("nccl:") {
            self.nccl_ranges.push((place, Kind::of(operation)));
        } else if let Some(operation) = name.strip_prefix("gloo:") {
            self.gloo_calls.push((place, Kind::of(operation)));
        } else if let Some(operation) = name.strip_prefix("c10d::") {
            self.requests.push(Request::new(place, Kind::of(operation), args));
        }
    }

    fn note_kernel(&mut self, place: Place, pattern: Pattern, args: &Args<'_>) {
        let text = |label| args.get(label).map(|value| value.text().into_owned());
        let group = text("Process Group Name").map(|name| (name, text("Process Group Ranks").unwrap_or_default()));
        self.kernels.push(Kernel {
            place,
            pattern,
            kind: text("Collective name").map(|name| Kind::of(&name)),
            correlation: args.number("correlation"),
            group: group.map(|group| self.named_groups.insert_full(group).0),
            number: args.number("Seq"),
            peer: args.number("Dst Rank").or(args.number("Src Rank")),
        });
    }

    /// Gives each collective its group and its records. The threads' calls must still be in the file's order.
    pub fn annotate(&mut self, threads: &mut [Thread], info: &Distributed, groups: &mut Groups, builder: &mut Builder) {
        self.nccl_ranges.sort_by_key(|(place, _)| (place.thread, place.range.start));
        self.requests.sort_by_key(|request| request.place.range.start);
        self.gloo_calls.sort_by_key(|(place, _)| place.range.start);
        if !self.kernels.is_empty() {
            self.find_kinds_by_launch(threads);
            self.annotate_kernels(threads, info, groups, builder);
        }
        if !self.gloo_calls.is_empty() {
            let gloo_groups = groups.using("gloo", info, builder);
            self.annotate_gloo(threads, &gloo_groups, builder);
            self.gloo_groups = match info.world_size {
                // Older versions list no groups, but two ranks can only send to each other.
                Some(2) if gloo_groups.is_empty() => vec![[0, 1].into()],
                _ => gloo_groups.into_iter().map(|group| group.ranks).collect(),
            };
        }
    }

    /// The last `nccl:` range of a thread that starts by a time.
    fn nccl_range_by(&self, thread: u32, time: Nanos) -> Option<&(Place, Kind)> {
        let count = self.nccl_ranges.partition_point(|(place, _)| (place.thread, place.range.start) <= (thread, time));
        self.nccl_ranges[..count].last().filter(|(place, _)| place.thread == thread)
    }

    /// A kernel that does not say what it does is launched within a range that does.
    fn find_kinds_by_launch(&mut self, threads: &[Thread]) {
        let mut kinds: FxHashMap<u64, Kind> = FxHashMap::default();
        for (number, thread) in threads.iter().enumerate().filter(|(_, thread)| !thread.is_stream) {
            for launch in &thread.correlated {
                let around = self.nccl_range_by(number as u32, launch.time);
                kinds.extend(around.filter(|it| it.0.range.contains(launch.time)).map(|it| (launch.number, it.1)));
            }
        }
        for kernel in &mut self.kernels {
            kernel.kind = kernel.kind.or_else(|| kinds.get(&kernel.correlation?).copied());
        }
    }

    fn annotate_kernels(&self, threads: &mut [Thread], info: &Distributed, groups: &mut Groups, builder: &mut Builder) {
        let named: Vec<Group> =
            self.named_groups.iter().map(|(name, ranks)| groups.named(name, ranks, info, builder)).collect();
        let own_groups = groups.using("nccl", info, builder);
        let only_group = own_groups.first().filter(|_| own_groups.len() == 1);
        for kernel in &self.kernels {
            let mut group = kernel.group.map(|index| &named[index]).or(only_group).cloned();
            let mut pattern = Some(kernel.pattern);
            let mut number = kernel.number;
            match kernel.kind {
                Some(Kind::Send | Kind::Receive | Kind::Batch) if kernel.pattern == Pattern::All => {
                    group = group.and_then(|group| kernel.pair_within(&group, info.rank?, groups, builder));
                    pattern = group.as_ref().map(|_| Pattern::Some);
                    // Sends and receives are numbered by each rank for itself.
                    number = None;
                }
                Some(Kind::Gather | Kind::Scatter) => pattern = Some(Pattern::Some),
                Some(Kind::Broadcast) => pattern = Some(Pattern::FromRoot),
                Some(Kind::Reduce) => pattern = Some(Pattern::ToRoot),
                _ => {}
            }
            let thread = &mut threads[kernel.place.thread as usize];
            thread.records.push((kernel.place.range.start, SyncEvent::CollectiveCall { pattern, number }));
            let collective = group.map(|group| Collective { communicator: group.communicator, root: None });
            thread.calls[kernel.place.call].note.collective = collective.map(|it| builder.collective(it));
        }
    }

    /// Ties each operation to the earliest request of its kind that is still open.
    fn annotate_gloo(&self, threads: &mut [Thread], groups: &[Group], builder: &mut Builder) {
        let mut open: FxHashMap<Kind, VecDeque<&Request>> = FxHashMap::default();
        for request in self.requests.iter().filter(|request| !self.goes_to_nccl(request)) {
            open.entry(request.kind).or_default().push_back(request);
        }
        let operations = || self.gloo_calls.iter().filter(|(_, kind)| !matches!(kind, Kind::Send | Kind::Receive));
        let workers = groups_of_workers(operations().map(|(place, _)| place.thread), threads, groups);
        if groups.len() > 1 && !workers.is_empty() {
            builder.remark_once("No gloo call names its process group, which was inferred from its worker thread");
        }
        for (work, &(place, kind)) in (FIRST_HANDOVER..).zip(operations()) {
            let queue = open.entry(kind).or_default();
            let is_made = queue.front().is_some_and(|request| request.place.range.start <= place.range.start);
            let request = if is_made { queue.pop_front() } else { None };
            if let Some(request) = request.filter(|request| request.place.thread != place.thread) {
                let caller = &mut threads[request.place.thread as usize];
                caller.records.push((request.place.range.start, SyncEvent::Launched { work }));
                let worker = &mut threads[place.thread as usize];
                worker.records.push((place.range.start, SyncEvent::WorkBegan { work }));
                worker.is_helper = true;
            }
            if let Some(group) = workers.get(&place.thread) {
                let root = request.and_then(|request| group.ranks.get(request.partner? as usize).copied());
                let collective = builder.collective(Collective { communicator: group.communicator, root });
                threads[place.thread as usize].calls[place.call].note.collective = Some(collective);
            }
        }
    }

    fn goes_to_nccl(&self, request: &Request) -> bool {
        let Place { thread, range, .. } = request.place;
        self.nccl_range_by(thread, range.end).is_some_and(|(inner, _)| range.encloses(inner.range))
    }

    /// Gives those of gloo's sends and receives whose peer is certain.
    pub fn give_messages(&self, rank: u32, tracks: &[Option<TrackId>], shift: Nanos, builder: &mut Builder) {
        let peers = Peers::new(rank, &self.gloo_groups, self.transfers().map(|(_, transfer)| transfer));
        let mut left_out = 0;
        for (place, transfer) in self.transfers() {
            let Some(track) = tracks[place.thread as usize] else { continue };
            let Some(peer) = peers.certain(transfer) else {
                left_out += 1;
                continue;
            };
            let range = place.range.shifted(shift);
            let Transfer { side, tag, .. } = transfer;
            if side == Side::Send {
                builder.send(track, range.start, Channel { from: rank, to: peer, tag, context: 0 }, None);
            } else {
                let channel = Channel { from: peer, to: rank, tag, context: 0 };
                builder.receive(track, range.end, channel, Receipt::default());
            }
        }
        if left_out > 0 {
            builder.warn(format!(
                "Sends and receives of rank {rank} that have no arrow, since gloo does not name the process group \
                 that tells their peer: {left_out}"
            ));
        }
    }

    /// Each send and receive of gloo whose request names a peer.
    fn transfers(&self) -> impl Iterator<Item = (Place, Transfer)> {
        const REQUESTS_TRIED: usize = 16;
        self.gloo_calls.iter().filter_map(|&(place, kind)| {
            let side = match kind {
                Kind::Send => Side::Send,
                Kind::Receive => Side::Receive,
                _ => return None,
            };
            let made = self.requests.partition_point(|request| request.place.range.start <= place.range.start);
            let mut latest = self.requests[..made].iter().rev().take(REQUESTS_TRIED);
            let request = latest.find(|request| request.kind == kind && request.place.thread == place.thread)?;
            let tag = request.tag.and_then(|tag| tag.try_into().ok());
            Some((place, Transfer { side, partner: request.partner?, tag }))
        })
    }
}

impl Kind {
    /// The layers spell an operation differently, as in `allreduce_`, `all_reduce` and `_reduce_scatter_base`.
    fn of(name: &str) -> Self {
        const STARTS: [(&str, Kind); 11] = [
            ("send", Kind::Send),
            ("recv", Kind::Receive),
            ("coalesced", Kind::Batch),
            ("broadcast", Kind::Broadcast),
            ("reducescatter", Kind::AllReduce),
            ("reduce", Kind::Reduce),
            ("gather", Kind::Gather),
            ("scatter", Kind::Scatter),
            ("allgather", Kind::AllGather),
            ("alltoall", Kind::AllToAll),
            ("barrier", Kind::Barrier),
        ];
        let letters = name.replace('_', "");
        STARTS.iter().find(|(start, _)| letters.starts_with(start)).map_or(Self::AllReduce, |&(_, kind)| kind)
    }
}

impl Request {
    fn new(place: Place, kind: Kind, args: &Args<'_>) -> Self {
        let inputs =
            args.get("Concrete Inputs").and_then(|list| serde_json::from_str::<Vec<String>>(&list.text()).ok());
        let input = |index: usize| inputs.as_ref()?.get(index)?.parse().ok();
        // These are places among the arguments of the operators.
        let (partner, tag) = match kind {
            Kind::Send | Kind::Receive => (input(3).and(input(2)), input(3)),
            Kind::Broadcast => (input(2), None),
            Kind::Reduce | Kind::Gather | Kind::Scatter => (input(3), None),
            _ => (None, None),
        };
        Self { place, kind, partner, tag }
    }
}

impl Kernel {
    /// The sender and the receiver of a send or a receive, as a group of two.
    fn pair_within(&self, group: &Group, rank: u32, groups: &mut Groups, builder: &mut Builder) -> Option<Group> {
        let peer = *group.ranks.get(self.peer?)?;
        let ranks = match self.kind? {
            Kind::Send => vec![rank, peer],
            Kind::Receive => vec![peer, rank],
            _ => return None,
        };
        Some(groups.get(format!("rank {} to rank {} in {}", ranks[0], ranks[1], group.name), ranks, builder))
    }
}

/// The group of each of gloo's worker threads; empty if that cannot be told.
///
/// A group starts its two workers when it is made, so their ids lie close together and rise from group to group.
fn groups_of_workers<'a>(
    workers: impl Iterator<Item = u32>,
    threads: &[Thread],
    groups: &'a [Group],
) -> FxHashMap<u32, &'a Group> {
    let mut workers: Vec<(u32, u32)> =
        workers.map(|place| (threads[place as usize].tid.parse().unwrap_or(0), place)).collect();
    workers.sort_unstable();
    workers.dedup();
    if let [only] = groups {
        return workers.iter().map(|&(_, place)| (place, only)).collect();
    }
    let Some(closest) = workers.windows(2).map(|pair| pair[1].0 - pair[0].0).min() else { return FxHashMap::default() };
    let teams: Vec<_> = workers.chunk_by(|one, next| next.0 - one.0 <= closest.saturating_mul(3)).collect();
    if teams.len() != groups.len() || teams.iter().any(|team| team.len() > 2) {
        return FxHashMap::default();
    }
    let members = teams.into_iter().zip(groups);
    members.flat_map(|(team, group)| team.iter().map(move |&(_, place)| (place, group))).collect()
}
