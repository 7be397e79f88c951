//! Call frame information, from `.debug_frame` or `.eh_frame`.

use anyhow::Result;
use gimli::{
    BaseAddresses, BigEndian, CfaRule, CieOrFde, DebugFrame, EhFrame, RegisterRule, UnwindContext,
    UnwindSection, UnwindTableRow,
};

use super::{Sections, Slice};
use crate::compiled::{Compiled, REGISTERS, UnwindRow};

pub(super) fn read(sections: Sections, compiled: &Compiled) -> Result<Vec<UnwindRow>> {
    let mut rows = Vec::new();
    let mut debug_frame = DebugFrame::new(sections(".debug_frame")?.1, BigEndian);
    debug_frame.set_address_size(4);
    add_rows(&debug_frame, &BaseAddresses::default(), compiled, &mut rows)?;
    let (address, bytes) = sections(".eh_frame")?;
    let mut eh_frame = EhFrame::new(bytes, BigEndian);
    eh_frame.set_address_size(4);
    add_rows(&eh_frame, &BaseAddresses::default().set_eh_frame(address), compiled, &mut rows)?;
    rows.sort_by_key(|row| row.addresses.start);
    Ok(rows)
}

fn add_rows<'a, S: UnwindSection<Slice<'a>>>(
    section: &S,
    bases: &BaseAddresses,
    compiled: &Compiled,
    rows: &mut Vec<UnwindRow>,
) -> Result<()> {
    let (mut entries, mut context) = (section.entries(bases), UnwindContext::new());
    let size_at_zero = compiled.function_at(0).map(|it| u64::from(it.scope.ranges[0].end));
    while let Some(entry) = entries.next()? {
        let CieOrFde::Fde(partial) = entry else { continue };
        let function = partial.parse(S::cie_from_offset)?;
        if function.initial_address() == 0 && Some(function.len()) != size_at_zero {
            continue;
        }
        let mut table = function.rows(section, bases, &mut context)?;
        while let Some(row) = table.next_row()? {
            rows.extend(simple_row(row).filter(|row| !row.addresses.is_empty()));
        }
    }
    Ok(())
}

/// Compilers for the 68000 only ever save registers on the stack.
fn simple_row(row: &UnwindTableRow<usize>) -> Option<UnwindRow> {
    let &CfaRule::RegisterAndOffset { register, offset } = row.cfa() else { return None };
    let mut saved = [None; REGISTERS];
    for (register, rule) in row.registers() {
        match (saved.get_mut(usize::from(register.0)), rule) {
            (Some(slot), RegisterRule::Offset(offset)) => *slot = Some(*offset as i32),
            (None, _) | (_, RegisterRule::SameValue) => {}
            _ => return None,
        }
    }
    let addresses = row.start_address() as u32..row.end_address() as u32;
    Some(UnwindRow { addresses, register: register.0.into(), offset: offset as i32, saved })
}
