//! Reads the files of one run, node by node.

use super::choice;
use super::definitions::{Definitions, Dialect};
use super::events::Events;
use super::layout::SAMPLE_BYTES;
use super::left_over::{EarlyFile, LeftOver};
use super::name::Name;
use super::records::TraceFile;
use super::usage::{self, Usages};
use crate::reader::Reader;
use crate::{File, Result, parts};
use rankline_trace::{Builder, Origin, Renumbering};
use std::collections::BTreeSet;
use std::ops::Range;

/// From 1990 to 2100, in microseconds since 1970.
const DATES: Range<u64> = 631_152_000_000_000..4_102_444_800_000_000;

/// A trace file goes by the last definitions before it in the list, and by none if there are none. If several files of
/// definitions come in a row, it goes by the one that fits it best. Those at the end have no trace file.
pub async fn decode<'a>(files: &'a [File], builder: &mut Builder) -> Result<()> {
    let mut decoder = Decoder::default();
    let parts = super::parts::divide(files).await?;
    if parts.len() == 1 {
        decoder.read_files(files, builder).await?;
    } else {
        let start = Decoder::start_of(files).await?;
        let read_part = async |files: &&'a [File], builder: &mut Builder| {
            let mut part =
                Decoder { first_trace: start.first_trace, left_over: start.left_over.clone(), ..Decoder::default() };
            part.read_files(files, builder).await?;
            part.events.threads.end_triples(builder);
            Ok(part)
        };
        parts::read_each(&parts, builder, read_part, |whole, part_builder, part| {
            let ids = whole.absorb(part_builder, &[]);
            decoder.absorb(part, &ids, whole);
            Ok(())
        })
        .await?;
    }
    decoder.settle_early_files(builder).await?;
    decoder.finish(builder);
    Ok(())
}

#[derive(Default)]
pub(super) struct Decoder<'a> {
    events: Events,
    /// Where the definitions in force come from.
    defined_in: Option<&'a File>,
    /// The paths of the definitions among which a choice was made, and of all that have been in force.
    considered: BTreeSet<&'a str>,
    used: BTreeSet<&'a str>,
    /// The first trace file that was read. Time counts from its first record.
    first_trace: Option<TraceFile<'a>>,
    is_merged: bool,
    /// The trace files that had no definitions.
    nameless: Vec<TraceFile<'a>>,
    left_over: LeftOver<'a>,
}

impl<'a> Decoder<'a> {
    /// A decoder that has seen the start of the run's first trace file, which all parts go by.
    async fn start_of(files: &'a [File]) -> Result<Self> {
        let mut start = Self::default();
        // What is wrong with the files is reported when their part is read.
        if let Some((trace, _)) = start.next_trace(&mut files.iter(), &mut Builder::new()).await? {
            start.first_trace = Some(trace);
            start.left_over.note_start(trace, start.events.meanings.definitions());
        }
        Ok(start)
    }

    /// A decoder for a node that is read by itself, and so cannot tell whether others are missing.
    #[cfg(not(target_family = "wasm"))]
    pub fn of_one_node(first_trace: Option<TraceFile<'a>>) -> Self {
        let mut decoder = Self { first_trace, ..Self::default() };
        decoder.events.threads.are_of_one_node = true;
        decoder
    }

    #[cfg(not(target_family = "wasm"))]
    pub fn expected_nodes(&self) -> impl Iterator<Item = u32> {
        self.events.threads.expected_nodes()
    }

    pub async fn read_files(&mut self, files: &'a [File], builder: &mut Builder) -> Result<()> {
        let mut files = files.iter();
        while let Some((trace, reader)) = self.next_trace(&mut files, builder).await? {
            if !self.left_over.put_aside(trace, self.defined_in, self.events.meanings.definitions()).await? {
                self.read_trace(trace, reader, builder).await?;
            }
        }
        Ok(())
    }

    /// Moves on to the next trace file, and puts its definitions in force. The reader stands at the file's start.
    async fn next_trace(
        &mut self,
        files: &mut impl Iterator<Item = &'a File>,
        builder: &mut Builder,
    ) -> Result<Option<(TraceFile<'a>, Reader)>> {
        let mut candidates: Vec<&File> = Vec::new();
        // Only the reader of the latest candidate is kept open. Mostly there is no other.
        let mut latest_reader = None;
        for file in files {
            let mut reader = file.reader(0..file.size());
            reader.fill(SAMPLE_BYTES).await?;
            if Dialect::of(reader.bytes()).is_some() {
                candidates.push(file);
                latest_reader = Some(reader);
                continue;
            }
            let trace = TraceFile::of(file, reader.bytes())?;
            match (&candidates[..], latest_reader) {
                (_, None) => {}
                (&[only], Some(reader)) => self.define(only, Definitions::read(only, reader).await?, builder),
                (several, _) => {
                    let (chosen, definitions) = choice::choose(several, trace, builder).await?;
                    self.considered.extend(several.iter().map(|file| file.path()));
                    self.define(chosen, definitions, builder);
                }
            }
            self.doubt_definitions(trace, builder);
            return Ok(Some((trace, reader)));
        }
        for without_trace in candidates {
            self.expect_node_of(without_trace);
        }
        Ok(None)
    }

    /// `builder` has just absorbed the part's.
    fn absorb(&mut self, part: Self, ids: &Renumbering, builder: &mut Builder) {
        self.events.absorb(part.events, ids, builder);
        self.considered.extend(part.considered);
        self.used.extend(part.used);
        self.first_trace = part.first_trace;
        self.is_merged |= part.is_merged;
        self.nameless.extend(part.nameless);
        self.left_over.absorb(part.left_over);
    }

