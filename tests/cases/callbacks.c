// Code without hooks lies between the frames, at a depth that keeps changing, and calls a function
// that is also recursive.
// status: 0
// tree: main(nested*50000(nested*50000(nested*50000 leaf*50000) leaf*50000) leaf*50000)
#include "../programs/program.h"

LEAF(leaf)

UNTRACED CALLED void relay(int depth, void (*callback)(int), int argument) {
    if (depth)
        relay(depth - 1, callback, argument);
    else
        callback(argument);
    __asm__ volatile("");
}

CALLED void nested(int left) {
    static unsigned turn;
    if (!left)
        return;
    relay((int)(turn++ % 7), nested, left - 1);
    leaf();
}

int main(void) {
    REPEAT(50000) {
        relay((int)(repeats_left % 5), nested, 2);
        leaf();
    }
}
