//! The drawing and display functions of graphics.library and intuition.library.
//!
//! Each is carried out at once, and the ROM then waits for about as long as the blitter would take.

mod bitmap;
mod rast_port;
mod screens;
mod shapes;
mod text;
mod user_copper;
mod view;

use self::bitmap::{BitMap, Plane, Rectangle, Source, plane_size, through_stencil};
use self::rast_port::RastPort;
pub use self::screens::Screens;
use self::shapes::Vertex;
use self::user_copper::Instruction;
use super::heap::{Heap, MEMF_CHIP};
use super::rom::{Display, Drawing};
use super::system::{Outcome, System};
use crate::memory::ADDRESS_MASK;

/// The cycles that any call takes, that each byte adds, and of one round of the ROM's wait.
const CALL_CYCLES: u32 = 400;
const BYTE_CYCLES: u32 = 3;
const ROUND_CYCLES: u32 = 30;

const FAILED: i32 = -1;
/// With this flag, BltClear's size is rows and bytes in a row.
const CLEAR_ROWS: i32 = 2;

/// The low words of the data registers, with their signs, and the first three address registers.
fn arguments(system: &System) -> ([i32; 8], [u32; 3]) {
    let data = std::array::from_fn(|index| (system.cpu.d(index) as i16).into());
    (data, std::array::from_fn(|index| system.cpu.a(index) & ADDRESS_MASK))
}

/// Leaves the rounds to wait on top of the stack. Only a function with a result changes a register.
fn finish(result: Option<u32>, bytes: u32, system: &mut System) -> Outcome {
    let cycles = bytes.saturating_mul(BYTE_CYCLES).saturating_add(CALL_CYCLES);
    system.memory.set_long(system.cpu.a(7), cycles / ROUND_CYCLES);
    result.map_or(Outcome::Continue, |result| system.answer(result))
}

pub fn draw(call: Drawing, screens: &mut Screens, heap: &mut Heap, system: &mut System) -> Outcome {
    let ([d0, d1, d2, d3, d4, d5, d6, _], [a0, a1, a2]) = arguments(system);
    let port = &mut RastPort::at(a1, system.memory);
    let source = |bitmap, stencil: Option<u32>| Source {
        bitmap,
        offset: [d0 - d2, d1 - d3],
        minterm: if stencil.is_some() { through_stencil(d6 as u8) } else { d6 as u8 },
        stencil,
    };
    let goal = Rectangle::sized([d2, d3, d4, d5]);
    let status = |is_done| Some(if is_done { 0 } else { FAILED });
    let mut result = None;
    match call {
        Drawing::WritePixel => result = status(port.plot([d0, d1], true)),
        Drawing::ReadPixel => {
            let pen = port.bitmap.pen_at([d0, d1], port.memory);
            result = Some(if port.bitmap.bounds.contains([d0, d1]) { pen.into() } else { FAILED });
        }
        Drawing::Draw => port.draw_to([d0, d1]),
        Drawing::PolyDraw => {
            for index in 0..d0.max(0) as u32 {
                if !port.is_spent() {
                    port.draw_to(port.memory.point(a0 + 4 * index));
                }
            }
        }
        Drawing::DrawEllipse => port.draw_ellipse([d0, d1], [d2, d3]),
        Drawing::RectFill => {
            port.fill(&Rectangle::between([d0, d1, d2, d3]), None);
            port.outline(&[[d0, d1], [d2, d1], [d2, d3], [d0, d3]]);
        }
        Drawing::BltPattern => {
            let stencil = (a0 != 0).then_some(Plane { address: a0, bytes_per_row: d4 });
            port.fill(&Rectangle::between([d0, d1, d2, d3]), stencil);
        }
        Drawing::SetRast => port.set(&port.bitmap.bounds.clone(), d0 as u8),
        Drawing::Flood => {
            port.flood([d0, d1], d2 == 0);
            result = Some(1);
        }
        Drawing::AreaMove => result = status(port.add_to_area(Vertex::Move, &[[d0, d1]])),
        Drawing::AreaDraw => result = status(port.add_to_area(Vertex::Draw, &[[d0, d1]])),
        Drawing::AreaEllipse => {
            result = status(port.add_to_area(Vertex::Ellipse, &[[d0, d1], [d2, d3]]))
        }
        Drawing::AreaEnd => {
            port.end_area();
            result = Some(0);
        }
        Drawing::Text => port.text(&port.memory.bytes_at(a0, d0.max(0) as u32)),
        Drawing::TextLength => {
            result = Some(port.text_length(&port.memory.bytes_at(a0, d0.max(0) as u32)))
        }
        Drawing::ClearEOL => port.clear(&port.rest_of_line()),
        Drawing::ClearScreen => {
            let (line, all) = (port.rest_of_line(), port.bitmap.bounds.clone());
            port.clear(&line);
            port.clear(&Rectangle { x: all.x, y: line.y.end..all.y.end });
        }
        Drawing::ScrollRaster => port.scroll(&Rectangle::between([d2, d3, d4, d5]), [d0, d1]),
        Drawing::BltTemplate => port.template(&goal, Plane { address: a0, bytes_per_row: d1 }, d0),
        Drawing::BltBitMapRastPort => port.blit(&goal, &source(BitMap::at(a0, port.memory), None)),
        Drawing::BltMaskBitMapRastPort => {
            port.blit(&goal, &source(BitMap::at(a0, port.memory), Some(a2)))
        }
        Drawing::ClipBlit => {
            let from = RastPort::at(a0, port.memory).bitmap;
            port.blit(&goal, &source(from, None));
        }
        Drawing::BltBitMap => {
            (port.bitmap, port.plane_mask) = (BitMap::at(a1, port.memory), system.cpu.d(7) as u8);
            let source = source(BitMap::at(a0, port.memory), None);
            port.blit(&goal, &source);
            result = Some(port.bitmap.planes.len().min(source.bitmap.planes.len()) as i32);
        }
    }
    let (work, first_plane) = (port.work, port.bitmap.planes.first().map(|plane| plane.address));
    if heap.loan().is_some_and(|planes| Some(planes.start) == first_plane) {
        screens.show_own(heap, system.memory);
    }
    finish(result.map(i32::cast_unsigned), work, system)
}

