/*
 * The game of life. Only the generations are traced, not the seeding of the board.
 *
 *   cc -O2 -finstrument-functions life.c -lprofrt -o life
 *   ./life && profrt-dump tree
 */
#include <profrt.h>

#include <stdio.h>
#include <string.h>

enum {
    SIZE = 128,
    GENERATIONS = 200,
};

static unsigned char board[SIZE][SIZE];

static void seed_board(void) {
    unsigned state = 1;
    for (int row = 0; row < SIZE; row++) {
        for (int column = 0; column < SIZE; column++) {
            state = state * 1664525 + 1013904223;
            board[row][column] = state >> 30 == 0;
        }
    }
}

static int count_neighbours(int row, int column) {
    int count = -board[row][column];
    for (int down = SIZE - 1; down <= SIZE + 1; down++) {
        for (int right = SIZE - 1; right <= SIZE + 1; right++)
            count += board[(row + down) % SIZE][(column + right) % SIZE];
    }
    return count;
}

/* Returns the new population. */
static int advance(void) {
    static unsigned char next[SIZE][SIZE];
    int population = 0;
    for (int row = 0; row < SIZE; row++) {
        for (int column = 0; column < SIZE; column++) {
            int neighbours = count_neighbours(row, column);
            next[row][column] = neighbours == 3 || (neighbours == 2 && board[row][column]);
            population += next[row][column];
        }
    }
    memcpy(board, next, sizeof board);
    return population;
}

int main(void) {
    prof_pause();
    seed_board();
    prof_resume();

    int population = 0;
    prof_region_begin("generations");
    for (int generation = 0; generation < GENERATIONS; generation++) {
        int before = population;
        population = advance();
        prof_counter("population", population);
        if (population == before)
            prof_mark("steady");
    }
    prof_region_end();

    printf("%d cells live after %d generations\n", population, GENERATIONS);
    return 0;
}
