//! The copper instructions that a program adds to a ViewPort with CINIT, CWAIT, CMOVE and CEND.

use crate::firmware::heap::Heap;
use crate::memory::AmigaMemory;

const UCL_FIRST_LIST: u32 = 4;
const UCL_LIST: u32 = 8;
const UCL_SIZEOF: u32 = 12;

const CL_INSTRUCTIONS: u32 = 12;
const CL_COUNT: u32 = 28;
const CL_MAX_COUNT: u32 = 30;
const CL_SIZEOF: u32 = 34;

/// An opcode and two operands, a word each.
const INSTRUCTION_SIZE: u32 = 6;
const MOVE: u16 = 0;
const WAIT: u16 = 1;
const FIRST_ROOM: u16 = 16;

#[derive(Clone, Copy)]
pub enum Instruction {
    Move {
        register: u16,
        value: u16,
    },
    /// The line counts from the ViewPort's top.
    Wait {
        line: i32,
        column: u16,
    },
}

/// Those of the UCopList that `pointer` points at.
pub fn instructions(pointer: u32, memory: &AmigaMemory) -> impl Iterator<Item = Instruction> {
    let user_list = Some(memory.pointer(pointer)).filter(|&it| it != 0);
    let list = user_list.map(|it| memory.pointer(it + UCL_FIRST_LIST)).filter(|&it| it != 0);
    list.into_iter().flat_map(move |list| {
        (0..memory.word(list + CL_COUNT).into()).map(move |index: u32| {
            let address = memory.pointer(list + CL_INSTRUCTIONS) + index * INSTRUCTION_SIZE;
            match [0, 2, 4].map(|offset| memory.word(address + offset)) {
                [MOVE, register, value] => Instruction::Move { register, value },
                [_, line, column] => Instruction::Wait { line: line.cast_signed().into(), column },
            }
        })
    })
}

/// The CopList of a UCopList, with room for one more instruction.
fn with_room(user_list: u32, heap: &mut Heap, memory: &mut AmigaMemory) -> Option<u32> {
    if memory.pointer(user_list + UCL_FIRST_LIST) == 0 {
        let list = heap.allocate_zeros(CL_SIZEOF, 0, memory)?;
        memory.set_long(user_list + UCL_FIRST_LIST, list);
        memory.set_long(user_list + UCL_LIST, list);
    }
    let list = memory.pointer(user_list + UCL_FIRST_LIST);
    let room = memory.word(list + CL_MAX_COUNT);
    if memory.word(list + CL_COUNT) >= room {
        let (old, size) =
            (memory.pointer(list + CL_INSTRUCTIONS), u32::from(room) * INSTRUCTION_SIZE);
        let room = room.checked_mul(2)?.max(FIRST_ROOM);
        let new = heap.allocate(u32::from(room) * INSTRUCTION_SIZE, 0)?;
        memory.write(new, &memory.bytes_at(old, size));
        heap.free(old, size);
        memory.set_long(list + CL_INSTRUCTIONS, new);
        memory.set_word(list + CL_MAX_COUNT, room);
    }
    Some(list)
}

/// UCopperListInit, which empties a list that is in use.
pub fn init(user_list: u32, heap: &mut Heap, memory: &mut AmigaMemory) -> Option<u32> {
    let list = with_room(user_list, heap, memory)?;
    memory.set_word(list + CL_COUNT, 0);
    Some(user_list)
}

/// Writes the next instruction, which counts once [`bump`] has been called.
pub fn put(
    user_list: u32,
    instruction: Instruction,
    heap: &mut Heap,
    memory: &mut AmigaMemory,
) -> Option<u32> {
    let list = with_room(user_list, heap, memory)?;
    let index = u32::from(memory.word(list + CL_COUNT));
    let words = match instruction {
        Instruction::Move { register, value } => [MOVE, register, value],
        Instruction::Wait { line, column } => [WAIT, line as u16, column],
    };
    let address = memory.pointer(list + CL_INSTRUCTIONS) + index * INSTRUCTION_SIZE;
    memory.write(address, words.map(u16::to_be_bytes).as_flattened());
    Some(user_list)
}

pub fn bump(user_list: u32, heap: &mut Heap, memory: &mut AmigaMemory) -> Option<u32> {
    let list = with_room(user_list, heap, memory)?;
    memory.set_word(list + CL_COUNT, memory.word(list + CL_COUNT).saturating_add(1));
    Some(user_list)
}

/// Frees the UCopList too, as the system does.
pub fn free(user_list: u32, heap: &mut Heap, memory: &AmigaMemory) {
    if user_list != 0 {
        free_list(memory.pointer(user_list + UCL_FIRST_LIST), heap, memory);
        heap.free(user_list, UCL_SIZEOF);
    }
}

pub fn free_list(list: u32, heap: &mut Heap, memory: &AmigaMemory) {
    if list != 0 {
        let size = u32::from(memory.word(list + CL_MAX_COUNT)) * INSTRUCTION_SIZE;
        heap.free(memory.pointer(list + CL_INSTRUCTIONS), size);
        heap.free(list, CL_SIZEOF);
    }
}
