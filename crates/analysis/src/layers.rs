//! Which procedures get a colour of their own in a stacked chart.

use rankline_protocol::Colouring;
use rankline_protocol::questions::Layer;
use rankline_trace::{Procedure, ProcedureId, Rgb, Trace};

/// The procedures that compute, or those that communicate.
struct Family {
    first_layer: u32,
    /// This many of the costliest have a layer each, and the rest share one more.
    named: u32,
    rest_label: &'static str,
    rest_colour: Rgb,
}

const COMPUTATION: Family =
    Family { first_layer: 0, named: 14, rest_label: "other computation", rest_colour: Rgb::hex(0x8794a3) };
const COMMUNICATION: Family = Family {
    first_layer: COMPUTATION.named + 1,
    named: 10,
    rest_label: "other communication",
    rest_colour: Rgb::hex(0xc2a999),
};
const LAYERS: usize = (COMMUNICATION.first_layer + COMMUNICATION.named + 1) as usize;

fn family(procedure: &Procedure) -> &'static Family {
    if procedure.role.communicates() { &COMMUNICATION } else { &COMPUTATION }
}

/// Values by layer and bar. Computation lies below communication, and in each the costliest is lowest.
pub(crate) struct Layers {
    /// The layer of each procedure.
    layer_of: Vec<u8>,
    values: Vec<Vec<f64>>,
}

impl Layers {
    pub fn new(trace: &Trace, bars: usize) -> Self {
        let layer_of = trace.procedures().map(|(_, procedure)| {
            let family = family(procedure);
            (family.first_layer + procedure.prominence.min(family.named)) as u8
        });
        Self { layer_of: layer_of.collect(), values: vec![vec![0.0; bars]; LAYERS] }
    }

    /// The bars of the procedure's layer.
    #[inline]
    pub fn of(&mut self, procedure: ProcedureId) -> &mut [f64] {
        &mut self.values[usize::from(self.layer_of[procedure.index()])]
    }

    /// The layers that have any time, each with its label and colour.
    pub fn finish(self, trace: &Trace, colouring: &Colouring) -> Vec<Layer> {
        let mut members: Vec<Vec<&Procedure>> = vec![Vec::new(); LAYERS];
        for ((_, procedure), &layer) in trace.procedures().zip(&self.layer_of) {
            members[usize::from(layer)].push(procedure);
        }
        let used = self.values.into_iter().zip(members).filter(|(values, _)| values.iter().any(|&value| value > 0.0));
        let layers = used.map(|(values, members)| {
            let values = values.into_iter().map(|value| value.max(0.0)).collect();
            if let [only] = members[..] {
                return Layer { label: only.name.clone(), colour: colouring.of(only), values };
            }
            let family = family(members[0]);
            Layer { label: family.rest_label.into(), colour: family.rest_colour, values }
        });
        layers.collect()
    }
}
