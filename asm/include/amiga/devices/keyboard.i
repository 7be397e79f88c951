; The commands of keyboard.device.

        ifnd    DEVICES_KEYBOARD_I
DEVICES_KEYBOARD_I      set     1

        include "exec/io.i"

KBD_READEVENT           equ     9
KBD_READMATRIX          equ     10
KBD_ADDRESETHANDLER     equ     11
KBD_REMRESETHANDLER     equ     12
KBD_RESETHANDLERDONE    equ     13

        endc
