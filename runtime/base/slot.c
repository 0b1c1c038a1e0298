#include "slot.h"

#include <pthread.h>

enum {
    /* glibc keeps the values of this many keys in the thread's descriptor, and mallocs the rest. */
    KEYS_IN_DESCRIPTOR = 32,
    DESCRIPTOR_WORDS = 2048 / sizeof(void *),
};

intptr_t slot_offset;
static pthread_key_t key;

const struct node no_node = {.key = UINTPTR_MAX};
static const struct node *const no_table[] = {&no_node};
const struct live_thread slot_blank = {.cursor = (struct node *)&no_node,
                                       .table = (struct node **)no_table};

bool slot_create(void (*on_thread_end)(void *)) {
    if (pthread_key_create(&key, on_thread_end) != 0)
        return false;
    if (key < KEYS_IN_DESCRIPTOR && pthread_setspecific(key, &slot_blank) == 0) {
        const void *const *words = (const void *const *)pthread_self();
        for (size_t i = 0; i < DESCRIPTOR_WORDS && !slot_offset; i++)
            if (words[i] == &slot_blank)
                slot_offset = (const char *)&words[i] - arch_thread_pointer();
        pthread_setspecific(key, NULL);
    }
    if (!slot_offset)
        pthread_key_delete(key);
    return slot_offset != 0;
}

void slot_keep(struct live_thread *thread) {
    pthread_setspecific(key, thread);
}