    fn define(&mut self, file: &'a File, definitions: Definitions, builder: &mut Builder) {
        self.defined_in = Some(file);
        self.used.insert(file.path());
        if definitions.are_the_same_as(self.events.meanings.definitions()) {
            return;
        }
        if let Some(loss) = definitions.loss() {
            builder.warn(format!("{}: {loss}", file.path()));
        }
        self.events.meanings.define(definitions);
    }

    fn drop_definitions(&mut self) {
        self.defined_in = None;
        self.events.meanings.define(Definitions::default());
    }

    /// Sets aside definitions that cannot be those of a trace file.
    fn doubt_definitions(&mut self, trace: TraceFile<'_>, builder: &mut Builder) {
        if let Some(file) = self.defined_in
            && !self.events.meanings.definitions().fit_first_record(&trace.first)
        {
            builder.warn(format!("{}: not used, because its ids are not those of {}", file.path(), trace.file.path()));
            self.drop_definitions();
        }
    }

    /// A node's definitions show that the run has that node, whether or not its trace file is there.
    fn expect_node_of(&mut self, definitions: &File) {
        if let Some(node) = Name::of(definitions).node {
            self.events.threads.expect(node.into());
        }
    }

    /// `reader` stands at the start of the file.
    async fn read_trace(&mut self, trace: TraceFile<'a>, reader: Reader, builder: &mut Builder) -> Result<()> {
        let origin = self.first_trace.get_or_insert(trace).first.microseconds;
        self.is_merged |= trace.is_merged;
        let events = &mut self.events;
        events.begin_file(trace.file.path(), trace.layout);

        let mut records = trace.records(reader, origin);
        let mut usages = Usages::default();
        let mut unknown_ids = Vec::new();
        while records.fill().await? {
            // The loop stops at each id that has no definition.
            while let Some((record, time)) = records.offer(|record, time| events.take(record, time, builder)) {
                if usages.is_empty() {
                    usages = usage::survey(trace, trace.file.size()).await?;
                }
                let usage = usages.get(&record.id).copied().unwrap_or_default();
                if events.meanings.guess(record.id, &trace.first, usage, builder) {
                    unknown_ids.push(record.id);
                }
                events.take(record, time, builder);
            }
            builder.check().map_err(|limit| trace.file.error(limit))?;
        }
        // What was guessed holds only for this file.
        if !usages.is_empty() {
            events.meanings.forget();
        }
        self.report_losses(trace, records.losses(), &unknown_ids, builder);
        Ok(())
    }

    fn report_losses(&mut self, trace: TraceFile<'a>, mut losses: Vec<String>, unknown: &[u64], builder: &mut Builder) {
        let senseless = std::mem::take(&mut self.events.senseless);
        if senseless > 0 {
            losses.push(format!("records of procedures that are neither an entry nor an exit skipped: {senseless}"));
        }
        match (self.defined_in, unknown) {
            (None, _) => self.nameless.push(trace),
            (Some(_), []) => {}
            (Some(definitions), [first, ..]) => losses.push(format!(
                "ids that {} does not define: {}, the first being {first}. They are shown by number; is that file of \
                 another run?",
                definitions.path(),
                unknown.len()
            )),
        }
        for loss in losses {
            builder.warn(format!("{}: {loss}", trace.file.path()));
        }
    }

    /// Leaves out the files of an earlier run, and reads those that only have a clock which is behind.
    async fn settle_early_files(&mut self, builder: &mut Builder) -> Result<()> {
        let (earlier_run, this_run) = self.left_over.decide(|node| self.events.threads.is_expected(node));
        if let Some((first, rest)) = earlier_run.split_first() {
            builder.warn(format!(
                "{}: left out, as left over from an earlier run, which ended before this one began",
                with_more(first.trace.file, rest.len())
            ));
        }
        for EarlyFile { trace, definitions, .. } in this_run {
            match definitions {
                Some(file) => self.define(file, Definitions::read(file, file.reader(0..file.size())).await?, builder),
                None => self.drop_definitions(),
            }
            self.read_trace(trace, trace.file.reader(0..trace.file.size()), builder).await?;
        }
        Ok(())
    }

    pub fn finish(self, builder: &mut Builder) {
        self.warn_of_missing_definitions(builder);
        builder.about.foreign_files = self.considered.difference(&self.used).map(|&path| path.into()).collect();
        if let Some(TraceFile { layout, first, .. }) = self.first_trace {
            let files = if self.is_merged { "merged" } else { "per node" };
            let dialect = if self.events.is_static() { ", pC++ definitions" } else { "" };
            builder.about.variant = format!("{layout}, {files}{dialect}");
            builder.about.origin =
                Origin { seconds: first.microseconds as f64 / 1e6, since_1970: DATES.contains(&first.microseconds) };
        }
        self.events.finish(builder);
    }

    fn warn_of_missing_definitions(&self, builder: &mut Builder) {
        let Some((trace, rest)) = self.nameless.split_first() else { return };
        let doubt = if self.is_merged {
            "messages may be missing"
        } else {
            "one number may stand for different procedures on different ranks"
        };
        let node = Name::of(trace.file).node.unwrap_or(trace.first.node);
        let wanted = if trace.is_merged { "tau.edf".into() } else { format!("events.{node}.edf") };
        let others = if rest.is_empty() { "" } else { " and the like" };
        builder.warn(format!(
            "{}: no definitions, so names are missing, events are shown by number and {doubt}. Add {wanted}{others}",
            with_more(trace.file, rest.len())
        ));
    }
}

fn with_more(file: &File, others: usize) -> String {
    if others == 0 { file.path().into() } else { format!("{} and {others} more", file.path()) }
}
