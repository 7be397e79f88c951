; Plays a ProTracker module of four voices and 31 samples, which must be in chip RAM.
;
;   mod_start       A0 = the module
;   mod_stop
;   mod_play_sound  A0 = a sample, D0.W = its words, D1.W = its period. It borrows the fourth voice.
;   mod_interrupt   belongs in the level 6 vector
;
; Each may change D0, D1, A0 and A1. Timer A of CIA-B keeps the tempo. Timer B times the waits that
; Paula needs to begin a note, so that the processor does not. Every effect is played but EF.

MOD_SAMPLES     equ     20              ; offsets in the module
MOD_LENGTH      equ     950
MOD_ORDER       equ     952
MOD_PATTERNS    equ     1084
MOD_ROWS        equ     64
MOD_ROW_SIZE    equ     16

MOD_HIGHEST     equ     113             ; periods
MOD_LOWEST      equ     856
MOD_LOUDEST     equ     64
MOD_TEMPO_TIME  equ     1773447         ; the CIA's clocks in a tick, times the beats in a minute
MOD_DMA_TIME    equ     400             ; two samples of the lowest note

                rsreset
sample_name     rs.b    22
sample_words    rs.w    1
sample_finetune rs.b    1
sample_volume   rs.b    1
sample_loop     rs.w    1               ; in words
sample_loop_words rs.w  1
sample_SIZEOF   rs.b    0

; Vibrato and tremolo.
                rsreset
wobble_value    rs.b    1               ; its speed and its depth
wobble_phase    rs.b    1               ; of 64
wobble_shape    rs.w    1
wobble_SIZEOF   rs.b    0

                rsreset
voice_registers rs.l    1
voice_dma       rs.w    1
voice_start     rs.l    1
voice_words     rs.w    1
voice_loop      rs.l    1
voice_loop_words rs.w   1
voice_period    rs.w    1
voice_volume    rs.w    1
voice_finetune  rs.w    1
voice_note      rs.w    1               ; this row's period, or 0
voice_effect    rs.w    1
voice_value     rs.w    1
voice_goal      rs.w    1               ; of a slide to a note
voice_goal_speed rs.w   1
voice_glissando rs.w    1
voice_offset    rs.w    1
voice_repeat_row rs.w   1
voice_repeats   rs.w    1
voice_vibrato   rs.b    wobble_SIZEOF
voice_tremolo   rs.b    wobble_SIZEOF
voice_SIZEOF    rs.b    0

                rsreset
song_module     rs.l    1
song_speed      rs.w    1               ; ticks in a row
song_tick       rs.w    1
song_tick_time  rs.w    1
song_position   rs.w    1
song_row        rs.w    1
song_next_position rs.w 1
song_next_row   rs.w    1
song_held_rows  rs.w    1
song_starting   rs.w    1               ; the DMA bits of the voices that begin a note
song_sound_time rs.l    1               ; colour clocks for which the fourth voice is still lent
song_sound_due  rs.w    1
song_voices     rs.b    5*voice_SIZEOF  ; the last plays sounds
song_unheard    rs.b    ac_SIZEOF       ; the fourth voice's registers while it is lent
song_samples    rs.l    31
song_SIZEOF     rs.b    0

MOD_LENT_VOICE  equ     song_voices+3*voice_SIZEOF
MOD_SOUND_VOICE equ     song_voices+4*voice_SIZEOF

; Below, A4 is the song and A3 a voice.

mod_start:
        movem.l a2-a4,-(sp)
        bsr     mod_stop
        lea     mod_song,a4
        move.l  a4,a1
        move.w  #song_SIZEOF/2-1,d0
.clear: clr.w   (a1)+
        dbra    d0,.clear
        move.l  a0,song_module(a4)
        move.w  #6,song_speed(a4)
        move.w  #6,song_tick(a4)

        lea     MOD_ORDER(a0),a1        ; the samples follow the highest pattern
        moveq   #128-1,d0
        moveq   #0,d1
.order: cmp.b   (a1)+,d1
        bhs.s   .lower
        move.b  -1(a1),d1
