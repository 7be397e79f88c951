; Lists of tags and values.

        ifnd    UTILITY_TAGITEM_I
UTILITY_TAGITEM_I       set     1

ti_Tag                  equ     0
ti_Data                 equ     4
ti_SIZEOF               equ     8

TAG_DONE                equ     0
TAG_END                 equ     0
TAG_IGNORE              equ     1
TAG_MORE                equ     2
TAG_SKIP                equ     3
TAG_USER                equ     $80000000

        endc
