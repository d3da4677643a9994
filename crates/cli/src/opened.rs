//! The command line as the host of an engine.

use crate::disk::TemporaryFiles;
use crate::failure::Failure;
use crate::input::Input;
use crate::{memory, terminal};
use pollster::block_on;
use rankline_engine::{BlockingHost, Engine};
use rankline_formats::Unheard;
use rankline_protocol::questions::OutlineQuestion;
use rankline_protocol::{Presentation, Question};
use std::io::Write;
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
        let engine = block_on(Engine::open(&input.run()?, Rc::new(BlockingHost(TemporaryFiles)), &Unheard))?;
        let opened = Self { engine, presentation: Presentation::default() };
        for warning in opened.ask(OutlineQuestion)?.about.warnings {
            terminal::report(format_args!("warning: {warning}"));
        }
        Ok(opened)
    }

    pub fn ask<Q: Question>(&self, question: Q) -> Result<Q::Answer, Failure> {
        Ok(block_on(self.engine.ask(question, &self.presentation))?)
    }

    /// Asks a question whose answer has an attachment, and writes that to `out`.
    pub fn ask_into<Q: Question>(&self, question: Q, out: &mut dyn Write) -> Result<Q::Answer, Failure> {
        Ok(block_on(self.engine.ask_into(question, &self.presentation, out))?)
    }
}
