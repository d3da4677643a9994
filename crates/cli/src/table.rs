//! `rankline table`: the tables of the page's panels.

use crate::clocks::FileClocks;
use crate::failure::Failure;
use crate::grid::{rows_json, write_grid};
use crate::input::Input;
use crate::opened::Opened;
use crate::range::Range;
use crate::terminal::write_json;
use clap::{Args, ValueEnum};
use rankline_protocol::Scope;
use rankline_protocol::questions::{Subject, WholeTableQuestion};
use serde_json::json;
use std::io::Write;

#[derive(Args)]
pub struct Table {
    /// Print JSON instead of a table
    #[arg(long)]
    json: bool,
    /// The table to print
    table: TableName,
    #[command(flatten)]
    clocks: FileClocks,
    #[command(flatten)]
    range: Range,
    #[command(flatten)]
    input: Input,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum TableName {
    /// The time in each procedure
    #[default]
    Procedures,
    /// The time in each group of procedures
    Groups,
    /// Every call path, from the outermost calls down
    CallTree,
    /// Each procedure with its callers
    Callers,
    /// Each rank's time in each procedure
    Ranks,
    /// How unevenly the ranks share each procedure
    Imbalance,
    /// The messages from each rank to each other
    Messages,
    /// Sends and receives that have no partner
    Unmatched,
    /// How each rank's device divides its time
    Devices,
    /// Why each stream of a device idles
    IdleStreams,
}

impl TableName {
    pub fn subject(self, scope: Scope) -> Subject {
        match self {
            Self::Procedures => Subject::Procedures(scope),
            Self::Groups => Subject::Groups(scope),
            Self::CallTree => Subject::CallTree(scope),
            Self::Callers => Subject::Callers(scope),
            Self::Ranks => Subject::RankTimes(scope, None),
            Self::Imbalance => Subject::Imbalance(scope),
            Self::Messages => Subject::Pairs(scope),
            Self::Unmatched => Subject::Unmatched(scope),
            Self::Devices => Subject::Devices(scope),
            Self::IdleStreams => Subject::IdleStreams(scope),
        }
    }
}

impl Table {
    pub fn run(&self, out: &mut impl Write) -> Result<(), Failure> {
        let subject = self.table.subject(self.range.scope());
        let trace = Opened::until_exit(&self.input)?;
        self.clocks.apply(trace)?;
        let table = trace.ask(WholeTableQuestion { subject, as_in_csv: self.json })?;
        Ok(if self.json { write_json(out, &json!({"rows": rows_json(&table)})) } else { write_grid(out, &table) }?)
    }
}
