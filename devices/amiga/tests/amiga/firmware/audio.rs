//! audio.device.

use trap15_machine::Machine;

use super::guest::Guest;

/// `open` takes a request, its precedence and its choices of voices. `play` takes one and its rounds.
fn with_requests(body: &str) -> Guest {
    Guest::new(&format!(
        r#" include "devices/audio.i"
open    macro
        lea     \1,a1
        move.b  #\2,LN_PRI(a1)
        string  <\3>,ioa_Data(a1)
        move.l  #2,ioa_Length(a1)
        string  "audio.device",a0
        call    OpenDevice
        report.b d0
        report.l IO_UNIT(a1)
        endm
play    macro
        lea     \1,a1
        move.w  #CMD_WRITE,IO_COMMAND(a1)
        move.b  #ADIOF_PERVOL,IO_FLAGS(a1)
        move.l  #wave,ioa_Data(a1)
        move.l  #100,ioa_Length(a1)
        move.l  #(710<<16)+64,ioa_Period(a1)
        move.w  #\2,ioa_Cycles(a1)
        move.l  IO_DEVICE(a1),a6
        jsr     DEV_BEGINIO(a6)
        move.l  4.w,a6
        endm
{body}
        rts
        section requests,data_c
one:    ds.b    68
two:    ds.b    68
wave:   dcb.b   50,100
        dcb.b   50,-100"#
    ))
}

#[test]
fn voices_go_to_the_first_choice_that_is_free_or_has_a_lower_precedence() {
    let values = with_requests(
        " open one,0,<3,3>\n open two,0,<1,12>\n call CloseDevice
          open two,0,<1,2>\n open two,1,<1,2>
          report.w one+ioa_AllocKey\n lea one,a1\n call CloseDevice\n open one,0,<3,2>",
    )
    .finish();
    assert_eq!(values, [0, 3, 0, 12, -11_i8 as u8 as u32, 0, 0, 1, 1, 0, 2]);
}

#[test]
fn samples_play_in_turn_and_are_replied_to_when_they_end() {
    // A round takes one frame.
    let mut guest = with_requests(
        " open one,0,<1,1>\n lea one,a0\n lea two,a1\n moveq #68,d0\n call CopyMem
          play one,3\n play two,4\n call CheckIO\n report.l d0
          call WaitIO\n report.l d0\n lea one,a1\n call CheckIO\n sub.l a1,d0\n report.l d0
          move.w $dff002,d0\n and.w #15,d0\n report.w d0",
    );
    assert_eq!(guest.finish(), [0, 1, 0, 0, 0, 0]);
    assert_eq!(guest.amiga.progress().frames, 7);
    assert!(guest.output.sound.iter().any(|sample| *sample != guest.output.sound[0]));
}

#[test]
fn an_endless_sample_is_aborted_and_a_voice_that_is_not_owned_stays_silent() {
    let values = with_requests(
        " open one,0,<2,2>\n play one,0\n call AbortIO\n call WaitIO\n report.b d0
          clr.w one+ioa_AllocKey\n play one,1\n report.b IO_ERROR(a1)",
    )
    .finish();
    assert_eq!(values, [0, 2, -2_i8 as u8 as u32, -10_i8 as u8 as u32]);
}
