// Ten OpenMP parallel regions share a pool of four threads, which is still
// alive when the program ends.
// build: -fopenmp
// status: 0
// calls: sweep=10 cell=4000 leaf=4000 after=1
// path: main;sweep
// path: main;after
#define FN __attribute__((noinline))
static _Atomic int sink;

FN void leaf(void) {
    sink++;
}
FN void cell(void) {
    leaf();
    sink++;
}
FN void sweep(void) {
#pragma omp parallel for num_threads(4) schedule(static)
    for (int i = 0; i < 400; i++)
        cell();
    sink++;
}
FN void after(void) {
    sink++;
}

int main(void) {
    for (int i = 0; i < 10; i++)
        sweep();
    after();
    return sink != 8011;
}
