//! What a program finds when it starts.

use trap15_amiga::{Amiga, BootProgram, Config, Media, Video};
use trap15_asm::format::hunk;
use trap15_machine::Machine;

use super::guest::{Guest, executable, reports};

#[test]
fn the_hardware_is_as_kickstart_leaves_it() {
    let values = reports(
        " move.w sr,d1
          and.w #$ff00,d1
          report.w d1
          move.w $dff002,d1
          and.w #$07ff,d1
          report.w d1
          report.w $dff01c
          report.w $dff010
          report.b $bfe201
          report.b $bfe001
          move.w $dff016,d1
          and.w #$5500,d1
          report.w d1
          rts",
    );
    assert_eq!(values, [0, 0x03F0, 0x602C, 0x1500, 0x03, 0xFC, 0x5500]);
}

#[test]
fn frame_zero_begins_at_the_first_instruction() {
    let mut guest = Guest::new("first: rts");
    assert_eq!(guest.amiga.pc(), guest.address("first"));
    assert_eq!(guest.amiga.progress(), Default::default());
    assert_eq!(guest.amiga.beam().unwrap().position.line, 0);
}

#[test]
fn a_program_is_started_as_from_the_shell() {
    let values = reports(
        "first: move.l 4(sp),d7
          report.l d0
          report.b (a0)
          report.l d7
          move.l 4.w,a6
          report.w LIB_VERSION(a6)
          report.w AttnFlags(a6)
          move.l ThisTask(a6),a1
          move.l pr_CLI(a1),d0
          lsl.l #2,d0
          move.l d0,a1
          move.l cli_CommandName(a1),d0
          lsl.l #2,d0
          move.l d0,a2
          report.w (a2)
          move.l cli_Module(a1),d0
          lsl.l #2,d0
          sub.l #first-4,d0
          report.l d0
          rts",
    );
    assert_eq!(values, [1, u32::from(b'\n'), 16384, 34, 0, 7 << 8 | u32::from(b'p'), 0]);
}

#[test]
fn exec_describes_the_machine() {
    let source = " move.l 4.w,a6
          report.b VBlankFrequency(a6)
          report.l MaxLocMem(a6)
          report.l MaxExtMem(a6)
          move.l MemList(a6),a0
          report.l MH_UPPER(a0)
          library graphics
          report.w gb_DisplayFlags(a6)
          rts";
    assert_eq!(reports(source), [50, 0x8_0000, 0xC8_0000, 0xC8_0000, 4]);
    let other = Config { video: Video::Ntsc, chip_kb: 1024, slow_kb: 0, fast_kb: 0 };
    assert_eq!(
        Guest::with(other, source, None).unwrap().finish(),
        [60, 0x10_0000, 0, 0x10_0000, 1]
    );
}

#[test]
fn hunks_go_into_the_memory_they_ask_for_and_are_chained() {
    let mut guest = Guest::new(
        " section one,code
          report.l #picture
          report.l zeros
          rts
          section two,data_c
picture:  dc.l zeros
          section three,bss
zeros:    ds.l 100",
    );
    let sections = guest.amiga.section_addresses().unwrap();
    assert!(sections[0] >= 0xC0_0000 && sections[1] < 0x8_0000 && sections[2] >= 0xC0_0000);
    assert_eq!(guest.finish(), [sections[1], 0]);
    assert_eq!(guest.long(sections[1]), sections[2]);
    let links = [0, 1, 2].map(|index| guest.long(sections[index] - 4) * 4);
    assert_eq!(links, [sections[1] - 4, sections[2] - 4, 0]);
}

#[test]
fn a_program_at_a_fixed_address_keeps_the_memory_after_it() {
    for (origin, slow_kb) in [(0x400, 512), (0x1000, 512), (0x1000, 0), (0xC0_0000, 512)] {
        let source = format!(
            " org {origin}
              lea after(pc),a0
              move.w #$3fff,d0
.fill:        move.l #-1,(a0)+
              dbra d0,.fill
              library graphics
              call WaitTOF
              report.w LIB_VERSION(a6)
              rts
after:"
        );
        let config = Config { slow_kb, ..Config::default() };
        assert_eq!(Guest::with(config, &source, None).unwrap().finish(), [34], "at {origin:X}");
    }
}

#[test]
fn a_program_that_cannot_be_placed_says_why() {
    let error = |source| Guest::with(Config::default(), source, None).err().unwrap().to_string();
    assert!(error(" rts\n section big,bss_c\n ds.b 600000").contains("600000 bytes of chip RAM"));
    assert!(error(" org 0\n rts").contains("exception vectors"));
    assert!(error(" org $7fffe\n nop\n rts").contains("no RAM"));
}

#[test]
fn a_saved_state_goes_on_with_the_firmware_that_it_was_made_with() {
    let mut guest = Guest::new("spin: bra.s spin");
    let state = guest.amiga.snapshot(None);
    let present = guest.bytes(0xF8_0000, 16);

    let mut other = state.clone();
    let code = other.chips.windows(present.len()).position(|bytes| bytes == present).unwrap();
    other.chips[code] ^= 0xFF;
    guest.amiga.restore(&other).unwrap();
    assert_eq!(guest.bytes(0xF8_0000, 1), [!present[0]]);
    guest.amiga.restore(&state).unwrap();
    assert_eq!(guest.bytes(0xF8_0000, 16), present);
}

#[test]
fn the_shell_leaves_the_global_vector_the_hunks_and_the_start() {
    let values = reports(
        "first: lea first(pc),a0
          sub.l a0,a3
          sub.l a0,a4
          library intuition
          sub.l $170(a2),a6
          report.l a6
          report.l a3
          report.l a4
          rts",
    );
    assert_eq!(values, [0, -4_i32 as u32, 0]);
}

#[test]
fn an_untidy_start_follows_its_seed_and_leaves_the_system_working() {
    let file = executable(
        " clr.l $70000
          report.l zeros
          report.l d7
          report.l 4.w
          report.l $50000
          move.l 4.w,a6
          moveq #8,d0
          moveq #0,d1
          call AllocMem
          move.l d0,a0
          report.l (a0)
          library graphics
          call WaitTOF
          call WaitTOF
          rts
          section room,bss
zeros:    ds.l 1",
    );
    let leftovers = |seed| {
        let program = BootProgram::Executable(hunk::read(&file).unwrap());
        let media = Media::Program { program, disk: None };
        let mut guest = Guest::new(" rts");
        guest.amiga = Amiga::with_leftovers(Config::default(), media, Some(seed)).unwrap();
        let values = guest.finish();
        assert_eq!((values[0], guest.screen_colour()), (0, 0x05A));
        values
    };
    let [one, again, two] = [1, 1, 2].map(leftovers);
    assert_eq!(one, again);
    assert!(one.iter().zip(&two).skip(1).all(|(one, two)| one != two), "{one:X?} {two:X?}");
}