.lower: dbra    d0,.order
        addq.w  #1,d1
        mulu    #MOD_ROWS*MOD_ROW_SIZE,d1
        lea     MOD_PATTERNS(a0),a1
        lea     MOD_SAMPLES(a0),a0
        lea     song_samples(a4),a2
        moveq   #31-1,d0
.sample:
        add.l   d1,a1
        move.l  a1,(a2)+
        moveq   #0,d1
        move.w  sample_words(a0),d1
        add.l   d1,d1
        lea     sample_SIZEOF(a0),a0
        dbra    d0,.sample

        lea     song_voices(a4),a3
        lea     CUSTOM+aud0,a0
        moveq   #DMAF_AUD0,d0
.voice: move.l  a0,voice_registers(a3)
        move.w  d0,voice_dma(a3)
        bsr     mod_no_sample
        lea     voice_SIZEOF(a3),a3
        lea     ac_SIZEOF(a0),a0
        add.w   d0,d0
        cmp.w   #DMAF_AUD3,d0
        bls.s   .voice
        move.l  #CUSTOM+aud3,voice_registers(a3)
        move.w  #DMAF_AUD3,voice_dma(a3)
        move.w  #MOD_LOUDEST,voice_volume(a3)
        bsr     mod_no_sample

        bset    #CIAB_LED,CIAA+ciapra   ; the filter is off
        move.b  #CIACRBF_RUNMODE,CIAB+ciacrb
        moveq   #125,d0
        bsr     mod_set_tempo
        move.b  #CIACRAF_START|CIACRAF_LOAD,CIAB+ciacra
        move.b  #CIAICRF_SETCLR|CIAICRF_TA|CIAICRF_TB,CIAB+ciaicr
        move.w  #INTF_SETCLR|INTF_EXTER,CUSTOM+intena
        movem.l (sp)+,a2-a4
        rts

mod_stop:
        move.w  #INTF_EXTER,CUSTOM+intena
        move.b  #0,CIAB+ciacra
        move.b  #0,CIAB+ciacrb
        move.b  #CIAICRF_TA|CIAICRF_TB,CIAB+ciaicr
        tst.b   CIAB+ciaicr
        move.w  #INTF_EXTER,CUSTOM+intreq
        move.w  #DMAF_AUDIO,CUSTOM+dmacon
        bclr    #CIAB_LED,CIAA+ciapra
        rts

mod_play_sound:
        lea     mod_song,a1
        clr.w   song_sound_due(a1)
        move.l  a0,MOD_SOUND_VOICE+voice_start(a1)
        move.w  d0,MOD_SOUND_VOICE+voice_words(a1)
        move.w  d1,MOD_SOUND_VOICE+voice_period(a1)
        st      song_sound_due(a1)
        rts

; A note begins in three steps. The tick stops its voice and gives it the sample. When Paula has
; seen that, the voice is started. When Paula has taken the sample, it is given the loop.
mod_interrupt:
        movem.l d0-d6/a0-a4,-(sp)
        lea     mod_song,a4
        move.w  #INTF_EXTER,CUSTOM+intreq
        move.b  CIAB+ciaicr,d6
        btst    #CIAICRB_TB,d6
        beq.s   .tempo
        bsr.s   mod_after_wait
.tempo: btst    #CIAICRB_TA,d6
        beq.s   .done
        bsr.s   mod_tick
.done:  movem.l (sp)+,d0-d6/a0-a4
        rte

mod_after_wait:
        move.w  song_starting(a4),d0
        beq.s   .loops
        clr.w   song_starting(a4)
        or.w    #DMAF_SETCLR,d0
        move.w  d0,CUSTOM+dmacon
        bra.s   mod_wait
.loops: lea     song_voices(a4),a3
        moveq   #4-1,d0
        tst.l   song_sound_time(a4)
        beq.s   .voice
        moveq   #5-1,d0
