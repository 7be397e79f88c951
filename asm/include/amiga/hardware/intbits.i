; The bits of intena and intreq.

        ifnd    HARDWARE_INTBITS_I
HARDWARE_INTBITS_I      set     1

; Sources: B names are bit numbers, F names are masks.
INTB_SETCLR             equ     15              ; 1 sets the other bits given, 0 clears them
INTB_INTEN              equ     14              ; master enable
INTB_EXTER              equ     13              ; level 6: CIA-B
INTB_DSKSYNC            equ     12              ; level 5: disk sync word found
INTB_RBF                equ     11              ; level 5: serial byte received
INTB_AUD3               equ     10              ; level 4: a voice has taken its pointer
INTB_AUD2               equ     9
INTB_AUD1               equ     8
INTB_AUD0               equ     7
INTB_BLIT               equ     6               ; level 3: blit finished
INTB_VERTB              equ     5               ; level 3: start of the frame
INTB_COPER              equ     4               ; level 3: raised by a copper list
INTB_PORTS              equ     3               ; level 2: CIA-A
INTB_SOFTINT            equ     2               ; level 1: software
INTB_DSKBLK             equ     1               ; level 1: disk DMA finished
INTB_TBE                equ     0               ; level 1: serial byte sent

INTF_SETCLR             equ     $8000
INTF_INTEN              equ     $4000
INTF_EXTER              equ     $2000
INTF_DSKSYNC            equ     $1000
INTF_RBF                equ     $0800
INTF_AUD3               equ     $0400
INTF_AUD2               equ     $0200
INTF_AUD1               equ     $0100
INTF_AUD0               equ     $0080
INTF_BLIT               equ     $0040
INTF_VERTB              equ     $0020
INTF_COPER              equ     $0010
INTF_PORTS              equ     $0008
INTF_SOFTINT            equ     $0004
INTF_DSKBLK             equ     $0002
INTF_TBE                equ     $0001

        endc
