/* The eight queens: every way to place them so that none attacks another.
 *
 * Put a breakpoint on `solutions++` and run. The Calls pane has a frame for each row, and the
 * Variables pane opens `board`. Right-click one of its columns to go back to where it was set.
 */

#include <stdbool.h>

#include "easy68k.h"

enum { SIZE = 8, SQUARE = 48, LEFT = 128, TOP = 64 };

struct Board {
    /* The queen's column in each row. */
    short column[SIZE];
    int queens;
};

static struct Board first_solution;
int solutions;
long attempts;

static bool is_safe(const struct Board *board, int column)
{
    for (int row = 0; row < board->queens; row++) {
        int across = board->column[row] - column;
        int down = board->queens - row;
        if (across == 0 || across == down || across == -down)
            return false;
    }
    return true;
}

static void place(struct Board *board)
{
    if (board->queens == SIZE) {
        if (solutions == 0)
            first_solution = *board;
        solutions++;
        return;
    }
    for (int column = 0; column < SIZE; column++) {
        attempts++;
        if (is_safe(board, column)) {
            board->column[board->queens++] = column;
            place(board);
            board->queens--;
        }
    }
}

static void draw(const struct Board *board)
{
    for (int square = 0; square < SIZE * SIZE; square++) {
        int row = square / SIZE, column = square % SIZE;
        int x = LEFT + column * SQUARE, y = TOP + row * SQUARE;
        set_colour((row + column) % 2 ? 0x6388B5 : 0xB5D9F0);
        rectangle(x, y, x + SQUARE, y + SQUARE);
        if (board->column[row] == column) {
            set_colour(0x302020);
            ellipse(x + 8, y + 8, x + SQUARE - 8, y + SQUARE - 8);
        }
    }
}

int main(void)
{
    struct Board board = {0};
    place(&board);
    print_number(solutions);
    print(" solutions, one in every ");
    print_number(attempts / solutions);
    print_line(" attempts. This is the first:");
    draw(&first_solution);
    return 0;
}
