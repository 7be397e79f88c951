//! The tree of entries: functions, their blocks and inlined calls, and variables.

use anyhow::{Result, ensure};
use gimli::{AttributeValue, DwAt, EntriesTreeNode};

use super::Slice;
use super::entries::{Entry, Units};
use super::types::{TypeParts, TypeReader};
use crate::compiled::{Compiled, Function, InlinedCall, Locator, Recipe, Scope, Variable};

const DEEPEST_ENTRY: usize = 128;

struct Reader<'a, 'b> {
    units: &'b Units<'a>,
    unit: usize,
    at_zero: &'b [&'b str],
    types: TypeReader,
    functions: Vec<Function>,
}

pub(super) fn read(units: &Units, at_zero: &[&str]) -> Result<Compiled> {
    let mut reader =
        Reader { units, unit: 0, at_zero, types: TypeReader::default(), functions: Vec::new() };
    let mut top = Scope::default();
    for (index, unit) in units.list.iter().enumerate().filter(|(_, unit)| !unit.is_assembler) {
        reader.unit = index;
        let mut tree = unit.unit.entries_tree(None)?;
        reader.visit(tree.root()?, &mut top, &mut TypeParts::default(), 0)?;
    }
    let Reader { mut types, functions, .. } = reader;
    let ranges = functions.iter().enumerate().flat_map(|(index, function)| {
        function.scope.ranges.iter().map(move |range| (range.clone(), index))
    });
    let mut function_ranges: Vec<_> = ranges.collect();
    function_ranges.sort_by_key(|(range, _)| range.start);
    // With link-time optimisation, a variable is described once without a place and once with it.
    let mut globals = top.variables;
    let is_placed = |global: &Variable| !matches!(global.locator, Locator::Nowhere);
    let key = |global: &Variable| (global.name.clone(), global.declaration, !is_placed(global));
    globals.sort_by_cached_key(key);
    globals.dedup_by(|later, first| {
        (&later.name, later.declaration) == (&first.name, first.declaration) && !is_placed(later)
    });
    Ok(Compiled {
        array_bounds: std::mem::take(&mut types.array_bounds),
        types: types.finish(),
        functions,
        globals,
        function_ranges,
        ..Compiled::default()
    })
}

impl<'a> Reader<'a, '_> {
    /// Adds what the entry describes to the scope or the type that it lies in.
    fn visit(
        &mut self,
        node: EntriesTreeNode<Slice<'a>>,
        outer: &mut Scope,
        outer_type: &mut TypeParts,
        depth: usize,
    ) -> Result<()> {
        ensure!(depth < DEEPEST_ENTRY, "its entries are nested over {DEEPEST_ENTRY} deep");
        let (raw, tag) = (node.entry().clone(), node.entry().tag());
        let (mut scope, mut parts) = (Scope::default(), TypeParts::default());
        let mut children = node.children();
        while let Some(child) = children.next()? {
            self.visit(child, &mut scope, &mut parts, depth + 1)?;
        }
        let entry = Entry { units: self.units, unit: self.unit, raw: &raw };
        match tag {
            gimli::DW_TAG_variable | gimli::DW_TAG_formal_parameter => {
                outer.variables.extend(self.variable(&entry)?);
            }
            gimli::DW_TAG_subprogram => self.add_function(&entry, scope)?,
            gimli::DW_TAG_lexical_block | gimli::DW_TAG_inlined_subroutine => {
                scope.ranges = entry.ranges()?;
                if tag == gimli::DW_TAG_inlined_subroutine {
                    scope.inlined = scope.ranges.first().map(|first| InlinedCall {
                        name: entry.name().unwrap_or_default(),
                        entry: entry.address(gimli::DW_AT_entry_pc).unwrap_or(first.start),
                        call: entry.line(gimli::DW_AT_call_file, gimli::DW_AT_call_line),
                    });
                }
                outer.inner.push(scope);
            }
            gimli::DW_TAG_compile_unit | gimli::DW_TAG_partial_unit | gimli::DW_TAG_namespace => {
                outer.variables.append(&mut scope.variables);
            }
            _ => {
                self.types.add_part(&entry, outer_type);
                self.types.add(&entry, parts);
            }
        }
        Ok(())
    }

    fn is_dropped(&self, address: u32, name: &str) -> bool {
        // A copy that the optimiser made has a suffix, as in `main.part.0`.
        address == 0 && !self.at_zero.iter().any(|symbol| symbol.split('.').next() == Some(name))
    }

    fn add_function(&mut self, entry: &Entry, mut scope: Scope) -> Result<()> {
        scope.ranges = entry.ranges()?;
        let Some(start) = scope.ranges.first().map(|range| range.start) else { return Ok(()) };
        let name = entry.name().unwrap_or_default();
        if !self.is_dropped(start, entry.text(gimli::DW_AT_linkage_name).as_ref().unwrap_or(&name))
        {
            let (frame_base, unit) = (locator(entry, gimli::DW_AT_frame_base)?, self.unit);
            self.functions.push(Function {
                name,
                entry: start,
                body: start,
                frame_base,
                scope,
                unit,
            });
        }
        Ok(())
    }

    fn variable(&mut self, entry: &Entry) -> Result<Option<Variable>> {
        let Some(name) = entry.name().filter(|_| !entry.is_declaration()) else { return Ok(None) };
        let mut locator = locator(entry, gimli::DW_AT_location)?;
        if locator.fixed_address().is_some_and(|address| self.is_dropped(address, &name)) {
            locator = Locator::Nowhere;
        }
        Ok(Some(Variable {
            name,
            type_id: self.types.type_of(entry),
            locator,
            declaration: entry.line(gimli::DW_AT_decl_file, gimli::DW_AT_decl_line),
            is_parameter: entry.raw.tag() == gimli::DW_TAG_formal_parameter,
            is_external: entry.value(gimli::DW_AT_external).is_some(),
            unit: self.unit,
            unset: 0..0,
            doubtful: Vec::new(),
        }))
    }
}

pub(super) fn locator(entry: &Entry, name: DwAt) -> Result<Locator> {
    let unit = entry.units.get(entry.unit);
    let recipe = |code: Slice| Recipe { code: code.slice().into(), encoding: unit.encoding() };
    if let Some(AttributeValue::Exprloc(expression)) = entry.value(name) {
        return Ok(Locator::Always(recipe(expression.0)));
    }
    let list = entry.raw.attr_value(name).map(|value| unit.attr_locations(value)).transpose()?;
    if let Some(mut list) = list.flatten() {
        let mut stretches = Vec::new();
        while let Some(item) = list.next()? {
            stretches.push((item.range.begin as u32..item.range.end as u32, recipe(item.data.0)));
        }
        return Ok(Locator::ByAddress(stretches));
    }
    Ok(match entry.value(gimli::DW_AT_const_value) {
        Some(AttributeValue::Block(bytes)) => Locator::Bytes(bytes.to_vec()),
        _ => match (entry.constant(gimli::DW_AT_const_value), entry.text(gimli::DW_AT_const_value))
        {
            (Some(number), _) => Locator::Number(number),
            (_, Some(text)) => Locator::Bytes(text.bytes().chain([0]).collect()),
            _ => Locator::Nowhere,
        },
    })
}
