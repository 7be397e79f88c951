; Values of IO_ERROR that all devices share.

        ifnd    EXEC_ERRORS_I
EXEC_ERRORS_I           set     1

IOERR_OPENFAIL          equ     -1
IOERR_ABORTED           equ     -2
IOERR_NOCMD             equ     -3
IOERR_BADLENGTH         equ     -4
IOERR_BADADDRESS        equ     -5
IOERR_UNITBUSY          equ     -6
IOERR_SELFTEST          equ     -7

        endc
