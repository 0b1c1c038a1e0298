// A store through a null pointer in a nested call, with no handler installed.
// build:
// status: 139
// calls: work=5000 outer=1 die=1
// path: main;work
// path: main;outer;die
static volatile int *volatile nowhere;
#define FN __attribute__((noinline))
static volatile int sink;

FN void work(void) {
    sink++;
}
FN void die(void) {
    *nowhere = 1;
}
FN void outer(void) {
    die();
    sink++;
}

int main(void) {
    for (int i = 0; i < 5000; i++)
        work();
    outer();
    return 1;
}
