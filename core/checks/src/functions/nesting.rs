//! Stops a script from nesting values so deeply that freeing them would overflow the stack.
//!
//! Rhai limits how large a value is, but not how deep, and it frees values by recursion. It has no
//! hook for the moment when a value is made, so the variables in scope are measured at intervals.

use std::cell::Cell;
use std::collections::HashMap;

use rhai::{Array, Dynamic, Engine, EvalAltResult, FnPtr, Map, Position};

use crate::limits::MAX_NESTING;

/// Each new level takes at least one read of a variable, so this bounds the growth between two
/// measurements. It is a prime, so that a loop is not always measured at the same statement.
const READS_BETWEEN_MEASUREMENTS: usize = 1009;
/// Measuring large arrays is put off in proportion, so that its share of the time stays small.
const ITEMS_PER_EXTRA_READ: usize = 128;

pub fn limit(engine: &mut Engine) {
    let reads_left = Cell::new(READS_BETWEEN_MEASUREMENTS);
    engine.on_var(move |_, _, context| {
        reads_left.update(|left| left - 1);
        if reads_left.get() > 0 {
            return Ok(None);
        }
        let mut measurer = Measurer::default();
        let variables = context.scope().iter_raw().map(|(_, _, value)| value);
        let depth = measurer.deepest(variables.chain(context.this_ptr()), MAX_NESTING);
        reads_left.set(READS_BETWEEN_MEASUREMENTS + measurer.items / ITEMS_PER_EXTRA_READ);
        depth.map(|_| None).ok_or_else(|| {
            let message = format!(
                "arrays, maps or closures hold one another deeper than the limit of {MAX_NESTING}"
            );
            EvalAltResult::ErrorTerminated(message.into(), Position::NONE).into()
        })
    });
}

#[derive(Default)]
struct Measurer {
    /// The depths of the variables that closures have captured, by their addresses.
    captured: HashMap<*const Dynamic, usize>,
    items: usize,
}

impl Measurer {
    /// The depth of the deepest of `values`, or `None` if it is over `room`.
    fn deepest<'a>(
        &mut self,
        mut values: impl Iterator<Item = &'a Dynamic>,
        room: usize,
    ) -> Option<usize> {
        values.try_fold(0, |deepest, value| Some(deepest.max(self.depth(value, room)?)))
    }

    fn depth(&mut self, value: &Dynamic, room: usize) -> Option<usize> {
        self.items += 1;
        let inner = if value.is_int() {
            // Large arrays are of numbers, and asking for each other type in turn is slow.
            return Some(0);
        } else if value.is_shared() {
            return self.depth_of_captured(value, room);
        } else if let Some(array) = value.read_lock::<Array>() {
            self.deepest(array.iter(), room.checked_sub(1)?)
        } else if let Some(map) = value.read_lock::<Map>() {
            self.deepest(map.values(), room.checked_sub(1)?)
        } else if let Some(function) = value.read_lock::<FnPtr>() {
            self.deepest(function.iter_curry(), room.checked_sub(1)?)
        } else {
            return Some(0);
        };
        Some(inner? + 1)
    }

    fn depth_of_captured(&mut self, variable: &Dynamic, room: usize) -> Option<usize> {
        // One that is being changed just now is measured next time.
        let Some(value) = variable.read_lock::<Dynamic>() else { return Some(0) };
        let address = std::ptr::from_ref(&*value);
        if let Some(&depth) = self.captured.get(&address) {
            return (depth <= room).then_some(depth);
        }
        // A closure that calls itself leads back here.
        self.captured.insert(address, 0);
        let depth = self.depth(&value, room)?;
        self.captured.insert(address, depth);
        Some(depth)
    }
}