.voice: move.l  voice_registers(a3),a0
        move.l  voice_loop(a3),ac_ptr(a0)
        move.w  voice_loop_words(a3),ac_len(a0)
        lea     voice_SIZEOF(a3),a3
        dbra    d0,.voice
        rts

mod_wait:
        move.b  #MOD_DMA_TIME&$ff,CIAB+ciatblo
        move.b  #MOD_DMA_TIME>>8,CIAB+ciatbhi   ; this starts a one-shot timer
        rts

mod_tick:
        bsr     mod_lend_voice
        addq.w  #1,song_tick(a4)
        move.w  song_tick(a4),d0
        cmp.w   song_speed(a4),d0
        blo.s   .effects
        clr.w   song_tick(a4)
        subq.w  #1,song_held_rows(a4)
        bpl.s   .effects
        clr.w   song_held_rows(a4)
        bsr.s   mod_next_row

.effects:
        lea     song_voices(a4),a3
.voice: move.w  voice_value(a3),d2
        move.w  song_tick(a4),d3
        moveq   #0,d4                   ; what the effect adds to the period in this tick,
        moveq   #0,d5                   ; and to the volume
        move.w  voice_effect(a3),d0
        lea     mod_effects(pc),a0
        bsr.s   mod_dispatch
        bsr.s   mod_output
        lea     voice_SIZEOF(a3),a3
        lea     MOD_SOUND_VOICE(a4),a0
        cmp.l   a0,a3
        bne.s   .voice
        bra.s   mod_wait

; Goes to routine D0.W of the table A0.
mod_dispatch:
        add.w   d0,d0
        add.w   (a0,d0.w),a0
        jmp     (a0)

mod_output:
        move.l  voice_registers(a3),a0
        add.w   voice_period(a3),d4
        move.w  d4,ac_per(a0)
        move.w  voice_volume(a3),d0
        add.w   d5,d0
        bsr     mod_limit_volume
        move.w  d0,ac_vol(a0)
        rts

mod_next_row:
        move.l  song_module(a4),a1
        move.w  song_next_position(a4),d0
        cmp.b   MOD_LENGTH(a1),d0
        blo.s   .found
        moveq   #0,d0
.found: move.w  song_next_row(a4),d1
        movem.w d0-d1,song_position(a4) ; and the row
        lea     MOD_ORDER(a1),a0
        moveq   #0,d2
        move.b  (a0,d0.w),d2
        mulu    #MOD_ROWS,d2
        add.w   d1,d2
        mulu    #MOD_ROW_SIZE,d2
        lea     MOD_PATTERNS(a1),a2
        add.l   d2,a2
        addq.w  #1,d1
        and.w   #MOD_ROWS-1,d1
        bne.s   .next
        addq.w  #1,d0
.next:  movem.w d0-d1,song_next_position(a4)

        moveq   #0,d5                   ; a bit is set once the row has named the next position
        lea     song_voices(a4),a3
        moveq   #4-1,d4
.voice: bsr.s   mod_read_cell
        addq.l  #4,a2
        lea     voice_SIZEOF(a3),a3
        dbra    d4,.voice
        rts

; The cell at A2 has four bits of the sample's number, twelve of the period, the number's other
; four, four of the effect, and eight of its value.
mod_read_cell:
        moveq   #$10,d0
        and.b   (a2),d0
        move.b  2(a2),d1
        lsr.b   #4,d1
        or.b    d1,d0
        beq.s   .effect
        bsr     mod_choose_sample
.effect:
        moveq   #0,d2
        move.b  3(a2),d2
        moveq   #15,d3
        and.b   2(a2),d3
        cmp.w   #$e,d3                  ; E0 to EF are effects 16 to 31
        bne.s   .store
        move.w  d2,d3
        lsr.w   #4,d3
        add.w   #16,d3
        and.w   #15,d2
