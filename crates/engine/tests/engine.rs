//! Real recordings in an engine, with no browser.

use async_trait::async_trait;
use futures::future::join;
use pollster::block_on;
use rankline_engine::{BlockingHost, Contents, Engine, Error, Host};
use rankline_formats::{File, MemoryStore, Store, Unheard};
use rankline_protocol::messages::{decode, encode};
use rankline_protocol::questions::chrome::ChromeQuestion;
use rankline_protocol::questions::picture::{Screen, Viewport};
use rankline_protocol::questions::waits::{CallWaitsQuestion, ClocksQuestion, FindWaitsQuestion, WaitsQuestion};
use rankline_protocol::questions::{
    CsvQuestion, ExcerptAnswer, ExcerptQuestion, MatchCountQuestion, NextMatchQuestion, OutlineQuestion,
    RecordTypesQuestion, Subject, SummaryQuestion, TableQuestion, TableWindow,
};
use rankline_protocol::table::Arrangement;
use rankline_protocol::{Answer, Focus, Presentation, Query, Question, Scope, Search, TrackFilter};
use rankline_trace::{Cell, Clocks, TimeRange, TrackKey};
use std::collections::BTreeSet;
use std::io;
use std::path::Path;
use std::rc::Rc;
use std::task::Poll;
use std::time::Duration;

const SCREEN: Screen = Screen { width: 400, height: 200, density: 1.0, is_dark: false };

/// Its clock runs so fast that every pause ends a job's slice.
struct BusyHost {
    now: std::cell::Cell<Duration>,
    spare_memory: u64,
}

impl BusyHost {
    fn with_memory(spare_memory: u64) -> Rc<Self> {
        Rc::new(Self { now: Default::default(), spare_memory })
    }
}

#[async_trait(?Send)]
impl Host for BusyHost {
    fn now(&self) -> Duration {
        self.now.replace(self.now.get() + Duration::from_secs(1))
    }

