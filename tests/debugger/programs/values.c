/* Prints the value of each expression in a SHOW, for the debugger to agree with. */

#include <stdbool.h>
#include <stdint.h>

#include "easy68k.h"

#define SHOW(value) show(#value, (long)(value))
#define KEEP __attribute__((noinline, noipa))

KEEP static void show(const char *text, long value)
{
    print(text);
    print(" = ");
    print_number(value);
    print_line("");
}

/* Hides a number from the optimiser. */
KEEP static long opaque(long value) { return value; }

enum Suit { CLUBS, HEARTS = 5, JOKER = -1 };

typedef struct Node {
    int16_t key;
    struct Node *next;
} Node;

struct Packed {
    unsigned low : 3;
    int middle : 7;
    unsigned wide : 17;
    bool flag;
    union {
        uint32_t whole;
        uint8_t bytes[4];
    };
};

struct Point {
    short x, y;
};

int grid[3][4];
static const char greeting[] = "Hello";
struct Packed packed = {5, -9, 70000, true, {0x01020304}};
Node nodes[3] = {{10, &nodes[1]}, {-20, &nodes[2]}, {30, 0}};
enum Suit suit = JOKER;
long long huge = -0x123456789AB;
float half = 0.5f;
int (*pointer_to_row)[4] = &grid[1];

KEEP static int narrow(signed char small, unsigned short medium, bool yes, char letter)
{
    SHOW(small);
    SHOW(medium);
    SHOW(yes);
    SHOW(letter);
    small += 3;
    SHOW(small);
    return small + medium;
}

KEEP static struct Point moved(struct Point point, int by)
{
    SHOW(point.x);
    point.y += by;
    SHOW(point.y);
    SHOW(by);
    return point;
}

static inline int twice(int number)
{
    int result = number * 2;
    SHOW(number);
    SHOW(result);
    return result;
}

KEEP static long factorial(int n)
{
    static int calls;
    calls++;
    SHOW(calls);
    if (n <= 1)
        return 1;
    long rest = factorial(n - 1);
    SHOW(n);
    SHOW(rest);
    return n * rest;
}

KEEP static void loops(int count)
{
    int total = 0;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < count; column++) {
            grid[row][column] = row * 10 + column;
            total += grid[row][column];
        }
        SHOW(row);
        SHOW(total);
    }
    {
        int total = opaque(-7);
        SHOW(total);
    }
    SHOW(total);
    for (const Node *node = nodes; node; node = node->next) {
        SHOW(node->key);
        SHOW(node - nodes);
    }
}

KEEP static void crowded(long a, long b)
{
    long c = opaque(a + b), d = opaque(a - b), e = opaque(a ^ b), f = opaque(c * d);
    long g = opaque(f / 7), h = opaque(f % 7), i = opaque(g | 1), j = opaque(h + e);
    long long wide = (long long)a << 20;
    short local[3] = {a, b, c};
    SHOW(a);
    SHOW(b);
    SHOW(c);
    SHOW(d);
    SHOW(e);
    SHOW(f);
    SHOW(g);
    SHOW(h);
    SHOW(i);
    SHOW(j);
    SHOW(wide >> 16);
    SHOW(local[2]);
}

/* Its parameters stay on the stack, where some are changed and the locals are worked out from them. */
KEEP static long many(short a, short b, long c, long d, char e, long f, short g, long h)
{
    int shifted = b & 15;
    long copy = h, sum = c + f, kept[2] = {d, g};
    long *where = kept;
    long p = opaque(1), q = opaque(2), r = opaque(3), s = opaque(4), t = opaque(5), u = opaque(6);
    long v = opaque(7), w = opaque(8), x = opaque(9), y = opaque(10), z = opaque(11);
    for (; d < 43; d++) {
        p += q, q += r, r += s, s += t, t += u, u += v, v += w, w += x, x += y, y += z, z += p;
        SHOW(d);
        SHOW(p);
        SHOW(r);
        SHOW(t);
        SHOW(v);
        SHOW(x);
        SHOW(y);
        SHOW(z);
        f -= twice(g);
        SHOW(f);
    }
    SHOW(a);
    SHOW(b);
    SHOW(e);
    SHOW(shifted);
    SHOW(copy);
    SHOW(sum);
    SHOW(where[1]);
    return opaque((long)where) + p + q + s + u + w;
}

/* The debugger's arithmetic against the program's, and so against the routines in runtime/. */
KEEP static void arithmetic(void)
{
    uint32_t seed = opaque(1);
    for (int round = 0; round < 40; round++) {
        seed = seed * 1664525 + 1013904223;
        int32_t top = seed;
        seed = seed * 1664525 + 1013904223;
        int32_t bottom = (int32_t)seed >> round % 32 | 2;
        SHOW(top * bottom);
        SHOW(top / bottom);
        SHOW(top % bottom);
        SHOW((uint32_t)top / bottom);
        SHOW((uint32_t)top % bottom);
    }
}

int main(void)
{
    SHOW(packed.low);
    SHOW(packed.middle);
    SHOW(packed.wide);
    SHOW(packed.flag);
    SHOW(packed.bytes[2]);
    SHOW(nodes[0].next->next->key);
    SHOW(greeting[1]);
    SHOW(suit == JOKER);
    SHOW(huge >> 24);
    SHOW(sizeof(struct Packed));
    SHOW(*(uint32_t *)&half);
    int sum = narrow(opaque(-100), opaque(60000), true, 'q');
    SHOW(sum);
    struct Point point = moved((struct Point){3, -4}, opaque(9));
    SHOW(point.y);
    sum = twice(sum);
    sum = twice(sum);
    SHOW(sum);
    factorial(4);
    loops(opaque(4));
    SHOW((*pointer_to_row)[2]);
    crowded(123456, -789);
    many(-1, 29, 300, 40, 'e', 6000, -7, 80000);
    arithmetic();
    return 0;
}
