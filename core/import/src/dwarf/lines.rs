//! The line table, and what follows from it: where steps end, and when variables get their values.

use std::ops::Range;

use anyhow::Result;
use gimli::ColumnType;
use rustc_hash::{FxHashMap, FxHashSet};
use trap15_asm::{Line, MapKind};

use super::entries::{Unit, Units};
use crate::compiled::{Compiled, Function, Scope};
use crate::{Imported, Statement};

#[derive(Clone, Copy)]
struct Row {
    address: u32,
    line: Option<Line>,
    column: ColumnType,
    is_statement: bool,
}

/// The rows of a stretch of code without gaps, in order.
struct Sequence {
    rows: Vec<Row>,
    end: u32,
}

pub(super) fn read(units: &Units, compiled: &mut Compiled, imported: &mut Imported) -> Result<()> {
    let mut statements = Vec::new();
    let mut is_optimised = vec![false; units.list.len()];
    let mut is_zero_taken = false;
    for (index, unit) in units.list.iter().enumerate() {
        for mut sequence in sequences(unit)? {
            if sequence.rows[0].address == 0 {
                let is_real = match compiled.function_at(0) {
                    Some(function) => {
                        let end = function.scope.ranges[0].end;
                        let mut ends = sequence.rows.iter().map(|row| row.address);
                        function.unit == index && (sequence.end == end || ends.any(|at| at == end))
                    }
                    None => unit.is_assembler,
                };
                if !is_real || std::mem::replace(&mut is_zero_taken, true) {
                    continue;
                }
            }
            if sequence.rows.iter().any(|row| !row.is_statement) {
                is_optimised[index] = true;
                sequence.restore_statements(compiled);
            }
            sequence.add_rows(compiled, imported);
            if !unit.is_assembler {
                let has_code = |row: &&Row| row.is_statement && row.address < sequence.end;
                statements.extend(sequence.rows.iter().filter(has_code).copied());
            }
        }
    }
    statements.sort_by_key(|row| row.address);
    for function in &mut compiled.functions {
        find_body(function, &statements);
    }
    add_statements(&statements, compiled, &is_optimised, imported);
    Ok(())
}

fn sequences(unit: &Unit) -> Result<Vec<Sequence>> {
    let (mut sequences, mut rows) = (Vec::new(), Vec::new());
    let Some(program) = unit.unit.line_program.clone() else { return Ok(sequences) };
    let mut table = program.rows();
    while let Some((_, row)) = table.next_row()? {
        let address = row.address() as u32;
        if !row.end_sequence() {
            let line = row.line().and_then(|number| unit.line(row.file_index(), number.get()));
            rows.push(Row { address, line, column: row.column(), is_statement: row.is_stmt() });
        } else if !rows.is_empty() {
            sequences.push(Sequence { rows: std::mem::take(&mut rows), end: address });
        }
    }
    Ok(sequences)
}

impl Sequence {
    /// With link-time optimisation, GCC may mark no statement in all of an inlined function. There,
    /// one begins wherever the line changes.
    fn restore_statements(&mut self, compiled: &Compiled) {
        let line_in_function =
            |row: &Row| Some((compiled.function_at(row.address)?.entry, row.line?));
        let inlined_call = |row: &Row| {
            let scopes = compiled.function_at(row.address)?.scopes_at(row.address);
            scopes.into_iter().rfind(|scope| scope.inlined.is_some()).map(std::ptr::from_ref)
        };
        let statements = || self.rows.iter().filter(|row| row.is_statement);
        let marked_lines: FxHashSet<_> = statements().filter_map(line_in_function).collect();
        // A function's heading may share its address with an inlined call.
        let is_heading =
            |row: &Row| compiled.function_at(row.address).is_some_and(|it| it.entry == row.address);
        let marked_calls: FxHashSet<_> =
            statements().filter(|row| !is_heading(row)).filter_map(inlined_call).collect();
        for run in self.rows.chunk_by_mut(|a, b| a.line == b.line) {
            let first = &mut run[0];
            first.is_statement |= line_in_function(first)
                .is_some_and(|it| !marked_lines.contains(&it))
                && inlined_call(first).is_some_and(|call| !marked_calls.contains(&call));
        }
    }

    /// Optimised code has several rows at one address. The last statement among them is the one
    /// that has not been carried out yet.
    fn add_rows(&self, compiled: &Compiled, imported: &mut Imported) {
        let mut groups = self.rows.chunk_by(|a, b| a.address == b.address).peekable();
        while let Some(group) = groups.next() {
            let end = groups.peek().map_or(self.end, |next| next[0].address);
            let row = group.iter().rfind(|row| row.is_statement).unwrap_or(&group[group.len() - 1]);
            if let Some(line) = row.line {
                let address = compiled.layout.place(row.address);
                imported.add_row(address, end.saturating_sub(row.address), MapKind::Code, line);
            }
        }
    }
}

fn within<'a>(statements: &'a [Row], range: &Range<u32>) -> &'a [Row] {
    let rest = &statements[statements.partition_point(|row| row.address < range.start)..];
    &rest[..rest.partition_point(|row| row.address < range.end)]
}

/// A function's first row is its heading, and the second is its first statement.
fn find_body(function: &mut Function, statements: &[Row]) {
    let rows = within(statements, &function.scope.ranges[0]);
    let Some((_, body)) = rows.split_first().filter(|(_, body)| !body.is_empty()) else { return };
    function.body = body[0].address;
    let mut by_line: Vec<_> =
        body.iter().filter_map(|row| Some((row.line?, row.address))).collect();
    by_line.sort_unstable();
    mark_unset(&mut function.scope, function.entry, body, &by_line);
}

/// A variable with one place has no value there until its declaration has run, or for a parameter,
/// until the function's first statement.
fn mark_unset(scope: &mut Scope, entry: u32, body: &[Row], by_line: &[(Line, u32)]) {
    for variable in scope.variables.iter_mut().filter(|it| it.locator.needs_frame()) {
        let after_declaration = || {
            let declared = variable.declaration.filter(|_| !variable.is_parameter)?;
            let &(line, start) = by_line.get(by_line.partition_point(|&(it, _)| it < declared))?;
            let next = body.get(body.partition_point(|row| row.address <= start));
            match line == declared {
                true => next.map(|row| row.address),
                false => (line.file == declared.file).then_some(start),
            }
        };
        variable.unset = entry..after_declaration().unwrap_or(body[0].address);
    }
    for inner in &mut scope.inner {
        mark_unset(inner, entry, body, by_line);
    }
}

/// Without optimisation every part of a line is marked as a statement, so only the first takes a
/// breakpoint. With it, one statement may have been copied, and each copy does.
fn add_statements(rows: &[Row], compiled: &Compiled, is_optimised: &[bool], into: &mut Imported) {
    let mut first_columns = FxHashMap::default();
    for row in rows {
        let function = compiled.function_at(row.address);
        let is_heading = function.is_some_and(|it| (it.entry..it.body).contains(&row.address));
        let Some(line) = row.line.filter(|_| !is_heading) else { continue };
        let key = (line, function.map(|function| function.entry));
        let takes_breakpoint = match first_columns.get(&key) {
            Some(&first) => first == row.column && function.is_some_and(|it| is_optimised[it.unit]),
            None => first_columns.insert(key, row.column).is_none(),
        };
        let address = compiled.layout.place(row.address);
        into.statements.push(Statement { address, line, takes_breakpoint });
    }
}
