//! Tables of branches that are entered by an index, as in `jmp table(pc,d0.w)`.
//!
//! AsmOne gives a branch with no size four bytes, and its sources count on that. Shortening only
//! some entries of a table would make the index miss.

use rustc_hash::FxHashMap;

use super::Assembler;
use super::items::{Content, Item};
use super::statement::Statement;
use super::value::Value;
use crate::encode::m68000::{Condition, Mode, Op};
use crate::engine::Problem;

/// A table whose index starts at 1 is written `table-4(pc,d0.w)`.
const BASE_OFFSETS: [i32; 3] = [0, 2, 4];

impl Assembler<'_, '_> {
    /// Takes back the shortening of each table's entries, if it has left them uneven. Returns whether
    /// there was such a table.
    pub(super) fn even_out_jump_tables(&mut self) -> bool {
        let bases = self.jump_table_bases();
        if bases.is_empty() {
            return false;
        }
        let is_label = |item: &Item| matches!(item.content, Content::Label(_));
        let is_base = |label: &Item| {
            let base_at = |offset: &i32| bases.get(&label.pc.number.wrapping_sub(*offset));
            BASE_OFFSETS.iter().filter_map(base_at).any(|base| base.is_beside(label.pc))
        };
        let mut found = false;
        let stretches = self.items.list.chunk_by(|_, next| !is_label(next));
        for table in stretches.filter(|it| is_label(&it[0]) && is_base(&it[0])) {
            let entry = |item: &Item| match item.content {
                Content::Instruction(number) => {
                    let number = number as usize;
                    is_open_jump(&self.items.statements[number]).then_some((number, item.size))
                }
                _ => None,
            };
            let entries: Vec<_> = table.iter().filter_map(entry).collect();
            // Nothing is reached past the last entry, so its size does not matter.
            if entries.windows(3).any(|three| three[0].1 != three[1].1) {
                for (number, _) in entries {
                    self.items.statements[number].optimisations = 0;
                }
                let problem = Problem::warning(
                    "the branches of this table are not shortened, so that all have one size",
                );
                self.engine.report_at(table[0].origin, problem.help("write .W after each"));
                found = true;
            }
        }
        found
    }

    /// The targets of indexed jumps, by their offsets.
    fn jump_table_bases(&mut self) -> FxHashMap<i32, Value> {
        let is_indexed_jump = |Statement { instruction, .. }: &&Statement| {
            matches!(instruction.mnemonic.op, Op::Jmp | Op::Jsr)
                && instruction.operands[0].mode == Mode::PcIndexed
        };
        let jumps = self.items.statements.iter().filter(is_indexed_jump);
        let targets: Vec<_> = jumps.map(|jump| jump.exprs[0]).collect();
        let bases = targets.into_iter().filter_map(|target| self.estimate(target));
        bases.map(|base| (base.number, base)).collect()
    }
}

/// A BRA or JMP whose size the source leaves to the assembler.
fn is_open_jump(Statement { instruction, forced, optimisations, .. }: &Statement) -> bool {
    let is_open = match instruction.mnemonic.op {
        Op::Bcc => instruction.mnemonic.condition == Condition::TRUE && instruction.size.is_none(),
        Op::Jmp => instruction.operands[0].mode == Mode::AbsoluteLong && forced[0].is_none(),
        _ => false,
    };
    is_open && *optimisations != 0
}
