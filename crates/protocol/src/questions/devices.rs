//! How the devices of each rank spend their time. The figures are defined as Holistic Trace Analysis defines them.

use crate::Scope;
use rankline_trace::Nanos;
use serde::{Deserialize, Serialize};

/// The answer has an entry for each rank whose streams work within the scope.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DevicesQuestion(pub Scope);

/// The time of all streams of one rank together, from the start of their first work to the end of their last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DeviceTime {
    pub rank: u32,
    pub name: String,
    pub span: Nanos,
    /// Some stream works.
    pub busy: Nanos,
    /// Some stream computes.
    pub compute: Nanos,
    /// Some stream communicates.
    pub communication: Nanos,
    /// One stream computes while another communicates.
    pub overlapped: Nanos,
}

impl DeviceTime {
    pub fn idle(&self) -> Nanos {
        self.span - self.busy
    }

    /// The device is busy, and does not compute.
    pub fn non_compute(&self) -> Nanos {
        self.busy - self.compute
    }

    pub fn exposed_communication(&self) -> Nanos {
        self.communication - self.overlapped
    }

    /// The device does nothing but copy or fill memory.
    pub fn exposed_copying(&self) -> Nanos {
        self.non_compute() - self.exposed_communication()
    }

    /// The part of the communication that computation hides, if there is any communication.
    pub fn overlap(&self) -> Option<f64> {
        (self.communication > 0).then(|| self.overlapped as f64 / self.communication as f64)
    }
}
