; The serial port, through the system.

        ifnd    DEVICES_SERIAL_I
DEVICES_SERIAL_I        set     1

        include "exec/io.i"

; Its name.
SERIALNAME      macro
        dc.b    "serial.device",0
        even
        endm

; Commands.
SDCMD_QUERY             equ     9
SDCMD_BREAK             equ     10
SDCMD_SETPARAMS         equ     11

; A request.
IO_CTLCHAR              equ     48
IO_RBUFLEN              equ     52
IO_EXTFLAGS             equ     56
IO_BAUD                 equ     60
IO_BRKTIME              equ     64
IO_TERMARRAY            equ     68
IO_READLEN              equ     76
IO_WRITELEN             equ     77
IO_STOPBITS             equ     78
IO_SERFLAGS             equ     79
IO_STATUS               equ     80
IOEXTSER_SIZE           equ     82

; Its flags.
SERB_PARTY_ON           equ     0
SERB_PARTY_ODD          equ     1
SERB_7WIRE              equ     2
SERB_QUEUEDBRK          equ     3
SERB_RAD_BOOGIE         equ     4
SERB_SHARED             equ     5
SERB_EOFMODE            equ     6
SERB_XDISABLED          equ     7
SERF_PARTY_ON           equ     $0001
SERF_PARTY_ODD          equ     $0002
SERF_7WIRE              equ     $0004
SERF_QUEUEDBRK          equ     $0008
SERF_RAD_BOOGIE         equ     $0010
SERF_SHARED             equ     $0020
SERF_EOFMODE            equ     $0040
SERF_XDISABLED          equ     $0080

        endc
