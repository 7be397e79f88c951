; Delays and the time of day.

        ifnd    DEVICES_TIMER_I
DEVICES_TIMER_I         set     1

        include "exec/io.i"

; Its name.
TIMERNAME       macro
        dc.b    "timer.device",0
        even
        endm

; Units.
UNIT_MICROHZ            equ     0
UNIT_VBLANK             equ     1
UNIT_ECLOCK             equ     2
UNIT_WAITUNTIL          equ     3
UNIT_WAITECLOCK         equ     4

; A time.
TV_SECS                 equ     0
TV_MICRO                equ     4
TV_SIZE                 equ     8

; A count of the E clock.
EV_HI                   equ     0
EV_LO                   equ     4
EV_SIZE                 equ     8

; A request.
IOTV_TIME               equ     32
IOTV_SIZE               equ     40

; Commands.
TR_ADDREQUEST           equ     9
TR_GETSYSTIME           equ     10
TR_SETSYSTIME           equ     11

        endc
