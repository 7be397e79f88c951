; Mice and joysticks, through the system.

        ifnd    DEVICES_GAMEPORT_I
DEVICES_GAMEPORT_I      set     1

        include "exec/io.i"

; Commands.
GPD_READEVENT           equ     9
GPD_ASKCTYPE            equ     10
GPD_SETCTYPE            equ     11
GPD_ASKTRIGGER          equ     12
GPD_SETTRIGGER          equ     13

; What makes an event.
gpt_Keys                equ     0
gpt_Timeout             equ     2
gpt_XDelta              equ     4
gpt_YDelta              equ     6
gpt_SIZEOF              equ     8

GPTB_DOWNKEYS           equ     0
GPTB_UPKEYS             equ     1
GPTF_DOWNKEYS           equ     $0001
GPTF_UPKEYS             equ     $0002

; Kinds of controller.
GPCT_ALLOCATED          equ     -1
GPCT_NOCONTROLLER       equ     0
GPCT_MOUSE              equ     1
GPCT_RELJOYSTICK        equ     2
GPCT_ABSJOYSTICK        equ     3

GPDERR_SETCTYPE         equ     1

        endc
