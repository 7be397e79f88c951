//! The two CIAs.

use trap15_machine::cia::register::INTERRUPT_CONTROL;
use trap15_machine::{Block, Row};

use super::{meaning, register_table, words};
use crate::board::{CIA_1, CIA_2};
use crate::{C64, cia};

pub fn inspect(machine: &mut C64, _controls: &[u32]) -> Vec<Block> {
    let board = &mut machine.board;
    let mut blocks = Vec::new();
    let chips =
        [(CIA_1, "CIA 1: keyboard, joysticks and IRQ"), (CIA_2, "CIA 2: video bank and NMI")];
    for (index, (base, title)) in chips.into_iter().enumerate() {
        let cia = &board.chips.cias[index];
        let timers = ["A", "B"].into_iter().zip(cia.core.timers()).map(|(name, timer)| {
            let state = words(&[
                (timer.is_started(), "running"),
                (!timer.is_started(), "stopped"),
                (timer.is_one_shot(), "one-shot"),
            ]);
            let hertz =
                board.standard.cycles_per_second() as f64 / (f64::from(timer.latch()) + 1.0);
            let rate = if timer.counts_cycles() { format!("{hertz:.2} Hz") } else { String::new() };
            Row::new([
                name.into(),
                timer.counter().to_string().into(),
                timer.latch().to_string().into(),
                rate.into(),
                state.into(),
            ])
        });
        let enabled = meaning(base + u16::from(INTERRUPT_CONTROL), cia.core.interrupt_mask()).text;
        let time = |[tenths, seconds, minutes, hours]: [u8; 4]| {
            format!(
                "{:X}:{minutes:02X}:{seconds:02X}.{tenths:X} {}",
                hours & 0x1F,
                if hours < 0x80 { "AM" } else { "PM" }
            )
        };
        blocks.extend([
            Block::Heading(title.into()),
            Block::Table {
                columns: &["Timer", "Count", "Latch", "Rate", "State"],
                rows: timers.collect(),
            },
            Block::Text(format!(
                "Interrupts enabled: {}{}. Clock {} at {}, alarm at {}.",
                if enabled.is_empty() { "none" } else { &enabled },
                if cia.core.is_interrupting() { "; one is pending" } else { "" },
                if cia.clock.is_running { "running" } else { "stopped" },
                time(cia.clock.time),
                time(cia.clock.alarm),
            )),
        ]);
        let (addresses, cycle) =
            (base..base + u16::from(cia::REGISTER_COUNT), board.chips.clock - 1);
        blocks.push(register_table(
            addresses.map(|address| (address, board.peek_chip(address, cycle))),
        ));
    }
    blocks
}
