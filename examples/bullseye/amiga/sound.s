; Plays the sounds.
;
; Voices 0 and 3 are on the left and 1 and 2 on the right, so a sound takes a
; pair of them: one pair for the arrow, the other for tunes and the clock.
;
; A voice repeats its sample for ever, and only looks at its pointer when it
; starts or comes to the end. Playing a sound once therefore takes three steps:
; stop the voice; start it a few lines later; and then, in the next frame, give
; it silence to repeat.

FULL_VOLUME     equ     64

                rsreset
sound_samples   rs.l    1
sound_words     rs.w    1
sound_period    rs.w    1
sound_pair      rs.l    1
sound_SIZEOF    rs.b    0

                rsreset
pair_registers  rs.w    1               ; of its first voice
pair_dma        rs.w    1
pair_next       rs.l    1               ; the sound about to start, or 0

; The last step for the sounds started a frame ago, and the first for those due.
choose_sounds:
        lea     aud(a5),a0
        moveq   #4-1,d0
.voice: move.l  #silence,ac_ptr(a0)
        move.w  #1,ac_len(a0)
        lea     ac_SIZEOF(a0),a0
        dbra    d0,.voice

        lea     sounds(pc),a0
        moveq   #0,d0
.sound: bclr    d0,sounds_due
        beq.s   .next
        move.l  sound_pair(a0),a1
        move.l  a0,pair_next(a1)
        move.w  pair_dma(a1),dmacon(a5)
.next:  lea     sound_SIZEOF(a0),a0
        addq.w  #1,d0
        cmp.w   #SOUND_COUNT,d0
        blo.s   .sound
        rts

; The second step. Call it at least three lines after choose_sounds.
start_sounds:
        lea     arrow_pair(pc),a1
        bsr.s   .pair
        lea     tune_pair(pc),a1
.pair:  move.l  pair_next(a1),d0
        beq.s   .done
        clr.l   pair_next(a1)
        move.l  d0,a0
        move.w  pair_registers(a1),a2
        add.l   a5,a2
        moveq   #2-1,d0
.voice: move.l  sound_samples(a0),ac_ptr(a2)
        move.w  sound_words(a0),ac_len(a2)
        move.w  sound_period(a0),ac_per(a2)
        move.w  #FULL_VOLUME,ac_vol(a2)
        lea     ac_SIZEOF(a2),a2
        dbra    d0,.voice
        move.w  pair_dma(a1),d0
        or.w    #DMAF_SETCLR,d0
        move.w  d0,dmacon(a5)
.done:  rts

arrow_pair:     dc.w    aud0,DMAF_AUD0|DMAF_AUD1
                dc.l    0
tune_pair:      dc.w    aud2,DMAF_AUD2|DMAF_AUD3
                dc.l    0

; The sample's name in both cases, and its pair of voices.
sound   macro
        dc.l    \1_sample
        dc.w    \2_SAMPLE_WORDS,\2_SAMPLE_PERIOD
        dc.l    \3

        section samples,data_c
\1_sample:
        incbin  "\1.sample"
        section bullseye,code
        endm

; In the order of the SOUND bits.
sounds:
        sound   shoot,SHOOT,arrow_pair
        sound   miss,MISS,arrow_pair
        sound   hit,HIT,arrow_pair
        sound   bullseye,BULLSEYE,tune_pair
        sound   tick,TICK,tune_pair
        sound   start,START,tune_pair
        sound   win,WIN,tune_pair
        sound   lose,LOSE,tune_pair

        section samples,data_c

silence:
        dc.w    0

        section bullseye,code