.store: move.w  d3,voice_effect(a3)
        move.w  d2,voice_value(a3)
        move.w  d3,d0
        lea     mod_row_effects(pc),a0
        bsr     mod_dispatch

        move.w  #$fff,d0
        and.w   (a2),d0
        move.w  voice_finetune(a3),d1
        bsr     mod_transpose
        move.w  d0,voice_note(a3)
        beq.s   .done
        cmp.w   #3,d3
        beq.s   .goal
        cmp.w   #5,d3
        beq.s   .goal
        cmp.w   #16+$d,d3
        bne.s   mod_play_note
.done:  rts
.goal:  move.w  d0,voice_goal(a3)
        rts

mod_play_note:
        move.w  voice_note(a3),voice_period(a3)
        btst    #2,voice_vibrato+wobble_shape+1(a3)
        bne.s   .tremolo
        clr.b   voice_vibrato+wobble_phase(a3)
.tremolo:
        btst    #2,voice_tremolo+wobble_shape+1(a3)
        bne.s   mod_restart_sample
        clr.b   voice_tremolo+wobble_phase(a3)
        ; falls through

mod_restart_sample:
        move.w  voice_dma(a3),d0
        move.w  d0,CUSTOM+dmacon
        or.w    d0,song_starting(a4)
        move.l  voice_start(a3),a1
        move.w  voice_words(a3),d0
        cmp.w   #9,voice_effect(a3)
        bne.s   .give
        move.w  voice_offset(a3),d1
        lsl.w   #7,d1                   ; in words
        sub.w   d1,d0
        bls.s   .beyond
        add.w   d1,a1
        add.w   d1,a1
.give:  move.l  voice_registers(a3),a0
        move.l  a1,ac_ptr(a0)
        move.w  d0,ac_len(a0)
        rts
.beyond:
        moveq   #1,d0
        bra.s   .give

; D0.W = its number, from 1.
mod_choose_sample:
        subq.w  #1,d0
        move.w  d0,d1
        mulu    #sample_SIZEOF,d1
        move.l  song_module(a4),a0
        lea     MOD_SAMPLES(a0,d1.w),a0
        lsl.w   #2,d0
        lea     song_samples(a4),a1
        move.l  (a1,d0.w),a1
        moveq   #0,d2
        move.b  sample_finetune(a0),d2
        bsr     mod_set_finetune
        move.b  sample_volume(a0),d2
        move.w  d2,voice_volume(a3)
        bsr.s   mod_no_sample
        move.w  sample_words(a0),d0
        beq.s   .done
        move.l  a1,voice_start(a3)
        move.w  d0,voice_words(a3)
        move.w  sample_loop_words(a0),d1
        cmp.w   #1,d1
        bls.s   .done
        move.w  d1,voice_loop_words(a3)
        moveq   #0,d0
        move.w  sample_loop(a0),d0
        beq.s   .loop                   ; a loop at the start follows the whole sample
        add.w   d0,d1
        move.w  d1,voice_words(a3)
        add.l   d0,a1
        add.l   d0,a1
.loop:  move.l  a1,voice_loop(a3)
.done:  rts

mod_no_sample:
        move.l  #mod_silence,voice_start(a3)
        move.w  #1,voice_words(a3)
        move.l  #mod_silence,voice_loop(a3)
        move.w  #1,voice_loop_words(a3)
        rts

; Gives the fourth voice to a sound that is due, and takes it back when the sound has ended.
mod_lend_voice:
        lea     MOD_LENT_VOICE(a4),a2
        tst.w   song_sound_due(a4)
        beq.s   .count
        clr.w   song_sound_due(a4)
        lea     song_unheard(a4),a0
        move.l  a0,voice_registers(a2)
        clr.w   voice_dma(a2)
        lea     MOD_SOUND_VOICE(a4),a3
        move.w  voice_words(a3),d0
        mulu    voice_period(a3),d0
        add.l   d0,d0
        add.l   #2*5*MOD_DMA_TIME,d0    ; it begins a little later
        move.l  d0,song_sound_time(a4)
        bsr     mod_restart_sample
        moveq   #0,d4
        moveq   #0,d5
        bra     mod_output
