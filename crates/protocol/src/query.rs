//! Every question that an engine answers, paired with the type of its answer.
//!
//! To add one, give it a line in the list below and an arm in `rankline_engine`'s `answers.rs`.

use crate::Focus;
use crate::outline::{Outline, OutlineQuestion};
use crate::questions::chrome::ChromeQuestion;
use crate::questions::comparing::{CallStartQuestion, EarlierCallsQuestion, Profile, ProfileQuestion};
use crate::questions::devices::{DeviceTime, DevicesQuestion};
use crate::questions::path::{NextLegQuestion, PathLeg, PathQuestion, PathReport, ReplayQuestion};
use crate::questions::picture::{
    CompactFigureQuestion, CostliestQuestion, FigureQuestion, Hit, Picture, PointQuestion, Screen, Viewport,
};
use crate::questions::steps::{StepsQuestion, StepsReport};
use crate::questions::waits::{
    CallWaitsQuestion, ClocksQuestion, FindWaitsQuestion, WaitInstance, WaitReport, WaitsQuestion,
};
use crate::questions::{
    CsvQuestion, Description, DetailsQuestion, Durations, DurationsQuestion, ExcerptAnswer, ExcerptQuestion,
    MatchCountQuestion, Matrix, MatrixQuestion, NextMatchQuestion, NumberedPage, Preview, PreviewQuestion, RankBars,
    RanksQuestion, RecordPlace, RecordTypesQuestion, RecordsCsvQuestion, Summary, SummaryQuestion, TableQuestion,
    TableWindow, WholeTableQuestion,
};
use crate::table::Table;
use rankline_trace::{Clocks, Nanos, RecordType};
use serde::{Deserialize, Serialize};

/// One kind of [`Query`]. It lets the asker have the answer in its own type.
pub trait Question: Into<Query> + Clone + PartialEq + 'static {
    type Answer: 'static;

    /// Returns `None` if the answer is to a question of another kind.
    fn answer_from(answer: Answer) -> Option<Self::Answer>;
}

/// Why a query has no answer, in a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{0}")]
pub struct QueryError(pub String);

macro_rules! queries {
    ($($name:ident($question:ty) -> $answer:ty,)*) => {
        /// Any question about an open trace.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Query {
            $($name($question),)*
        }

        /// The answer to the [`Query`] of the same name.
        #[derive(Debug, PartialEq, Serialize, Deserialize)]
        pub enum Answer {
            $($name($answer),)*
        }

        impl Query {
            /// The [name](Self::name) of every kind of query.
            pub const NAMES: &[&str] = &[$(stringify!($name),)*];

            pub fn name(&self) -> &'static str {
                match self {
                    $(Self::$name(_) => stringify!($name),)*
                }
            }
        }

        $(
            impl From<$question> for Query {
                fn from(question: $question) -> Self {
                    Self::$name(question)
                }
            }

            impl Question for $question {
                type Answer = $answer;

                fn answer_from(answer: Answer) -> Option<$answer> {
                    match answer {
                        Answer::$name(answer) => Some(answer),
                        _ => None,
                    }
                }
            }
        )*
    };
}

queries! {
    Outline(OutlineQuestion) -> Outline,
    Summary(SummaryQuestion) -> Summary,

    Picture(Viewport) -> Picture,
    Point(PointQuestion) -> Option<Hit>,
    Costliest(CostliestQuestion) -> Vec<String>,
    Preview(PreviewQuestion) -> Preview,

    Details(DetailsQuestion) -> Option<Description>,
    MatchCount(MatchCountQuestion) -> u64,
    NextMatch(NextMatchQuestion) -> Option<Focus>,

    Table(TableQuestion) -> TableWindow,
    Durations(DurationsQuestion) -> Option<Durations>,
    Ranks(RanksQuestion) -> RankBars,
    Matrix(MatrixQuestion) -> Matrix,
    Devices(DevicesQuestion) -> Vec<DeviceTime>,
    RecordTypes(RecordTypesQuestion) -> Vec<RecordType>,
    RecordPage(RecordPlace) -> NumberedPage,
    RecordsCsv(RecordsCsvQuestion) -> (),

    Csv(CsvQuestion) -> String,
    WholeTable(WholeTableQuestion) -> Table,
    Figure(FigureQuestion) -> String,
    CompactFigure(CompactFigureQuestion) -> String,
    Chrome(ChromeQuestion) -> (),
    Excerpt(ExcerptQuestion) -> ExcerptAnswer,

    Waits(WaitsQuestion) -> WaitReport,
    FindWaits(FindWaitsQuestion) -> (),
    CallWaits(CallWaitsQuestion) -> Vec<WaitInstance>,
    Clocks(ClocksQuestion) -> Clocks,
    Path(PathQuestion) -> PathReport,
    NextLeg(NextLegQuestion) -> Option<PathLeg>,
    Replay(ReplayQuestion) -> Nanos,
    Steps(StepsQuestion) -> StepsReport,

    Profile(ProfileQuestion) -> Profile,
    EarlierCalls(EarlierCallsQuestion) -> Option<u64>,
    CallStart(CallStartQuestion) -> Option<Nanos>,
}

impl Query {
    /// The size of the picture that the query is about, if it is about one.
    pub fn screen(&self) -> Option<Screen> {
        match self {
            Self::Picture(viewport) => Some(viewport.screen),
            Self::Point(asked) => Some(asked.viewport.screen),
            Self::Figure(asked) => Some(asked.0.screen),
            Self::CompactFigure(asked) => Some(asked.viewport.screen),
            _ => None,
        }
    }
}
