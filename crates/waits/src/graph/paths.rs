//! What each call path means for waiting, which depends on its callers and callees as well as on its procedure.

use rankline_trace::{
    Nanos, Operation, Paradigm, PathId, Pattern, ProcedureId, Role, TimeRange, Totals, Trace, TrackId,
};

/// What a track spends time in: a procedure, or `None` for the time outside any.
pub type Activity = Option<ProcedureId>;

#[derive(Clone, Copy, Debug)]
struct PathRole {
    role: Role,
    /// The library call that the path is a part of, or else the path itself.
    owner: PathId,
    activity: Activity,
    /// It calls nothing that works or may wait.
    is_leaf: bool,
}

#[derive(Debug)]
pub struct PathRoles(Vec<PathRole>);

/// What is known of a path's callees.
#[derive(Clone, Copy, Default)]
struct Callees {
    /// Some call at any depth has a rule for its waiting between processes.
    has_rule: bool,
    has_barrier: bool,
    has_critical_body: bool,
    has_more_than_local: bool,
}

impl PathRoles {
    pub fn new(trace: &Trace) -> Self {
        let callees = callees(trace);
        let root = PathRole { role: Role::WORK, owner: PathId::ROOT, activity: None, is_leaf: false };
        let mut roles = vec![root];
        for path in trace.paths.ids() {
            let caller = roles[trace.paths.parent(path).index()];
            let callees = callees[path.index()];
            let role = role_with(trace.procedure_at(path).role, callees);
            // Tools nest calls, such as the sends within a collective or the driver's call within the runtime's.
            let outer = roles[caller.owner.index()].role;
            let repeats_caller =
                role == outer && matches!(role.operation, Operation::ThreadBarrier | Operation::AwaitDevice);
            let is_nested = has_rule(outer) || repeats_caller;
            let is_wrapper = role == Role::new(Paradigm::Tracer, Operation::Work);
            roles.push(match is_nested {
                true => PathRole { role: Role::WORK, is_leaf: false, ..caller },
                false => PathRole {
                    role,
                    owner: path,
                    activity: (!is_wrapper).then(|| trace.paths.procedure(path)),
                    is_leaf: !callees.has_more_than_local && !is_wrapper,
                },
            });
        }
        Self(roles)
    }

    /// The path's own role. One that is a part of another call has none, and gives [`Role::WORK`].
    pub fn role(&self, path: PathId) -> Role {
        self.0[path.index()].role
    }

    /// The path to which this one's time counts.
    pub fn owner(&self, path: PathId) -> PathId {
        self.0[path.index()].owner
    }

    pub fn activity(&self, path: PathId) -> Activity {
        self.0[path.index()].activity
    }

    /// Whether time in this path is communication or synchronisation.
    pub fn communicates(&self, path: PathId) -> bool {
        self.role(self.owner(path)).communicates()
    }

    /// Whether time in this path needs no other track, so that it can be the cause of waiting.
    pub fn can_be_blamed(&self, path: PathId) -> bool {
        let role = self.role(self.owner(path));
        !role.communicates() || matches!(role.operation, Operation::Local | Operation::Launch | Operation::Copy)
    }

    /// The same on a stream, where time in an annotation is idle.
    pub fn works_on_stream(&self, path: PathId) -> bool {
        let role = self.role(self.owner(path));
        role.occupies_device() && !role.is_between_processes()
    }

    /// Whether the path is work that calls no further procedures.
    pub fn is_leaf_work(&self, path: PathId) -> bool {
        self.0[path.index()].is_leaf && !self.communicates(path)
    }

    /// A flag for each path, for [`Intervals::of_paths`](rankline_trace::Intervals::of_paths).
    pub fn select(&self, is_wanted: impl Fn(PathId) -> bool) -> Vec<bool> {
        (0..self.0.len() as u32).map(|path| is_wanted(PathId(path))).collect()
    }

    /// The flags of the paths whose role is wanted; `None` if there is no such path.
    pub fn select_roles(&self, is_wanted: impl Fn(Role) -> bool) -> Option<Vec<bool>> {
        Some(self.select(|path| is_wanted(self.role(path)))).filter(|flags| flags.contains(&true))
    }

    /// A call path for people, such as `main › solve › MPI_Wait`; `None` for the root.
    pub fn spell(trace: &Trace, path: PathId) -> Option<String> {
        const INNERMOST_SHOWN: usize = 12;
        let mut names: Vec<&str> = Vec::new();
        names.extend(
            trace.paths.ancestry(path).take(INNERMOST_SHOWN).map(|path| trace.procedure_at(path).name.as_str()),
        );
        if trace.paths.depth(path) as usize > INNERMOST_SHOWN {
            names.push("…");
        }
        names.reverse();
        (path != PathId::ROOT).then(|| names.join(" › "))
    }

    /// Divides a range of a track among the paths that are innermost in it, the root included. `visit` is given a
    /// path, a part of its time that may be negative, and a number of calls. `totals` is working space.
    pub fn divide(
        trace: &Trace,
        track: TrackId,
        range: TimeRange,
        totals: &mut Totals,
        mut visit: impl FnMut(PathId, Nanos, u64),
    ) {
        totals.clear();
        trace.track(track).calls.add_totals(range, totals);
        visit(PathId::ROOT, range.length(), 0);
        for (path, total) in totals.iter() {
            visit(path, total.inclusive, total.calls);
            visit(trace.paths.parent(path), -total.inclusive, 0);
        }
    }
}

fn has_rule(role: Role) -> bool {
    role.is_between_processes() && !matches!(role.operation, Operation::Other | Operation::Local)
}

fn callees(trace: &Trace) -> Vec<Callees> {
    let mut all = vec![Callees::default(); trace.paths.count()];
    for path in trace.paths.ids().rev() {
        let role = trace.procedure_at(path).role;
        let below = all[path.index()];
        let caller = &mut all[trace.paths.parent(path).index()];
        caller.has_rule |= below.has_rule || has_rule(role);
        caller.has_barrier |= role == Role::mpi(Operation::Collective(Pattern::All));
        caller.has_critical_body |= role.operation == Operation::CriticalBody;
        caller.has_more_than_local |= role.operation != Operation::Local;
    }
    all
}

/// A procedure's role, as its callees change it.
fn role_with(role: Role, callees: Callees) -> Role {
    match role.operation {
        // A `send` or `recv` that makes such calls itself is the program's own wrapper around them.
        Operation::Send | Operation::Receive if role.paradigm == Paradigm::Messages && callees.has_rule => Role::WORK,
        // TAU can put a barrier into every collective, which then makes each member wait for all.
        Operation::Collective(_) if callees.has_barrier => Role::mpi(Operation::Collective(Pattern::All)),
        // With no region for its body, a critical section's own time is work once its wait is over.
        Operation::Critical if !callees.has_critical_body => Role::new(role.paradigm, Operation::CriticalBody),
        _ => role,
    }
}
