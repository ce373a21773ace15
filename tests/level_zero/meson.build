if not level_zero_found
  subdir_done()
endif

# With -Dlevel_zero=enabled, what these tests need is required too.
needed = get_option('level_zero').enabled()
ze_loader = cc.find_library('ze_loader', required: needed)
ze_opencl = cc.find_library('OpenCL', has_headers: 'CL/cl.h', required: needed)
llvm_link = find_program('llvm-link-15', required: needed)
llvm_spirv = find_program('llvm-spirv-15', required: needed)
pocl_clang = find_program('clang-15', required: needed)
spirv_link = find_program('spirv-link', required: needed)
if not (
  ze_loader.found()
  and ze_opencl.found()
  and llvm_link.found()
  and llvm_spirv.found()
  and pocl_clang.found()
  and spirv_link.found()
  and cc.has_header('spirv/unified1/spirv.h', required: needed)
)
  subdir_done()
endif

missing_builtins = custom_target(
  input: 'driver/missing_builtins.cl',
  output: 'missing_builtins.bc',
  command: [
    pocl_clang,
    ['-c', '-emit-llvm', '-O1', '--target=spir64', '-cl-std=CL1.2'],
    ['-Xclang', '-no-opaque-pointers', '@INPUT@', '-o', '@OUTPUT@'],
  ],
)

# nodelete: the loader closes its drivers at exit, while their threads may still run.
ze_test_driver = shared_module(
  'ze_test_driver',
  files(
    'driver/arena.c',
    'driver/call.c',
    'driver/device.c',
    'driver/empty_tables.c',
    'driver/engine.c',
    'driver/event.c',
    'driver/globals.c',
    'driver/image.c',
    'driver/kernel.c',
    'driver/launch.c',
    'driver/list.c',
    'driver/memory.c',
    'driver/module.c',
    'driver/object.c',
    'driver/pocl.c',
    'driver/spirv.c',
    'driver/tables.c',
    'driver/transfer.c',
  ),
  c_args: level_zero_args + [
    '-DLLVM_LINK="@0@"'.format(llvm_link.full_path()),
    '-DMISSING_BUILTINS="@0@"'.format(missing_builtins.full_path()),
    '-DLLVM_SPIRV="@0@"'.format(llvm_spirv.full_path()),
    '-DSPIRV_LINK="@0@"'.format(spirv_link.full_path()),
  ],
  dependencies: [ze_opencl, threads],
  gnu_symbol_visibility: 'hidden',
  include_directories: internal_includes,
  link_args: '-Wl,-z,nodelete',
  link_depends: missing_builtins,
)

ze_second_driver = custom_target(
  input: ze_test_driver,
  output: 'libze_second_driver.so',
  command: ['cp', '@INPUT@', '@OUTPUT@'],
)

ze_validated = {
  'GPUCOMPUTE_BACKEND': 'level_zero',
  'ZE_ENABLE_PARAMETER_VALIDATION': '1',
  'ZE_ENABLE_VALIDATION_LAYER': '1',
}
ze_on_test_driver = ze_validated + {
  # Intel's OpenCL driver, which comes with ocloc, cannot be loaded under a sanitizer.
  'OCL_ICD_VENDORS': 'pocl.icd',
  # One build of each kernel, rather than one for each group size.
  'POCL_WORK_GROUP_SPECIALIZATION': '0',
  'ZE_ENABLE_ALT_DRIVERS': ze_test_driver.full_path(),
  'ZE_TEST_CACHE': meson.current_build_dir() / 'translated',
  'ZE_TEST_SECOND_DRIVER': ze_second_driver.full_path(),
}

ze_harness = declare_dependency(
  dependencies: [sweep_dep, support_dep, ze_loader, libdl],
  include_directories: internal_includes,
  link_with: static_library(
    'ze_harness',
    files('harness.c', 'native.c'),
    dependencies: support_dep,
    include_directories: internal_includes,
  ),
)
ze_programs = conformance_programs
foreach name : ['devices', 'faults', 'interop', 'streams', 'strictness']
  ze_programs += {'name': name, 'program': executable(name, name + '.c', dependencies: ze_harness)}
endforeach
ze_programs += {
  'name': 'full_device',
  'program': executable(
    'full_device',
    ['full_device.c', '../memory/model.c'],
    dependencies: [ze_harness, work_dep],
  ),
}

# The driver plays API 1.3, and also 1.10 where the headers have it.
foreach minor : level_zero_args.contains('-DLEVEL_ZERO_HAS_INIT_DRIVERS') ? ['3', '10'] : ['3']
  foreach entry : ze_programs
    test(
      '@0@ on API 1.@1@'.format(entry['name'], minor),
      entry['program'],
      depends: [ze_test_driver, ze_second_driver],
      env: ze_on_test_driver + {'ZE_TEST_API_MINOR': minor},
      suite: 'level_zero',
      timeout: 300,
    )
  endforeach
endforeach

# Intel's own driver, simulating a family of devices with no hardware.
if not cc.find_library(':libze_intel_gpu.so.1', required: needed).found()
  subdir_done()
endif
intel_families = {
  'tgllp': {'HardwareInfoOverride': '1x6x16'},
  'dg2': {'HardwareInfoOverride': '8x4x16'},
  'pvc': {'HardwareInfoOverride': '8x8x8'},
}
intel_sources = ['intel.c', embed.process('../builtins/sub_groups.cl')]
intel = {'name': 'intel', 'program': executable('intel', intel_sources, dependencies: ze_harness)}
intel_runs = []
foreach family, _ : intel_families
  intel_runs += intel + {'family': family}
endforeach
# The conformance programs that need nothing to be executed.
foreach entry : conformance_programs
  if entry['name'] in ['core-selector', 'events-diagnostics', 'memory-pools']
    intel_runs += entry + {'family': 'tgllp'}
  endif
endforeach
foreach program : algorithm_builds
  intel_runs += {'name': 'algorithms', 'program': program, 'family': 'dg2'}
endforeach
foreach run : intel_runs
  test(
    '@0@ on simulated @1@'.format(run['name'], run['family']),
    run['program'],
    env: ze_validated + intel_families[run['family']] + {
      'AUBDumpCaptureFileName': '/dev/null',
      'CreateMultipleRootDevices': '2',
      'DisableDeepBind': '1',
      'NEOReadDebugKeys': '1',
      'OCL_ICD_VENDORS': 'pocl.icd',
      'ProductFamilyOverride': run['family'],
      'SetCommandStreamReceiver': '1',
      # Newer drivers need these three to run without their simulator's library.
      'UseAubStream': '0',
      'UseBindlessMode': '0',
      'UseExternalAllocatorForSshAndDsh': '0',
    },
    suite: 'level_zero',
    timeout: 300,
    workdir: meson.current_build_dir(),
  )
endforeach
