; What input.device passes to its handlers.

        ifnd    DEVICES_INPUTEVENT_I
DEVICES_INPUTEVENT_I    set     1

        include "devices/timer.i"

; An event.
ie_NextEvent            equ     0
ie_Class                equ     4
ie_SubClass             equ     5
ie_Code                 equ     6
ie_Qualifier            equ     8
ie_EventAddress         equ     10
ie_X                    equ     10
ie_Y                    equ     12
ie_TimeStamp            equ     14
ie_SIZEOF               equ     22

; Classes.
IECLASS_NULL            equ     0
IECLASS_RAWKEY          equ     1
IECLASS_RAWMOUSE        equ     2
IECLASS_EVENT           equ     3
IECLASS_POINTERPOS      equ     4
IECLASS_TIMER           equ     6
IECLASS_GADGETDOWN      equ     7
IECLASS_GADGETUP        equ     8
IECLASS_REQUESTER       equ     9
IECLASS_MENULIST        equ     10
IECLASS_CLOSEWINDOW     equ     11
IECLASS_SIZEWINDOW      equ     12
IECLASS_REFRESHWINDOW   equ     13
IECLASS_NEWPREFS        equ     14
IECLASS_DISKREMOVED     equ     15
IECLASS_DISKINSERTED    equ     16
IECLASS_ACTIVEWINDOW    equ     17
IECLASS_INACTIVEWINDOW  equ     18

; Codes.
IECODE_UP_PREFIX        equ     $80
IECODEB_UP_PREFIX       equ     7
IECODE_KEY_CODE_FIRST   equ     $00
IECODE_KEY_CODE_LAST    equ     $77
IECODE_LBUTTON          equ     $68
IECODE_RBUTTON          equ     $69
IECODE_MBUTTON          equ     $6A
IECODE_NOBUTTON         equ     $FF

; Qualifiers.
IEQUALIFIER_LSHIFT      equ     $0001
IEQUALIFIER_RSHIFT      equ     $0002
IEQUALIFIER_CAPSLOCK    equ     $0004
IEQUALIFIER_CONTROL     equ     $0008
IEQUALIFIER_LALT        equ     $0010
IEQUALIFIER_RALT        equ     $0020
IEQUALIFIER_LCOMMAND    equ     $0040
IEQUALIFIER_RCOMMAND    equ     $0080
IEQUALIFIER_NUMERICPAD  equ     $0100
IEQUALIFIER_REPEAT      equ     $0200
IEQUALIFIER_INTERRUPT   equ     $0400
IEQUALIFIER_MULTIBROADCAST equ     $0800
IEQUALIFIER_MIDBUTTON   equ     $1000
IEQUALIFIER_RBUTTON     equ     $2000
IEQUALIFIER_LEFTBUTTON  equ     $4000
IEQUALIFIER_RELATIVEMOUSE equ     $8000

IEQUALIFIERB_LSHIFT     equ     0
IEQUALIFIERB_RSHIFT     equ     1
IEQUALIFIERB_CAPSLOCK   equ     2
IEQUALIFIERB_CONTROL    equ     3
IEQUALIFIERB_LALT       equ     4
IEQUALIFIERB_RALT       equ     5
IEQUALIFIERB_LCOMMAND   equ     6
IEQUALIFIERB_RCOMMAND   equ     7
IEQUALIFIERB_NUMERICPAD equ     8
IEQUALIFIERB_REPEAT     equ     9
IEQUALIFIERB_INTERRUPT  equ     10
IEQUALIFIERB_MULTIBROADCAST equ     11
IEQUALIFIERB_MIDBUTTON  equ     12
IEQUALIFIERB_RBUTTON    equ     13
IEQUALIFIERB_LEFTBUTTON equ     14
IEQUALIFIERB_RELATIVEMOUSE equ     15

        endc