/// The ROM gives the functions that make a ColorMap the default colours in A1.
pub fn display(
    call: Display,
    screens: &mut Screens,
    heap: &mut Heap,
    system: &mut System,
) -> Outcome {
    let ([d0, d1, d2, ..], [a0, a1, _]) = arguments(system);
    let memory = &mut *system.memory;
    let mut work = 0;
    // What could not be made is 0.
    let mut made = None;
    match call {
        Display::InitBitMap => BitMap::init(a0, [d0, d1, d2], memory),
        Display::AllocRaster => made = Some(heap.allocate(plane_size(d0, d1), MEMF_CHIP)),
        Display::FreeRaster => _ = heap.free(a0, plane_size(d0, d1)),
        Display::BltClear => {
            let size = system.cpu.d(0);
            let size = if d1 & CLEAR_ROWS == 0 { size } else { (size >> 16) * (size & 0xFFFF) };
            // The blitter reaches only chip RAM.
            let start = memory.dma_place(a1) as u32;
            work = size.min(memory.chip_addresses().end - start);
            memory.write(start, &vec![0; work as usize]);
        }
        Display::GetColorMap => made = Some(view::new_colour_map(d0 as u16, a1, heap, memory)),
        Display::FreeColorMap => view::free_colour_map(a0, heap, memory),
        Display::ShowColours => view::show_colours(a0, memory),
        Display::MrgCop => work = view::merge(a1, screens.graphics, heap, memory).unwrap_or(0),
        Display::ScrollVPort => {
            let view = view::view_of(a0, memory);
            work = view.and_then(|it| view::merge(it, screens.graphics, heap, memory)).unwrap_or(0);
        }
        Display::FreeVPortCopLists => view::forget(a0, heap, memory),
        Display::FreeCprList => view::free_list(a0, heap, memory),
        Display::FreeCopList => user_copper::free_list(a0, heap, memory),
        Display::UCopperListInit => made = Some(user_copper::init(a0, heap, memory)),
        Display::CMove => {
            let instruction = Instruction::Move { register: d0 as u16, value: d1 as u16 };
            made = Some(user_copper::put(a1, instruction, heap, memory));
        }
        Display::CWait => {
            let instruction = Instruction::Wait { line: d0, column: d1 as u16 };
            made = Some(user_copper::put(a1, instruction, heap, memory));
        }
        Display::CBump => made = Some(user_copper::bump(a1, heap, memory)),
        Display::OpenScreen => made = Some(screens.open(a0, a1, heap, memory)),
        Display::CloseScreen => screens.close(a0, heap, memory),
        Display::ScreenToFront => screens.bring_to_front(a0, heap, memory),
        Display::ShowFrontScreen => screens.show_front(heap, memory),
    }
    finish(made.map(|address| address.unwrap_or(0)), work, system)
}
