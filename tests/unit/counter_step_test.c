#include "counter_step.h"
#include "unit.h"

constexpr size_t READINGS = 48;

/* Of a counter that adds `step` counts every `period` cycles, read at growing distances. */
static double step_found(double step, uint64_t period, uint64_t interrupt) {
    uint64_t readings[READINGS];
    uint64_t cycle = 123'456'789;
    for (size_t i = 0; i < READINGS; i++) {
        cycle += 37 + 5 * i + (i == READINGS / 3 ? interrupt : 0);
        uint64_t steps = cycle / period;
        readings[i] = (uint64_t)((double)steps * step);
    }
    return (double)counter_step_of(readings, READINGS) / STEP_PARTS_A_COUNT;
}

TEST(a_whole_step_is_found_exactly) {
    for (int step = 16; step <= 64; step++)
        assert_float_equal(step_found(step, 33, 0), step, 0);
}

TEST(a_step_need_not_be_whole) {
    for (int hundredths = 1600; hundredths < 6400; hundredths += 13)
        assert_float_equal(step_found(hundredths / 100.0, 30, 0), hundredths / 100.0, 0.015);
}

TEST(an_interrupt_between_readings_does_no_harm) {
    assert_float_equal(step_found(24.45, 30, 100'000), 24.45, 0.015);
}

TEST(a_fine_counter_has_no_step) {
    assert_float_equal(step_found(1, 1, 0), 0, 0);
    assert_float_equal(step_found(2, 3, 0), 0, 0);
}

TEST(a_counter_that_stands_still_has_no_step) {
    assert_float_equal(step_found(0, 1, 0), 0, 0);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_whole_step_is_found_exactly),
        cmocka_unit_test(a_step_need_not_be_whole),
        cmocka_unit_test(an_interrupt_between_readings_does_no_harm),
        cmocka_unit_test(a_fine_counter_has_no_step),
        cmocka_unit_test(a_counter_that_stands_still_has_no_step),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
