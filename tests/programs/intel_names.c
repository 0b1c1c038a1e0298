/* Functions with the linker names that Intel's compilers give to those of names.f90. */
#include "program.h"

void flux(void) __asm__("physics_mp_flux_");
void solve(void) __asm__("physics_MP_solve_");
void inner(void) __asm__("physics_mp_solve_IP_inner_");

LEAF(flux)
LEAF(inner)

CALLED void solve(void) {
    flux();
    inner();
}

CALLED void MAIN__(void) {
    solve();
}

int main(void) {
    MAIN__();
}
