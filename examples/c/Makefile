# Both examples, with Debian's gcc-m68k-linux-gnu. For another GCC: make CC=m68k-elf-gcc
CC = m68k-linux-gnu-gcc
OPTIMISE = -Og
# Without a frame pointer, GCC loses track of the variables that it keeps on the stack.
CFLAGS = -m68000 -g $(OPTIMISE) -fno-omit-frame-pointer -Wall -Wextra -ffreestanding -fno-pic
LDFLAGS = -nostdlib -static -Wl,--build-id=none,-z,noexecstack
RUNTIME = runtime/arithmetic.s runtime/memory.c

all: queens.elf stars.elf

queens.elf: easy68k/start.s easy68k/queens.c $(RUNTIME) easy68k/easy68k.h
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,-Ttext=0x1000 -o $@ $(filter-out %.h,$^)

# With its relocations kept, AmigaDOS can load it anywhere.
stars.elf: amiga/start.s amiga/stars.c $(RUNTIME) amiga/custom.h
	$(CC) $(CFLAGS) $(LDFLAGS) -Wl,-Ttext=0,--emit-relocs -o $@ $(filter-out %.h,$^)

clean:
	rm -f queens.elf stars.elf

.PHONY: all clean
