; The bits of the display registers.

        ifnd    GRAPHICS_DISPLAY_I
GRAPHICS_DISPLAY_I      set     1

; BPLCON0.
MODE_640                equ     $8000
PLNCNTMSK               equ     7
PLNCNTSHFT              equ     12
HOLDNMODIFY             equ     $800
DBLPF                   equ     $400
COLORON                 equ     $200
INTERLACE               equ     4

; BPLCON1 and BPLCON2.
PFA_FINE_SCROLL         equ     $F
PFB_FINE_SCROLL_SHIFT   equ     4
PF_FINE_SCROLL_MASK     equ     $F
PF2PRI                  equ     $40

; The window, the fetch and the beam.
DIW_HORIZ_POS           equ     $7F
DIW_VRTCL_POS           equ     $1FF
DIW_VRTCL_POS_SHIFT     equ     7
DFTCH_MASK              equ     $FF
VPOSRLOF                equ     $8000

        endc
