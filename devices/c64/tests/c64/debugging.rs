//! Probes and panels.

use trap15_machine::{Access, BeamPosition, Block, Machine, Probes, Row, Stop, Until, Watch};

use crate::{Rig, START};

fn rows(blocks: Vec<Block>) -> Vec<Row> {
    let tables = blocks
        .into_iter()
        .map(|block| if let Block::Table { rows, .. } = block { rows } else { Vec::new() });
    tables.flatten().collect()
}

fn text(row: &Row) -> String {
    row.cells.iter().map(|cell| cell.text.trim()).collect::<Vec<_>>().join("|")
}

#[track_caller]
fn assert_shows(rig: &mut Rig, panel: &str, expected: &str) {
    let lines: Vec<String> = rows(rig.machine.inspect(panel, &[])).iter().map(text).collect();
    assert!(lines.iter().any(|line| line.contains(expected)), "{lines:#?}");
}

#[test]
fn watches_see_data_accesses_and_not_fetches_or_unused_reads() {
    let mut rig = Rig::new(" ldx #1 : sta $2000,x : lda $20ff,x : lda $2001");
    let watch = |addresses, access| Watch::Memory { addresses, access };
    let watches = vec![watch(START..=0x2001, Access::Read), watch(0x2001..=0x2001, Access::Write)];
    rig.machine.set_probes(&Probes { watches, ..Probes::default() });
    assert_eq!(rig.run(1), Stop::Watch { pc: START + 2, address: 0x2001, access: Access::Write });
    assert_eq!(rig.run(1), Stop::Watch { pc: START + 8, address: 0x2001, access: Access::Read });
}

#[test]
fn a_raster_breakpoint_stops_once_a_frame() {
    let mut rig = Rig::new(" sei : jmp *");
    let position = BeamPosition { line: 100, column: 20 };
    rig.machine.set_probes(&Probes { beam: vec![position], ..Probes::default() });
    for frame in 0..3 {
        assert_eq!((rig.run(5), rig.machine.progress().frames), (Stop::Beam(position), frame));
        let beam = rig.machine.beam().unwrap().position;
        assert!(beam.line == 100 && (20..23).contains(&beam.column));
    }
}

#[test]
fn panels_decode_the_chips() {
    let mut rig = Rig::new(
        " lda #$18 : sta $d016 : lda #$45 : sta $d400 : lda #$1d : sta $d401 : lda #$21 : sta $d404 : jmp *",
    );
    rig.frames(1);
    assert_shows(&mut rig, "c64-vic", "Mode|multicolour text");
    assert_shows(&mut rig, "c64-vic", "$D016|SCROLX|$D8|MCM CSEL XSCROLL=0");
    assert_shows(&mut rig, "c64-sid", "1|440.0 Hz A4|sawtooth");
    assert_shows(&mut rig, "c64-cia", "16421|60.00 Hz|running");
}

#[test]
fn the_raster_panel_places_writes_and_the_cycle_panel_walks_an_instruction() {
    let mut rig = Rig::new(" inc $d020 : sei : jmp *");
    let cycles = rows(rig.machine.inspect("c64-cycles", &[5]));
    assert_eq!(text(&cycles[0]), "+0|0:1|$1000|$EE|inc $d020");
    assert_eq!(
        text(cycles.iter().find(|row| row.current).unwrap()),
        "+5|0:6|$D020|$FF|write EXTCOL"
    );
    assert_eq!(rig.machine.progress().clock, 0);

    rig.machine.set_probes(&Probes { traces_chips: true, ..Probes::default() });
    rig.machine.run(Until::clock(100));
    assert_shows(&mut rig, "c64-raster", "0|6|$D020 EXTCOL|$FF|$1000|light grey");
}

#[test]
fn a_pixel_leads_to_the_bytes_that_decide_it() {
    let mut rig = Rig::new(" jmp *");
    rig.frames(1);
    let mut sources = |x, y| -> Vec<u32> {
        let next_time = rig.machine.pixel_shown_at(x, y) + rig.machine.ticks_per_frame();
        rig.machine.run(Until::clock(next_time));
        let address =
            |watch| if let Watch::DisplayWrite(write) = watch { write.address } else { 0 };
        rig.machine.pixel_sources(x, y).concat().into_iter().map(address).collect()
    };
    assert_eq!(sources(31, 35), [0xD020]);
    assert_eq!(sources(32 + 8, 35 + 8), [0x0429, 0xD021]);
}
