//! What a compiler says beyond lines: functions, variables, types, and how to leave a stack frame.
//!
//! Addresses in here are those that the program was linked for. A [`Layout`] relates them to where
//! a loader has put it.

mod layout;
mod location;
mod types;

use std::ops::Range;

use trap15_asm::Line;

pub use layout::{Layout, LinkedSection};
pub use location::{FrameState, Locator, Place, Recipe};
pub use types::{IntegerStyle, Member, Type, TypeId, Types};

/// D0 to D7 and A0 to A7, which DWARF numbers as the debugger does.
pub const REGISTERS: usize = 16;
pub const STACK_POINTER: usize = 15;

#[derive(Debug, Default)]
pub struct Compiled {
    pub layout: Layout,
    pub types: Types,
    pub functions: Vec<Function>,
    pub globals: Vec<Variable>,
    /// Where the last index of each array of variable length is found.
    pub array_bounds: Vec<Locator>,
    /// Each range of each function with that function's index, in order.
    pub(crate) function_ranges: Vec<(Range<u32>, usize)>,
    /// In order.
    pub(crate) unwind_rows: Vec<UnwindRow>,
}

#[derive(Debug)]
pub struct Function {
    pub name: String,
    pub entry: u32,
    /// Its first statement, after the code that sets up its frame.
    pub body: u32,
    pub frame_base: Locator,
    pub scope: Scope,
    /// The number of its compilation unit.
    pub unit: usize,
}

#[derive(Debug, Default)]
pub struct Scope {
    pub ranges: Vec<Range<u32>>,
    pub variables: Vec<Variable>,
    pub inner: Vec<Scope>,
    pub inlined: Option<InlinedCall>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlinedCall {
    pub name: String,
    pub entry: u32,
    pub call: Option<Line>,
}

#[derive(Debug)]
pub struct Variable {
    pub name: String,
    pub type_id: TypeId,
    pub locator: Locator,
    pub declaration: Option<Line>,
    pub is_parameter: bool,
    /// Whether other compilation units can name it.
    pub is_external: bool,
    pub unit: usize,
    /// The code in which its place is set aside, but does not hold its value yet.
    pub unset: Range<u32>,
    /// The code for which the compiler has recorded a place that cannot be trusted.
    pub doubtful: Vec<Range<u32>>,
}

/// How to find the caller's registers from within a stretch of code.
#[derive(Clone, Debug)]
pub struct UnwindRow {
    pub addresses: Range<u32>,
    /// The caller's stack pointer is this register plus `offset`.
    pub register: usize,
    pub offset: i32,
    /// Where each register was saved, from the caller's stack pointer.
    pub saved: [Option<i32>; REGISTERS],
}

impl Compiled {
    pub fn function_at(&self, address: u32) -> Option<&Function> {
        let found = holding(&self.function_ranges, address, |(range, _)| range)?;
        Some(&self.functions[found.1])
    }

    /// The first statement of each copy of a function, the inlined ones included.
    pub fn starts_of(&self, name: &str) -> Vec<u32> {
        let own = self.functions.iter().filter(|function| function.name == name);
        let mut starts: Vec<_> = own.map(|function| function.body).collect();
        let mut scopes: Vec<_> = self.functions.iter().map(|function| &function.scope).collect();
        while let Some(scope) = scopes.pop() {
            starts.extend(scope.inlined.iter().filter(|it| it.name == name).map(|it| it.entry));
            scopes.extend(&scope.inner);
        }
        starts
    }

    pub fn unwind_row(&self, address: u32) -> Option<&UnwindRow> {
        holding(&self.unwind_rows, address, |row| &row.addresses)
    }
}

impl Function {
    /// The scopes that hold `address`, the function's own first. Link-time optimisation sets nested
    /// blocks side by side, so several of one parent may.
    pub fn scopes_at(&self, address: u32) -> Vec<&Scope> {
        let (mut scopes, mut searched, mut call) = (vec![&self.scope], 0, None);
        while let Some(&scope) = scopes.get(searched) {
            for inner in scope.inner.iter().filter(|inner| inner.contains(address)) {
                match inner.inlined {
                    Some(_) => call = call.or(Some(inner)),
                    None => scopes.push(inner),
                }
            }
            searched += 1;
            // An inlined call's scopes follow all those of its caller.
            scopes.extend(call.take_if(|_| searched == scopes.len()));
        }
        scopes
    }
}

impl Scope {
    pub fn contains(&self, address: u32) -> bool {
        self.ranges.iter().any(|range| range.contains(&address))
    }
}

fn holding<T>(sorted: &[T], address: u32, range: impl Fn(&T) -> &Range<u32>) -> Option<&T> {
    let count = sorted.partition_point(|item| range(item).start <= address);
    sorted[..count].last().filter(|item| range(item).contains(&address))
}
