use trap15_asm::Layout;
use trap15_asm::format::adf;
use trap15_machine::Machine;

use super::guest::{Guest, assemble, executable};

const ECHO_ARGUMENTS: &str = "
          move.l a0,d2
          move.l d0,d3
          library dos
          call Output
          move.l d0,d1
          jmp _LVOWrite(a6)";

fn boot_code(body: &str) -> Vec<u8> {
    let assembly = assemble(&format!(" org 0\n{body}"), Layout::Absolute);
    adf::from_boot_block(&assembly.program.segments()[0].bytes).unwrap()
}

fn dos_disk(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut disk = adf::Builder::new("Test").unwrap();
    files.iter().for_each(|(path, bytes)| disk.add_file(path, bytes).unwrap());
    disk.finish()
}

#[test]
fn a_boot_block_runs_in_chip_ram_with_a_request_that_is_ready_to_read() {
    let mut image = boot_code(
        " move.l #$60000,IO_DATA(a1)
          move.l #512,IO_LENGTH(a1)
          move.l #1024,IO_OFFSET(a1)
          call DoIO
          report.l $60000
          lea goes_on(pc),a0
          rts
goes_on:  report.w LIB_VERSION(a6)
stay:     bra stay",
    );
    image[1024..1028].copy_from_slice(b"MORE");
    let mut guest = Guest::boot(image).unwrap();
    let start = guest.amiga.pc();
    assert!(start < 0x8_0000 && guest.long(start - 12) == u32::from_be_bytes(*b"DOS\0"));
    guest.run(1);
    assert_eq!(guest.reported(), [u32::from_be_bytes(*b"MORE"), 34]);
}

#[test]
fn a_boot_block_that_fails_says_so() {
    let fault = Guest::boot(boot_code(" moveq #7,d0\n rts")).unwrap().fault();
    assert!(fault.explanation.contains("returned $7 in D0"), "{fault:?}");
}

#[test]
fn a_program_on_a_disk_starts_in_frame_zero() {
    let guest = Guest::boot(adf::bootable("demo", &executable(" rts")).unwrap()).unwrap();
    assert_eq!(guest.amiga.section_addresses(), Some(vec![guest.amiga.pc()]));
    assert_eq!(guest.amiga.progress(), Default::default());
}

#[test]
fn the_startup_sequence_runs_its_programs_in_turn() {
    // Both cannot be in memory at once.
    let program = executable(&format!("{ECHO_ARGUMENTS}\n section big,bss_c\n ds.b 300000"));
    let script = b"; a comment\r\nSetPatch >NIL:\necho \"one; two\" ; three\n\nSAY >nil: a b\n\
                   cd Games\nrun <nil: >nil: \"my game\"\nendcli";
    let files =
        [("S/Startup-Sequence", &script[..]), ("c/say", &program), ("games/my game", &program)];
    let mut guest = Guest::boot(dos_disk(&files)).unwrap();
    guest.finish();
    assert_eq!(guest.output.console, "one; two\na b\n\n");
}

#[test]
fn a_disk_that_cannot_start_names_the_cause() {
    let error = |image| Guest::boot(image).err().unwrap().to_string();
    let script = |text: &'static [u8]| ("s/startup-sequence", text);
    let program = executable(" rts");
    assert!(error(dos_disk(&[])).contains("no s/startup-sequence"));
    assert!(error(dos_disk(&[script(b"loadwb")])).contains("starts no program"));
    assert!(error(dos_disk(&[script(b"game")])).contains("\"game\", but the disk has no such"));
    assert!(error(dos_disk(&[script(b"game"), ("game", &program[..30])])).contains("cut short"));
    let mut damaged = dos_disk(&[]);
    damaged[100] ^= 1;
    assert!(error(damaged).contains("checksum"));
}

#[test]
fn the_first_program_is_found_as_the_shell_would_find_it() {
    let mut disk = adf::Builder::new("Test").unwrap();
    disk.add_file("s/startup-sequence", b"SetPatch >NIL:\ncd df0:bin\nrun demo\n").unwrap();
    disk.add_file("SetPatch", &executable(" rts")).unwrap();
    disk.add_file("bin/demo", &executable(" nop\n rts")).unwrap();
    let program = trap15_amiga::first_program(&disk.finish()).unwrap();
    assert_eq!(program.sections[0].bytes, [0x4E, 0x71, 0x4E, 0x75]);
}

#[test]
fn commands_in_bcpl_are_carried_out_or_passed_over_by_name() {
    let bcpl = executable(" move.l $164(a2),a4\n moveq #12,d0\n jsr (a5)");
    let script =
        b"sys:c/type note\ninfo\nif exists note\nexecute more\nelse\nif x\nendif\nsay no\nendif\n\
                   if not exists note\nsay no\nelse\nsay end\nendif";
    let say = executable(ECHO_ARGUMENTS);
    let image = dos_disk(&[
        ("s/startup-sequence", &script[..]),
        ("c/type", &bcpl),
        ("c/info", &bcpl),
        ("c/say", &say),
        ("note", b"Hello\n"),
        ("more", b"say more"),
    ]);
    let mut guest = Guest::boot(image).unwrap();
    guest.finish();
    assert_eq!(guest.output.console, "Hello\nmore\nend\n");
    assert!(guest.output.notes[0].text.contains("\"info\" was passed over"));
}

#[test]
fn a_script_that_executes_itself_is_refused() {
    let image = dos_disk(&[("s/startup-sequence", b"execute s:startup-sequence")]);
    assert!(Guest::boot(image).err().unwrap().to_string().contains("on and on"));
}

#[test]
fn a_packed_program_with_an_overlay_table_reads_its_own_file() {
    let mut file = executable(
        " bra.w start
          dc.l $abcd
handle:   dc.l 0
table:    dc.l 0,0,0
start:    move.l table(pc),a0
          report.l (a0)
          move.l handle(pc),a2
          add.l a2,a2
          add.l a2,a2
          move.l 36(a2),packet+20
          call CreateMsgPort
          move.l d0,d2
          move.l d0,packet+4
          move.l 8(a2),a0
          lea message(pc),a1
          call PutMsg
          move.l d2,a0
          call WaitPort
          report.l packet+12
          report.l $60000
          rts
message:  dc.l 0,0
          dc.w 0
          dc.l packet,0,0
packet:   dc.l message,0,'R',0,0,0,$60000,100",
    );
    file.extend([0x3F5, 0, 77, 0x1234_5678].map(u32::to_be_bytes).as_flattened());
    let mut guest = Guest::boot(adf::bootable("demo", &file).unwrap()).unwrap();
    assert_eq!(guest.finish(), [77, 4, 0x1234_5678]);
}
