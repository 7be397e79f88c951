//! Probes and panels.

use trap15_machine::{Access, BeamPosition, Block, Link, Machine, Probes, Row, Stop, Until, Watch};

use super::rig::{self, Guest, SCRATCH, display, point};

fn context() -> Guest {
    let list = point("bplpt", &[0, 40]) + &point("sprpt", &[80]);
    let data = "dcb.w 40,$f0f0\n dc.w $4050,$4200,-1,0,-1,0,0,0";
    display(&(list + "bplcon0,$2200,bpl1mod,-40,bpl2mod,-40,$5061,$fffe,color+2,$f80"), data)
}

fn rows(guest: &mut Guest, panel: &str) -> Vec<Row> {
    let table = |block| if let Block::Table { rows, .. } = block { rows } else { Vec::new() };
    guest.amiga.inspect(panel, &[]).into_iter().flat_map(table).collect()
}

fn texts(row: &Row) -> Vec<&str> {
    row.cells.iter().map(|cell| cell.text.as_str()).collect()
}

fn start_tracing(guest: &mut Guest) {
    guest.amiga.set_probes(&Probes { traces_chips: true, ..Probes::default() });
}

fn written(first: u32, last: u32) -> Watch {
    Watch::Memory { addresses: first..=last, access: Access::Write }
}

#[test]
fn a_copper_breakpoint_stops_within_an_instruction_of_the_move() {
    let mut guest = context();
    let list = rows(&mut guest, "amiga-copper");
    let [.., wait, write, end] = &list[..] else { panic!("too short") };
    assert_eq!(
        [wait, write, end].map(|row| texts(row)[2]),
        ["WAIT $50,$60", "MOVE $0F80,COLOR01", "END"]
    );
    let Some(Link::Coprocessor(address)) = write.cells[0].link else { panic!("no link") };
    guest.amiga.set_probes(&Probes { coprocessor: [address].into(), ..Probes::default() });
    for _ in 0..2 {
        assert_eq!(guest.run(2), Stop::Coprocessor { address });
        let BeamPosition { line, column } = guest.amiga.beam().unwrap().position;
        assert!(line == 0x50 && (0x62..0x6A).contains(&column));
    }
    assert!(rows(&mut guest, "amiga-copper")[list.len() - 2].current);
}

#[test]
fn a_beam_probe_stops_once_in_each_frame() {
    let mut guest = context();
    let position = BeamPosition { line: 300, column: 100 };
    guest.amiga.set_probes(&Probes { beam: vec![position], ..Probes::default() });
    for frame in 3..6 {
        assert_eq!(guest.amiga.run(Until::NEVER), Stop::Beam(position));
        let beam = guest.amiga.beam().unwrap();
        assert!(beam.position.line == 300 && (100..107).contains(&beam.position.column));
        assert_eq!((beam.y, guest.amiga.progress().frames), (548, frame));
    }
}

const BLIT: &str = "
        move.l  #$01ff0000,bltcon0(a5)
        move.l  #SCRATCH,bltdpt(a5)
        clr.w   bltdmod(a5)
        move.w  #$8240,dmacon(a5)
blit:   move.w  #100*64+10,bltsize(a5)";

#[test]
fn a_watch_catches_the_blitter_and_blames_who_started_it() {
    let mut guest = rig::start(BLIT, "");
    let address = SCRATCH + 1001;
    guest
        .amiga
        .set_probes(&Probes { watches: vec![written(address, address)], ..Probes::default() });
    assert_eq!(
        guest.run(1),
        Stop::Watch { pc: guest.address("blit"), address, access: Access::Write }
    );
    assert_eq!([guest.bytes(address, 1), guest.bytes(address + 12, 1)], [[0xFF], [0]]);
}

#[test]
fn a_pixel_leads_to_its_shape_and_then_its_colour() {
    let mut amiga = context().amiga;
    let mut sources = |x| -> Vec<Vec<u32>> {
        let address = |watch| match watch {
            Watch::DisplayWrite(write) => write.address,
            other => panic!("{other:?}"),
        };
        let groups = amiga.pixel_sources(x, 2 * (0x41 - 26)).into_iter();
        groups.map(|group| group.into_iter().map(address).collect()).collect()
    };
    assert_eq!(sources(2 * (0xA1 - 0x5C))[0], [SCRATCH + 88, SCRATCH + 90]);
    assert_eq!(sources(0), [[0xDF_F180]]);
}

#[test]
fn the_slot_map_counts_each_owner() {
    let mut guest = context();
    start_tracing(&mut guest);
    guest.run(2);
    let rows = rows(&mut guest, "amiga-dma");
    let count = |owner| {
        rows.iter().map(texts).find(|row| row[0] == owner).unwrap()[1]
            .trim()
            .parse::<u32>()
            .unwrap()
    };
    let expected = [4 * 313, 2 * 20 * 256, 8 * 2 + 3 * 2, 0];
    assert_eq!(["Refresh", "Bitplanes", "Sprites", "Blitter"].map(count), expected);
    assert!((71_051 / 3..71_051 * 2 / 5).contains(&count("Processor")));
}

#[test]
fn the_viewers_describe_the_frame() {
    let mut guest = context();
    assert_eq!(texts(&rows(&mut guest, "amiga-sprites")[0]), ["0", "160", "64", "2", "$040054"]);
    let registers = rows(&mut guest, "amiga-custom");
    assert!(
        registers.iter().any(|row| texts(row) == ["$DFF100", "BPLCON0", "$2200", "BPU=2 COLOR"])
    );

    let mut guest = rig::start(BLIT, "");
    start_tracing(&mut guest);
    guest.run(1);
    assert_eq!(
        texts(&rows(&mut guest, "amiga-blits")[0])[4..8],
        ["160×100", "D", "$FF = 1", "$040000"]
    );
}
