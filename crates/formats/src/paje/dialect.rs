//! The tool that wrote a file. It decides the unit of time, which the format does not state, and what is a rank.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Dialect {
    SimGrid,
    StarPu,
    EzTrace,
    #[default]
    Unknown,
}

pub(super) fn is_comment_of_simgrid(line: &[u8]) -> bool {
    line.starts_with(b"#This file was generated using SimGrid")
}

impl Dialect {
    /// The tool that is known to define a type with this alias or name.
    pub fn of_type(alias: &[u8], name: &[u8]) -> Option<Self> {
        match (alias, name) {
            (b"MPIP", _) => Some(Self::StarPu),
            (b"CT_Program", _) => Some(Self::EzTrace),
            (_, b"MPI_STATE" | b"MPI_LINK") => Some(Self::SimGrid),
            (_, b"HOST") if alias.iter().all(u8::is_ascii_digit) => Some(Self::SimGrid),
            _ => None,
        }
    }

    /// How many decimal places of the unit of time make a nanosecond.
    pub fn decimals(self) -> u32 {
        match self {
            Self::StarPu | Self::EzTrace => 6,
            Self::SimGrid | Self::Unknown => 9,
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::SimGrid => "SimGrid, times in seconds",
            Self::StarPu => "StarPU, times in milliseconds",
            Self::EzTrace => "EZTrace 1, times in milliseconds",
            Self::Unknown => "unknown writer, times taken for seconds",
        }
    }

    /// The rank that a container stands for. All that lies in it belongs to that rank too.
    pub fn rank(self, alias: &str, name: &str, type_alias: &str) -> Option<u32> {
        match self {
            // With MPI, each alias starts with the rank and `_`.
            Self::StarPu if type_alias == "P" => alias.split_once('_').map_or(Some(0), |(rank, _)| rank.parse().ok()),
            Self::StarPu => None,
            Self::EzTrace => name.strip_prefix("P#")?.parse().ok(),
            Self::SimGrid | Self::Unknown => name.strip_prefix("rank-")?.parse().ok(),
        }
    }
}
