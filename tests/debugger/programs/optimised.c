/* Inlined calls, arrays of variable length, and values that GCC stores nowhere. */

#include "easy68k.h"

volatile int sink, seed = 0x1234C8;
long long product;

__attribute__((noipa)) static void mark(void) { sink = 0; }

static inline void keep(int round)
{
    sink = round;
    sink = round + 1;
}

__attribute__((noipa)) static void fill(int rows, int columns)
{
    int grid[rows][columns];
    for (int cell = 0; cell < rows * columns; cell++)
        grid[cell / columns][cell % columns] = cell;
    sink = grid[seed & 1][1]; /* filled */
    mark();
}

__attribute__((noipa)) static void divide(void)
{
    unsigned char low = seed;
    unsigned char eighth = low / 8;
    mark(); /* divided */
    sink = low;
}

int main(void)
{
    for (int round = 0; round < (seed & 12); round++) {
        sink = seed;
        keep(7);
        print("!");
        sink = round * seed;
    }
    product = (seed - 0x500000000) * (seed - 0x7654321);
    fill(2, 3);
    divide();
    return 0;
}
