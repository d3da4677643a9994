//! Hands each question to the crate that can answer it.

use crate::load::Loaded;
use futures::future::LocalBoxFuture;
use rankline_protocol::messages::{decode, encode};
use rankline_protocol::questions::*;
use rankline_protocol::{Outline, Presentation, Question, RecordPlace};
use rankline_trace::{Pace, Trace};
use std::cell::RefCell;
use wasm_bindgen::JsValue;

pub struct Context<'a> {
    pub loaded: &'a Loaded,
    /// The aspect that is shown.
    pub trace: &'a Trace,
    pub presentation: &'a Presentation,
    pub pace: &'a Pace,
    /// What came with the question. Whatever is left here goes back with the answer.
    pub attachment: RefCell<JsValue>,
}

async fn reply<Q: Question>(question: &[u8], answer: impl AsyncFnOnce(Q) -> Q::Answer) -> Vec<u8> {
    encode(&answer(decode(question)).await)
}

pub fn answer<'a>(topic: &str, question: &'a [u8], context: &'a Context<'_>) -> LocalBoxFuture<'a, Vec<u8>> {
    let Context { loaded, trace, presentation, pace, .. } = *context;
    macro_rules! by_topic {
        ($($kind:ty: $asked:pat => $answer:expr,)*) => {
            match topic {
                $(<$kind>::TOPIC => Box::pin(reply::<$kind>(question, async move |$asked| $answer)),)*
                _ => unreachable!("the page and the worker come from one build"),
            }
        };
    }
    by_topic! {
        OutlineQuestion: _ => Outline::new(&loaded.trace, trace),

        DetailsQuestion: asked => rankline_analysis::describe(trace, &asked.0, &presentation.colouring, pace).await,
        MatchCountQuestion: asked => rankline_analysis::count_matches(trace, &asked, pace).await,
        NextMatchQuestion: asked => rankline_analysis::next_match(trace, &asked, pace).await,

        chrome::ChromeQuestion: asked => crate::chrome::export(&asked.0, context).await.map_err(|why| why.to_string()),

        TableQuestion: question => crate::tables::window(trace, question, presentation, pace).await,
        CsvQuestion: question => crate::tables::csv(trace, question, pace).await,
        PreviewQuestion: question => rankline_analysis::preview(trace, &question, &presentation.colouring, pace).await,
        DurationsQuestion: question => rankline_analysis::durations(trace, &question, &presentation.colouring, pace).await,
        RanksQuestion: RanksQuestion(scope) => rankline_analysis::rank_bars(trace, &scope, &presentation.colouring, pace).await,
        MatrixQuestion: MatrixQuestion(scope) => rankline_analysis::matrix(trace, &scope, pace).await,

        picture::Viewport: viewport => crate::picture::paint(&viewport, context),
        picture::PointQuestion: point => crate::picture::hit(&point, context),
        picture::FigureQuestion: figure => crate::picture::figure(&figure.0, context),
        picture::CostliestQuestion: _ => rankline_render::costliest(trace),

        RecordTypesQuestion: asked => loaded.records.types(asked.file).await,
        RecordPlace: asked => loaded.records.page(asked).await,

        ExcerptQuestion: asked => rankline_export::excerpt::answer(trace, &asked, pace).await,

        waits::WaitsQuestion: asked => crate::waits::report(asked.0, context).await,
        waits::FindWaitsQuestion: _ => drop(crate::waits::find(context).await),
        waits::CallWaitsQuestion: asked => crate::waits::of_call(&asked.0, context).await,
        waits::ClockOffsetsQuestion: _ => rankline_analysis::waits::estimate_clock_offsets(&loaded.trace, pace).await,
    }
}
