#include "mailbox.h"
#include "unit.h"

constexpr uint64_t TICK_NS = 4'000'000;

/* Only posting a sample would use these. */
struct live_header *live;

void snapshot_copy_stack(struct snapshot *, uintptr_t) {
    fail();
}

static struct mailbox mailbox;

struct payment {
    uint64_t processor_ns, owed, each;
};

static void pay(void *argument, const struct sample *sample) {
    struct payment *payment = argument;
    uint64_t share = mailbox_share(&mailbox, sample, payment->processor_ns, payment->owed);
    assert_int_equal(share, payment->each);
    payment->owed -= share;
}

/* What is still owed after so many samples, a kernel tick apart, have got `each`. */
static uint64_t owed_after(uint32_t count, struct payment payment) {
    mailbox.count = count;
    for (uint32_t i = 0; i < count; i++)
        mailbox.samples[i] =
            (struct sample){{.bytes = mailbox.bytes}, i * TICK_NS, (i + 1) * TICK_NS};
    mailbox_empty(&mailbox, pay, &payment);
    return payment.owed;
}

TEST(time_since_the_last_sample_waits_for_the_next) {
    assert_int_equal(owed_after(3, (struct payment){4 * TICK_NS, .owed = 400, .each = 100}), 100);
}

TEST(all_share_the_time_of_samples_that_found_no_room) {
    struct payment payment = {TICK_NS * 5 * MAILBOX_MOST_SAMPLES,
                              .owed = UINT64_C(500) * MAILBOX_MOST_SAMPLES, .each = 500};
    assert_int_equal(owed_after(MAILBOX_MOST_SAMPLES, payment), 0);
}

int main() {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(time_since_the_last_sample_waits_for_the_next),
        cmocka_unit_test(all_share_the_time_of_samples_that_found_no_room),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