    async fn yield_for(&self, _: Duration) {
        let mut has_yielded = false;
        std::future::poll_fn(|context| {
            context.waker().wake_by_ref();
            if std::mem::replace(&mut has_yielded, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }

    fn scratch(&self) -> &dyn Store {
        &MemoryStore
    }

    fn spare_memory(&self) -> u64 {
        self.spare_memory
    }
}

fn files_of(recording: &str) -> Vec<File> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/traces").join(recording);
    let file = |entry: io::Result<std::fs::DirEntry>| {
        let entry = entry.unwrap();
        File::in_memory(&format!("{recording}/{}", entry.file_name().display()), std::fs::read(entry.path()).unwrap())
    };
    folder.read_dir().unwrap().map(file).collect()
}

fn open_on(recording: &str, host: Rc<dyn Host>) -> Engine {
    let contents = block_on(Contents::of_files(files_of(recording), None, host.as_ref())).unwrap();
    block_on(contents.open(0, host, &Unheard)).unwrap()
}

fn open(recording: &str) -> Engine {
    open_on(recording, Rc::new(BlockingHost(MemoryStore)))
}

fn try_ask<Q: Question>(engine: &Engine, question: Q) -> Result<Q::Answer, Error> {
    block_on(engine.ask(question, &Presentation::default()))
}

fn ask<Q: Question>(engine: &Engine, question: Q) -> Q::Answer {
    try_ask(engine, question).unwrap()
}

fn everything() -> Scope {
    Scope { range: TimeRange::ALL, tracks: TrackFilter::default() }
}

fn table_question(subject: Subject) -> TableQuestion {
    TableQuestion { subject, arrangement: Arrangement::default(), window: 0..1000 }
}

fn sum_of(table: &TableWindow, column: &str) -> u64 {
    let place = table.columns.iter().position(|known| known.id == column).unwrap();
    let count = |cell: &Cell| if let Cell::Count(count) = cell { *count } else { panic!("{cell:?} is no count") };
    table.rows.iter().map(|row| count(&row.cells[place])).sum()
}

#[test]
fn a_recording_gives_a_picture() {
    let engine = open("tau-ring-pernode");
    let viewport = Viewport::new(TimeRange::new(0, ask(&engine, OutlineQuestion).span), SCREEN);
    let mut pixels = Vec::new();
    let picture = block_on(engine.ask_into(viewport, &Presentation::default(), &mut pixels)).unwrap();

    let names: BTreeSet<&str> = picture.rows.iter().map(|row| row.name.as_str()).collect();
    assert!(names.is_superset(&["rank 0", "rank 1", "rank 2", "rank 3"].into()), "{names:?}");
    assert_eq!(picture.arrows.wanted, 100);
    assert_eq!(pixels.len(), 400 * 200 * 4);
    assert!(pixels.chunks(4).all(|pixel| pixel[3] == u8::MAX), "all pixels are opaque");
    assert!(pixels.chunks(4).collect::<BTreeSet<_>>().len() > 4, "procedures have their colours");
}

#[test]
fn a_recording_gives_every_table() {
    let engine = open("tau-ring-pernode");
    let table = |subject| ask(&engine, table_question(subject));
    for of_calls in [Subject::Procedures, Subject::Groups, Subject::Callers, |scope| Subject::RankTimes(scope, None)] {
        assert_eq!(sum_of(&table(of_calls(everything())), "calls"), 567);
    }
    assert_eq!(table(Subject::CallTree(everything())).rows[0].cells[0], Cell::Text(".TAU application".into()));
    assert!(table(Subject::Imbalance(everything())).count >= table(Subject::Procedures(everything())).count);
    assert_eq!(sum_of(&table(Subject::Pairs(everything())), "messages"), 100);
    assert_eq!(table(Subject::Unmatched(everything())).count, 0);

    let worst_wait = ask(&engine, WaitsQuestion(everything())).worst[0].range;
    assert_eq!(table(Subject::Stacks(TrackFilter::default(), worst_wait.start)).count, 4);
    let span = ask(&engine, OutlineQuestion).span;
    let in_flight = |step| table(Subject::InFlight(TrackFilter::default(), span * step / 100)).count;
    assert!((0..100).map(in_flight).sum::<usize>() > 0);
}

#[test]
fn a_recording_gives_its_waits() {
    let engine = open("lam-late-sender");
    let report = ask(&engine, WaitsQuestion(everything()));
    let worst = &report.worst[0];
    assert!(worst.range.length() > 0);
    assert!(ask(&engine, CallWaitsQuestion(worst.call.clone().unwrap())).iter().any(|wait| wait.range == worst.range));
}

#[test]
fn a_recording_gives_its_exports() {
    let engine = open("tau-ring-pernode");
    let mut json = Vec::new();
    block_on(engine.ask_into(ChromeQuestion(everything()), &Presentation::default(), &mut json)).unwrap();
    let json: serde_json::Value = serde_json::from_slice(&json).unwrap();
    assert_eq!(json["traceEvents"].as_array().unwrap().iter().filter(|event| event["ph"] == "X").count(), 567);

    let csv = ask(&engine, CsvQuestion { subject: Subject::Procedures(everything()), arrangement: Default::default() });
    assert!(csv.lines().nth(1).unwrap().starts_with("MPI_Init_thread(),MPI,4,0,0.680413,"), "{csv}");

    let excerpt = ask(&engine, ExcerptQuestion { verdict: None, scope: everything(), room: 100_000 });
    let ExcerptAnswer::Packed(excerpt) = excerpt else { panic!("{excerpt:?}") };
    let from_link = Contents::of_excerpt(excerpt.text);
    let from_link = block_on(from_link.open(0, Rc::new(BlockingHost(MemoryStore)), &Unheard)).unwrap();
    assert_eq!(ask(&from_link, SummaryQuestion(TimeRange::ALL)).intervals, 567);
}

#[test]
fn two_engines_hold_two_traces_at_once() {
    let recordings = ["tau-ring-pernode", "lam-stencil-16"];
    let alone = recordings.map(|recording| ask(&open(recording), WaitsQuestion(everything())));
    assert_ne!(alone[0], alone[1]);

    let engines = recordings.map(|recording| open_on(recording, BusyHost::with_memory(u64::MAX)));
    let query = Query::from(WaitsQuestion(everything()));
    let job = async |engine: &Engine| engine.run_job(1, &query, &Presentation::default(), &mut io::sink(), drop).await;
    let (first, second) = block_on(join(job(&engines[0]), job(&engines[1])));
    assert_eq!([first.unwrap().unwrap(), second.unwrap().unwrap()], alone.map(Answer::Waits));

    let tracks = engines.each_ref().map(|engine| ask(engine, OutlineQuestion).tracks.len());
    assert_eq!(tracks, [4, 16]);
}

#[test]
fn a_survey_lists_each_run_with_its_files_and_finds_the_wanted_one() {
    let files = [files_of("lam-ring"), files_of("clog-ring")].concat();
    let host = BlockingHost(MemoryStore);
    let all = block_on(Contents::of_files(files.clone(), None, &host)).unwrap();
    let runs = &all.survey().runs;
    assert_eq!((runs.len(), all.survey().wanted), (2, None));
    for (place, run) in runs.iter().enumerate() {
        assert!(run.name.ends_with(files[run.given[0] as usize].name()), "{run:?}");
        let wanted = block_on(Contents::of_files(files.clone(), Some(&run.name), &host)).unwrap();
        assert_eq!(wanted.survey().wanted, Some(place));
    }
}

#[test]
fn too_little_memory_is_a_failure_and_not_an_empty_answer() {
    let engine = open_on("lam-late-sender", BusyHost::with_memory(0));
    let call = Focus::Call { track: TrackKey::new(0, 0), range: TimeRange::new(0, 1), procedure: "f".into(), nth: 0 };
    assert!(matches!(try_ask(&engine, WaitsQuestion(everything())), Err(Error::NoMemoryForWaits)));
    assert!(matches!(try_ask(&engine, FindWaitsQuestion), Err(Error::NoMemoryForWaits)));
    assert!(matches!(try_ask(&engine, CallWaitsQuestion(call)), Err(Error::NoMemoryForWaits)));

    let corrected = Presentation { clocks: Clocks::from_offsets([(0, 5)]), ..Presentation::default() };
    assert!(matches!(block_on(engine.ask(OutlineQuestion, &corrected)), Err(Error::NoMemoryForClocks)));
    assert!(ask(&engine, OutlineQuestion).intervals > 0, "the engine still answers");
}

#[test]
fn a_bad_pattern_missing_records_and_a_full_disk_are_failures() {
    let engine = open("lam-ring");
    let search = Search { text: "(".into(), is_regex: true, at_least: 0 };
    let count = MatchCountQuestion {
        hidden: Default::default(),
        until: None,
        search: search.clone(),
        tracks: TrackFilter::default(),
    };
    let next = NextMatchQuestion {
        hidden: Default::default(),
        search,
        tracks: TrackFilter::default(),
        from: None,
        time: 0,
        backwards: false,
    };
    assert!(matches!(try_ask(&engine, count), Err(Error::BadPattern(_))));
    assert!(matches!(try_ask(&engine, next), Err(Error::BadPattern(_))));
    assert!(matches!(try_ask(&engine, RecordTypesQuestion { file: 0 }), Err(Error::NoRecords)));

    let mut little_room: &mut [u8] = &mut [0; 100];
    let export = block_on(engine.ask_into(ChromeQuestion(everything()), &Presentation::default(), &mut little_room));
    assert!(matches!(export, Err(Error::Output(_))));
}

#[test]
fn asking_on_other_clocks_leaves_other_answers_unchanged() {
    let answers = |engine: &Engine, presentation: &Presentation| {
        let outline = block_on(engine.ask(OutlineQuestion, presentation)).unwrap();
        let first_half = Scope { range: TimeRange::new(0, outline.span / 2), ..everything() };
        let table = block_on(engine.ask(table_question(Subject::Procedures(first_half)), presentation)).unwrap();
        let waits = block_on(engine.ask(WaitsQuestion(everything()), presentation)).unwrap();
        (outline, table, waits)
    };
    let a_second_late =
        |process| Presentation { clocks: Clocks::from_offsets([(process, 1_000_000_000)]), ..Presentation::default() };
    let recorded = answers(&open("lam-ring"), &Presentation::default());
    let engine = open("lam-ring");
    let shifted = answers(&engine, &a_second_late(1));
    assert_eq!(recorded.0.backward_messages, 0);
    assert!(shifted.0.backward_messages > 0);

    assert_ne!(answers(&engine, &a_second_late(2)), shifted);
    assert_eq!(answers(&engine, &Presentation::default()), recorded);
    assert_eq!(answers(&engine, &a_second_late(1)), shifted);
    let estimated = block_on(engine.ask(ClocksQuestion, &a_second_late(1))).unwrap();
    assert_eq!(estimated, Clocks::default(), "corrections count from the file's clocks");
}

#[test]
fn a_job_reports_its_progress_and_ends_when_withdrawn() {
    let engine = Rc::new(open_on("lam-stencil-16", BusyHost::with_memory(u64::MAX)));
    let query = Query::from(ChromeQuestion(everything()));
    let export = |on_progress: Box<dyn Fn(f32)>| {
        let mut json = Vec::new();
        let answer = block_on(engine.run_job(7, &query, &Presentation::default(), &mut json, on_progress));
        (answer.is_some(), json.len())
    };
    let (is_answered, whole_size) = export(Box::new(|done| assert!((0.0..=1.0).contains(&done))));
    assert!(is_answered);

    let withdrawing = engine.clone();
    let (is_answered, size) = export(Box::new(move |_| withdrawing.withdraw(7)));
    assert!(!is_answered && size < whole_size / 2, "{size} of {whole_size} bytes");
}

#[test]
fn a_query_and_its_answer_survive_the_way_to_the_page() {
    let question = table_question(Subject::Procedures(everything()));
    let query = Query::from(question.clone());
    assert_eq!(decode::<Query>(&encode(&query)), query);
    let answer = Answer::Table(ask(&open("lam-ring"), question));
    assert_eq!(decode::<Answer>(&encode(&answer)), answer);
}