.count: move.w  song_tick_time(a4),d0
        mulu    #5,d0                   ; colour clocks in one of the CIA's
        sub.l   d0,song_sound_time(a4)
        bgt.s   .done
        clr.l   song_sound_time(a4)
        move.l  #CUSTOM+aud3,voice_registers(a2)
        move.w  #DMAF_AUD3,voice_dma(a2)
.done:  rts

; Raises the period D0.W by D1.W eighths of a semitone, from -8 to 7.
mod_transpose:
        add.w   d1,d1
        mulu    .eighths(pc,d1.w),d0
        bra.s   mod_round
        dc.w    34716,34467,34219,33973,33728,33486,33245,33005
.eighths:
        dc.w    32768,32532,32298,32066,31835,31606,31379,31153

; Raises the period D0.W by D1.W semitones, up to 15.
mod_raise:
        add.w   d1,d1
        mulu    mod_semitones(pc,d1.w),d0
mod_round:
        add.l   #$4000,d0
        add.l   d0,d0
        clr.w   d0
        swap    d0
        rts

; Ratios of periods, in 32768ths.
mod_semitones:
        dc.w    32768,30929,29193,27554,26008,24548,23170,21870
        dc.w    20643,19484,18390,17358,16384,15464,14596,13777

; What is done once, as a row is read and before its note is played. D2.W = the value.
mod_row_effects:
.t      dc.w    mod_nothing-.t,mod_nothing-.t,mod_nothing-.t,mod_set_goal_speed-.t
        dc.w    mod_set_vibrato-.t,mod_nothing-.t,mod_nothing-.t,mod_set_tremolo-.t
        dc.w    mod_nothing-.t,mod_set_offset-.t,mod_nothing-.t,mod_jump-.t
        dc.w    mod_set_volume-.t,mod_break-.t,mod_nothing-.t,mod_set_speed-.t
        dc.w    mod_set_filter-.t,mod_nothing-.t,mod_nothing-.t,mod_set_glissando-.t
        dc.w    mod_shape_vibrato-.t,mod_set_finetune-.t,mod_repeat_rows-.t,mod_shape_tremolo-.t
        dc.w    mod_nothing-.t,mod_nothing-.t,mod_nothing-.t,mod_nothing-.t
        dc.w    mod_nothing-.t,mod_nothing-.t,mod_hold_row-.t,mod_nothing-.t

; What is done in every tick. D2.W = the value, D3.W = the tick.
mod_effects:
.t      dc.w    mod_arpeggio-.t,mod_slide_up-.t,mod_slide_down-.t,mod_slide_to_note-.t
        dc.w    mod_vibrato-.t,mod_fade_to_note-.t,mod_fade_with_vibrato-.t,mod_tremolo-.t
        dc.w    mod_nothing-.t,mod_nothing-.t,mod_slide_volume-.t,mod_nothing-.t
        dc.w    mod_nothing-.t,mod_nothing-.t,mod_nothing-.t,mod_nothing-.t
        dc.w    mod_nothing-.t,mod_step_up-.t,mod_step_down-.t,mod_nothing-.t
        dc.w    mod_nothing-.t,mod_nothing-.t,mod_nothing-.t,mod_nothing-.t
        dc.w    mod_nothing-.t,mod_retrigger-.t,mod_step_louder-.t,mod_step_softer-.t
        dc.w    mod_cut_note-.t,mod_delay_note-.t,mod_nothing-.t,mod_nothing-.t

mod_set_goal_speed:
        tst.w   d2
        beq.s   mod_nothing
        move.w  d2,voice_goal_speed(a3)
mod_nothing:
        rts

mod_set_offset:
        tst.w   d2
        beq.s   mod_nothing
        move.w  d2,voice_offset(a3)
        rts

mod_set_tremolo:
        lea     voice_tremolo(a3),a0
        bra.s   mod_set_wobble
mod_set_vibrato:
        lea     voice_vibrato(a3),a0
mod_set_wobble:
        moveq   #$0f,d0
        bsr.s   .half
        moveq   #-$10,d0
