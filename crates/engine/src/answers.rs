//! Hands each query to the crate that can answer it.

use crate::clocked::ClockedTrace;
use crate::records::RecordLists;
use crate::{Error, Host};
use rankline_analysis as analysis;
use rankline_export as export;
use rankline_protocol::questions::path::{Change, ReplayQuestion};
use rankline_protocol::questions::picture::{CompactFigureQuestion, Picture, Viewport};
use rankline_protocol::questions::steps::{StepsQuestion, StepsReport};
use rankline_protocol::questions::{CsvQuestion, TableQuestion, TableWindow, WholeTableQuestion};
use rankline_protocol::table::{Arrangement, Table};
use rankline_protocol::{Answer, Outline, Presentation, Query, names};
use rankline_render::{Overlays, Painter};
use rankline_trace::{Nanos, Pace, Trace};
use rankline_waits::Waits;
use std::cell::RefCell;
use std::io::Write;

/// What is kept from one picture to the next.
#[derive(Default)]
pub struct Canvas {
    painter: Painter,
    pixels: Vec<u32>,
}

/// All that an answer may draw on.
pub struct Context<'a> {
    pub host: &'a dyn Host,
    /// The trace on the file's clocks.
    pub recorded: &'a ClockedTrace,
    /// The trace on the presentation's clocks.
    pub clocked: &'a ClockedTrace,
    pub records: &'a RecordLists,
    pub canvas: &'a RefCell<Canvas>,
    pub presentation: &'a Presentation,
    pub pace: &'a Pace,
}

