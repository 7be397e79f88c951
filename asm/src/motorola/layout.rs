//! Moves items and labels until every instruction has its shortest size.

use super::Assembler;
use super::data::block_len;
use super::items::{Content, Item};
use super::statement::Statement;
use super::symbols::State;
use crate::encode::m68000::{Op, Size};
use crate::engine::limits::PASSES;
use crate::engine::{Problem, Result};

/// An instruction that grows this often keeps its general form, since shortening it is what
/// makes it grow.
const GROWTHS: u8 = 3;
/// After this many passes, so does any whose size still changes.
const PATIENT_PASSES: u32 = PASSES / 2;

impl Assembler<'_, '_> {
    pub(super) fn lay_out(&mut self) -> Result<()> {
        if self.areas.is_relocatable() && self.areas.list.len() > 1 {
            self.join_sections();
        }
        let mut moved = self.place_items();
        for pass in 0..PASSES {
            self.formulas.refresh(&self.symbols);
            self.resize_instructions(pass)?;
            moved = self.place_items();
            if moved.is_none() && !self.lengthen_short_branches() && !self.even_out_jump_tables() {
                return Ok(());
            }
        }
        self.engine.at = self.items.list[moved.unwrap_or(0)].origin;
        Err(Problem::fatal(format!("addresses still change after the limit of {PASSES} passes"))
            .help("the size of something here depends on itself"))
    }

    /// Gives the word form to each `.s` branch that cannot reach in the settled layout, as AsmOne
    /// does. Returns whether there was one.
    fn lengthen_short_branches(&mut self) -> bool {
        let mut found = false;
        for index in 0..self.items.list.len() {
            let Item { content: Content::Instruction(number), pc, origin, .. } =
                self.items.list[index]
            else {
                continue;
            };
            let Statement { instruction, exprs: [target, _], .. } =
                self.items.statements[number as usize];
            if instruction.mnemonic.op == Op::Bcc
                && matches!(instruction.size, Some(Size::Short | Size::Byte))
                && let Some(target) = self.estimate(target).filter(|target| target.is_beside(pc))
                && i8::try_from(target.number.wrapping_sub(pc.number).wrapping_sub(2)).is_err()
            {
                self.items.statements[number as usize].instruction.size = Some(Size::Word);
                let problem =
                    Problem::warning("a short branch cannot reach this far, so .W is used");
                self.engine.report_at(origin, problem.help("write .W, or no size"));
                found = true;
            }
        }
        found
    }

    /// Joins sections that reach into one another by branches or PC-relative operands, as a linker
    /// does, since a loader may put separate ones any distance apart.
    fn join_sections(&mut self) {
        for index in 0..self.items.list.len() {
            let Item { content: Content::Instruction(number), pc, .. } = self.items.list[index]
            else {
                continue;
            };
            let target = self.items.statements[number as usize].pc_relative_target();
            self.items.relative_targets.extend(target.map(|target| (pc, target)));
        }
        for (pc, target) in std::mem::take(&mut self.items.relative_targets) {
            if let Some(target) = self.estimate(target)
                && target.is_floating()
                && pc.is_floating()
            {
                self.areas.join(pc.area(), target.area());
            }
        }
    }

    /// Gives every item and label its address. Returns an item near the first that moved.
    fn place_items(&mut self) -> Option<usize> {
        let old_ends = self.areas.ends();
        let mut moved = None;
        self.areas.rewind();
        for index in 0..self.items.list.len() {
            let mut size = self.items.list[index].size;
            match self.items.list[index].content {
                Content::Area(area) => self.areas.switch(area),
                Content::Origin(address) => {
                    let address = self.estimate(address).unwrap_or_default();
                    self.areas.set_origin(address.number as u32);
                }
                Content::Load(address) => {
                    let address = self.estimate(address).unwrap_or_default();
                    self.areas.set_load_address(address.number as u32);
                }
                Content::Label(id) => self.symbols[id].state = State::Moving(self.areas.pc()),
                Content::Align(alignment) => size = alignment.padding(self.areas.pc()),
                Content::Block(block) => {
                    let block = self.items.blocks[block as usize];
                    let count = self.estimate(block.count).unwrap_or_default();
                    size = block_len(count.number, block.size).unwrap_or(0);
                }
                _ => {}
            }
            let item = &mut self.items.list[index];
            let place = (self.areas.pc(), self.areas.position(), size);
            if place != (item.pc, item.position, item.size) {
                (item.pc, item.position, item.size) = place;
                moved.get_or_insert(index);
            }
            self.areas.advance(size);
        }
        moved.or((self.areas.ends() != old_ends).then_some(0))
    }

    /// Sizes each instruction for the present addresses, none of which change meanwhile.
    fn resize_instructions(&mut self, pass: u32) -> Result<()> {
        for index in 0..self.items.list.len() {
            let item = &self.items.list[index];
            let (Content::Instruction(number), pc, old_size) = (item.content, item.pc, item.size)
            else {
                continue;
            };
            self.engine.at = item.origin;
            let mut statement = self.items.statements[number as usize];
            let mut size = self.trial_size(&statement, pc, Some(old_size));
            if size != old_size {
                statement.growths += u8::from(size > old_size);
                if statement.growths >= GROWTHS || pass >= PATIENT_PASSES {
                    statement.optimisations = 0;
                    size = self.trial_size(&statement, pc, Some(old_size));
                }
                self.items.statements[number as usize] = statement;
                self.items.list[index].size = size;
            }
            self.engine.budget.spend(12 + std::mem::take(&mut self.formulas.work))?;
        }
        self.engine
            .budget
            .spend(2 * self.items.list.len() + std::mem::take(&mut self.formulas.work))
    }
}
