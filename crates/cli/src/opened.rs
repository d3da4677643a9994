//! The command line as the host of an engine.

use crate::disk::TemporaryFiles;
use crate::failure::Failure;
use crate::input::Input;
use crate::{memory, progress, terminal};
use pollster::block_on;
use rankline_engine::{BlockingHost, Engine};
use rankline_formats::Unheard;
use rankline_protocol::questions::OutlineQuestion;
use rankline_protocol::{Presentation, Question};
use std::io::{self, IsTerminal, Write};
use std::rc::Rc;

/// The trace that a command works on.
pub struct Opened {
    engine: Engine,
    /// This goes with every question.
    pub presentation: Presentation,
}

impl Opened {
    /// Also prints the trace's warnings on standard error.
    pub fn new(input: &Input) -> Result<Self, Failure> {
        memory::name_input(&input.name());
        let run = input.run()?;
        let open = || block_on(Engine::open(&run, Rc::new(BlockingHost(TemporaryFiles)), &Unheard));
        let engine = progress::reading("Reading", progress::bytes_of(run.files()), open)?;
        let opened = Self { engine, presentation: Presentation::default() };
        for warning in opened.ask(OutlineQuestion)?.about.warnings {
            terminal::report(format_args!("warning: {warning}"));
        }
        Ok(opened)
    }

    /// For a command that ends with its trace. The system then frees the memory at once, and not block by block.
    pub fn until_exit(input: &Input) -> Result<&'static mut Self, Failure> {
        Ok(Box::leak(Box::new(Self::new(input)?)))
    }

    pub fn ask<Q: Question>(&self, question: Q) -> Result<Q::Answer, Failure> {
        self.ask_with_bar(question, &mut io::sink())
    }

    /// Asks a question whose answer has an attachment, and writes that to `out`.
    pub fn ask_into<Q: Question>(&self, question: Q, out: &mut dyn Write) -> Result<Q::Answer, Failure> {
        // A bar would be drawn amid the output.
        if io::stdout().is_terminal() {
            return Ok(block_on(self.engine.ask_into(question, &self.presentation, out))?);
        }
        self.ask_with_bar(question, out)
    }

    fn ask_with_bar<Q: Question>(&self, question: Q, out: &mut dyn Write) -> Result<Q::Answer, Failure> {
        Ok(progress::working(|pace| block_on(self.engine.ask_at_pace(question, &self.presentation, out, pace)))?)
    }
}
