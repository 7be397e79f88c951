/* The source of list.elf, which lets the tests debug C without a compiler. After a change:
 *
 * m68k-linux-gnu-gcc -m68000 -g -O0 -nostdlib -static -fdebug-prefix-map=$PWD=/elsewhere/src \
 *     -Wl,-N,-Ttext=0x1000,--emit-relocs,--build-id=none,-z,noexecstack list.c -o list.elf
 */

__asm__(".globl _start\n_start: jsr main\n moveq #9,%d0\n trap #15");

enum Colour { RED, GREEN };

struct Item {
    short weight;
    enum Colour colour;
    unsigned is_heavy : 1;
    struct Item *next;
};

struct Item items[3];
const char *title = "Scales";
float ratio = 1.5f;
int total;

static int weigh(struct Item *item)
{
    if (!item)
        return 0;
    int rest = weigh(item->next);
    return item->weight + rest;
}

static int read_at(int *where)
{
    return *where;
}

int main(void)
{
    for (int index = 0; index < 3; index++) {
        items[index].weight = index + 5;
        items[index].next = index < 2 ? &items[index + 1] : 0;
    }
    items[2].colour = GREEN;
    items[2].is_heavy = 1;
    total = weigh(items);
    return read_at((int *)0x1001); /* an address error */
}
