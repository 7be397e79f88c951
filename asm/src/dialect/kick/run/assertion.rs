//! The directives that help to test a program: assertions and breakpoints.

use super::super::tree::{Block, ExpressionId, Subject};
use super::super::value::Value;
use super::Assembler;
use super::link::to_address;
use super::statement::OnError;
use crate::engine::Result;
use crate::{Address, BreakTrigger, Severity, SourceBreakpoint, Span};

impl Assembler<'_, '_> {
    /// An assertion that fails is a warning, since Kick Assembler builds the program all the same.
    #[inline(never)]
    pub(super) fn assert(
        &mut self,
        title: ExpressionId,
        actual: &Subject,
        expected: Option<&Subject>,
        span: Span,
    ) -> Result<()> {
        let title = self.text(title)?.unwrap_or_default();
        let complaint = match expected {
            None => (!self.fails(actual, span)).then(|| "there was no error".to_owned()),
            Some(expected) => {
                let (actual, expected) = (self.subject(actual)?, self.subject(expected)?);
                let texts = self.runtime.display(&actual)?.zip(self.runtime.display(&expected)?);
                match self.runtime.are_equal(&actual, &expected)?.zip(texts) {
                    Some((true, _)) => None,
                    Some((false, (found, wanted))) => Some(format!("it is {found}, not {wanted}")),
                    None => {
                        self.wait();
                        None
                    }
                }
            }
        };
        if let Some(complaint) = complaint {
            self.say(
                Severity::Warning,
                format!("the assertion \"{title}\" fails: {complaint}"),
                span,
            );
        }
        Ok(())
    }

    fn fails(&mut self, subject: &Subject, span: Span) -> bool {
        let (failures, outer) = (self.failures, std::mem::replace(&mut self.expects_failure, true));
        if let Err(problem) = self.subject(subject) {
            self.fail(span, problem);
        }
        self.expects_failure = outer;
        std::mem::replace(&mut self.failures, failures) > failures
    }

    fn subject(&mut self, subject: &Subject) -> Result<Value> {
        match subject {
            Subject::Value(expression) => self.evaluate(*expression),
            Subject::Code(block) => self.assemble_aside(block),
        }
    }

    /// The bytes of some code in hexadecimal. They are no part of the program.
    fn assemble_aside(&mut self, code: &Block) -> Result<Value> {
        self.engine().budget.spend(1024)?;
        let aside = self.segments.add_plain("Assertion");
        let outer = std::mem::replace(&mut self.segments.current, aside);
        let pseudo_pc = self.segments.pseudo_pc.take();
        let outcome = self.run_block(code, None, OnError::GoOn);
        (self.segments.current, self.segments.pseudo_pc) = (outer, pseudo_pc);
        let blocks = std::mem::take(&mut self.segments.list.all[aside].blocks);
        outcome?;
        if blocks.iter().any(|block| block.has_placeholders) {
            return Ok(Value::UNKNOWN);
        }
        self.engine()
            .budget
            .spend(64 * blocks.iter().map(|block| block.bytes.len()).sum::<usize>())?;
        let bytes = blocks.iter().flat_map(|block| &block.bytes).map(|byte| format!("{byte:02x}"));
        Ok(Value::text(&bytes.collect::<Vec<_>>().join(",")))
    }

    /// A condition is written for VICE's monitor, as in `if .y < 5`.
    pub(super) fn breakpoint(&mut self, condition: Option<ExpressionId>) -> Result<()> {
        let written = condition.map(|it| self.text(it)).transpose()?.flatten().unwrap_or_default();
        let condition =
            written.trim().strip_prefix("if").unwrap_or_default().trim().replace('.', "");
        match self.address() {
            Some(address) => self.add_breakpoint(address, BreakTrigger::Execution { condition }),
            None => Ok(()),
        }
    }

    pub(super) fn watchpoint(
        &mut self,
        first: ExpressionId,
        last: Option<ExpressionId>,
        access: Option<ExpressionId>,
    ) -> Result<()> {
        let first = self.number(first)?;
        let last = last.map_or(Ok(first), |last| self.number(last))?;
        let access = access.map(|it| self.text(it)).transpose()?.flatten().unwrap_or_default();
        let Some((first, last)) = first.zip(last) else { return Ok(()) };
        let (first, last) = (to_address(first)?, to_address(last)?);
        let (length, read, write) =
            (last.saturating_sub(first) + 1, access != "store", access != "load");
        self.add_breakpoint(first, BreakTrigger::Access { length, read, write })
    }

    fn add_breakpoint(&mut self, address: u32, trigger: BreakTrigger) -> Result<()> {
        let breakpoint = SourceBreakpoint { address: Address::absolute(address), trigger };
        self.engine().output.program.breakpoints.push(breakpoint);
        self.engine().budget.spend(4096)
    }
}
