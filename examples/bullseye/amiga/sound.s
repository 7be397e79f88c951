; Plays the WAV files, which must be 8-bit mono.
;
; Voices 0 and 3 are on the left and 1 and 2 on the right, so a sound takes a
; pair of them: one pair for the arrow, the other for tunes and the clock.
;
; A voice repeats its sample for ever, and only looks at its pointer when it
; starts or comes to the end. Playing a sound once therefore takes three steps:
; stop the voice; start it a few lines later; and then, in the next frame, give
; it silence to repeat.

PAULA_CLOCK     equ     3546895
FULL_VOLUME     equ     64
WAV_RATE        equ     24              ; offsets in the file
WAV_CHUNKS      equ     12

                rsreset
sound_samples   rs.l    1               ; at first, the file
sound_words     rs.w    1
sound_period    rs.w    1
sound_pair      rs.l    1
sound_SIZEOF    rs.b    0

                rsreset
pair_registers  rs.w    1               ; of its first voice
pair_dma        rs.w    1
pair_next       rs.l    1               ; the sound about to start, or 0

; Finds the samples in each file, and makes them signed.
prepare_sounds:
        lea     sounds(pc),a2
        moveq   #SOUND_COUNT-1,d2
.sound: move.l  sound_samples(a2),a0
        lea     WAV_RATE(a0),a1
        bsr     read_little_endian
        move.l  #PAULA_CLOCK,d1
        divu    d0,d1
        move.w  d1,sound_period(a2)

        lea     WAV_CHUNKS(a0),a0
        moveq   #0,d0
.chunk: add.l   d0,a0                   ; each has a name, a length and an even size
        move.l  (a0)+,d1
        move.l  a0,a1
        addq.l  #4,a0
        bsr     read_little_endian
        addq.l  #1,d0
        bclr    #0,d0
        cmp.l   #"data",d1
        bne.s   .chunk

        move.l  a0,sound_samples(a2)
        lsr.l   #2,d0
        move.w  d0,sound_words(a2)
        add.w   d0,sound_words(a2)
        move.l  #$80808080,d1
        bra.s   .count
.sign:  eor.l   d1,(a0)+
.count: dbra    d0,.sign
        lea     sound_SIZEOF(a2),a2
        dbra    d2,.sound
        rts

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

; In the order of the SOUND bits.
sounds: dc.l    shoot_wav,0,arrow_pair
        dc.l    miss_wav,0,arrow_pair
        dc.l    hit_wav,0,arrow_pair
        dc.l    bullseye_wav,0,tune_pair
        dc.l    tick_wav,0,tune_pair
        dc.l    start_wav,0,tune_pair
        dc.l    win_wav,0,tune_pair
        dc.l    lose_wav,0,tune_pair

        section samples,data_c

wav     macro
\1_wav: incbin  "sounds/\1.wav"
        even
        endm

silence:
        dc.w    0
        wav     shoot
        wav     miss
        wav     hit
        wav     bullseye
        wav     tick
        wav     start
        wav     win
        wav     lose

        section bullseye,code