impl Context<'_> {
    pub async fn answer(&self, query: &Query, attachment: &mut dyn Write) -> Result<Answer, Error> {
        let Self { host, recorded, clocked, records, canvas, presentation, pace } = *self;
        let colouring = &presentation.colouring;
        let trace = self.shown();
        Ok(match query {
            Query::Outline(_) => Answer::Outline(Outline::new(&recorded.trace, trace)),
            Query::Summary(asked) => Answer::Summary(analysis::summary(trace, asked.0, pace).await),

            Query::Picture(viewport) => Answer::Picture(self.picture(viewport, attachment)?),
            Query::Point(asked) => Answer::Point(canvas.borrow_mut().painter.hit(trace, presentation, asked)),
            Query::Costliest(_) => Answer::Costliest(rankline_render::costliest(trace)),
            Query::Preview(asked) => Answer::Preview(analysis::preview(trace, asked, colouring, pace).await),

            Query::Details(asked) => Answer::Details(analysis::describe(trace, &asked.0, colouring, pace).await),
            Query::MatchCount(asked) => Answer::MatchCount(analysis::count_matches(trace, asked, pace).await?),
            Query::NextMatch(asked) => Answer::NextMatch(analysis::next_match(trace, asked, pace).await?),

            Query::Table(asked) => Answer::Table(self.table(asked).await),
            Query::Durations(asked) => Answer::Durations(analysis::durations(trace, asked, colouring, pace).await),
            Query::Ranks(asked) => Answer::Ranks(analysis::rank_bars(trace, &asked.0, colouring, pace).await),
            Query::Matrix(asked) => Answer::Matrix(analysis::matrix(trace, &asked.0, pace).await),
            Query::Devices(asked) => Answer::Devices(analysis::device_times(trace, &asked.0, pace).await),
            Query::RecordTypes(asked) => Answer::RecordTypes(records.types(asked.file).await?),
            Query::RecordPage(place) => Answer::RecordPage(records.page(*place).await?),

            Query::RecordsCsv(asked) => Answer::RecordsCsv(records.write_csv(asked, attachment, pace).await?),
            Query::Csv(asked) => Answer::Csv(self.csv(asked).await?),
            Query::Figure(asked) => Answer::Figure(self.figure(&asked.0)),
            Query::WholeTable(asked) => Answer::WholeTable(self.whole_table(asked).await),
            Query::CompactFigure(asked) => Answer::CompactFigure(self.compact_figure(asked)),
            Query::Chrome(asked) => Answer::Chrome(export::write_chrome(attachment, trace, &asked.0, pace).await?),
            Query::Excerpt(asked) => Answer::Excerpt(export::excerpt::answer(trace, asked, pace).await),

            // Waiting is always that of the trace itself, whichever aspect is shown.
            Query::Waits(asked) => Answer::Waits(clocked.report(&asked.0, host, pace).await?),
            Query::FindWaits(_) if clocked.is_excerpt() => Answer::FindWaits(()),
            Query::FindWaits(_) => self.waits().await.map(|_| Answer::FindWaits(()))?,
            Query::CallWaits(_) if clocked.is_excerpt() => Answer::CallWaits(Vec::new()),
            Query::CallWaits(asked) => Answer::CallWaits(self.waits().await?.of_call(&clocked.trace, &asked.0)),
            Query::Clocks(_) => Answer::Clocks(recorded.estimated_clocks(host, pace).await?),
            Query::Path(asked) => Answer::Path(self.waits().await?.path_report(&clocked.trace, asked.0, pace).await),
            Query::NextLeg(asked) => {
                Answer::NextLeg(self.waits().await?.next_leg(&clocked.trace, asked.time, asked.is_backwards))
            }
            Query::Replay(asked) => Answer::Replay(self.replay(asked).await?),
            Query::Steps(asked) => Answer::Steps(self.steps(asked).await?),

            // So are the figures by which runs are compared.
            Query::Profile(asked) => Answer::Profile(analysis::run_profile(&clocked.trace, asked.0, pace).await),
            Query::EarlierCalls(asked) => {
                Answer::EarlierCalls(analysis::earlier_calls(&clocked.trace, asked, pace).await)
            }
            Query::CallStart(asked) => Answer::CallStart(analysis::call_start(&clocked.trace, asked, pace).await),
        })
    }

    /// The name of the aspect that is shown, if the trace has one of that name.
    fn aspect(&self) -> Option<&str> {
        let name = self.presentation.aspect.as_deref()?;
        self.recorded.trace.aspects.iter().any(|aspect| aspect.name == name).then_some(name)
    }

    /// The trace that is shown, or whose aspect is. Aspects keep the file's clocks.
    fn shown_owner(&self) -> &ClockedTrace {
        if self.aspect().is_some() { self.recorded } else { self.clocked }
    }

    fn shown(&self) -> &Trace {
        self.shown_owner().trace.aspect(self.aspect())
    }

    async fn waits(&self) -> Result<&Waits, Error> {
        self.clocked.waits(self.host, self.pace).await
    }

    /// A procedure may be named as the trace spells it, or in any shorter form that only it has.
    fn whole_name(&self, given: &str) -> Result<&str, Error> {
        let trace = &self.clocked.trace;
        if let Some(exact) = trace.find_procedure(given) {
            return Ok(&trace.procedure(exact).name);
        }
        let all = trace.procedures().map(|(_, procedure)| procedure.name.as_str());
        let mut meant = all.filter(|name| names::is_form_of(given, name));
        match (meant.next(), meant.next()) {
            (Some(only), None) => Ok(only),
            (Some(one), Some(other)) => Err(Error::SeveralProcedures(given.into(), one.into(), other.into())),
            (None, _) => Err(Error::NoSuchProcedure(given.into())),
        }
    }

    async fn replay(&self, question: &ReplayQuestion) -> Result<Nanos, Error> {
        let mut change = question.change.clone();
        if let Change::Faster { procedure, .. } = &mut change {
            *procedure = self.whole_name(procedure)?.into();
        }
        Ok(self.waits().await?.time_saved(&self.clocked.trace, question.range, &change, self.pace).await)
    }

    async fn steps(&self, question: &StepsQuestion) -> Result<StepsReport, Error> {
        let marker = question.marker.as_deref().map(|name| self.whole_name(name)).transpose()?;
        Ok(self.waits().await?.steps(&self.clocked.trace, question.range, marker, self.pace).await)
    }

    async fn table(&self, question: &TableQuestion) -> TableWindow {
        let table = self.shown_owner().table(self.aspect(), question, self.pace).await;
        table.window(self.shown(), &self.presentation.colouring, question.window.clone())
    }

    async fn whole_table(&self, question: &WholeTableQuestion) -> Table {
        let trace = self.shown();
        let table = analysis::full_listing(trace, &question.subject, &Arrangement::default(), self.pace).await;
        let rows = if question.as_in_csv {
            table.cells(trace).map(Into::into).collect()
        } else {
            table.window(trace, &self.presentation.colouring, 0..usize::MAX).rows
        };
        Table { columns: table.columns().to_vec(), rows }
    }

    async fn csv(&self, question: &CsvQuestion) -> Result<String, Error> {
        let trace = self.shown();
        let table = analysis::full_listing(trace, &question.subject, &question.arrangement, self.pace).await;
        let mut text = Vec::new();
        export::write_csv(&mut text, table.columns(), table.cells(trace), self.pace).await?;
        Ok(String::from_utf8(text).expect("every cell is written as text"))
    }

    fn picture(&self, viewport: &Viewport, attachment: &mut dyn Write) -> Result<Picture, Error> {
        let Canvas { painter, pixels } = &mut *self.canvas.borrow_mut();
        let picture = self.with_overlays(viewport, |overlays| {
            painter.paint(self.shown(), self.presentation, viewport, overlays, pixels)
        });
        attachment.write_all(bytemuck::cast_slice(pixels))?;
        Ok(picture)
    }

    fn figure(&self, viewport: &Viewport) -> String {
        let painter = &mut self.canvas.borrow_mut().painter;
        self.with_overlays(viewport, |overlays| painter.figure(self.shown(), self.presentation, viewport, overlays))
    }

    fn compact_figure(&self, question: &CompactFigureQuestion) -> String {
        let painter = &mut self.canvas.borrow_mut().painter;
        self.with_overlays(&question.viewport, |overlays| {
            painter.compact_figure(self.shown(), self.presentation, question, overlays)
        })
    }

    /// A picture does not wait for the waits to be found. An aspect has other tracks, so it never gets them.
    fn with_overlays<T>(&self, viewport: &Viewport, draw: impl FnOnce(Overlays<'_>) -> T) -> T {
        let Some(waits) = self.clocked.known_waits().filter(|_| self.aspect().is_none()) else {
            return draw(Overlays::default());
        };
        let two_pixels = 2 * viewport.range.length() / Nanos::from(viewport.screen.width.max(1));
        let path = if viewport.settings.shows_path { waits.path_legs(viewport.range, two_pixels) } else { Vec::new() };
        draw(Overlays {
            waiting: Some(&|track, range, grain, visit| waits.spans(track, range, grain, visit)),
            path: &path,
        })
    }
}
