        section main,code
start   addq.w  #1,count
        bra     start
count   dc.w    0
