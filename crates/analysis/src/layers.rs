//! Which procedures get a colour of their own in a stacked chart.

use rankline_protocol::Colouring;
use rankline_protocol::questions::Layer;
use rankline_trace::{ProcedureId, Rgb, Trace};

/// By whether they communicate: how many of the costliest are named, and the label and colour of the rest.
const FAMILIES: [(u32, &str, Rgb); 2] =
    [(14, "other computation", Rgb::hex(0x8794a3)), (10, "other communication", Rgb::hex(0xc2a999))];

/// Values by procedure and bar. Computation lies below communication, and in each the costliest is lowest.
pub(crate) struct Layers {
    /// By procedure.
    places: Vec<u8>,
    values: Vec<Vec<f64>>,
}

impl Layers {
    pub fn new(trace: &Trace, bars: usize) -> Self {
        let [(computing, ..), (communicating, ..)] = FAMILIES;
        let places = trace.procedures().map(|(_, procedure)| match procedure.role.communicates() {
            false => procedure.prominence.min(computing) as u8,
            true => (computing + 1 + procedure.prominence.min(communicating)) as u8,
        });
        Self { places: places.collect(), values: vec![vec![0.0; bars]; (computing + communicating + 2) as usize] }
    }

    #[inline]
    pub fn of(&mut self, procedure: ProcedureId) -> &mut [f64] {
        &mut self.values[usize::from(self.places[procedure.index()])]
    }

    /// Those that have any time.
    pub fn finish(self, trace: &Trace, colouring: &Colouring) -> Vec<Layer> {
        let mut members = vec![(0, None); self.values.len()];
        for ((_, procedure), &place) in trace.procedures().zip(&self.places) {
            let member = &mut members[usize::from(place)];
            *member = (member.0 + 1, Some(procedure));
        }
        let used = self.values.into_iter().zip(members).filter(|(values, _)| values.iter().any(|&value| value > 0.0));
        let layers = used.filter_map(|(values, (count, procedure))| {
            let procedure = procedure?;
            let (_, rest, grey) = FAMILIES[usize::from(procedure.role.communicates())];
            let (label, colour) = if count == 1 { (&*procedure.name, colouring.of(procedure)) } else { (rest, grey) };
            let values = values.into_iter().map(|value| value.max(0.0)).collect();
            Some(Layer { label: label.into(), colour, values })
        });
        layers.collect()
    }
}
