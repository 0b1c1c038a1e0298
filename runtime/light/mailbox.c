#include "mailbox.h"

#include "system.h"

void mailbox_open(struct mailbox *mailbox, const struct thread *thread) {
    mailbox->thread = thread;
    mailbox->stack_top = 0;
    mailbox->sampled_ns = 0;
    mailbox->count = 0;
}

static size_t used_size(const struct mailbox *mailbox, uint32_t count) {
    if (!count)
        return 0;
    const struct snapshot *last = &mailbox->samples[count - 1].snapshot;
    return (size_t)(last->bytes - mailbox->bytes) + last->size;
}

/* That never depends on the next sample, which would be a bias. */
static bool is_full(const struct mailbox *mailbox, uint32_t count) {
    return count >= MAILBOX_MOST_SAMPLES || used_size(mailbox, count) > MAILBOX_SPARE_SIZE;
}

void mailbox_post(struct mailbox *mailbox, struct registers registers) {
    uint64_t now_ns = system_time_ns(CLOCK_THREAD_CPUTIME_ID);
    uint32_t count = __atomic_load_n(&mailbox->count, __ATOMIC_ACQUIRE);
    if (is_full(mailbox, count) || window_is_paused(SHARED(live->window)) ||
        SHARED(mailbox->thread->live.flags) & THREAD_PAUSED) {
        mailbox->sampled_ns = now_ns;
        return;
    }
    uint8_t *room = mailbox->bytes + used_size(mailbox, count);
    struct sample *sample = &mailbox->samples[count];
    *sample = (struct sample){{.registers = registers, .bytes = room}, mailbox->sampled_ns, now_ns};
    /* glibc puts a thread's descriptor at the top of its stack. */
    mailbox->stack_top = (uintptr_t)arch_thread_pointer();
    snapshot_copy_stack(&sample->snapshot, mailbox->stack_top);
    /* If the mailbox was emptied meanwhile, the next sample stands for this one's time too. */
    if (__atomic_compare_exchange_n(&mailbox->count, &count, count + 1, false, __ATOMIC_RELEASE,
                                    __ATOMIC_RELAXED))
        mailbox->sampled_ns = now_ns;
}

uint64_t mailbox_share(struct mailbox *mailbox, const struct sample *sample, uint64_t processor_ns,
                       uint64_t owed_ticks) {
    uint32_t count = __atomic_load_n(&mailbox->count, __ATOMIC_ACQUIRE);
    uint64_t end_ns = processor_ns;
    /* The time of samples that found no room is shared too, or one would get it all. */
    if (is_full(mailbox, count))
        end_ns = least(end_ns, mailbox->samples[count - 1].until_ns);
    uint64_t own_ns = sample->until_ns - sample->since_ns;
    uint64_t all_ns = most(end_ns, sample->until_ns) - sample->since_ns;
    return (uint64_t)((unsigned __int128)owed_ticks * own_ns / most(all_ns, 1));
}

bool mailbox_is_half_full(const struct mailbox *mailbox) {
    return SHARED(mailbox->count) > MAILBOX_MOST_SAMPLES / 2;
}

void mailbox_empty(struct mailbox *mailbox, void (*take)(void *, const struct sample *),
                   void *argument) {
    uint32_t count = __atomic_load_n(&mailbox->count, __ATOMIC_ACQUIRE);
    for (uint32_t taken = 0; taken < count;) {
        if (take)
            take(argument, &mailbox->samples[taken]);
        if (++taken == count)
            __atomic_compare_exchange_n(&mailbox->count, &count, 0, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE);
    }
}
