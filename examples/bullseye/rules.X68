*-----------------------------------------------------------------------------
* The rules of Bullseye: who is where, what moves, what scores.
*
* Nothing here draws, plays a sound or reads a key, and the syntax suits both
* EASy68K and Devpac, so bullseye.X68 and bullseye-amiga.s include this same
* file. They call advance_game once a frame and then look at the variables.
*-----------------------------------------------------------------------------

* Change these while the game runs. Distances are in pixels of the 320 x 240
* room.

TARGET_SPEED    equ     90              ; pixels a second, before the first hit
TARGET_HURRY    equ     8               ; percent faster for each hit
TARGET_SWERVE   equ     400             ; how hard it turns: pixels a second, each second
ARCHER_SPEED    equ     110             ; pixels a second
ARROW_SPEED     equ     330             ; pixels a second
TIME_LIMIT      equ     45              ; seconds, up to 99
HITS_TO_WIN     equ     10              ; up to 99
BULLSEYE_BONUS  equ     2               ; seconds won by a hit in the very middle

* Time passes in ticks of 1/300 second. A frame is exactly 5 ticks at 60 Hz and
* 6 at 50 Hz, so the game plays the same at either rate, or any other.
*
* A position is a long word: whole pixels in the high word, 65536ths in the low
* one. The high word comes first in memory, so MOVE.W reads the pixel.

SECOND          equ     300
PER_TICK        equ     65536/SECOND    ; turns pixels a second into a step

* The room.

WEST_EDGE       equ     40              ; how far anyone's middle can go
EAST_EDGE       equ     280
SHOOTING_LINE   equ     182             ; how far the archer's feet can go
SOUTH_EDGE      equ     222
DOOR_X          equ     160
DOOR_Y          equ     64
WALL_Y          equ     54              ; where a stray arrow ends up
TARGET_Y        equ     82              ; the row along which the target flies
TARGET_RADIUS   equ     12
BULLSEYE_RADIUS equ     2
BOW_HEIGHT      equ     36              ; from the archer's feet to the arrow's tip
SWOOP_MARGIN    equ     24              ; room for the target to turn in

RELOAD_TICKS    equ     SECOND*7/10
RESPAWN_TICKS   equ     SECOND*4/5
CHEER_TICKS     equ     SECOND          ; the door opens meanwhile
LONG_AGO        equ     SECOND*100      ; ages stop counting here
LAST_SECONDS    equ     5               ; the clock ticks aloud from here on

* Values of state.

TITLE           equ     0
PLAYING         equ     1
WON             equ     2
LOST            equ     3

* Values of arrow_state.

ARROW_READY     equ     0
ARROW_FLYING    equ     1
ARROW_STUCK     equ     2               ; in the wall
ARROW_SPENT     equ     3               ; broken with the target

* Bits of controls.

CONTROL_DOWN    equ     0
CONTROL_RIGHT   equ     1
CONTROL_UP      equ     2
CONTROL_LEFT    equ     3
CONTROL_START   equ     4
CONTROL_FIRE    equ     5

* Bits of sounds_due.

SOUND_SHOOT     equ     0
SOUND_MISS      equ     1
SOUND_HIT       equ     2
SOUND_BULLSEYE  equ     3
SOUND_TICK      equ     4
SOUND_START     equ     5
SOUND_WIN       equ     6
SOUND_LOSE      equ     7
SOUND_COUNT     equ     8

*-----------------------------------------------------------------------------
* advance_game: lets time pass.
* In:      D0.B  the CONTROL bits that are held down
*          D1.W  ticks since the last call
* Changes: D0-D2, D7
*-----------------------------------------------------------------------------
advance_game:
        move.w  d1,d7
        move.b  controls,d2
        move.b  d0,controls
        not.b   d2
        and.b   d0,d2                   ; down now, and not before
        btst    #CONTROL_START,d2
        beq.s   .count
        bsr.s   start_game
        bra.s   .count
.tick:  bsr     tick
.count: dbra    d7,.tick
        rts

start_game:
        clr.w   score
        move.w  #TIME_LIMIT,seconds_left
        move.w  #SECOND,second_ticks
        move.l  #DOOR_X<<16,archer_x
        move.l  #(SOUTH_EDGE-8)<<16,archer_y
        clr.w   escaped
        move.w  #ARROW_READY,arrow_state
        move.w  #LONG_AGO,hit_age
        moveq   #PLAYING,d0
        moveq   #SOUND_START,d1
        ; falls through

* D0.W = the new state, D1.W = the sound that announces it.
enter_state:
        move.w  d0,state
        clr.w   state_age
        clr.w   stride
        bset    d1,sounds_due
        rts

* One three-hundredth of a second.
tick:
        addq.w  #1,clock
        cmp.w   #LONG_AGO,state_age
        beq.s   .state_is_old
        addq.w  #1,state_age
