//! Calling one of a program's routines from a script.

use trap15_debugger::{Goal, stack_top};

use crate::Failure;
use crate::guest::{End, Guest};
use crate::report::Checked;

impl Guest {
    /// Calls a subroutine, and then puts the program back at the instruction where it stood.
    pub fn call(&mut self, routine: u32) -> Checked<()> {
        let (processor, was_halted) = (self.processor(), self.is_halted);
        let (caller, top) = (self.session.machine().pc(), stack_top(self.session.machine()));
        let arguments = self.pushed_arguments;
        // The return address is its own place on the stack. Any address in the program could also
        // be reached by a jump, as when a routine starts the program again instead of returning.
        let size = processor.return_address_size();
        let return_address = top.wrapping_sub(size) & processor.last_address();
        self.push(return_address.wrapping_sub(processor.return_offset()), size as usize)?;
        self.set_register("pc", routine)?;

        let limit = self.begin(&Goal::ToAddress(return_address));
        self.called_routine = Some(routine);
        let end = self.run(limit, true)?;
        let name = |guest: &Self| guest.session.program().describe(routine);
        if end != End::Arrived {
            // The place where it stopped says more than the routine's first line.
            let mut failure = self.gave_up(end, limit, &format!("returned from {}", name(self)));
            failure.guest_line = self.line_of_stop();
            return Err(failure);
        }
        // Under some conventions it is the routine that removes its arguments.
        let removed = i64::from(stack_top(self.session.machine())) - i64::from(top);
        let imbalance = match removed {
            ..0 => Some(format!("left {} bytes on the stack", -removed)),
            _ if removed <= arguments.into() => None,
            _ => Some(format!(
                "took {} bytes too many off the stack",
                removed - i64::from(arguments)
            )),
        };
        if let Some(imbalance) = imbalance {
            return Err(Failure::of_program(format!("{} {imbalance}", name(self))));
        }
        self.set_register("pc", caller)?;
        self.is_halted = was_halted;
        self.pushed_arguments = arguments - removed as u32;
        Ok(())
    }
}
