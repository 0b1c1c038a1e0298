/* The runtime's entry points: each finds the thread, and hands on to what does the work. */
#include "actions.h"
#include "counters.h"
#include "entry_hooks.h"
#include "fork.h"
#include "frame_tops.h"
#include "instance.h"
#include "keeper.h"
#include "light.h"
#include "mpi_recorder.h"
#include "parallel_regions.h"
#include "process.h"
#include "retirement.h"
#include "roster.h"
#include "rules.h"
#include "settings.h"
#include "slot.h"
#include "state.h"
#include "switches.h"
#include "trigger.h"
#include "turnstile.h"
#include "unwind.h"
#include "workbench.h"
#include "xray.h"

#include <errno.h>

/* False also for calls that the runtime itself has caused. */
static bool is_serving() {
    if (!process_is_collecting())
        return false;
    struct live_thread *thread = slot_get();
    return !thread || !slot_is_muted(thread);
}

static struct thread *own_thread() {
    if (!is_serving())
        return nullptr;
    fork_restore_thread();
    struct live_thread *thread = slot_get();
    if (thread)
        return thread_of(thread);
    light_greet_thread();
    return roster_attach();
}

static void submit(struct live_thread *known, struct action *action) {
    if (!known && process_is_collecting())
        known = slot_get();
    if (known && slot_is_muted(known)) {
        turnstile_submit(known, action);
        return;
    }
    struct thread *thread = known ? thread_of(known) : own_thread();
    if (thread)
        action_submit(thread, action);
    else if (action->kind == ACTION_ENTER && is_serving())
        STATUS_ADD(lost_calls, 1);
}

static void link_hooks(struct hooks_link *link) {
    bool collecting = process_is_collecting();
    if (!collecting && state_has_ended()) {
        link->ignores_entries = link->ignores_exits = true;
        link->slot = link->counting_slot = 0;
        link->heeded_exit = 0;
        link->heeded_exit_mask = UINTPTR_MAX;
    }
    if (!collecting)
        return;
    intptr_t *slot = settings.mode == MODE_LIGHT ? &link->counting_slot : &link->slot;
    if (*slot != slot_offset - ZERO_THREAD_WORD) {
        memory_wipe_in_child(link, sizeof *link);
        *slot = slot_offset - ZERO_THREAD_WORD;
    }
    if (settings.mode != MODE_LIGHT)
        return;
    trigger_link(link);
    if (switches_are_stuck() && !routine_is_awaited)
        link->ignores_exits = true;
}

/* Hooks that can be turned off must go on calling, so that each becomes known. */
static void retire(struct hooks_link *link, const struct action *action) {
    const struct frame *frame = &action->call.frame;
    if (!state_has_ended() || !frame_is_physical(frame))
        return;
    retirement_offer(frame->key, action->kind != ACTION_ENTER);
    link->ignores_entries = !retirement_works(false);
    link->ignores_exits = !retirement_works(true);
}

/* A library's file may be gone by the time of its first call, so it is looked at now. */
static void note_module(void *argument) {
    const struct hook_addresses *hooks = argument;
    uint64_t in_file = 0;
    workbench_lock();
    struct module *module = modules_find(hooks->entry, &in_file);
    if (module)
        module->has_hooks = true;
    xray_activate(hooks->entry, *hooks);
    workbench_unlock();
    xray_activate_all(*hooks);
}

static void load(uintptr_t entry_hook, uintptr_t exit_hook) {
    process_settle();
    if (entry_hook && is_serving())
        workbench_run(note_module, &(struct hook_addresses){entry_hook, exit_hook});
}

static void forget_code(uintptr_t start, uintptr_t end) {
    functions_forget(start, end);
    switches_forget(start, end);
    counters_withdraw();
    entry_hooks_forget(start, end);
    frame_tops_forget();
    unwind_forget(start, end);
    state_announce(&state.code_changes);
}

static void forget_module(void *code) {
    uint64_t in_file = 0;
    struct module *module = modules_find((uintptr_t)code, &in_file);
    /* The program and the library with this runtime stay until the process ends. */
    if (module && !module->is_program && module != modules_find((uintptr_t)forget_module, &in_file))
        modules_unload(module, forget_code);
}

