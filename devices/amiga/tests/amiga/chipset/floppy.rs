//! The drive and disk DMA, as a track loader uses them.

use trap15_amiga::Config;
use trap15_asm::format::adf::IMAGE_SIZE;
use trap15_machine::{Access, Event, HintKind, HintProbes, Machine, NoteKind, Probes, Stop, Watch};

use super::rig::{self, Guest, SCRATCH};

const TRACK: usize = 11 * 512;

/// Selects the drive with its motor on, and steps to the upper side of cylinder 1: track 3.
const SEEK: &str = "
        move.b  #$ff,$bfd100
        move.b  #$ff,$bfd300
        move.b  #$79,$bfd100
        move.b  #$71,$bfd100
.turn:  btst    #5,$bfe001
        bne.s   .turn
        report.b $bfe001
        move.b  #$70,$bfd100
        move.b  #$71,$bfd100
        report.b $bfe001
        move.w  #12000,d0
        dbf     d0,*
        move.w  #$4489,dsksync(a5)
        move.w  #$8210,dmacon(a5)
transfer macro
        move.w  #\\1,adkcon(a5)
        move.l  #\\2,dskpt(a5)
        move.w  #\\3,dsklen(a5)
        move.w  #\\3,dsklen(a5)
.wait\\@ btst    #1,intreqr+1(a5)
        beq.s   .wait\\@
        move.w  #2,intreq(a5)
        move.w  #$4000,dsklen(a5)
        endm
";

const READ: &str = " transfer $8400,SCRATCH,$8000+6400\n";

fn image() -> Vec<u8> {
    let mut image = vec![0; IMAGE_SIZE];
    fastrand::Rng::with_seed(2).fill(&mut image);
    image
}

fn with_disk(body: &str) -> Guest {
    Guest::with(Config::default(), &rig::source(body, ""), Some(image())).unwrap()
}

/// Runs until the disk turns and the head has nearly settled.
fn start(body: &str) -> Guest {
    let mut guest = with_disk(&format!("{SEEK}{body}"));
    guest.run(21);
    guest
}

fn join(odd: &[u16], even: &[u16]) -> Vec<u8> {
    odd.iter()
        .zip(even)
        .flat_map(|(odd, even)| ((odd & 0x5555) << 1 | even & 0x5555).to_be_bytes())
        .collect()
}

#[test]
fn a_read_brings_every_sector_of_the_track_in_one_turn() {
    let mut guest = start(&format!("{READ} report.b #1"));
    guest.run(9);
    assert_eq!(guest.reported(), [0xCC, 0xDC]);
    guest.run(3);
    assert_eq!(guest.reported().len(), 3);
    let mut track = vec![0; TRACK];
    for sector in guest
        .words(SCRATCH, 6400)
        .windows(541)
        .filter(|words| words[0] == 0x4489 && words[1] != 0x4489)
    {
        let header = join(&sector[1..3], &sector[3..5]);
        assert_eq!(header[..2], [0xFF, 3]);
        track[512 * usize::from(header[2])..][..512]
            .copy_from_slice(&join(&sector[29..285], &sector[285..]));
    }
    assert!(track == image()[3 * TRACK..][..TRACK]);
}

#[test]
fn a_written_track_reaches_the_machines_copy_of_the_image() {
    // Exchanging two long words of a sector's odd bits keeps its checksum.
    let change = "
        lea     SCRATCH,a0
        move.l  #$aaaa4489,-4(a0)
        move.l  58(a0),d0
        move.l  62(a0),58(a0)
        move.l  d0,62(a0)
        transfer $400,SCRATCH-8,$c000+6334";
    let mut guest = start(&format!("{READ}{change}"));
    guest.run(25);
    let (before, disk) = (image(), guest.amiga.disk_image().unwrap());
    let changed: Vec<_> = (0..IMAGE_SIZE).filter(|&at| disk[at] != before[at]).collect();
    assert!(
        !changed.is_empty() && changed.iter().all(|at| at / TRACK == 3 && at % 512 < 8),
        "{changed:?}"
    );
}

#[test]
fn a_track_in_the_programs_own_format_reads_back() {
    let body = "
        move.l  #$aaaa3333,SCRATCH+$8000
        move.l  #$52a94925,SCRATCH+$8004
        transfer $400,SCRATCH+$8000,$c000+4
        move.w  #$3333,dsksync(a5)
        transfer $8400,SCRATCH,$8000+2";
    let mut guest = start(body);
    guest.run(12);
    assert_eq!(guest.long(SCRATCH), 0x52A9_4925);
}

#[test]
fn a_watch_catches_what_the_disk_writes() {
    let mut guest = start(READ);
    let watch = Watch::Memory { addresses: SCRATCH + 100..=SCRATCH + 100, access: Access::Write };
    guest.amiga.set_probes(&Probes { watches: vec![watch], ..Probes::default() });
    let Stop::Watch { pc, address, .. } = guest.run(12) else { panic!("not caught") };
    assert_eq!((address, guest.words(pc, 3)), (SCRATCH + 100, vec![0x3B7C, 0x8000 + 6400, 0x24]));
}

/// Reports the drive's lines whenever they change, and steps the head in each frame once SCRATCH is set.
const WATCH_LINES: &str = "
        moveq   #0,d7
again:  line    $40
        line    $41
        moveq   #$2c,d0
        and.b   $bfe001,d0
        cmp.b   d0,d7
        beq.s   .same
        move.b  d0,d7
        report.b d0