.state_is_old:
        cmp.w   #LONG_AGO,hit_age
        beq.s   .hit_is_old
        addq.w  #1,hit_age
.hit_is_old:
        bsr     move_target
        cmp.w   #WON,state
        beq     leave_room
        cmp.w   #PLAYING,state
        bne.s   .done
        bsr.s   count_down
        cmp.w   #PLAYING,state
        bne.s   .done
        bsr     move_archer
        bra     move_arrow
.done:  rts

*-----------------------------------------------------------------------------
* The clock
*-----------------------------------------------------------------------------
count_down:
        subq.w  #1,second_ticks
        bne.s   .done
        move.w  #SECOND,second_ticks
        subq.w  #1,seconds_left
        ble.s   .time_up
        cmp.w   #LAST_SECONDS,seconds_left
        bgt.s   .done
        bset    #SOUND_TICK,sounds_due
.done:  rts
.time_up:
        clr.w   seconds_left
        moveq   #LOST,d0
        moveq   #SOUND_LOSE,d1
        bra     enter_state

*-----------------------------------------------------------------------------
* The archer
*-----------------------------------------------------------------------------
move_archer:
        move.b  controls,d2
        bsr.s   walk
        move.w  archer_x,d0
        move.w  #WEST_EDGE,d1
        move.w  #EAST_EDGE,d2
        bsr     clamp
        move.w  d0,archer_x
        move.w  archer_y,d0
        move.w  #SHOOTING_LINE,d1
        move.w  #SOUTH_EDGE,d2
        bsr     clamp
        move.w  d0,archer_y
        rts

* Takes one step in the directions of the CONTROL bits in D2.B.
walk:
        and.b   #$0F,d2                 ; the four directions
        bne.s   .step
        clr.w   stride
        rts
.step:  addq.w  #1,stride
        move.w  #ARCHER_SPEED,d0
        mulu    #PER_TICK,d0
        btst    #CONTROL_LEFT,d2
        beq.s   .right
        sub.l   d0,archer_x
.right: btst    #CONTROL_RIGHT,d2
        beq.s   .up
        add.l   d0,archer_x
.up:    btst    #CONTROL_UP,d2
        beq.s   .down
        sub.l   d0,archer_y
.down:  btst    #CONTROL_DOWN,d2
        beq.s   .done
        add.l   d0,archer_y
.done:  rts

* After a win the archer cheers, lines up with the bridge and walks out.
leave_room:
        cmp.w   #CHEER_TICKS,state_age
        blt.s   .done
        cmp.w   #DOOR_Y,archer_y
        ble.s   .outside
        move.w  archer_x,d0
        sub.w   #DOOR_X,d0
        moveq   #1<<CONTROL_LEFT,d2
        cmp.w   #2,d0
        bgt     walk
        moveq   #1<<CONTROL_RIGHT,d2
        cmp.w   #-2,d0
        blt     walk
        moveq   #1<<CONTROL_UP,d2
        bra     walk
.outside:
        move.w  #1,escaped
.done:  rts

*-----------------------------------------------------------------------------
* The arrow. There is only one, so a miss costs time.
*-----------------------------------------------------------------------------
move_arrow:
        cmp.w   #ARROW_FLYING,arrow_state
        beq.s   fly_arrow
        bgt.s   .reload
        btst    #CONTROL_FIRE,controls
        beq.s   .done
        move.w  #ARROW_FLYING,arrow_state
        move.w  archer_x,arrow_x
        move.l  archer_y,arrow_y
        sub.w   #BOW_HEIGHT,arrow_y
        move.w  #RELOAD_TICKS,reload_left
        bset    #SOUND_SHOOT,sounds_due
        rts
.reload:
        subq.w  #1,reload_left
        bne.s   .done
        move.w  #ARROW_READY,arrow_state
.done:  rts

fly_arrow:
        move.w  arrow_y,d1              ; where the tip was
        move.w  #ARROW_SPEED,d0
        mulu    #PER_TICK,d0
        sub.l   d0,arrow_y

        ; The row comes first. The target never leaves its row, so a hit can
        ; only happen on the one tick in which the tip crosses it.
        cmp.w   #TARGET_Y,d1
        ble.s   .no_hit                 ; it was past already
        cmp.w   #TARGET_Y,arrow_y
        bgt.s   .no_hit                 ; it is not there yet

        ; Then the width: how far is the tip from the target's middle?
        cmp.w   #RESPAWN_TICKS,hit_age
        blt.s   .no_hit                 ; the next target has not appeared
        move.w  arrow_x,d0
        sub.w   target_x,d0
        bpl.s   .distance
        neg.w   d0
.distance:
        cmp.w   #TARGET_RADIUS,d0
        ble.s   score_hit

