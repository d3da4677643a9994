//! What the categories of the PyTorch profiler say about a call.

use rankline_trace::{Operation, Paradigm, Role};

/// Each step has this name, a `#` and its number.
pub(super) const STEP: &str = "ProfilerStep";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Category {
    /// An operator or a Python function.
    Operator,
    /// A range that the program names.
    Annotation,
    /// A call of CUDA or HIP.
    Runtime,
    Kernel,
    Copy,
    /// The copy of an annotation on a stream.
    StreamAnnotation,
    /// A synchronisation as it shows on a stream.
    StreamWait,
    Other,
}

impl Category {
    /// The names with capitals are those of PyTorch 1.
    pub fn of(category: &str) -> Self {
        match category {
            "cpu_op" | "python_function" | "Operator" => Self::Operator,
            "user_annotation" => Self::Annotation,
            "cuda_runtime" | "cuda_driver" | "Runtime" => Self::Runtime,
            "kernel" | "Kernel" => Self::Kernel,
            "gpu_memcpy" | "gpu_memset" | "Memcpy" | "Memset" => Self::Copy,
            "gpu_user_annotation" => Self::StreamAnnotation,
            "cuda_sync" => Self::StreamWait,
            _ => Self::Other,
        }
    }

    pub fn is_on_stream(self) -> bool {
        matches!(self, Self::Kernel | Self::Copy | Self::StreamAnnotation | Self::StreamWait)
    }

    /// The role of a procedure of this category, or `None` if its name must decide.
    pub fn role(self, name: &str) -> Option<Role> {
        let program = |operation| Role::new(Paradigm::Program, operation);
        let device = |operation| Role::new(Paradigm::Device, operation);
        let by_name = Role::of(name, "");
        Some(match self {
            _ if name == STEP => program(Operation::Step),
            Self::Other => return None,
            Self::Runtime if by_name.paradigm == Paradigm::Device => by_name,
            Self::Runtime => device(Operation::Work),
            // The profiler draws these in, across the stream's work.
            Self::StreamWait => Role::new(Paradigm::Tracer, Operation::Local),
            Self::Copy => device(Operation::Copy),
            Self::Kernel if by_name.is_collective() && by_name.paradigm == Paradigm::Messages => by_name,
            // Holistic Trace Analysis counts these as neither computation nor communication.
            Self::Kernel if ["Memcpy", "Memset", "dma", "Sync"].iter().any(|word| name.contains(word)) => {
                device(Operation::Copy)
            }
            Self::Kernel => device(Operation::Work),
            _ if name.starts_with("gloo:") => by_name,
            _ if name.starts_with("c10d::") => Role::new(Paradigm::Messages, Operation::Local),
            Self::Annotation | Self::StreamAnnotation => program(Operation::Annotation),
            Self::Operator => Role::WORK,
        })
    }
}
