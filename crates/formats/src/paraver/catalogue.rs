//! Turns the types and values of one trace into meanings, procedures and counters.

use super::header::Header;
use super::labels::Labels;
use super::meanings::{COMPSS_RUNTIME, CallType, MPI_IO, MPI_POINT_TO_POINT, Meaning};
use rankline_trace::{Builder, Counter, CounterId, Paradigm, ProcedureId};
use rustc_hash::FxHashMap;

const FLAT: CallType = CallType::Own { is_stacked: false };
const STACKED: CallType = CallType::Own { is_stacked: true };

/// ovni and Nanos6 set many types side by side, of which only these nest.
const CALLS_OF_OVNI: [(i64, CallType); 4] = [(25, CallType::Mpi), (11, FLAT), (36, FLAT), (51, FLAT)];
const CALLS_OF_NANOS6: [(i64, CallType); 2] = [(6_400_013, FLAT), (9_200_011, STACKED)];

/// The values of MPI's commonest calls, which are the same in every version of Extrae.
const MPI_CALLS: [(i64, &str); 16] = [
    (1, "MPI_Send"),
    (2, "MPI_Recv"),
    (3, "MPI_Isend"),
    (4, "MPI_Irecv"),
    (5, "MPI_Wait"),
    (6, "MPI_Waitall"),
    (7, "MPI_Bcast"),
    (8, "MPI_Barrier"),
    (9, "MPI_Reduce"),
    (10, "MPI_Allreduce"),
    (19, "MPI_Comm_rank"),
    (20, "MPI_Comm_size"),
    (22, "MPI_Comm_dup"),
    (31, "MPI_Init"),
    (32, "MPI_Finalize"),
    (41, "MPI_Sendrecv"),
];

pub(super) struct Catalogue<'a> {
    pub labels: &'a Labels,
    /// The types of the program or its runtime that are calls.
    own_calls: FxHashMap<i64, CallType>,
    /// What the other types of the program or its runtime mean.
    own_others: Meaning,
    /// By type and value.
    procedures: FxHashMap<(i64, i64), ProcedureId>,
    /// How many procedures the builder has. Two types may give one name, and the first decides its role.
    procedure_count: usize,
}

impl<'a> Catalogue<'a> {
    pub fn new(header: &Header, labels: &'a Labels) -> Self {
        let of_nanos6 = CALLS_OF_NANOS6.into_iter().filter(|&(kind, _)| labels.of_type(kind).is_some());
        let mut own_calls: FxHashMap<i64, CallType> = match header.is_from_ovni() {
            true => CALLS_OF_OVNI.into_iter().collect(),
            false => of_nanos6.collect(),
        };
        let mut own_others = Meaning::Ignored;
        if own_calls.is_empty() {
            own_calls.extend(labels.types().filter_map(|kind| Some((kind, own_call_type(labels, kind)?))));
            own_others = Meaning::Instant;
        }
        Self { labels, own_calls, own_others, procedures: FxHashMap::default(), procedure_count: 0 }
    }

    #[inline]
    pub fn meaning(&self, kind: i64) -> Meaning {
        let own = || self.own_calls.get(&kind).map_or(self.own_others, |&call_type| Meaning::Call(call_type));
        Meaning::of_reserved(kind).unwrap_or_else(own)
    }

    pub fn has_calls(&self) -> bool {
        !self.procedures.is_empty()
    }

    #[inline]
    pub fn procedure(&mut self, kind: i64, value: i64, call_type: CallType, builder: &mut Builder) -> ProcedureId {
        match self.procedures.get(&(kind, value)) {
            Some(&known) => known,
            None => self.define_procedure(kind, value, call_type, builder),
        }
    }

    /// The name is the label without the description that follows it in brackets.
    pub fn counter(&self, kind: i64, builder: &mut Builder) -> CounterId {
        let label = self.type_name(kind);
        let end = [" [", " ("].iter().filter_map(|bracket| label.find(bracket)).min().unwrap_or(label.len());
        let name = label[..end].trim_end().to_owned();
        builder.counter(Counter { name, scope: String::new(), unit: String::new(), accumulates: true })
    }

    pub fn type_name(&self, kind: i64) -> String {
        self.labels.of_type(kind).map_or_else(|| format!("Type {kind}"), str::to_owned)
    }

    #[cold]
    fn define_procedure(&mut self, kind: i64, value: i64, call_type: CallType, builder: &mut Builder) -> ProcedureId {
        let name = self.procedure_name(kind, value, call_type);
        let role = call_type.role(value, &name);
        let group = match role.paradigm {
            Paradigm::Mpi => "MPI".to_owned(),
            Paradigm::OpenMp => "OpenMP".to_owned(),
            _ => self.type_name(kind),
        };
        let procedure = builder.procedure(&name, &group);
        if procedure.index() >= self.procedure_count {
            builder.role(procedure, role);
            self.procedure_count = procedure.index() + 1;
        }
        self.procedures.insert((kind, value), procedure);
        procedure
    }

    fn procedure_name(&self, kind: i64, value: i64, call_type: CallType) -> String {
        match self.labels.of_value(kind, value).or_else(|| mpi_name(kind, value)) {
            _ if call_type.is_named_by_type() => self.type_name(kind),
            Some("Begin") => self.type_name(kind),
            Some(label) => unshortened(label).to_owned(),
            None => format!("{} {value}", self.type_name(kind)),
        }
    }
}

/// Extrae's interface for naming a program's own values labels 0 as `End`.
fn own_call_type(labels: &Labels, kind: i64) -> Option<CallType> {
    let label = labels.of_type(kind).unwrap_or("");
    let has_ends = labels.of_value(kind, 0) == Some("End") && labels.value_count(kind) > 1;
    has_ends.then(|| match kind {
        COMPSS_RUNTIME => CallType::Compss,
        _ => CallType::Own { is_stacked: label.contains("NVTX") || label.contains("NCCL") },
    })
}

fn mpi_name(kind: i64, value: i64) -> Option<&'static str> {
    let known = MPI_CALLS.iter().find(|&&(number, _)| number == value);
    known.filter(|_| (MPI_POINT_TO_POINT..=MPI_IO).contains(&kind)).map(|&(_, name)| name)
}

/// Extrae shortens a long name and gives it whole in brackets, as in `relax_ja..omp_fn.0 [relax_jacobi._omp_fn.0]`.
pub(super) fn unshortened(label: &str) -> &str {
    let parts = label.strip_suffix(']').and_then(|rest| rest.split_once(" ["));
    parts.filter(|(short, _)| short.contains("..")).map_or(label, |(_, whole)| whole)
}
