// A C++ exception passes through several frames, runs a destructor on the way,
// is caught and rethrown once, and ends in main.
// build:
// status: 0
// calls: relay=100 guarded=100 middle=100 thrower=100 cleanup=100 noticed=100 caught=100 after=1
// path: main;relay;guarded;middle;thrower
// path: main;relay;noticed
// path: main;caught
// path: main;after
#define FN __attribute__((noinline))
static volatile int cleaned, seen, sink;

FN void cleanup() {
    cleaned = cleaned + 1;
}
struct Guard {
    ~Guard() {
        cleanup();
    }
};

FN void thrower(int n) {
    if (n >= 0)
        throw n;
    sink = 1;
}
FN void middle(int n) {
    thrower(n);
    sink = 1;
}
FN void guarded(int n) {
    Guard guard;
    middle(n);
    sink = 1;
}
FN void noticed() {
    seen = seen + 1;
}
FN void relay(int n) {
    try {
        guarded(n);
    } catch (...) {
        noticed();
        throw;
    }
    sink = 1;
}
FN void caught(int n) {
    seen = seen + n;
}
FN void after() {
    seen = seen + 1;
}

int main() {
    for (int i = 0; i < 100; i++)
        try {
            relay(i);
        } catch (int n) {
            caught(n);
        }
    after();
    return !(cleaned == 100 && seen == 100 + 4950 + 1 && sink == 0);
}
