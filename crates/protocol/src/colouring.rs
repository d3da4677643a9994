use rankline_trace::{Procedure, Rgb};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Gives a procedure its one colour for all panels.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Colouring {
    /// Use the file's own colours where it has them.
    pub from_file: bool,
    /// The user's choices, by procedure.
    pub chosen: BTreeMap<String, Rgb>,
}

// Orange against blue survives the common kinds of colour blindness; within a family, neighbours differ in lightness.
// The costliest procedures take the first colours. Computation is muted so that waiting stands out.
const WARM: [u32; 10] =
    [0xe8833a, 0xb8432f, 0xf2c14e, 0x96602c, 0xf5a98f, 0xd4605e, 0xc79a1c, 0x8a2f34, 0xfbd9a0, 0xc9783f];
const COOL: [u32; 14] = [
    0x7fa8cf, 0x4f9a9a, 0xb4cde6, 0x5470a8, 0x9fd0c7, 0x8f8ac4, 0x3f7f9e, 0xc3bfe3, 0x6fb7cf, 0x6d7f94, 0xa9b8c6,
    0x6a5fa3, 0x7cb8a2, 0x3d5f85,
];

impl Colouring {
    pub fn of(&self, procedure: &Procedure) -> Rgb {
        let chosen = self.chosen.get(&procedure.name).copied();
        let given = chosen.or(procedure.file_colour.filter(|_| self.from_file || procedure.is_painted));
        given.unwrap_or(Self::usual(procedure.role.communicates(), procedure.prominence))
    }

    /// The colour at a place among those for communication, or among those for computation.
    pub fn usual(communicates: bool, prominence: u32) -> Rgb {
        let family: &[u32] = if communicates { &WARM } else { &COOL };
        Rgb::hex(family[prominence as usize % family.len()])
    }
}

#[cfg(test)]
mod tests {
    use super::Colouring;
    use rankline_trace::{Builder, Rgb};

    #[test]
    fn the_files_colours_wait_for_the_switch_unless_the_program_painted_them() {
        let mut builder = Builder::new();
        let red = Rgb(255, 0, 0);
        let state = builder.procedure("state", "");
        let mark = builder.procedure("mark", "");
        builder.colour(state, Some(red));
        builder.paint(mark, red);
        let trace = builder.finish().unwrap();
        let are_red = |from_file| {
            [state, mark].map(|id| Colouring { from_file, ..Colouring::default() }.of(trace.procedure(id)) == red)
        };
        assert_eq!([false, true].map(are_red), [[false, true], [true, true]]);
    }
}