.half:  move.b  d2,d1                   ; a half that is 0 keeps what it was
        and.b   d0,d1
        beq.s   mod_nothing
        not.b   d0
        and.b   d0,wobble_value(a0)
        or.b    d1,wobble_value(a0)
        rts

mod_shape_vibrato:
        move.w  d2,voice_vibrato+wobble_shape(a3)
        rts

mod_shape_tremolo:
        move.w  d2,voice_tremolo+wobble_shape(a3)
        rts

mod_set_glissando:
        move.w  d2,voice_glissando(a3)
        rts

mod_set_finetune:
        moveq   #15,d0
        and.w   d2,d0
        eor.w   #8,d0
        subq.w  #8,d0
        move.w  d0,voice_finetune(a3)
        rts

mod_set_filter:
        bclr    #CIAB_LED,CIAA+ciapra
        and.b   #1,d2
        beq.s   .done
        bset    #CIAB_LED,CIAA+ciapra
.done:  rts

mod_jump:
        move.w  d2,song_next_position(a4)
        clr.w   song_next_row(a4)
        bset    #0,d5
        rts

mod_break:
        move.w  d2,d0                   ; the row is in decimal
        lsr.w   #4,d0
        mulu    #6,d0
        sub.w   d0,d2
        cmp.w   #MOD_ROWS,d2
        blo.s   .row
        moveq   #0,d2
.row:   move.w  d2,song_next_row(a4)
        bset    #0,d5
        bne.s   .done
        move.w  song_position(a4),d0
        addq.w  #1,d0
        move.w  d0,song_next_position(a4)
.done:  rts

mod_repeat_rows:
        tst.w   d2
        bne.s   .count
        move.w  song_row(a4),voice_repeat_row(a3)
.done:  rts
.count: subq.w  #1,voice_repeats(a3)
        beq.s   .done
        bpl.s   .back
        move.w  d2,voice_repeats(a3)
.back:  move.w  voice_repeat_row(a3),song_next_row(a4)
        tst.w   d5
        bne.s   .done
        move.w  song_position(a4),song_next_position(a4)
        rts

mod_hold_row:
        move.w  d2,song_held_rows(a4)
        rts

mod_set_speed:
        move.w  d2,d0
        beq.s   .done
        cmp.w   #32,d0
        bhs.s   mod_set_tempo
        move.w  d0,song_speed(a4)
.done:  rts

; D0.W = beats in a minute.
mod_set_tempo:
        move.l  #MOD_TEMPO_TIME,d1
        divu    d0,d1
        move.w  d1,song_tick_time(a4)
        move.b  d1,CIAB+ciatalo
        lsr.w   #8,d1
        move.b  d1,CIAB+ciatahi
        rts

mod_arpeggio:
        ext.l   d3
        divu    #3,d3
        swap    d3
        subq.w  #1,d3
        bmi.s   .done
        bne.s   .raise
        lsr.w   #4,d2
.raise: moveq   #15,d1
        and.w   d2,d1
        move.w  voice_period(a3),d0
        bsr     mod_raise
        move.w  d0,d4
        sub.w   voice_period(a3),d4
.done:  rts

mod_slide_up:
        neg.w   d2
mod_slide_down:
        tst.w   d3
        bne.s   mod_change_period
        rts

mod_step_up:
        neg.w   d2
mod_step_down:
        tst.w   d3
        beq.s   mod_change_period
        rts

mod_change_period:
        add.w   voice_period(a3),d2
        cmp.w   #MOD_HIGHEST,d2
        bge.s   .lowest
        moveq   #MOD_HIGHEST,d2
.lowest:
        cmp.w   #MOD_LOWEST,d2
        ble.s   .store
        move.w  #MOD_LOWEST,d2
.store: move.w  d2,voice_period(a3)
        rts

mod_fade_to_note:
        bsr     mod_slide_volume
mod_slide_to_note:
        tst.w   d3
        beq.s   .done
        move.w  voice_goal(a3),d0
        beq.s   .done
        move.w  voice_goal_speed(a3),d1
        sub.w   voice_period(a3),d0
        cmp.w   d1,d0
        bgt.s   .step
        neg.w   d1
        cmp.w   d1,d0
        blt.s   .step
        move.w  d0,d1
        clr.w   voice_goal(a3)
