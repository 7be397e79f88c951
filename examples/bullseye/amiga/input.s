; The joystick and the keyboard. Interrupts collect them, so that no tap is
; missed.

KEY_ESCAPE      equ     $45
RESTART_DELAY   equ     SECOND          ; so that one shot too many does not restart

; Out: D0.B = the CONTROL bits. Changes D2.
read_controls:
        move.b  tapped(pc),d2
        eor.b   d2,tapped
        move.b  joystick(pc),d0
        or.b    keys(pc),d0
        or.b    d2,d0

        ; A joystick has one button, so between games a new press of it starts.
        btst    #CONTROL_FIRE,d2
        beq.s   .done
        cmp.w   #TITLE,state
        beq.s   .start
        tst.w   escaped
        bne.s   .start
        cmp.w   #LOST,state
        bne.s   .done
        cmp.w   #RESTART_DELAY,state_age
        blt.s   .done
.start: bset    #CONTROL_START,d0
.done:  rts

; Changes D0, D1.
poll_joystick:
        ; The port counts as if for a mouse: right is bit 1 and left is bit 9,
        ; and down and up are the bits below those, exclusive-ored with them.
        move.w  CUSTOM+joy1dat,d0
        and.w   #$0303,d0
        move.w  d0,d1
        lsr.w   #1,d1
        eor.w   d1,d0
        and.w   #$0303,d0
        move.w  d0,d1
        lsr.w   #8-CONTROL_UP,d1
        or.b    d1,d0                   ; left, up, right, down

        btst    #CIAB_GAMEPORT1,CIAA+ciapra
        bne.s   .store
        bset    #CONTROL_FIRE,d0
.store: move.b  joystick(pc),d1
        move.b  d0,joystick
        not.b   d1
        and.b   d0,d1
        or.b    d1,tapped

        btst    #CIAB_GAMEPORT0,CIAA+ciapra
        bne.s   .done
        st      wants_to_quit
.done:  rts

; Level 2 interrupt: the keyboard has sent a code to CIA-A.
keyboard_interrupt:
        movem.l d0-d1/a0,-(sp)
        btst    #CIAICRB_SP,CIAA+ciaicr
        beq.s   .done
        move.b  CIAA+ciasdr,d0
        bset    #CIACRAB_SPMODE,CIAA+ciacra     ; begin to acknowledge it
        not.b   d0
        lsr.b   #1,d0                   ; the key, with the carry set if it went up
        scs     d1
        bsr.s   note_key

        moveq   #32-1,d0                ; the keyboard needs 85 microseconds
.hold:  tst.b   CIAA+ciapra
        dbra    d0,.hold
        bclr    #CIACRAB_SPMODE,CIAA+ciacra
.done:  move.w  #INTF_PORTS,CUSTOM+intreq
        movem.l (sp)+,d0-d1/a0
        rte

; D0.B = a key, D1.B = 0 if it went down.
note_key:
        cmp.b   #KEY_ESCAPE,d0
        bne.s   .control
        st      wants_to_quit
.control:
        lea     key_controls-1(pc),a0
.find:  addq.l  #1,a0
        tst.b   (a0)
        bmi.s   .done
        cmp.b   (a0)+,d0
        bne.s   .find
        move.b  (a0),d0
        bclr    d0,keys
        tst.b   d1
        bne.s   .done
        bset    d0,keys
        bset    d0,tapped
.done:  rts

key_controls:
        dc.b    $4C,CONTROL_UP
        dc.b    $4D,CONTROL_DOWN
        dc.b    $4E,CONTROL_RIGHT
        dc.b    $4F,CONTROL_LEFT
        dc.b    $40,CONTROL_FIRE        ; Space
        dc.b    $44,CONTROL_START       ; Return
        dc.b    -1

joystick:       dc.b    0               ; CONTROL bits that are held
keys:           dc.b    0
tapped:         dc.b    0               ; those that went down since read_controls
wants_to_quit:  dc.b    0
                even
