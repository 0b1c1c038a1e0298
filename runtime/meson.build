arch = 'arch' / host_machine.cpu_family()

# Each folder uses only those before it.
runtime_includes = include_directories('arch', arch, 'base', 'store', 'names', 'patch', 'unwind',
  'record', 'light', 'control', 'life', 'hooks')

# The keeper has no TLS for a canary, and lazy binding would run the loader inside a hook.
guest_arguments = ['-O2', '-fno-stack-protector', '-fno-plt', '-U_FORTIFY_SOURCE'] + arch_arguments
guest_arguments += cc.get_supported_arguments('-fno-tree-loop-distribute-patterns',
  '-Wno-missing-field-initializers')
guest_options = ['b_lto=false', 'b_sanitize=none']

map_sources = files('base/map.c', 'base/memory.c')
counter_step_dep = declare_dependency(sources: files('base/counter_step.c'), include_directories: 'base')
mailbox_dep = declare_dependency(sources: files('light/mailbox.c'),
  include_directories: runtime_includes, dependencies: [format_dep, symbols_dep])
sites_dep = declare_dependency(sources: files(arch / 'sites.c'), include_directories: ['arch', arch])

sparing_lib = static_library('sparing', 'hooks/timed_physical.c',
  c_args: guest_arguments + ['-mgeneral-regs-only'] + sparing_arguments,
  dependencies: [format_dep, symbols_dep],
  gnu_symbol_visibility: 'hidden',
  include_directories: runtime_includes,
  override_options: guest_options,
  pic: true)

runtime_lib = static_library('runtime',
  arch_sources, arch / 'calls.c', arch / 'sampling.c', arch / 'sites.c', arch / 'stacks.S',
  'base/clock.c', 'base/copying.c', 'base/counter_step.c', 'base/handover.c', 'base/job.c',
  'base/keeper.c', 'base/keeper_files.c', 'base/map.c', 'base/memory.c', 'base/message.c',
  'base/settings.c', 'base/slot.c', 'base/workbench.c',
  'store/blocks.c', 'store/budget.c', 'store/disk.c', 'store/journal.c', 'store/meeting.c',
  'store/run_folder.c',
  'names/debug_file.c', 'names/debug_info.c', 'names/debug_lines.c', 'names/debug_values.c',
  'names/functions.c', 'names/modules.c', 'names/parallel_regions.c', 'names/routine.c',
  'names/rules.c', 'names/sources.c',
  'patch/counters.c', 'patch/patcher.c', 'patch/retirement.c', 'patch/shortcuts.c',
  'patch/switches.c', 'patch/xray.c',
  'unwind/eh_frame.c', 'unwind/expression.c', 'unwind/recipe.c', 'unwind/step.c', 'unwind/unwind.c',
  'record/actions.c', 'record/callbacks.c', 'record/coroutines.c', 'record/counting.c',
  'record/deferred.c', 'record/entry_hooks.c', 'record/folding.c', 'record/frame_tops.c',
  'record/frames.c', 'record/history.c', 'record/mpi_callers.c', 'record/mpi_calls.c',
  'record/mpi_totals.c', 'record/nodes.c', 'record/notes.c', 'record/notices.c', 'record/pace.c',
  'record/physical.c', 'record/rebuild.c', 'record/regions.c', 'record/repair.c', 'record/roster.c',
  'record/sampler.c', 'record/state.c', 'record/table.c', 'record/tallies.c', 'record/teams.c',
  'record/timeline.c', 'record/tree.c', 'record/trigger.c', 'record/watch.c',
  'light/borrowed_tls.c', 'light/charge.c', 'light/interrupt.c', 'light/light.c', 'light/mailbox.c',
  'light/mpi_frames.c', 'light/places.c', 'light/search.c', 'light/snapshot.c', 'light/subjects.c',
  'light/visits.c', 'light/walk.c',
  'control/errands.c', 'control/footprint.c', 'control/orders.c', 'control/schedule.c',
  'life/fork.c', 'life/instance.c', 'life/mpi_recorder.c', 'life/process.c', 'life/requests.c',
  'life/static_threads.c', 'life/turnstile.c',
  'hooks/entries.c', 'hooks/interposed.c', 'hooks/leaving.c', 'hooks/namespaces.c',
  'hooks/parallel.c', 'hooks/slow_calls.c', 'hooks/spans.c',
  c_args: guest_arguments + ['-mgeneral-regs-only'],
  objects: sparing_lib.extract_all_objects(recursive: false),
  dependencies: [format_dep, filter_dep, launcher_dep, symbols_dep],
  gnu_symbol_visibility: 'hidden',
  include_directories: runtime_includes,
  override_options: guest_options,
  pic: true)
runtime_dep = declare_dependency(include_directories: ['arch', 'base', 'names', 'life', 'hooks'])

# This object goes into every program and library that links the runtime. Debug information in it
# would make debuggers step into each hook.
hooks_lib = static_library('hooks', 'hooks/module.c', 'hooks/profile_func.c', arch / 'fentry.S',
  c_args: guest_arguments + ['-fomit-frame-pointer', '-g0'],
  dependencies: format_dep.partial_dependency(includes: true),
  include_directories: runtime_includes,
  override_options: guest_options,
  pic: true)
