        org     $1000
start   addq.w  #1,count
        bra     start
count   dc.w    0
        end     start
