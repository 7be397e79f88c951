; The bits of adkcon and adkconr.

        ifnd    HARDWARE_ADKBITS_I
HARDWARE_ADKBITS_I      set     1

; Disk, serial and audio control: B names are bit numbers, F names are masks.
ADKB_SETCLR             equ     15              ; 1 sets the other bits given, 0 clears them
ADKB_PRECOMP1           equ     14
ADKB_PRECOMP0           equ     13
ADKB_MFMPREC            equ     12
ADKB_UARTBRK            equ     11              ; hold the serial line low
ADKB_WORDSYNC           equ     10              ; disk DMA waits for dsksync
ADKB_MSBSYNC            equ     9
ADKB_FAST               equ     8               ; 2 microseconds a bit, as MFM needs
ADKB_USE3PN             equ     7
ADKB_USE2P3             equ     6
ADKB_USE1P2             equ     5
ADKB_USE0P1             equ     4               ; voice 0 sets the period of voice 1
ADKB_USE3VN             equ     3
ADKB_USE2V3             equ     2
ADKB_USE1V2             equ     1
ADKB_USE0V1             equ     0               ; voice 0 sets the volume of voice 1

ADKF_SETCLR             equ     $8000
ADKF_PRECOMP1           equ     $4000
ADKF_PRECOMP0           equ     $2000
ADKF_MFMPREC            equ     $1000
ADKF_UARTBRK            equ     $0800
ADKF_WORDSYNC           equ     $0400
ADKF_MSBSYNC            equ     $0200
ADKF_FAST               equ     $0100
ADKF_USE3PN             equ     $0080
ADKF_USE2P3             equ     $0040
ADKF_USE1P2             equ     $0020
ADKF_USE0P1             equ     $0010
ADKF_USE3VN             equ     $0008
ADKF_USE2V3             equ     $0004
ADKF_USE1V2             equ     $0002
ADKF_USE0V1             equ     $0001

; Write precompensation.
ADKF_PRE000NS           equ     $0000
ADKF_PRE140NS           equ     $2000
ADKF_PRE280NS           equ     $4000
ADKF_PRE560NS           equ     $6000

        endc
