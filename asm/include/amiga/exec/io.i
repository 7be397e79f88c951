; Requests to devices.

        ifnd    EXEC_IO_I
EXEC_IO_I               set     1

        include "exec/ports.i"
        include "exec/libraries.i"

; Request.
IO_DEVICE               equ     20
IO_UNIT                 equ     24
IO_COMMAND              equ     28
IO_FLAGS                equ     30
IO_ERROR                equ     31
IO_SIZE                 equ     32
IO_ACTUAL               equ     32              ; bytes moved
IO_LENGTH               equ     36              ; bytes wanted
IO_DATA                 equ     40
IO_OFFSET               equ     44
IOSTD_SIZE              equ     48

; IO_FLAGS: B names are bit numbers, F names are masks.
IOB_QUICK               equ     0               ; finish at once, with no reply

IOF_QUICK               equ     $0001

; A device's own functions.
DEV_BEGINIO             equ     -30
DEV_ABORTIO             equ     -36

; Commands that all devices know.
CMD_INVALID             equ     0
CMD_RESET               equ     1
CMD_READ                equ     2
CMD_WRITE               equ     3
CMD_UPDATE              equ     4
CMD_CLEAR               equ     5
CMD_STOP                equ     6
CMD_START               equ     7
CMD_FLUSH               equ     8
CMD_NONSTD              equ     9

        endc
