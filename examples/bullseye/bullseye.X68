* Bullseye: hit the flying target ten times to escape the dungeon.
*
* Be quick: the clock is running. A hit in the very middle wins extra time.
*
*   Enter        start, or start again
*   Arrow keys   walk
*   Space        shoot
*
* This file is the game loop, the keyboard and the sound. The rest:
*
*   rules.X68     the game itself, with the speeds and limits at the top
*   scene.X68     chooses the pictures that show it
*   screen.X68    repaints what changed
*   bmp-read.X68  reads BMP files, and
*   bmp-draw.X68  draws them; take these two for your own programs
*   sheets.X68    the list of pictures, and
*   art.X68       their files
*-----------------------------------------------------------------------------

BMP_ZOOM        equ     2               ; the 320 x 240 room fills the window
FRAME_TICKS     equ     5               ; of 1/300 second: 60 frames a second
MOST_FRAMES     equ     15              ; never catch up by more than this

ARROW_KEYS      equ     $25262728       ; Left, Up, Right, Down
ACTION_KEYS     equ     $0000200D       ; Space, Enter

        org     $1000

start:
        moveq   #8,d0                   ; read the clock
        trap    #15
        move.l  d1,last_time
        bsr     check_art
        bne.s   bad_art
        bsr     load_sounds
        bsr     open_screen
        moveq   #0,d1

game_loop:
        bsr     read_controls
        bsr     advance_game
        bsr     play_sounds
        moveq   #FOR_KEYBOARD,d0
        bsr     build_scene
        bsr     draw_scene
        addq.l  #1,frames_drawn
        bsr.s   wait_for_frame
        bra.s   game_loop

bad_art:
        lea     bad_art_text,a1
        move.w  #BAD_ART_LENGTH,d1
        moveq   #0,d0                   ; print a line
        trap    #15
        simhalt

*-----------------------------------------------------------------------------
* wait_for_frame: waits until the next frame is due.
*
* The clock counts hundredths of a second, and a frame is one and two thirds of
* those. In ticks both are whole numbers, 3 and 5, so we save up ticks and spend
* them a frame at a time. A slow computer gets fewer frames, not a slower game.
*
* Out:     D1.W  the ticks that the game should advance by
* Changes: D0
*-----------------------------------------------------------------------------
wait_for_frame:
        moveq   #8,d0                   ; read the clock
        trap    #15
        move.l  last_time,d0
        move.l  d1,last_time
        sub.l   d0,d1
        beq.s   wait_for_frame
        cmp.l   #100,d1
        bls.s   .save
        moveq   #100,d1                 ; a long pause, or midnight
.save:  mulu    #3,d1
        add.w   spare_ticks,d1
        divu    #FRAME_TICKS,d1
        swap    d1
        move.w  d1,spare_ticks          ; the remainder
        swap    d1
        tst.w   d1                      ; the quotient: whole frames
        beq.s   wait_for_frame
        cmp.w   #MOST_FRAMES,d1
        bls.s   .spend
        moveq   #MOST_FRAMES,d1
.spend: mulu    #FRAME_TICKS,d1
        rts

*-----------------------------------------------------------------------------
* read_controls
* Out:     D0.B  the CONTROL bits of the keys that are down
* Changes: D2, D3
*-----------------------------------------------------------------------------
read_controls:
        move.l  d1,-(sp)
        moveq   #0,d2
        move.l  #ACTION_KEYS,d1
        bsr.s   read_four_keys
        move.l  #ARROW_KEYS,d1
        bsr.s   read_four_keys
        move.l  d2,d0
        move.l  (sp)+,d1
        rts

* Shifts a bit into D2 for each of the four key codes in D1.L, leftmost first.
read_four_keys:
        moveq   #19,d0                  ; each code becomes $FF if its key is down
        trap    #15
        moveq   #4-1,d3
.key:   lsl.l   #8,d1                   ; the last bit out lands in X
        addx.b  d2,d2
        dbra    d3,.key
        rts

*-----------------------------------------------------------------------------
* Sound. Each one is loaded into the slot numbered like its SOUND bit.
*-----------------------------------------------------------------------------
load_sounds:
        lea     sound_files,a1
        moveq   #0,d1
.load:  moveq   #74,d0                  ; load the WAV file named at A1
        trap    #15
.skip:  tst.b   (a1)+
        bne.s   .skip
        addq.w  #1,d1
        cmp.w   #SOUND_COUNT,d1
        blt.s   .load
        rts

play_sounds:
        moveq   #SOUND_COUNT-1,d1
.sound: bclr    d1,sounds_due
        beq.s   .next
        moveq   #75,d0                  ; play it, along with any others
        trap    #15
.next:  dbra    d1,.sound
        rts

last_time:      dc.l    0               ; in hundredths of a second
spare_ticks:    dc.w    0
frames_drawn:   dc.l    0

sound_files:
        dc.b    'sounds/shoot.wav',0
        dc.b    'sounds/miss.wav',0
        dc.b    'sounds/hit.wav',0
        dc.b    'sounds/bullseye.wav',0
        dc.b    'sounds/tick.wav',0
        dc.b    'sounds/start.wav',0
        dc.b    'sounds/win.wav',0
        dc.b    'sounds/lose.wav',0
        ds.w    0                       ; code must start at an even address

        include 'rules.X68'
        include 'scene.X68'
        include 'bmp-read.X68'
        include 'bmp-draw.X68'
        include 'screen.X68'
        include 'sheets.X68'
        include 'art.X68'

        end     start
