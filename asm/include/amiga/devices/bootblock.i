; The start of a disk.

        ifnd    DEVICES_BOOTBLOCK_I
DEVICES_BOOTBLOCK_I     set     1

BB_ID                   equ     0
BB_CHKSUM               equ     4
BB_DOSBLOCK             equ     8
BB_ENTRY                equ     12
BB_SIZE                 equ     12

BOOTSECTS               equ     2
BBNAME_DOS              equ     $444F5300
BBNAME_KICK             equ     $4B49434B

; What a bootable disk begins with.
BBID_DOS        macro
        dc.b    "DOS",0
        endm

        endc
