// A timer's handler calls exit while the program is hot, so most often from inside a hook. Each of
// 20 children does so. The number of calls to spin is not fixed.
// status: 0
// calls: main=1 on_alarm=20 farewell=20
// path: main;spin
#include "../programs/program.h"

LEAF(spin)
LEAF(farewell)

CALLED void on_alarm(int number) {
    exit(number == SIGALRM ? 5 : 1);
}

int main(void) {
    signal(SIGALRM, on_alarm);
    REPEAT(20) {
        pid_t child = fork();
        if (child == 0) {
            atexit(farewell);
            spin();
            ualarm((useconds_t)(300 * repeats_left), 0);
            for (;;)
                spin();
        }
        REQUIRE(status_of(child) == 5);
    }
}