.step:  add.w   d1,voice_period(a3)
        tst.w   voice_glissando(a3)
        bne.s   mod_keep_to_semitones
.done:  rts

mod_keep_to_semitones:
        move.w  #MOD_LOWEST*16,d0       ; in sixteenths, so that rounding does not add up
        move.w  voice_finetune(a3),d1
        bsr     mod_transpose
.note:  move.w  d0,d4
        lsr.w   #4,d4
        sub.w   voice_period(a3),d4
        ble.s   .done
        moveq   #1,d1
        bsr     mod_raise
        bra.s   .note
.done:  rts

mod_fade_with_vibrato:
        bsr.s   mod_slide_volume
mod_vibrato:
        lea     voice_vibrato(a3),a0
        moveq   #7,d2
        bsr.s   mod_wobble
        move.w  d0,d4
        rts

mod_tremolo:
        lea     voice_tremolo(a3),a0
        moveq   #6,d2
        bsr.s   mod_wobble
        move.w  d0,d5
        rts

mod_step_softer:
        neg.w   d2
mod_step_louder:
        tst.w   d3
        beq.s   mod_change_volume
        rts

mod_slide_volume:
        tst.w   d3
        beq.s   .done
        neg.w   d2
        cmp.w   #-16,d2
        bgt.s   mod_change_volume
        neg.w   d2
        lsr.w   #4,d2
        bra.s   mod_change_volume
.done:  rts

mod_change_volume:
        add.w   voice_volume(a3),d2
mod_set_volume:
        move.w  d2,d0
        bsr.s   mod_limit_volume
        move.w  d0,voice_volume(a3)
        rts

mod_limit_volume:
        tst.w   d0
        bpl.s   .loudest
        moveq   #0,d0
.loudest:
        cmp.w   #MOD_LOUDEST,d0
        ble.s   .done
        moveq   #MOD_LOUDEST,d0
.done:  rts

; Moves the wobble A0 on. Out: D0.W = its height times its depth, shifted right by D2.W.
mod_wobble:
        moveq   #0,d0
        tst.w   d3
        beq.s   .done
        moveq   #31,d0
        and.b   wobble_phase(a0),d0
        moveq   #3,d1
        and.w   wobble_shape(a0),d1
        beq.s   .sine
        subq.w  #1,d1
        bne.s   .square
        lsl.w   #3,d0                   ; a ramp
        btst    #5,wobble_phase(a0)
        beq.s   .scale
        not.b   d0
        bra.s   .scale
.square:
        st      d0
        bra.s   .scale
.sine:  move.b  .heights(pc,d0.w),d0
.scale: moveq   #15,d1
        and.b   wobble_value(a0),d1
        mulu    d1,d0
        lsr.w   d2,d0
        btst    #5,wobble_phase(a0)
        beq.s   .advance
        neg.w   d0
.advance:
        move.b  wobble_value(a0),d1
        lsr.b   #4,d1
        add.b   d1,wobble_phase(a0)
.done:  rts
.heights:
        dc.b    0,24,49,74,97,120,141,161,180,197,212,224,235,244,250,253
        dc.b    255,253,250,244,235,224,212,197,180,161,141,120,97,74,49,24

mod_retrigger:
        tst.w   d2
        beq.s   .done
        ext.l   d3
        divu    d2,d3
        swap    d3
        tst.w   d3
        beq     mod_restart_sample
.done:  rts

mod_cut_note:
        cmp.w   d2,d3
        bne.s   .done
        clr.w   voice_volume(a3)
.done:  rts

mod_delay_note:
        cmp.w   d2,d3
        bne.s   .done
        tst.w   voice_note(a3)
        bne     mod_play_note
.done:  rts

        section variables,bss

mod_song:       ds.b    song_SIZEOF

        section chip,data_c

mod_silence:    dc.w    0

        section main,code
