//! A game for each machine in which one pass of the main loop takes longer than a frame.

/// Each game's file name and source. Pass number `pass` calls `spike`, and every pass `update`.
pub fn games(pass: u16) -> [(&'static str, String); 3] {
    let texts = [("game.X68", EASY68K), ("game.s", AMIGA), ("game.a", C64)];
    texts.map(|(name, text)| (name, text.replace("SPIKE_PASS", &pass.to_string())))
}

const EASY68K: &str = "
        org     $1000
start   bsr     update
        addq.w  #1,passes
        cmp.w   #SPIKE_PASS,passes
        bne.s   .wait
        bsr     spike
.wait   moveq   #2,d1
        moveq   #23,d0
        trap    #15
        bra     start
update  moveq   #99,d2
.again  dbra    d2,.again
        rts
spike   move.w  #135,d5
        movem.w whole,d0-d4
.again  trap    #15
        dbra    d5,.again
        rts
whole   dc.w    87,0,0,639,479
passes  dc.w    0
        end     start
";

const AMIGA: &str = "
        section game,code_c
start:  lea     $dff000,a5
        move.w  #$7fff,$9a(a5)
        move.w  #$7fff,$96(a5)
        move.l  #blank,$6c.w
        lea     copper(pc),a0
        move.l  a0,$80(a5)
        move.w  #$83c0,$96(a5)
        move.w  #$c020,$9a(a5)
main:   bsr     update
        addq.w  #1,passes
        cmp.w   #SPIKE_PASS,passes
        bne.s   .wait
        bsr     spike
.wait:  clr.w   has_blanked
.again: tst.w   has_blanked
        beq.s   .again
        bra     main
update: move.l  #$01000000,$40(a5)
        move.l  #$60000,$54(a5)
        move.w  #0,$66(a5)
        move.w  #200*64+20,$58(a5)
.busy:  btst    #6,2(a5)
        bne.s   .busy
        rts
spike:  move.w  #15000,d2
.again: dbra    d2,.again
        rts
blank:  st      has_blanked
        move.w  #$20,$9c(a5)
        rte
passes: dc.w    0
has_blanked: dc.w 0
copper: dc.w    $8e,$2c81,$90,$2cc1,$92,$38,$94,$d0,$100,$5200
        dc.w    $e0,6,$e2,0,$e4,6,$e6,0,$e8,6,$ea,0,$ec,6,$ee,0,$f0,6,$f2,0
        dc.w    $8007,$fffe,$180,$f00,$ffff,$fffe
";

const C64: &str = "
        * = $0801
        !byte $0b,$08,$0a,$00,$9e,$32,$30,$36,$31,0,0,0
start   sei
        lda #$7f
        sta $dc0d
        lda #<blank
        sta $0314
        lda #>blank
        sta $0315
        lda #$1b
        sta $d011
        lda #60
        sta $d012
        sta $d001
        lda #1
        sta $d015
        sta $d01a
        cli
main    jsr update
        inc passes
        bne +
        inc passes+1
+       lda passes
        cmp #<SPIKE_PASS
        bne +
        lda passes+1
        cmp #>SPIKE_PASS
        bne +
        jsr spike
+       lda #0
        sta has_blanked
-       lda has_blanked
        beq -
        jmp main
update  ldx #200
-       dex
        bne -
        rts
spike   ldy #18
-       dex
        bne -
        dey
        bne -
        rts
blank   inc has_blanked
        asl $d019
        jmp $ea81
passes  !word 0
has_blanked !byte 0
";