.same:  tst.b   SCRATCH
        beq     again
        bclr    #0,$bfd100
        bset    #0,$bfd100
        bra     again";

#[test]
fn a_changed_disk_is_seen_to_leave_and_is_signalled_until_a_step() {
    let (present, empty, changed) = (0x0C, 0x20, 0x08);
    let mut guest = start(WATCH_LINES);
    guest.run(2);
    guest.insert(0, "second", image());
    guest.run(95);
    assert_eq!(guest.reported()[2..], [present, empty]);
    guest.run(10);
    assert_eq!(guest.reported()[4..], [changed]);
    guest.poke(SCRATCH, &[1]);
    guest.run(3);
    guest.amiga.apply(&Event::Disk { drive: 0, disk: None });
    guest.run(120);
    assert_eq!(guest.reported()[5..], [present, empty]);
}

#[test]
fn a_second_drive_answers_only_once_it_has_had_a_disk() {
    // DF0's motor is stopped, and DF1 is selected with its motor off and then on.
    let body = format!(
        " move.b #$fd,$bfd100\n move.b #$f5,$bfd100\n move.b #$fd,$bfd100\n move.b #$ed,$bfd100
          report.b $bfe001
          move.b #$7d,$bfd100\n move.b #$6d,$bfd100
          {READ}"
    );
    let mut guest = start(&body);
    guest.run(35);
    assert_eq!((guest.reported()[2], guest.long(SCRATCH + 100)), (0xFC, 0));

    let mut guest = with_disk(&format!("{SEEK}{body}"));
    guest.insert(1, "second", vec![0xFF; IMAGE_SIZE]);
    guest.run(56);
    assert_eq!((guest.reported()[2], guest.long(SCRATCH + 100)), (0xC8, 0x5555_5555));
}

#[test]
fn a_snapshot_brings_back_the_disks_of_its_moment() {
    let mut guest = start(READ);
    let before = guest.amiga.snapshot(None);
    guest.insert(0, "second", vec![0xFF; IMAGE_SIZE]);
    guest.run(50);
    let swapping = guest.amiga.snapshot(None);
    guest.run(70);
    let end = guest.amiga.snapshot(None);
    assert_eq!(guest.long(SCRATCH + 100), 0x5555_5555);

    guest.amiga.restore(&before).unwrap();
    assert!(guest.amiga.snapshot(None) == before);
    guest.amiga.restore(&swapping).unwrap();
    assert_eq!(guest.amiga.drives()[0].disk.as_deref(), Some("second"));
    guest.run(70);
    assert!(guest.amiga.snapshot(None) == end);
}

const MOTOR_ON: &str =
    " move.b #$ff,$bfd100\n move.b #$ff,$bfd300\n move.b #$7d,$bfd100\n move.b #$75,$bfd100\n";

/// Also gives the hints about the drive.
fn hinted_run(body: &str, frames: u64) -> (Guest, Vec<String>) {
    let mut guest = with_disk(&format!("{MOTOR_ON}{body}"));
    guest.amiga.set_probes(&Probes { hints: Some(HintProbes::default()), ..Probes::default() });
    guest.run(frames);
    let notes = guest.output.notes.iter();
    let hints = notes.filter(|note| note.kind == NoteKind::Hint(HintKind::HurriedDrive));
    let texts = hints.map(|note| note.text.to_string()).collect();
    (guest, texts)
}

#[test]
fn the_drive_is_ready_only_once_the_disk_is_up_to_speed() {
    let body = ".turn: btst #5,$bfe001\n bne.s .turn\n report.b #1";
    let counts = [18, 22].map(|frames| hinted_run(body, frames).0.reported().len());
    assert_eq!(counts, [0, 1]);
}

#[test]
fn steps_that_come_too_fast_are_lost_with_a_hint() {
    // Steps in six times, and counts the unhurried steps back to cylinder 0.
    let outcome = |pause: u16| {
        let (mut guest, hints) = hinted_run(
            &format!(
                "
        moveq   #5,d1
.in:    move.b  #$74,$bfd100
        move.b  #$75,$bfd100
        move.w  #{pause},d0
        dbf     d0,*
        dbf     d1,.in
        moveq   #0,d1
.out:   move.w  #2200,d0
        dbf     d0,*
        move.b  #$76,$bfd100
        move.b  #$77,$bfd100
        addq.w  #1,d1
        btst    #4,$bfe001
        bne.s   .out
        report.w d1"
            ),
            5,
        );
        (guest.reported()[0], hints.len())
    };
    assert_eq!([0, 700, 2200].map(outcome), [(1, 1), (6, 1), (6, 0)]);
}

#[test]
fn a_read_before_the_disk_is_up_to_speed_gets_a_hint() {
    let read = " move.w #$400,adkcon(a5)\n move.w #$8210,dmacon(a5)\n move.l #SCRATCH,dskpt(a5)
 move.w #$8010,dsklen(a5)\n move.w #$8010,dsklen(a5)";
    let (mut guest, hints) = hinted_run(read, 2);
    assert!(hints[0].contains("up to speed"), "{hints:?}");
    assert_eq!(guest.long(SCRATCH), 0);

    let (mut guest, hints) =
        hinted_run(&format!(".turn: btst #5,$bfe001\n bne.s .turn\n{read}"), 23);
    assert!(hints.is_empty() && guest.long(SCRATCH) != 0);
}
