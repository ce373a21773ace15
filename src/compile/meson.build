# Only its header is used, with every function inline.
source_deps += dependency('libxxhash').partial_dependency(compile_args: true, includes: true)

# These read bytes that may be damaged, and are fuzzed.
binary_readers = files(
  'bundle.c',
  'bytes.c',
  'cache_entry.c',
  'program.c',
  'target.c',
  'token.c',
  'formats/code_object.c',
  'formats/cubin.c',
  'formats/cxx_source.c',
  'formats/elf_file.c',
  'formats/formats.c',
  'formats/mangled_name.c',
  'formats/msgpack.c',
  'formats/pocl.c',
  'formats/ptx.c',
  'formats/spirv.c',
  'formats/spirv_module.c',
)
sources += binary_readers + files(
  'build.c',
  'cache.c',
  'cache_key.c',
  'compile.c',
  'dependencies.c',
  'file.c',
  'input.c',
  'language.c',
  'envelope.c',
  'words.c',
  'compilers/compiler.c',
  'compilers/helper.c',
  'compilers/hiprtc.c',
  'compilers/job.c',
  'compilers/nvjitlink.c',
  'compilers/nvrtc.c',
  'compilers/ocloc.c',
  'compilers/rtc.c',
  'compilers/system.c',
  'families/amd.c',
  'families/host.c',
  'families/nvidia.c',
  'families/opencl.c',
  'families/spirv.c',
)
subdir('check')
subdir('cxx')
subdir('helper')
subdir('opencl_c')
