use trap15_machine::{Event, Key, Machine};

use super::guest::{Guest, reports};

#[test]
fn every_level_acknowledges_a_request_that_nobody_claims() {
    let values = reports(
        " move.w #$bfff,$dff09a
          move.w #$bfff,$dff09c
          nop
          nop
          report.w $dff01e
          rts",
    );
    assert_eq!(values, [0]);
}

#[test]
fn servers_run_by_priority_until_one_claims_the_interrupt() {
    let values = reports(
        "chain macro
          move.l 4.w,a6
          lea \\2(pc),a1
          moveq #INTB_VERTB,d0
          call \\1
          endm
          library graphics
          move.l a6,a3
          chain AddIntServer,low
          chain AddIntServer,high
          chain AddIntServer,claims
          jsr _LVOWaitTOF(a3)
          chain RemIntServer,claims
          jsr _LVOWaitTOF(a3)
          rts
passes:   report.l a1
          moveq #0,d0
          rts
stops:    report.l a1
          moveq #1,d0
          rts
low:      dc.w 0,0,0,0,1,0,0
          dc.l 1,passes
claims:   dc.w 0,0,0,0,2,0,0
          dc.l 2,stops
high:     dc.w 0,0,0,0,3,0,0
          dc.l 3,passes",
    );
    assert_eq!(values, [3, 2, 3, 1]);
}

#[test]
fn a_handler_gets_its_data_and_the_chips() {
    let values = reports(
        " move.l 4.w,a6
          lea handler(pc),a1
          moveq #INTB_AUD2,d0
          call SetIntVector
          report.l d0
          move.w #INTF_SETCLR|INTF_AUD2,$dff09a
          move.w #INTF_SETCLR|INTF_AUD2,$dff09c
          sub.l a1,a1
          moveq #INTB_AUD2,d0
          call SetIntVector
          sub.l #handler,d0
          report.l d0
          rts
code:     report.l a1
          report.w d1
          move.w d1,intreq(a0)
          rts
handler:  ds.b LN_SIZE
          dc.l 77,code",
    );
    assert_eq!(values, [0, 77, 0x200, 0]);
}

#[test]
fn a_cia_timer_calls_its_handler_until_it_is_removed() {
    for (resource, chip) in [("ciaa", "$bfe001"), ("ciab", "$bfd000")] {
        let values = reports(&format!(
            r#"vector macro
              lea timer(pc),a1
              moveq #0,d0
              call \1ICRVector
              endm
              library graphics
              move.l a6,a4
              string "{resource}.resource",a1
              move.l 4.w,a6
              call OpenResource
              move.l d0,a6
              vector Add
              report.l d0
              vector Add
              sub.l #timer,d0
              report.l d0
              move.b #1350&255,{chip}+$400
              move.b #1350>>8,{chip}+$500
              jsr _LVOWaitTOF(a4)
              move.b #$11,{chip}+$e00
              jsr _LVOWaitTOF(a4)
              report.w count
              moveq #1,d0
              call AbleICR
              and.w #3,d0
              report.w d0
              jsr _LVOWaitTOF(a4)
              clr.b {chip}+$e00
              report.w count
              moveq #0,d0
              call SetICR
              report.w d0
              move.w #$81,d0
              call AbleICR
              vector Rem
              move.b #$11,{chip}+$e00
              jsr _LVOWaitTOF(a4)
              report.w count
              rts
tick:         addq.w #1,(a1)
              rts
count:        dc.w 0
timer:        ds.b LN_SIZE
              dc.l count,tick"#
        ));
        // A frame is 14,210 counts of the timer.
        assert_eq!(values, [0, 0, 10, 1, 10, 1, 11], "{resource}");
    }
}

#[test]
fn keys_are_acknowledged_and_can_be_polled() {
    let mut guest = Guest::new(
        " moveq #0,d1
poll:     move.b $bfec01,d0
          cmp.b d0,d1
          beq.s poll
          move.b d0,d1
          not.b d0
          ror.b #1,d0
          report.b d0
          bra.s poll",
    );
    for (key, down) in [(Key::Space, true), (Key::Space, false), (Key::Escape, true)] {
        guest.amiga.apply(&Event::Key { key, down });
        guest.run(1);
    }
    assert_eq!(guest.reported(), [0x40, 0xC0, 0x45]);
}

#[test]
fn functions_that_disable_interrupts_leave_the_master_bit_on() {
    let resource = " string \"ciab.resource\",a1\n call OpenResource\n move.l d0,a6\n";
    let task = " move.l ThisTask(a6),a1\n";
    for (setting_up, function) in [
        (resource, "AddICRVector"),
        (resource, "RemICRVector"),
        (resource, "AbleICR"),
        (resource, "SetICR"),
        (task, "SetTaskPri"),
        (task, "SetSignal"),
        (task, "Signal"),
    ] {
        let values = Guest::new(&format!(
            "{setting_up} move.w #$7fff,$dff09a\n moveq #0,d0\n call {function}\n report.w $dff01c\n rts"
        ))
        .finish();
        assert_eq!(values, [0x4000], "{function}");
    }
}