.no_hit:
        cmp.w   #WALL_Y,arrow_y
        bgt.s   .done
        move.w  #WALL_Y,arrow_y
        move.w  #ARROW_STUCK,arrow_state
        bset    #SOUND_MISS,sounds_due
.done:  rts

* D0.W = the distance from the target's middle.
score_hit:
        move.w  #ARROW_SPENT,arrow_state
        move.w  target_x,hit_x
        clr.w   hit_age
        clr.w   hit_bullseye
        bset    #SOUND_HIT,sounds_due
        cmp.w   #BULLSEYE_RADIUS,d0
        bgt.s   .count
        move.w  #1,hit_bullseye
        move.w  #BULLSEYE_BONUS,d0
        add.w   d0,seconds_left
        bset    #SOUND_BULLSEYE,sounds_due
.count: bsr     random_place            ; where the next target appears
        move.w  d0,target_x
        clr.l   target_step
        addq.w  #1,score
        move.w  #HITS_TO_WIN,d0
        cmp.w   score,d0
        bgt.s   .done
        moveq   #WON,d0
        moveq   #SOUND_WIN,d1
        bra     enter_state
.done:  rts

*-----------------------------------------------------------------------------
* The target. It speeds towards a goal, and picks another on getting there. As
* it cannot stop dead, it overshoots and swoops back; and as the next goal may
* lie either way, it sometimes dashes on just when it seems about to turn.
*-----------------------------------------------------------------------------
move_target:
        cmp.w   #RESPAWN_TICKS,hit_age
        blt     .done

        move.w  #TARGET_SWERVE,d1
        mulu    #PER_TICK,d1
        divu    #SECOND,d1
        ext.l   d1                      ; the change of step in one tick
        move.w  target_goal,d0
        sub.w   target_x,d0
        bpl.s   .steer
        neg.w   d0
        neg.l   d1
.steer: add.l   d1,target_step
        cmp.w   #2,d0
        bgt.s   .limit_speed
        bsr     random_place
        move.w  d0,target_goal

.limit_speed:
        move.w  #TARGET_HURRY,d2
        mulu    score,d2
        add.w   #100,d2
        mulu    #TARGET_SPEED,d2
        divu    #100,d2
        mulu    #PER_TICK,d2            ; the longest step allowed
        move.l  target_step,d0
        cmp.l   d2,d0
        bgt.s   .too_fast
        neg.l   d2
        cmp.l   d2,d0
        bge.s   .move
.too_fast:
        move.l  d2,d0
.move:  move.l  d0,target_step
        add.l   d0,target_x

        move.w  target_x,d0
        move.w  #WEST_EDGE,d1
        move.w  #EAST_EDGE,d2
        bsr.s   clamp
        cmp.w   target_x,d0
        beq.s   .done
        move.w  d0,target_x
        neg.l   target_step             ; bounce off the wall
.done:  rts

* Out: D0.W = a place along the target's row, by a linear congruential generator.
random_place:
        move.w  random_seed,d0
        mulu    #25173,d0
        add.w   #13849,d0
        move.w  d0,random_seed
        mulu    #EAST_EDGE-WEST_EDGE-2*SWOOP_MARGIN,d0
        swap    d0                      ; the high bits are the most random
        add.w   #WEST_EDGE+SWOOP_MARGIN,d0
        rts

* Brings D0.W into the range from D1.W to D2.W.
clamp:
        cmp.w   d1,d0
        bge.s   .not_low
        move.w  d1,d0
.not_low:
        cmp.w   d2,d0
        ble.s   .done
        move.w  d2,d0
.done:  rts

*-----------------------------------------------------------------------------
* Variables
*-----------------------------------------------------------------------------
state:          dc.w    TITLE
state_age:      dc.w    0               ; ticks since the state changed
clock:          dc.w    0               ; ticks, for animation; wraps round
score:          dc.w    0
seconds_left:   dc.w    0
second_ticks:   dc.w    0               ; ticks left of this second

archer_x:       dc.l    DOOR_X<<16      ; between the feet
archer_y:       dc.l    (SOUTH_EDGE-8)<<16
stride:         dc.w    0               ; ticks spent walking; 0 when standing
escaped:        dc.w    0               ; 1 once through the door

arrow_state:    dc.w    ARROW_READY
arrow_x:        dc.w    0               ; the tip
arrow_y:        dc.l    0
reload_left:    dc.w    0

target_x:       dc.l    (WEST_EDGE+SWOOP_MARGIN)<<16
target_step:    dc.l    0               ; added to target_x each tick
target_goal:    dc.w    EAST_EDGE-SWOOP_MARGIN
random_seed:    dc.w    1985

hit_age:        dc.w    LONG_AGO        ; ticks since the last hit
hit_x:          dc.w    0
hit_bullseye:   dc.w    0               ; 1 if it was in the very middle

controls:       dc.b    0
sounds_due:     dc.b    0               ; whoever plays them clears the bits