static void unload(uintptr_t code) {
    if (is_serving())
        workbench_run_locked(forget_module, (void *)code);
}

static void forget_missing_modules(void *) {
    modules_unload_missing(forget_code);
}

static void after_dlclose() {
    if (is_serving())
        workbench_run_locked(forget_missing_modules, nullptr);
}

static void before_sharing_slot() {
    turnstile_install(own_thread());
}

static void act(enum action_kind kind, uintptr_t key, uint64_t value, uintptr_t stack) {
    submit(nullptr,
           &(struct action){
               .kind = kind,
               .call = {{key, 0, stack_mark_of(stack)}, stack, table_first_index(0, key, stack)},
               .value = value});
}

static void set_paused(bool paused, uintptr_t stack) {
    /* The frames that hooks have missed are found now, in case the next hook is long in coming. */
    if (is_serving() && state_set_paused(paused))
        act(ACTION_NONE, 0, 0, stack);
}

static void set_thread_paused(bool paused, uintptr_t stack) {
    act(paused ? ACTION_THREAD_PAUSE : ACTION_THREAD_RESUME, 0, 0, stack);
}

struct filter_request {
    const char *rules;
    int result;
};

static void replace_filter(void *argument) {
    struct filter_request *request = argument;
    request->result = rules_replace(request->rules);
    if (request->result != 0)
        return;
    counters_withdraw();
    switches_reconsider(state_announce_switches);
    state_announce(&state.rules_changes);
}

static int filter(const char *rules) {
    struct filter_request request = {rules, ENOMEM};
    if (!is_serving())
        return 0;
    workbench_run_locked(replace_filter, &request);
    return request.result;
}

static struct function *region_named(const char *name, size_t size) {
    return is_serving() ? function_handle(KIND_REGION, name, size) : nullptr;
}

static struct function *label_named(const char *name, size_t size) {
    return is_serving() ? function_handle(KIND_LABEL, name, size) : nullptr;
}

static void thread_name(const char *name) {
    struct thread *thread = own_thread();
    if (!thread)
        return;
    thread->has_name = true;
    for (size_t i = 0; i < sizeof thread->live.name; i++)
        SHARED(thread->live.name[i]) = (char)(name && *name ? *name++ : '\0');
}

static void sync_disk(void *) {
    long result = state_has_ended() ? 0 : disk_sync();
    if (result < 0)
        blocks_report_error(result);
}

static void flush(uintptr_t stack) {
    act(ACTION_FLUSH, 0, 0, stack);
    if (is_serving())
        workbench_run_locked(sync_disk, nullptr);
}

static struct function *parallel_region(uintptr_t code, bool is_body) {
    return is_serving() ? parallel_region_at(code, is_body) : nullptr;
}

static bool is_paused() {
    const struct thread *thread = own_thread();
    return thread && (thread->live.flags & THREAD_PAUSED || window_is_paused(SHARED(live->window)));
}

static uint64_t unpaused_ticks() {
    return is_serving() ? window_unpaused_ticks(SHARED(live->window), clock_ticks()) : 0;
}

static void run_unrecorded(void (*job)(void *), void *argument) {
    int saved_errno = errno;
    bool mutes = is_serving();
    struct live_thread *thread = slot_get();
    if (mutes)
        slot_set(&slot_blank);
    job(argument);
    if (mutes)
        slot_set(thread);
    errno = saved_errno;
}

const struct runtime this_runtime = {
    .submit = submit,
    .link = link_hooks,
    .retire = retire,
    .load = load,
    .unload = unload,
    .after_dlclose = after_dlclose,
    .before_sharing_slot = before_sharing_slot,
    .after_sharing_slot = turnstile_note_child,
    .depart = process_depart,
    .run_alone = keeper_step_aside,
    .set_paused = set_paused,
    .set_thread_paused = set_thread_paused,
    .detach = process_finish,
    .filter = filter,
    .region_named = region_named,
    .label_named = label_named,
    .thread_name = thread_name,
    .flush = flush,
    .is_collecting = process_is_collecting,
    .is_paused = is_paused,
    .parallel_region = parallel_region,
    .unpaused_ticks = unpaused_ticks,
    .run_unrecorded = run_unrecorded,
    .mpi = &this_mpi_recorder,
};
