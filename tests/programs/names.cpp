// C++ names.
#include "program.h"

namespace physics {
struct Grid {
    CALLED Grid() : size(getpid() > 0) {
    }
    CALLED int operator()(int cell) const {
        return cell + size;
    }
    int size;
};

template <typename Number> CALLED Number twice(Number value) {
    return value + value;
}

CALLED int flux(int value) {
    return value;
}

CALLED int flux(double value) {
    return static_cast<int>(value);
}
} // namespace physics

int main(int argc, char **) {
    const physics::Grid grid;
    return grid(argc) + physics::twice(argc) + physics::flux(argc) + physics::flux(1.0 * argc) != 6;
}
