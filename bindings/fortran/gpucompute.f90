! libgpucompute for Fortran 2018. Compile this file with your program, and link the library.
! The functions are those of the C API, and the manual's page on Fortran says how they differ.
!
! scripts/api_reference.py writes gpucompute.f90 from gpucompute.f90.in, which is the one to edit.
module gpucompute
  use, intrinsic :: iso_c_binding
  implicit none

  integer(c_int32_t), parameter :: GPC_VERSION_MAJOR = 1
  integer(c_int32_t), parameter :: GPC_VERSION_MINOR = 1
  integer(c_int32_t), parameter :: GPC_VERSION_PATCH = 0
  integer(c_int32_t), parameter :: GPC_OK = 0
  integer(c_int32_t), parameter :: GPC_PENDING = 1
  integer(c_int32_t), parameter :: GPC_ERROR_INVALID_ARGUMENT = 2
  integer(c_int32_t), parameter :: GPC_ERROR_INVALID_HANDLE = 3
  integer(c_int32_t), parameter :: GPC_ERROR_INVALID_STATE = 4
  integer(c_int32_t), parameter :: GPC_ERROR_NOT_FOUND = 5
  integer(c_int32_t), parameter :: GPC_ERROR_LIMIT = 6
  integer(c_int32_t), parameter :: GPC_ERROR_OUT_OF_HOST_MEMORY = 7
  integer(c_int32_t), parameter :: GPC_ERROR_OUT_OF_DEVICE_MEMORY = 8
  integer(c_int32_t), parameter :: GPC_ERROR_UNSUPPORTED = 9
  integer(c_int32_t), parameter :: GPC_ERROR_UNAVAILABLE = 10
  integer(c_int32_t), parameter :: GPC_ERROR_BUILD = 11
  integer(c_int32_t), parameter :: GPC_ERROR_INVALID_BINARY = 12
  integer(c_int32_t), parameter :: GPC_ERROR_DEVICE_LOST = 13
  integer(c_int32_t), parameter :: GPC_ERROR_DRIVER = 14
  integer(c_int32_t), parameter :: GPC_ERROR_CANCELLED = 15
  integer(c_int32_t), parameter :: GPC_ERROR_DEADLOCK = 16
  integer(c_int32_t), parameter :: GPC_ERROR_FORKED = 17
  integer(c_int32_t), parameter :: GPC_ERROR_IO = 18
  integer(c_int32_t), parameter :: GPC_ERROR_CHECK = 19
  integer(c_int32_t), parameter :: GPC_BORROWED = 0
  integer(c_int32_t), parameter :: GPC_OWNED = 1
  integer(c_int32_t), parameter :: GPC_DEVICE_GPU = 1
  integer(c_int32_t), parameter :: GPC_DEVICE_CPU = 2
  integer(c_int32_t), parameter :: GPC_DEVICE_OTHER = 3
  integer(c_int32_t), parameter :: GPC_CAN_FP16 = 1
  integer(c_int32_t), parameter :: GPC_CAN_FP64 = 2
  integer(c_int32_t), parameter :: GPC_CAN_INT64_ATOMICS = 4
  integer(c_int32_t), parameter :: GPC_CAN_SUB_GROUPS = 8
  integer(c_int32_t), parameter :: GPC_CAN_IMAGES = 16
  integer(c_int32_t), parameter :: GPC_CAN_HOST_MEMORY = 32
  integer(c_int32_t), parameter :: GPC_CAN_DEVICE_MEMORY = 64
  integer(c_int32_t), parameter :: GPC_CAN_SHARED_MEMORY = 128
  integer(c_int32_t), parameter :: GPC_CAN_CONCURRENT_ACCESS = 256
  integer(c_int32_t), parameter :: GPC_CAN_SYSTEM_MEMORY = 512
  integer(c_int32_t), parameter :: GPC_CAN_UNIFIED_MEMORY = 1024
  integer(c_int32_t), parameter :: GPC_CAN_REGISTER_MEMORY = 2048
  integer(c_int32_t), parameter :: GPC_CAN_ECC = 4096
  integer(c_int32_t), parameter :: GPC_CAN_IPC_MEMORY = 8192
  integer(c_int32_t), parameter :: GPC_CAN_IPC_EVENTS = 16384
  integer(c_int32_t), parameter :: GPC_CAN_COOPERATIVE_LAUNCH = 32768
  integer(c_int32_t), parameter :: GPC_CAN_CLUSTER_LAUNCH = 65536
  integer(c_int32_t), parameter :: GPC_CAN_NATIVE_GRAPHS = 131072
  integer(c_int32_t), parameter :: GPC_CAN_SPIRV = 262144
  integer(c_int32_t), parameter :: GPC_FLOAT_SUBNORMALS = 1
  integer(c_int32_t), parameter :: GPC_FLOAT_INFINITIES = 2
  integer(c_int32_t), parameter :: GPC_FLOAT_ROUNDS_TO_NEAREST = 4
  integer(c_int32_t), parameter :: GPC_FLOAT_DIRECTED_ROUNDING = 8
  integer(c_int32_t), parameter :: GPC_FLOAT_FUSED_MULTIPLY_ADD = 16
  integer(c_int32_t), parameter :: GPC_FLOAT_EXACT_DIVISION = 32
  integer(c_int32_t), parameter :: GPC_COMPUTE_SHARED = 0
  integer(c_int32_t), parameter :: GPC_COMPUTE_EXCLUSIVE = 1
  integer(c_int32_t), parameter :: GPC_COMPUTE_PROHIBITED = 2
  integer(c_int32_t), parameter :: GPC_LIMIT_HEAP = 1
  integer(c_int32_t), parameter :: GPC_LIMIT_STACK = 2
  integer(c_int32_t), parameter :: GPC_LIMIT_PRINTF = 3
  integer(c_int32_t), parameter :: GPC_QUEUE_OUT_OF_ORDER = 1
  integer(c_int32_t), parameter :: GPC_QUEUE_PROFILING = 2
  integer(c_int32_t), parameter :: GPC_QUEUE_BLOCKING_WAIT = 4
  integer(c_int32_t), parameter :: GPC_PRIORITY_LOW = -1
  integer(c_int32_t), parameter :: GPC_PRIORITY_NORMAL = 0
  integer(c_int32_t), parameter :: GPC_PRIORITY_HIGH = 1
  integer(c_int64_t), parameter :: GPC_FOREVER = -1
  integer(c_int32_t), parameter :: GPC_EVENT_HELD = 1
  integer(c_int32_t), parameter :: GPC_EVENT_SUBMITTED = 2
  integer(c_int32_t), parameter :: GPC_EVENT_COMPLETE_VALUE = 3
  integer(c_int32_t), parameter :: GPC_EVENT_FAILED = 4
  integer(c_int32_t), parameter :: GPC_EVENT_RECORDED = 5
  integer(c_int32_t), parameter :: GPC_COMMAND_USER = 1
  integer(c_int32_t), parameter :: GPC_COMMAND_LAUNCH = 2
  integer(c_int32_t), parameter :: GPC_COMMAND_COPY = 3
  integer(c_int32_t), parameter :: GPC_COMMAND_FILL = 4
  integer(c_int32_t), parameter :: GPC_COMMAND_MARKER = 5
  integer(c_int32_t), parameter :: GPC_COMMAND_BARRIER = 6
  integer(c_int32_t), parameter :: GPC_COMMAND_HOST_TASK = 7
  integer(c_int32_t), parameter :: GPC_COMMAND_NATIVE = 8
  integer(c_int32_t), parameter :: GPC_COMMAND_GRAPH = 9
  integer(c_int32_t), parameter :: GPC_COMMAND_ALLOC = 10
  integer(c_int32_t), parameter :: GPC_COMMAND_FREE = 11
  integer(c_int32_t), parameter :: GPC_COMMAND_PREFETCH = 12
  integer(c_int32_t), parameter :: GPC_COMMAND_MAP = 13
  integer(c_int32_t), parameter :: GPC_COMMAND_UNMAP = 14
  integer(c_int32_t), parameter :: GPC_LANGUAGE_DETECT = 0
  integer(c_int32_t), parameter :: GPC_LANGUAGE_OPENCL_C = 1
  integer(c_int32_t), parameter :: GPC_LANGUAGE_CXX = 2
  integer(c_int32_t), parameter :: GPC_PREFER_NEITHER = 0
  integer(c_int32_t), parameter :: GPC_PREFER_LOCAL_MEMORY = 1
  integer(c_int32_t), parameter :: GPC_PREFER_CACHE = 2
  integer(c_int32_t), parameter :: GPC_PREFER_EQUAL = 3
  integer(c_int32_t), parameter :: GPC_MODULE_RELOCATABLE = 1
  integer(c_int32_t), parameter :: GPC_MODULE_NO_CACHE = 2
  integer(c_int32_t), parameter :: GPC_BINARY_BUNDLE = 0
  integer(c_int32_t), parameter :: GPC_BINARY_NATIVE = 1
  integer(c_int32_t), parameter :: GPC_PARAM_COUNT_UNKNOWN = -1
  integer(c_int32_t), parameter :: GPC_PARAM_UNKNOWN = 0
  integer(c_int32_t), parameter :: GPC_PARAM_INTEGER = 1
  integer(c_int32_t), parameter :: GPC_PARAM_FLOAT = 2
  integer(c_int32_t), parameter :: GPC_PARAM_BYTES = 3
  integer(c_int32_t), parameter :: GPC_PARAM_POINTER = 4
  integer(c_int32_t), parameter :: GPC_PARAM_LOCAL = 5
  integer(c_int32_t), parameter :: GPC_PARAM_IMAGE = 6
  integer(c_int32_t), parameter :: GPC_PARAM_SAMPLER = 7
  integer(c_int32_t), parameter :: GPC_QUALIFIER_CONST = 1
  integer(c_int32_t), parameter :: GPC_QUALIFIER_VOLATILE = 2
  integer(c_int32_t), parameter :: GPC_QUALIFIER_RESTRICT = 4
  integer(c_int32_t), parameter :: GPC_QUALIFIER_CONSTANT = 8
  integer(c_int32_t), parameter :: GPC_ARG_INTEGER = 1
  integer(c_int32_t), parameter :: GPC_ARG_FLOAT = 2
  integer(c_int32_t), parameter :: GPC_ARG_BYTES = 3
  integer(c_int32_t), parameter :: GPC_ARG_POINTER = 4
  integer(c_int32_t), parameter :: GPC_ARG_LOCAL = 5
  integer(c_int32_t), parameter :: GPC_ARG_BUFFER = 6
  integer(c_int32_t), parameter :: GPC_ARG_BUFFER_READ = 7
  integer(c_int32_t), parameter :: GPC_ARG_BUFFER_OVERWRITE = 8
  integer(c_int32_t), parameter :: GPC_ARG_IMAGE = 9
  integer(c_int32_t), parameter :: GPC_ARG_SAMPLER = 10
  integer(c_int32_t), parameter :: GPC_RANGE_COOPERATIVE = 1
  integer(c_int32_t), parameter :: GPC_MEMORY_DEVICE = 0
  integer(c_int32_t), parameter :: GPC_MEMORY_HOST = 1
  integer(c_int32_t), parameter :: GPC_MEMORY_SHARED = 2
  integer(c_int32_t), parameter :: GPC_ALLOC_WRITE_COMBINED = 1
  integer(c_int32_t), parameter :: GPC_ALLOC_READ_MOSTLY = 2
  integer(c_int32_t), parameter :: GPC_ALLOC_EXPORTABLE = 4
  integer(c_int32_t), parameter :: GPC_ORIGIN_ALLOCATED = 0
  integer(c_int32_t), parameter :: GPC_ORIGIN_REGISTERED = 1
  integer(c_int32_t), parameter :: GPC_ORIGIN_IMPORTED = 2
  integer(c_int32_t), parameter :: GPC_ORIGIN_FOREIGN = 3
  integer(c_int32_t), parameter :: GPC_ADVICE_RESET = 0
  integer(c_int32_t), parameter :: GPC_ADVICE_READ_MOSTLY = 1
  integer(c_int32_t), parameter :: GPC_ADVICE_PREFER_DEVICE = 2
  integer(c_int32_t), parameter :: GPC_ADVICE_PREFER_HOST = 3
  integer(c_int32_t), parameter :: GPC_ADVICE_ACCESSED_BY_DEVICE = 4
  integer(c_int32_t), parameter :: GPC_ACCESS_DEFAULT = 0
  integer(c_int32_t), parameter :: GPC_ACCESS_READ = 1
  integer(c_int32_t), parameter :: GPC_ACCESS_WRITE = 2
  integer(c_int32_t), parameter :: GPC_ACCESS_READ_WRITE = 3
  integer(c_int32_t), parameter :: GPC_ACCESS_OVERWRITE = 6
  integer(c_int32_t), parameter :: GPC_CHANNELS_RGBA = 0
  integer(c_int32_t), parameter :: GPC_CHANNELS_R = 1
  integer(c_int32_t), parameter :: GPC_CHANNELS_RG = 2
  integer(c_int32_t), parameter :: GPC_CHANNELS_BGRA = 3
  integer(c_int32_t), parameter :: GPC_CHANNEL_UNORM8 = 0
  integer(c_int32_t), parameter :: GPC_CHANNEL_UNORM16 = 1
  integer(c_int32_t), parameter :: GPC_CHANNEL_SNORM8 = 2
  integer(c_int32_t), parameter :: GPC_CHANNEL_SNORM16 = 3
  integer(c_int32_t), parameter :: GPC_CHANNEL_UINT8 = 4
  integer(c_int32_t), parameter :: GPC_CHANNEL_UINT16 = 5
  integer(c_int32_t), parameter :: GPC_CHANNEL_UINT32 = 6
  integer(c_int32_t), parameter :: GPC_CHANNEL_SINT8 = 7
  integer(c_int32_t), parameter :: GPC_CHANNEL_SINT16 = 8
  integer(c_int32_t), parameter :: GPC_CHANNEL_SINT32 = 9
  integer(c_int32_t), parameter :: GPC_CHANNEL_HALF = 10
  integer(c_int32_t), parameter :: GPC_CHANNEL_FLOAT = 11
  integer(c_int32_t), parameter :: GPC_IMAGE_PLAIN_1D = 1
  integer(c_int32_t), parameter :: GPC_ADDRESS_CLAMP_TO_EDGE = 0
  integer(c_int32_t), parameter :: GPC_ADDRESS_CLAMP_TO_BORDER = 1
  integer(c_int32_t), parameter :: GPC_ADDRESS_REPEAT = 2
  integer(c_int32_t), parameter :: GPC_ADDRESS_MIRRORED_REPEAT = 3
  integer(c_int32_t), parameter :: GPC_ADDRESS_NONE = 4
  integer(c_int32_t), parameter :: GPC_FILTER_NEAREST = 0
  integer(c_int32_t), parameter :: GPC_FILTER_LINEAR = 1
  integer(c_int32_t), parameter :: GPC_OPERATOR_SUM = 0
  integer(c_int32_t), parameter :: GPC_OPERATOR_PRODUCT = 1
  integer(c_int32_t), parameter :: GPC_OPERATOR_MIN = 2
  integer(c_int32_t), parameter :: GPC_OPERATOR_MAX = 3
  integer(c_int32_t), parameter :: GPC_SCAN_EXCLUSIVE = 1
  integer(c_int32_t), parameter :: GPC_SORT_DESCENDING = 1

  type, bind(c) :: gpc_context
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: gpc_device
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: gpc_queue
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: gpc_event
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: gpc_module
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: gpc_kernel
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: gpc_bundle
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: gpc_buffer
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: gpc_image
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: gpc_sampler
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: gpc_graph
    type(c_ptr) :: handle = c_null_ptr
  end type
  type, bind(c) :: gpc_context_desc
    integer(c_int32_t) :: struct_size = 16
    integer(c_int32_t) :: flags = 0
    type(c_ptr) :: backend = c_null_ptr
  end type
  type, bind(c) :: gpc_backend_info
    integer(c_int32_t) :: struct_size = 32
    integer(c_int32_t) :: status = 0
    integer(c_int32_t) :: device_count = 0
    integer(c_int32_t) :: reserved = 0
    type(c_ptr) :: name = c_null_ptr
    type(c_ptr) :: reason = c_null_ptr
  end type
  type, bind(c) :: gpc_device_info
    integer(c_int32_t) :: struct_size = 816
    integer(c_int32_t) :: type = 0
    integer(c_int64_t) :: capabilities = 0
    character(kind=c_char) :: name(256) = c_null_char
    character(kind=c_char) :: vendor(128) = c_null_char
    character(kind=c_char) :: backend(32) = c_null_char
    character(kind=c_char) :: driver_version(64) = c_null_char
    character(kind=c_char) :: architecture(64) = c_null_char
    character(kind=c_char) :: pci_address(16) = c_null_char
    integer(c_int8_t) :: uuid(16) = 0
    integer(c_int32_t) :: vendor_id = 0
    integer(c_int32_t) :: backend_index = 0
    integer(c_int32_t) :: compute_units = 0
    integer(c_int32_t) :: clock_mhz = 0
    integer(c_int32_t) :: memory_clock_mhz = 0
    integer(c_int32_t) :: memory_bus_bits = 0
    integer(c_int32_t) :: sub_group_size = 0
    integer(c_int32_t) :: max_sub_devices = 0
    integer(c_int64_t) :: memory_size = 0
    integer(c_int64_t) :: cache_size = 0
    integer(c_int64_t) :: local_memory_size = 0
    integer(c_int64_t) :: constant_memory_size = 0
    integer(c_int64_t) :: max_allocation = 0
    integer(c_int32_t) :: cache_line_size = 0
    integer(c_int32_t) :: alignment = 0
    integer(c_int32_t) :: max_group_items = 0
    integer(c_int32_t) :: max_group(3) = 0
    integer(c_int64_t) :: max_grid(3) = 0
    integer(c_int64_t) :: max_argument_size = 0
    integer(c_int32_t) :: max_image_1d = 0
    integer(c_int32_t) :: max_image_2d(2) = 0
    integer(c_int32_t) :: max_image_3d(3) = 0
    integer(c_int64_t) :: timer_resolution_ns = 0
    integer(c_int32_t) :: max_image_layers = 0
    integer(c_int32_t) :: max_image_buffer = 0
    integer(c_int32_t) :: registers_per_unit = 0
    integer(c_int32_t) :: items_per_unit = 0
    integer(c_int32_t) :: has_watchdog = 0
    integer(c_int32_t) :: compute_mode = 0
    integer(c_int32_t) :: half_arithmetic = 0
    integer(c_int32_t) :: float_arithmetic = 0
    integer(c_int32_t) :: double_arithmetic = 0
    integer(c_int32_t) :: vector_size = 0
    integer(c_int32_t) :: max_constant_args = 0
    integer(c_int32_t) :: max_read_image_args = 0
    integer(c_int32_t) :: max_write_image_args = 0
    integer(c_int32_t) :: max_sampler_args = 0
    type(c_ptr) :: extensions = c_null_ptr
  end type
  type, bind(c) :: gpc_peer_info
    integer(c_int32_t) :: struct_size = 16
    integer(c_int32_t) :: can_access = 0
    integer(c_int32_t) :: atomics = 0
    integer(c_int32_t) :: distance = 0
  end type
  type, bind(c) :: gpc_queue_desc
    integer(c_int32_t) :: struct_size = 24
    integer(c_int32_t) :: flags = 0
    integer(c_int32_t) :: priority = 0
    integer(c_int32_t) :: reserved = 0
    integer(c_int32_t) :: priority_level = 0
    integer(c_int32_t) :: reserved2 = 0
  end type
  type, bind(c) :: gpc_queue_info
    integer(c_int32_t) :: struct_size = 40
    integer(c_int32_t) :: flags = 0
    integer(c_int32_t) :: priority = 0
    integer(c_int32_t) :: reserved = 0
    type(gpc_device) :: device = gpc_device()
    type(gpc_graph) :: recording = gpc_graph()
    integer(c_int32_t) :: priority_level = 0
    integer(c_int32_t) :: reserved2 = 0
  end type
  type, bind(c) :: gpc_wait_list
    type(c_ptr) :: events = c_null_ptr
    integer(c_size_t) :: count = 0
  end type
  type, bind(c) :: gpc_event_info
    integer(c_int32_t) :: struct_size = 56
    integer(c_int32_t) :: state = 0
    integer(c_int32_t) :: status = 0
    integer(c_int32_t) :: command = 0
    type(gpc_queue) :: queue = gpc_queue()
    integer(c_int64_t) :: queued_ns = 0
    integer(c_int64_t) :: submitted_ns = 0
    integer(c_int64_t) :: started_ns = 0
    integer(c_int64_t) :: ended_ns = 0
  end type
  type, bind(c) :: gpc_event_token
    integer(c_int8_t) :: bytes(128) = 0
  end type
  type, bind(c) :: gpc_header
    type(c_ptr) :: name = c_null_ptr
    type(c_ptr) :: text = c_null_ptr
  end type
  type, bind(c) :: gpc_constant
    integer(c_int32_t) :: id = 0
    integer(c_int32_t) :: size = 0
    type(c_ptr) :: value = c_null_ptr
  end type
  type, bind(c) :: gpc_module_desc
    integer(c_int32_t) :: struct_size = 96
    integer(c_int32_t) :: flags = 0
    type(c_ptr) :: code = c_null_ptr
    integer(c_size_t) :: size = 0
    type(c_ptr) :: path = c_null_ptr
    type(c_ptr) :: options = c_null_ptr
    type(c_ptr) :: headers = c_null_ptr
    integer(c_size_t) :: header_count = 0
    type(c_ptr) :: name_expressions = c_null_ptr
    integer(c_size_t) :: name_expression_count = 0
    type(c_ptr) :: constants = c_null_ptr
    integer(c_size_t) :: constant_count = 0
    integer(c_int32_t) :: language = 0
    integer(c_int32_t) :: cache_preference = 0
  end type
  type, bind(c) :: gpc_module_info
    integer(c_int32_t) :: struct_size = 48
    integer(c_int32_t) :: flags = 0
    type(gpc_device) :: device = gpc_device()
    type(c_ptr) :: log = c_null_ptr
    type(c_ptr) :: kernel_names = c_null_ptr
    integer(c_int32_t) :: kernel_count = 0
    integer(c_int32_t) :: from_cache = 0
    integer(c_int64_t) :: variable_size = 0
  end type
  type, bind(c) :: gpc_kernel_desc
    integer(c_int32_t) :: struct_size = 16
    integer(c_int32_t) :: cache_preference = 0
    type(c_ptr) :: name = c_null_ptr
  end type
  type, bind(c) :: gpc_kernel_info
    integer(c_int32_t) :: struct_size = 88
    integer(c_int32_t) :: param_count = 0
    type(c_ptr) :: name = c_null_ptr
    type(gpc_module) :: module = gpc_module()
    integer(c_int64_t) :: local_memory = 0
    integer(c_int64_t) :: max_dynamic_local_memory = 0
    integer(c_int64_t) :: private_memory = 0
    integer(c_int32_t) :: registers = 0
    integer(c_int32_t) :: max_group_size = 0
    integer(c_int32_t) :: group_size_multiple = 0
    integer(c_int32_t) :: required_group_size(3) = 0
    type(c_ptr) :: attributes = c_null_ptr
    integer(c_int32_t) :: sub_group_size = 0
    integer(c_int32_t) :: reserved = 0
  end type
  type, bind(c) :: gpc_param_info
    integer(c_int32_t) :: struct_size = 64
    integer(c_int32_t) :: kind = 0
    type(c_ptr) :: name = c_null_ptr
    type(c_ptr) :: type = c_null_ptr
    integer(c_int32_t) :: size = 0
    integer(c_int32_t) :: read_only = 0
    type(c_ptr) :: resolved_type = c_null_ptr
    type(c_ptr) :: scalar_type = c_null_ptr
    integer(c_int32_t) :: data_size = 0
    integer(c_int32_t) :: alignment = 0
    integer(c_int32_t) :: qualifiers = 0
    integer(c_int32_t) :: write_only = 0
  end type
  type, bind(c) :: gpc_occupancy_info
    integer(c_int32_t) :: struct_size = 16
    integer(c_int32_t) :: group_size = 0
    integer(c_int32_t) :: groups_per_unit = 0
    integer(c_int32_t) :: groups = 0
  end type
  type, bind(c), private :: c_gpc_arg
    integer(c_int32_t) :: kind = 0
    integer(c_int32_t) :: size = 0
    type(c_ptr) :: value = c_null_ptr
  end type
  type, bind(c) :: gpc_arg_list
    type(c_ptr) :: args = c_null_ptr
    integer(c_size_t) :: count = 0
  end type
  type, bind(c) :: gpc_range
    integer(c_int32_t) :: dimensions = 0
    integer(c_int32_t) :: flags = 0
    integer(c_int64_t) :: size(3) = 0
    integer(c_int64_t) :: offset(3) = 0
    integer(c_int32_t) :: group(3) = 0
    integer(c_int32_t) :: cluster(3) = 0
  end type
  type, bind(c) :: gpc_launch
    type(gpc_kernel) :: kernel = gpc_kernel()
    type(c_ptr) :: range = c_null_ptr
    type(c_ptr) :: args = c_null_ptr
  end type
  type, bind(c) :: gpc_bundle_info
    integer(c_int32_t) :: struct_size = 32
    integer(c_int32_t) :: format_version = 0
    type(c_ptr) :: data = c_null_ptr
    integer(c_size_t) :: size = 0
    type(c_ptr) :: log = c_null_ptr
  end type
  type, bind(c) :: gpc_cache_info
    integer(c_int32_t) :: struct_size = 4120
    integer(c_int32_t) :: entry_count = 0
    integer(c_int64_t) :: size = 0
    integer(c_int64_t) :: limit = 0
    character(kind=c_char) :: path(4096) = c_null_char
  end type
  type, bind(c) :: gpc_alloc_desc
    integer(c_int32_t) :: struct_size = 32
    integer(c_int32_t) :: kind = 0
    integer(c_int64_t) :: size = 0
    integer(c_int64_t) :: alignment = 0
    integer(c_int64_t) :: flags = 0
  end type
  type, bind(c) :: gpc_pointer_info
    integer(c_int32_t) :: struct_size = 48
    integer(c_int32_t) :: kind = 0
    type(gpc_device) :: device = gpc_device()
    type(c_ptr) :: base = c_null_ptr
    integer(c_int64_t) :: size = 0
    integer(c_int64_t) :: flags = 0
    integer(c_int32_t) :: origin = 0
    integer(c_int32_t) :: reserved = 0
  end type
  type, bind(c) :: gpc_pool_info
    integer(c_int32_t) :: struct_size = 72
    integer(c_int32_t) :: pooling = 0
    integer(c_int64_t) :: used = 0
    integer(c_int64_t) :: pending = 0
    integer(c_int64_t) :: reserved = 0
    integer(c_int64_t) :: peak_used = 0
    integer(c_int64_t) :: peak_reserved = 0
    integer(c_int64_t) :: cache_limit = 0
    integer(c_int64_t) :: allocations = 0
    integer(c_int64_t) :: driver_allocations = 0
  end type
  type, bind(c) :: gpc_memory_token
    integer(c_int8_t) :: bytes(256) = 0
  end type
  type, bind(c) :: gpc_extent
    integer(c_int64_t) :: width = 0
    integer(c_int64_t) :: height = 0
    integer(c_int64_t) :: depth = 0
  end type
  type, bind(c) :: gpc_pitched
    type(c_ptr) :: pointer = c_null_ptr
    type(gpc_buffer) :: buffer = gpc_buffer()
    integer(c_int64_t) :: offset = 0
    integer(c_int64_t) :: row_pitch = 0
    integer(c_int64_t) :: slice_pitch = 0
  end type
  type, bind(c) :: gpc_buffer_desc
    integer(c_int32_t) :: struct_size = 32
    integer(c_int32_t) :: access = 0
    integer(c_int64_t) :: size = 0
    type(c_ptr) :: data = c_null_ptr
    type(c_ptr) :: host_memory = c_null_ptr
  end type
  type, bind(c) :: gpc_buffer_info
    integer(c_int32_t) :: struct_size = 48
    integer(c_int32_t) :: access = 0
    integer(c_int64_t) :: size = 0
    type(gpc_buffer) :: parent = gpc_buffer()
    integer(c_int64_t) :: offset = 0
    integer(c_int64_t) :: migrated_bytes = 0
    integer(c_int32_t) :: device_copies = 0
    integer(c_int32_t) :: mappings = 0
  end type
  type, bind(c) :: gpc_image_desc
    integer(c_int32_t) :: struct_size = 40
    integer(c_int32_t) :: order = 0
    integer(c_int32_t) :: type = 0
    integer(c_int32_t) :: width = 0
    integer(c_int32_t) :: height = 0
    integer(c_int32_t) :: depth = 0
    integer(c_int32_t) :: layers = 0
    integer(c_int32_t) :: flags = 0
    type(c_ptr) :: memory = c_null_ptr
  end type
  type, bind(c) :: gpc_position
    integer(c_int64_t) :: x = 0
    integer(c_int64_t) :: y = 0
    integer(c_int64_t) :: z = 0
  end type
  type, bind(c) :: gpc_color
    real(c_float) :: f(4) = 0
  end type
  type, bind(c) :: gpc_sampler_desc
    integer(c_int32_t) :: struct_size = 16
    integer(c_int32_t) :: addressing = 0
    integer(c_int32_t) :: filter = 0
    integer(c_int32_t) :: normalized = 0
  end type
  type, bind(c), private :: c_gpc_array
    type(c_ptr) :: pointer = c_null_ptr
    type(gpc_buffer) :: buffer = gpc_buffer()
    integer(c_int64_t) :: offset = 0
    type(c_ptr) :: type = c_null_ptr
  end type
  type, bind(c) :: gpc_reduce_desc
    integer(c_int32_t) :: struct_size = 72
    integer(c_int32_t) :: flags = 0
    integer(c_int32_t) :: operation = 0
    integer(c_int32_t) :: reserved = 0
    type(c_ptr) :: combine = c_null_ptr
    type(c_ptr) :: identity = c_null_ptr
    type(c_ptr) :: position = c_null_ptr
    type(c_ptr) :: source = c_null_ptr
    type(c_ptr) :: transform = c_null_ptr
    type(c_ptr) :: params = c_null_ptr
    type(c_ptr) :: args = c_null_ptr
  end type
  type, bind(c) :: gpc_sort_desc
    integer(c_int32_t) :: struct_size = 32
    integer(c_int32_t) :: flags = 0
    type(c_ptr) :: values_to = c_null_ptr
    type(c_ptr) :: values_from = c_null_ptr
    type(c_ptr) :: source = c_null_ptr
  end type
  type, bind(c) :: gpc_select_desc
    integer(c_int32_t) :: struct_size = 56
    integer(c_int32_t) :: flags = 0
    type(c_ptr) :: keep = c_null_ptr
    type(c_ptr) :: predicate = c_null_ptr
    type(c_ptr) :: source = c_null_ptr
    type(c_ptr) :: transform = c_null_ptr
    type(c_ptr) :: params = c_null_ptr
    type(c_ptr) :: args = c_null_ptr
  end type
  type, bind(c) :: gpc_histogram_desc
    integer(c_int32_t) :: struct_size = 56
    integer(c_int32_t) :: flags = 0
    real(c_double) :: low = 0
    real(c_double) :: high = 0
    type(c_ptr) :: source = c_null_ptr
    type(c_ptr) :: transform = c_null_ptr
    type(c_ptr) :: params = c_null_ptr
    type(c_ptr) :: args = c_null_ptr
  end type
  type, bind(c) :: gpc_native_device
    integer(c_int32_t) :: struct_size = 40
    integer(c_int32_t) :: reserved = 0
    type(c_ptr) :: backend = c_null_ptr
    type(c_ptr) :: platform = c_null_ptr
    type(c_ptr) :: device = c_null_ptr
    type(c_ptr) :: context = c_null_ptr
  end type
  type, bind(c) :: gpc_task_desc
    integer(c_int32_t) :: struct_size = 40
    integer(c_int32_t) :: flags = 0
    type(c_funptr) :: host_task = c_null_funptr
    type(c_funptr) :: native_work = c_null_funptr
    type(c_ptr) :: user = c_null_ptr
    type(c_funptr) :: release = c_null_funptr
  end type
  type, bind(c) :: gpc_image_info
    integer(c_int32_t) :: struct_size = 88
    integer(c_int32_t) :: order = 0
    integer(c_int32_t) :: type = 0
    integer(c_int32_t) :: width = 0
    integer(c_int32_t) :: height = 0
    integer(c_int32_t) :: depth = 0
    integer(c_int32_t) :: dimensions = 0
    integer(c_int32_t) :: texel_size = 0
    type(gpc_device) :: device = gpc_device()
    integer(c_int32_t) :: layers = 0
    integer(c_int32_t) :: flags = 0
    type(gpc_pitched) :: memory = gpc_pitched()
  end type

  ! A kernel's argument. Unlike C's, it holds its value, so an expression can be one.
  type :: gpc_arg
    private
    integer(c_int32_t) :: kind = 0, size = 0
    integer(c_int64_t) :: value(2) = 0
    type(c_ptr) :: address = c_null_ptr ! of a value that is kept elsewhere
  end type

  ! The elements that an algorithm reads or writes. Unlike C's, it holds the name of their type.
  type :: gpc_array
    private
    type(c_gpc_array) :: in_c
    character(128) :: type = ""
  end type

  ! C's form of one argument, for the length of a call.
  type, private :: converted
    character(kind=c_char), allocatable :: text(:)
    type(gpc_event), allocatable :: events(:)
    type(c_gpc_arg), allocatable :: args(:)
    type(gpc_wait_list) :: wait_list
    type(gpc_arg_list) :: arg_list
    type(c_gpc_array) :: array
  end type

  interface gpc_arg
    module procedure int8_arg, int16_arg, int32_arg, int64_arg, float_arg, double_arg, &
        float2_arg, double2_arg, pointer_arg, buffer_arg, image_arg, sampler_arg, bytes_arg
  end interface

  interface gpc_array
    module procedure pointer_array, buffer_array
  end interface

  interface gpc_range
    module procedure new_range
  end interface

  ! The text of a struct's field, whether that is an array or a pointer.
  interface gpc_string
    module procedure array_string, pointer_string
  end interface

  private :: int8_arg, int16_arg, int32_arg, int64_arg, float_arg, double_arg, float2_arg, &
      double2_arg, pointer_arg, buffer_arg, image_arg, sampler_arg, bytes_arg, new_arg, &
      pointer_array, buffer_array, new_range, as_int64, array_string, pointer_string, &
      c_text, c_events, c_args, c_array

  abstract interface
    function gpc_host_task(user) bind(c)
      import
      type(c_ptr), value :: user
      integer(c_int32_t) :: gpc_host_task
    end function

    subroutine gpc_event_callback(event, status, user) bind(c)
      import
      type(c_ptr), value :: event
      integer(c_int32_t), value :: status
      type(c_ptr), value :: user
    end subroutine

    function gpc_native_work(stream, user) bind(c)
      import
      type(c_ptr), value :: stream
      type(c_ptr), value :: user
      integer(c_int32_t) :: gpc_native_work
    end function
  end interface

contains

  ! Ends the program with the library's message, unless the status is GPC_OK.
  subroutine gpc_check(status)
    integer(c_int32_t), intent(in) :: status
    character(:), allocatable :: message
    if (status == GPC_OK) return
    message = gpc_last_error()
    error stop message
  end subroutine

  pure function array_string(array) result(string)
    character(kind=c_char), intent(in) :: array(:)
    character(:), allocatable :: string
    integer :: length
    do length = 0, size(array) - 1
      if (array(length + 1) == c_null_char) exit
    end do
    string = transfer(array(:length), repeat(" ", length))
  end function

  function pointer_string(address) result(string)
    type(c_ptr), intent(in) :: address
    character(:), allocatable :: string
    character(kind=c_char), pointer :: array(:)
    interface
      integer(c_size_t) function strlen(text) bind(c)
        import
        type(c_ptr), value :: text
      end function
    end interface
    string = ""
    if (.not. c_associated(address)) return
    call c_f_pointer(address, array, [strlen(address)])
    string = array_string(array)
  end function

  pure integer(c_int64_t) function as_int64(number)
    class(*), intent(in) :: number
    select type (number)
    type is (integer(c_int32_t))
      as_int64 = number
    type is (integer(c_int64_t))
      as_int64 = number
    class default
      error stop "gpucompute: a size or offset must be an integer of 32 or 64 bits"
    end select
  end function

  ! One to three sizes, and optionally a group's size and the first id in each dimension.
  pure type(gpc_range) function new_range(x, y, z, group, offset) result(range)
    class(*), intent(in) :: x
    class(*), intent(in), optional :: y, z
    integer, intent(in), optional :: group(:)
    class(*), intent(in), optional :: offset(:)
    integer :: i
    range%dimensions = merge(3, merge(2, 1, present(y)), present(z))
    range%size = [as_int64(x), 1_c_int64_t, 1_c_int64_t]
    if (present(y)) range%size(2) = as_int64(y)
    if (present(z)) range%size(3) = as_int64(z)
    if (present(group)) range%group = reshape(group, [3], pad=[1])
    if (present(offset)) then
      do i = 1, min(size(offset), 3)
        range%offset(i) = as_int64(offset(i))
      end do
    end if
  end function

  pure type(gpc_arg) function new_arg(kind, bytes) result(arg)
    integer(c_int32_t), intent(in) :: kind
    character, intent(in) :: bytes(:)
    character :: padded(16)
    padded = c_null_char
    padded(:size(bytes)) = bytes
    arg%kind = kind
    arg%size = size(bytes)
    arg%value = transfer(padded, arg%value)
  end function

  type(gpc_arg) function int8_arg(value)
    integer(c_int8_t), intent(in) :: value
    int8_arg = new_arg(GPC_ARG_INTEGER, transfer(value, [" "]))
  end function

  type(gpc_arg) function int16_arg(value)
    integer(c_int16_t), intent(in) :: value
    int16_arg = new_arg(GPC_ARG_INTEGER, transfer(value, [" "]))
  end function

  type(gpc_arg) function int32_arg(value)
    integer(c_int32_t), intent(in) :: value
    int32_arg = new_arg(GPC_ARG_INTEGER, transfer(value, [" "]))
  end function

  type(gpc_arg) function int64_arg(value)
    integer(c_int64_t), intent(in) :: value
    int64_arg = new_arg(GPC_ARG_INTEGER, transfer(value, [" "]))
  end function

  type(gpc_arg) function float_arg(value)
    real(c_float), intent(in) :: value
    float_arg = new_arg(GPC_ARG_FLOAT, transfer(value, [" "]))
  end function

  type(gpc_arg) function double_arg(value)
    real(c_double), intent(in) :: value
    double_arg = new_arg(GPC_ARG_FLOAT, transfer(value, [" "]))
  end function

  type(gpc_arg) function float2_arg(value)
    complex(c_float_complex), intent(in) :: value
    float2_arg = new_arg(GPC_ARG_BYTES, transfer(value, [" "]))
  end function

  type(gpc_arg) function double2_arg(value)
    complex(c_double_complex), intent(in) :: value
    double2_arg = new_arg(GPC_ARG_BYTES, transfer(value, [" "]))
  end function

  type(gpc_arg) function pointer_arg(value)
    type(c_ptr), intent(in) :: value
    pointer_arg = new_arg(GPC_ARG_POINTER, transfer(value, [" "]))
  end function

  type(gpc_arg) function buffer_arg(value)
    type(gpc_buffer), intent(in) :: value
    buffer_arg = new_arg(GPC_ARG_BUFFER, transfer(value, [" "]))
  end function

  type(gpc_arg) function image_arg(value)
    type(gpc_image), intent(in) :: value
    image_arg = new_arg(GPC_ARG_IMAGE, transfer(value, [" "]))
  end function

  type(gpc_arg) function sampler_arg(value)
    type(gpc_sampler), intent(in) :: value
    sampler_arg = new_arg(GPC_ARG_SAMPLER, transfer(value, [" "]))
  end function

  ! A struct or a vector, which must stay where it is until the launch has been enqueued.
  type(gpc_arg) function bytes_arg(address, bytes) result(arg)
    type(c_ptr), intent(in) :: address
    integer(c_size_t), intent(in) :: bytes
    arg%kind = GPC_ARG_BYTES
    arg%size = int(min(bytes, int(huge(arg%size), c_size_t)), c_int32_t)
    arg%address = address
  end function

  type(gpc_arg) function gpc_local(bytes)
    class(*), intent(in) :: bytes
    gpc_local = new_arg(GPC_ARG_LOCAL, transfer(as_int64(bytes), [" "]))
  end function

  type(gpc_arg) function gpc_read(buffer)
    type(gpc_buffer), intent(in) :: buffer
    gpc_read = new_arg(GPC_ARG_BUFFER_READ, transfer(buffer, [" "]))
  end function

  type(gpc_arg) function gpc_overwrite(buffer)
    type(gpc_buffer), intent(in) :: buffer
    gpc_overwrite = new_arg(GPC_ARG_BUFFER_OVERWRITE, transfer(buffer, [" "]))
  end function

  type(gpc_array) function pointer_array(memory, type) result(array)
    type(c_ptr), intent(in) :: memory
    character(*), intent(in) :: type
    array%in_c%pointer = memory
    array%type = type
  end function

  type(gpc_array) function buffer_array(memory, type, offset) result(array)
    type(gpc_buffer), intent(in) :: memory
    character(*), intent(in) :: type
    class(*), intent(in), optional :: offset
    array%in_c%buffer = memory
    if (present(offset)) array%in_c%offset = as_int64(offset)
    array%type = type
  end function

  ! Each of the next four writes C's form of an argument to `place`, and gives its address. An
  ! argument that is absent gives NULL.

  type(c_ptr) function c_text(place, text)
    type(converted), intent(inout), target :: place
    character(*), intent(in), optional :: text
    c_text = c_null_ptr
    if (.not. present(text)) return
    place%text = transfer(trim(text)//c_null_char, [c_null_char])
    c_text = c_loc(place%text)
  end function

  type(c_ptr) function c_events(place, events)
    type(converted), intent(inout), target :: place
    type(gpc_event), intent(in), optional :: events(:)
    c_events = c_null_ptr
    if (.not. present(events)) return
    place%events = events
    if (size(events) > 0) place%wait_list = gpc_wait_list(c_loc(place%events), size(events))
    c_events = c_loc(place%wait_list)
  end function

  type(c_ptr) function c_args(place, args)
    type(converted), intent(inout), target :: place
    type(gpc_arg), intent(in), target, optional :: args(:)
    integer :: i
    c_args = c_null_ptr
    if (.not. present(args)) return
    allocate (place%args(size(args)))
    do i = 1, size(args)
      place%args(i) = c_gpc_arg(args(i)%kind, args(i)%size, args(i)%address)
      if (.not. c_associated(args(i)%address)) place%args(i)%value = c_loc(args(i)%value)
    end do
    if (size(args) > 0) place%arg_list = gpc_arg_list(c_loc(place%args), size(args))
    c_args = c_loc(place%arg_list)
  end function

  type(c_ptr) function c_array(place, array)
    type(converted), intent(inout), target :: place
    type(gpc_array), intent(in), optional :: array
    c_array = c_null_ptr
    if (.not. present(array)) return
    place%array = array%in_c
    place%array%type = c_text(place, array%type)
    c_array = c_loc(place%array)
  end function

  recursive function gpc_status_name(status)
    integer(c_int32_t), value :: status
    character(:), allocatable :: gpc_status_name
    interface
      function in_c(status) bind(c, name="gpc_status_name")
        import
        integer(c_int32_t), value :: status
        type(c_ptr) :: in_c
      end function
    end interface
    gpc_status_name = gpc_string(in_c(status))
  end function

  recursive function gpc_last_error()
    character(:), allocatable :: gpc_last_error
    interface
      function in_c() bind(c, name="gpc_last_error")
        import
        type(c_ptr) :: in_c
      end function
    end interface
    gpc_last_error = gpc_string(in_c())
  end function

  recursive function gpc_last_native_error()
    integer(c_int64_t) :: gpc_last_native_error
    interface
      function in_c() bind(c, name="gpc_last_native_error")
        import
        integer(c_int64_t) :: in_c
      end function
    end interface
    gpc_last_native_error = in_c()
  end function

  recursive function gpc_version()
    character(:), allocatable :: gpc_version
    interface
      function in_c() bind(c, name="gpc_version")
        import
        type(c_ptr) :: in_c
      end function
    end interface
    gpc_version = gpc_string(in_c())
  end function

  recursive function gpc_context_create(desc, context, backend)
    type(gpc_context_desc), intent(in), optional :: desc
    type(gpc_context), intent(out) :: context
    character(*), intent(in), target, optional :: backend
    integer(c_int32_t) :: gpc_context_create
    type(gpc_context_desc) :: desc_
    type(converted), target :: backend_
    interface
      function in_c(desc, context) bind(c, name="gpc_context_create")
        import
        type(gpc_context_desc), intent(in), optional :: desc
        type(gpc_context), intent(out) :: context
        integer(c_int32_t) :: in_c
      end function
    end interface
    if (present(desc)) desc_ = desc
    if (present(backend)) desc_%backend = c_text(backend_, backend)
    gpc_context_create = in_c(desc_, context)
  end function

  recursive subroutine gpc_context_retain(context)
    type(gpc_context), intent(in) :: context
    interface
      subroutine in_c(context) bind(c, name="gpc_context_retain")
        import
        type(c_ptr), value :: context
      end subroutine
    end interface
    call in_c(context%handle)
  end subroutine

  recursive subroutine gpc_context_release(context)
    type(gpc_context), intent(in) :: context
    interface
      subroutine in_c(context) bind(c, name="gpc_context_release")
        import
        type(c_ptr), value :: context
      end subroutine
    end interface
    call in_c(context%handle)
  end subroutine

  recursive function gpc_context_device_count(context)
    type(gpc_context), intent(in) :: context
    integer(c_int32_t) :: gpc_context_device_count
    interface
      function in_c(context) bind(c, name="gpc_context_device_count")
        import
        type(c_ptr), value :: context
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_context_device_count = in_c(context%handle)
  end function

  recursive function gpc_context_device(context, index)
    type(gpc_context), intent(in) :: context
    integer(c_int32_t), value :: index
    type(gpc_device) :: gpc_context_device
    interface
      function in_c(context, index) bind(c, name="gpc_context_device")
        import
        type(c_ptr), value :: context
        integer(c_int32_t), value :: index
        type(c_ptr) :: in_c
      end function
    end interface
    gpc_context_device%handle = in_c(context%handle, index)
  end function

  recursive function gpc_context_on_destroy(context, callback, user)
    type(gpc_context), intent(in) :: context
    type(c_funptr), value :: callback
    type(c_ptr), value :: user
    integer(c_int32_t) :: gpc_context_on_destroy
    interface
      function in_c(context, callback, user) bind(c, name="gpc_context_on_destroy")
        import
        type(c_ptr), value :: context
        type(c_funptr), value :: callback
        type(c_ptr), value :: user
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_context_on_destroy = in_c(context%handle, callback, user)
  end function

  recursive function gpc_backend_count()
    integer(c_int32_t) :: gpc_backend_count
    interface
      function in_c() bind(c, name="gpc_backend_count")
        import
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_backend_count = in_c()
  end function

  recursive function gpc_backend_query(index, info)
    integer(c_int32_t), value :: index
    type(gpc_backend_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_backend_query
    interface
      function in_c(index, info) bind(c, name="gpc_backend_query")
        import
        integer(c_int32_t), value :: index
        type(gpc_backend_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_backend_query = in_c(index, info)
  end function

  recursive function gpc_device_query(device, info)
    type(gpc_device), intent(in) :: device
    type(gpc_device_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_device_query
    interface
      function in_c(device, info) bind(c, name="gpc_device_query")
        import
        type(c_ptr), value :: device
        type(gpc_device_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_device_query = in_c(device%handle, info)
  end function

  recursive function gpc_device_context(device)
    type(gpc_device), intent(in) :: device
    type(gpc_context) :: gpc_device_context
    interface
      function in_c(device) bind(c, name="gpc_device_context")
        import
        type(c_ptr), value :: device
        type(c_ptr) :: in_c
      end function
    end interface
    gpc_device_context%handle = in_c(device%handle)
  end function

  recursive function gpc_device_get_free_memory(device, bytes)
    type(gpc_device), intent(in) :: device
    integer(c_int64_t), intent(out) :: bytes
    integer(c_int32_t) :: gpc_device_get_free_memory
    interface
      function in_c(device, bytes) bind(c, name="gpc_device_get_free_memory")
        import
        type(c_ptr), value :: device
        integer(c_int64_t), intent(out) :: bytes
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_device_get_free_memory = in_c(device%handle, bytes)
  end function

  recursive function gpc_device_can_access(device, peer, possible)
    type(gpc_device), intent(in) :: device
    type(gpc_device), intent(in) :: peer
    integer(c_int32_t), intent(out) :: possible
    integer(c_int32_t) :: gpc_device_can_access
    interface
      function in_c(device, peer, possible) bind(c, name="gpc_device_can_access")
        import
        type(c_ptr), value :: device
        type(c_ptr), value :: peer
        integer(c_int32_t), intent(out) :: possible
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_device_can_access = in_c(device%handle, peer%handle, possible)
  end function

  recursive function gpc_device_query_peer(device, peer, info)
    type(gpc_device), intent(in) :: device
    type(gpc_device), intent(in) :: peer
    type(gpc_peer_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_device_query_peer
    interface
      function in_c(device, peer, info) bind(c, name="gpc_device_query_peer")
        import
        type(c_ptr), value :: device
        type(c_ptr), value :: peer
        type(gpc_peer_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_device_query_peer = in_c(device%handle, peer%handle, info)
  end function

  recursive function gpc_device_get_priority_levels(device, count)
    type(gpc_device), intent(in) :: device
    integer(c_int32_t), intent(out) :: count
    integer(c_int32_t) :: gpc_device_get_priority_levels
    interface
      function in_c(device, count) bind(c, name="gpc_device_get_priority_levels")
        import
        type(c_ptr), value :: device
        integer(c_int32_t), intent(out) :: count
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_device_get_priority_levels = in_c(device%handle, count)
  end function

  recursive function gpc_device_finish(device)
    type(gpc_device), intent(in) :: device
    integer(c_int32_t) :: gpc_device_finish
    interface
      function in_c(device) bind(c, name="gpc_device_finish")
        import
        type(c_ptr), value :: device
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_device_finish = in_c(device%handle)
  end function

  recursive function gpc_device_partition(device, count, parts)
    type(gpc_device), intent(in) :: device
    integer(c_int32_t), value :: count
    type(gpc_device), intent(inout) :: parts(*)
    integer(c_int32_t) :: gpc_device_partition
    interface
      function in_c(device, count, parts) bind(c, name="gpc_device_partition")
        import
        type(c_ptr), value :: device
        integer(c_int32_t), value :: count
        type(gpc_device), intent(inout) :: parts(*)
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_device_partition = in_c(device%handle, count, parts)
  end function

  recursive function gpc_device_get_limit(device, limit, bytes)
    type(gpc_device), intent(in) :: device
    integer(c_int32_t), value :: limit
    integer(c_int64_t), intent(out) :: bytes
    integer(c_int32_t) :: gpc_device_get_limit
    interface
      function in_c(device, limit, bytes) bind(c, name="gpc_device_get_limit")
        import
        type(c_ptr), value :: device
        integer(c_int32_t), value :: limit
        integer(c_int64_t), intent(out) :: bytes
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_device_get_limit = in_c(device%handle, limit, bytes)
  end function

  recursive function gpc_device_set_limit(device, limit, bytes)
    type(gpc_device), intent(in) :: device
    integer(c_int32_t), value :: limit
    integer(c_int64_t), value :: bytes
    integer(c_int32_t) :: gpc_device_set_limit
    interface
      function in_c(device, limit, bytes) bind(c, name="gpc_device_set_limit")
        import
        type(c_ptr), value :: device
        integer(c_int32_t), value :: limit
        integer(c_int64_t), value :: bytes
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_device_set_limit = in_c(device%handle, limit, bytes)
  end function

  recursive function gpc_queue_create(device, desc, queue)
    type(gpc_device), intent(in) :: device
    type(gpc_queue_desc), intent(in), optional :: desc
    type(gpc_queue), intent(out) :: queue
    integer(c_int32_t) :: gpc_queue_create
    interface
      function in_c(device, desc, queue) bind(c, name="gpc_queue_create")
        import
        type(c_ptr), value :: device
        type(gpc_queue_desc), intent(in), optional :: desc
        type(gpc_queue), intent(out) :: queue
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_queue_create = in_c(device%handle, desc, queue)
  end function

  recursive subroutine gpc_queue_retain(queue)
    type(gpc_queue), intent(in) :: queue
    interface
      subroutine in_c(queue) bind(c, name="gpc_queue_retain")
        import
        type(c_ptr), value :: queue
      end subroutine
    end interface
    call in_c(queue%handle)
  end subroutine

  recursive subroutine gpc_queue_release(queue)
    type(gpc_queue), intent(in) :: queue
    interface
      subroutine in_c(queue) bind(c, name="gpc_queue_release")
        import
        type(c_ptr), value :: queue
      end subroutine
    end interface
    call in_c(queue%handle)
  end subroutine

  recursive function gpc_queue_finish(queue)
    type(gpc_queue), intent(in) :: queue
    integer(c_int32_t) :: gpc_queue_finish
    interface
      function in_c(queue) bind(c, name="gpc_queue_finish")
        import
        type(c_ptr), value :: queue
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_queue_finish = in_c(queue%handle)
  end function

  recursive function gpc_queue_poll(queue)
    type(gpc_queue), intent(in) :: queue
    integer(c_int32_t) :: gpc_queue_poll
    interface
      function in_c(queue) bind(c, name="gpc_queue_poll")
        import
        type(c_ptr), value :: queue
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_queue_poll = in_c(queue%handle)
  end function

  recursive function gpc_queue_query(queue, info)
    type(gpc_queue), intent(in) :: queue
    type(gpc_queue_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_queue_query
    interface
      function in_c(queue, info) bind(c, name="gpc_queue_query")
        import
        type(c_ptr), value :: queue
        type(gpc_queue_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_queue_query = in_c(queue%handle, info)
  end function

  recursive function gpc_enqueue_marker(queue, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_marker
    type(converted), target :: after_
    interface
      function in_c(queue, after, done) bind(c, name="gpc_enqueue_marker")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_marker = in_c(queue%handle, c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_barrier(queue, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_barrier
    type(converted), target :: after_
    interface
      function in_c(queue, after, done) bind(c, name="gpc_enqueue_barrier")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_barrier = in_c(queue%handle, c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_host_task(queue, task, user, after, done)
    type(gpc_queue), intent(in) :: queue
    procedure(gpc_host_task), bind(c) :: task
    type(c_ptr), value :: user
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_host_task
    type(converted), target :: after_
    interface
      function in_c(queue, task, user, after, done) bind(c, name="gpc_enqueue_host_task")
        import
        type(c_ptr), value :: queue
        procedure(gpc_host_task), bind(c) :: task
        type(c_ptr), value :: user
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_host_task = in_c(queue%handle, task, user, c_events(after_, after), done)
  end function

  recursive function gpc_event_create(context, event)
    type(gpc_context), intent(in) :: context
    type(gpc_event), intent(out) :: event
    integer(c_int32_t) :: gpc_event_create
    interface
      function in_c(context, event) bind(c, name="gpc_event_create")
        import
        type(c_ptr), value :: context
        type(gpc_event), intent(out) :: event
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_event_create = in_c(context%handle, event)
  end function

  recursive function gpc_event_complete(event, status)
    type(gpc_event), intent(in) :: event
    integer(c_int32_t), value :: status
    integer(c_int32_t) :: gpc_event_complete
    interface
      function in_c(event, status) bind(c, name="gpc_event_complete")
        import
        type(c_ptr), value :: event
        integer(c_int32_t), value :: status
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_event_complete = in_c(event%handle, status)
  end function

  recursive subroutine gpc_event_retain(event)
    type(gpc_event), intent(in) :: event
    interface
      subroutine in_c(event) bind(c, name="gpc_event_retain")
        import
        type(c_ptr), value :: event
      end subroutine
    end interface
    call in_c(event%handle)
  end subroutine

  recursive subroutine gpc_event_release(event)
    type(gpc_event), intent(in) :: event
    interface
      subroutine in_c(event) bind(c, name="gpc_event_release")
        import
        type(c_ptr), value :: event
      end subroutine
    end interface
    call in_c(event%handle)
  end subroutine

  recursive function gpc_event_poll(event)
    type(gpc_event), intent(in) :: event
    integer(c_int32_t) :: gpc_event_poll
    interface
      function in_c(event) bind(c, name="gpc_event_poll")
        import
        type(c_ptr), value :: event
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_event_poll = in_c(event%handle)
  end function

  recursive function gpc_event_wait(event)
    type(gpc_event), intent(in) :: event
    integer(c_int32_t) :: gpc_event_wait
    interface
      function in_c(event) bind(c, name="gpc_event_wait")
        import
        type(c_ptr), value :: event
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_event_wait = in_c(event%handle)
  end function

  recursive function gpc_event_wait_all(list, timeout_ns)
    type(gpc_event), intent(in), target, optional :: list(:)
    integer(c_int64_t), value :: timeout_ns
    integer(c_int32_t) :: gpc_event_wait_all
    type(converted), target :: list_
    interface
      function in_c(list, timeout_ns) bind(c, name="gpc_event_wait_all")
        import
        type(c_ptr), value :: list
        integer(c_int64_t), value :: timeout_ns
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_event_wait_all = in_c(c_events(list_, list), timeout_ns)
  end function

  recursive function gpc_event_wait_any(list, timeout_ns, index)
    type(gpc_event), intent(in), target, optional :: list(:)
    integer(c_int64_t), value :: timeout_ns
    integer(c_size_t), intent(out), optional :: index
    integer(c_int32_t) :: gpc_event_wait_any
    type(converted), target :: list_
    interface
      function in_c(list, timeout_ns, index) bind(c, name="gpc_event_wait_any")
        import
        type(c_ptr), value :: list
        integer(c_int64_t), value :: timeout_ns
        integer(c_size_t), intent(out), optional :: index
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_event_wait_any = in_c(c_events(list_, list), timeout_ns, index)
  end function

  recursive function gpc_event_on_end(event, callback, user)
    type(gpc_event), intent(in) :: event
    procedure(gpc_event_callback), bind(c) :: callback
    type(c_ptr), value :: user
    integer(c_int32_t) :: gpc_event_on_end
    interface
      function in_c(event, callback, user) bind(c, name="gpc_event_on_end")
        import
        type(c_ptr), value :: event
        procedure(gpc_event_callback), bind(c) :: callback
        type(c_ptr), value :: user
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_event_on_end = in_c(event%handle, callback, user)
  end function

  recursive function gpc_event_open_fd(event, fd)
    type(gpc_event), intent(in) :: event
    integer(c_int32_t), intent(out) :: fd
    integer(c_int32_t) :: gpc_event_open_fd
    interface
      function in_c(event, fd) bind(c, name="gpc_event_open_fd")
        import
        type(c_ptr), value :: event
        integer(c_int32_t), intent(out) :: fd
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_event_open_fd = in_c(event%handle, fd)
  end function

  recursive function gpc_event_query(event, info)
    type(gpc_event), intent(in) :: event
    type(gpc_event_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_event_query
    interface
      function in_c(event, info) bind(c, name="gpc_event_query")
        import
        type(c_ptr), value :: event
        type(gpc_event_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_event_query = in_c(event%handle, info)
  end function

  recursive function gpc_event_export(event, token)
    type(gpc_event), intent(in) :: event
    type(gpc_event_token), intent(out) :: token
    integer(c_int32_t) :: gpc_event_export
    interface
      function in_c(event, token) bind(c, name="gpc_event_export")
        import
        type(c_ptr), value :: event
        type(gpc_event_token), intent(out) :: token
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_event_export = in_c(event%handle, token)
  end function

  recursive function gpc_event_import(device, token, event)
    type(gpc_device), intent(in) :: device
    type(gpc_event_token), intent(in), optional :: token
    type(gpc_event), intent(out) :: event
    integer(c_int32_t) :: gpc_event_import
    interface
      function in_c(device, token, event) bind(c, name="gpc_event_import")
        import
        type(c_ptr), value :: device
        type(gpc_event_token), intent(in), optional :: token
        type(gpc_event), intent(out) :: event
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_event_import = in_c(device%handle, token, event)
  end function

  recursive function gpc_module_create(device, desc, module, code, path, options)
    type(gpc_device), intent(in) :: device
    type(gpc_module_desc), intent(in), optional :: desc
    type(gpc_module), intent(out) :: module
    character(*), intent(in), target, optional :: code
    character(*), intent(in), target, optional :: path
    character(*), intent(in), target, optional :: options
    integer(c_int32_t) :: gpc_module_create
    type(gpc_module_desc) :: desc_
    type(converted), target :: code_
    type(converted), target :: path_
    type(converted), target :: options_
    interface
      function in_c(device, desc, module) bind(c, name="gpc_module_create")
        import
        type(c_ptr), value :: device
        type(gpc_module_desc), intent(in), optional :: desc
        type(gpc_module), intent(out) :: module
        integer(c_int32_t) :: in_c
      end function
    end interface
    if (present(desc)) desc_ = desc
    if (present(code)) desc_%code = c_text(code_, code)
    if (present(path)) desc_%path = c_text(path_, path)
    if (present(options)) desc_%options = c_text(options_, options)
    gpc_module_create = in_c(device%handle, desc_, module)
  end function

  recursive function gpc_module_link(inputs, count, module)
    type(gpc_module), intent(in) :: inputs(*)
    integer(c_size_t), value :: count
    type(gpc_module), intent(out) :: module
    integer(c_int32_t) :: gpc_module_link
    interface
      function in_c(inputs, count, module) bind(c, name="gpc_module_link")
        import
        type(gpc_module), intent(in) :: inputs(*)
        integer(c_size_t), value :: count
        type(gpc_module), intent(out) :: module
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_module_link = in_c(inputs, count, module)
  end function

  recursive subroutine gpc_module_retain(module)
    type(gpc_module), intent(in) :: module
    interface
      subroutine in_c(module) bind(c, name="gpc_module_retain")
        import
        type(c_ptr), value :: module
      end subroutine
    end interface
    call in_c(module%handle)
  end subroutine

  recursive subroutine gpc_module_release(module)
    type(gpc_module), intent(in) :: module
    interface
      subroutine in_c(module) bind(c, name="gpc_module_release")
        import
        type(c_ptr), value :: module
      end subroutine
    end interface
    call in_c(module%handle)
  end subroutine

  recursive function gpc_module_query(module, info)
    type(gpc_module), intent(in) :: module
    type(gpc_module_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_module_query
    interface
      function in_c(module, info) bind(c, name="gpc_module_query")
        import
        type(c_ptr), value :: module
        type(gpc_module_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_module_query = in_c(module%handle, info)
  end function

  recursive function gpc_module_find_global(module, name, address, size)
    type(gpc_module), intent(in) :: module
    character(*), intent(in), target :: name
    type(c_ptr), intent(out) :: address
    integer(c_size_t), intent(out), optional :: size
    integer(c_int32_t) :: gpc_module_find_global
    type(converted), target :: name_
    interface
      function in_c(module, name, address, size) bind(c, name="gpc_module_find_global")
        import
        type(c_ptr), value :: module
        type(c_ptr), value :: name
        type(c_ptr), intent(out) :: address
        integer(c_size_t), intent(out), optional :: size
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_module_find_global = in_c(module%handle, c_text(name_, name), address, size)
  end function

  recursive function gpc_module_get_binary(module, kind, data, size)
    type(gpc_module), intent(in) :: module
    integer(c_int32_t), value :: kind
    type(c_ptr), intent(out) :: data
    integer(c_size_t), intent(out) :: size
    integer(c_int32_t) :: gpc_module_get_binary
    interface
      function in_c(module, kind, data, size) bind(c, name="gpc_module_get_binary")
        import
        type(c_ptr), value :: module
        integer(c_int32_t), value :: kind
        type(c_ptr), intent(out) :: data
        integer(c_size_t), intent(out) :: size
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_module_get_binary = in_c(module%handle, kind, data, size)
  end function

  recursive function gpc_module_get_native(module, native)
    type(gpc_module), intent(in) :: module
    type(c_ptr), intent(out) :: native
    integer(c_int32_t) :: gpc_module_get_native
    interface
      function in_c(module, native) bind(c, name="gpc_module_get_native")
        import
        type(c_ptr), value :: module
        type(c_ptr), intent(out) :: native
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_module_get_native = in_c(module%handle, native)
  end function

  recursive function gpc_module_wrap(device, native, ownership, module)
    type(gpc_device), intent(in) :: device
    type(c_ptr), value :: native
    integer(c_int32_t), value :: ownership
    type(gpc_module), intent(out) :: module
    integer(c_int32_t) :: gpc_module_wrap
    interface
      function in_c(device, native, ownership, module) bind(c, name="gpc_module_wrap")
        import
        type(c_ptr), value :: device
        type(c_ptr), value :: native
        integer(c_int32_t), value :: ownership
        type(gpc_module), intent(out) :: module
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_module_wrap = in_c(device%handle, native, ownership, module)
  end function

  recursive function gpc_kernel_create(module, name, kernel)
    type(gpc_module), intent(in) :: module
    character(*), intent(in), target :: name
    type(gpc_kernel), intent(out) :: kernel
    integer(c_int32_t) :: gpc_kernel_create
    type(converted), target :: name_
    interface
      function in_c(module, name, kernel) bind(c, name="gpc_kernel_create")
        import
        type(c_ptr), value :: module
        type(c_ptr), value :: name
        type(gpc_kernel), intent(out) :: kernel
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_kernel_create = in_c(module%handle, c_text(name_, name), kernel)
  end function

  recursive function gpc_kernel_create_with(module, desc, kernel, name)
    type(gpc_module), intent(in) :: module
    type(gpc_kernel_desc), intent(in), optional :: desc
    type(gpc_kernel), intent(out) :: kernel
    character(*), intent(in), target, optional :: name
    integer(c_int32_t) :: gpc_kernel_create_with
    type(gpc_kernel_desc) :: desc_
    type(converted), target :: name_
    interface
      function in_c(module, desc, kernel) bind(c, name="gpc_kernel_create_with")
        import
        type(c_ptr), value :: module
        type(gpc_kernel_desc), intent(in), optional :: desc
        type(gpc_kernel), intent(out) :: kernel
        integer(c_int32_t) :: in_c
      end function
    end interface
    if (present(desc)) desc_ = desc
    if (present(name)) desc_%name = c_text(name_, name)
    gpc_kernel_create_with = in_c(module%handle, desc_, kernel)
  end function

  recursive subroutine gpc_kernel_retain(kernel)
    type(gpc_kernel), intent(in) :: kernel
    interface
      subroutine in_c(kernel) bind(c, name="gpc_kernel_retain")
        import
        type(c_ptr), value :: kernel
      end subroutine
    end interface
    call in_c(kernel%handle)
  end subroutine

  recursive subroutine gpc_kernel_release(kernel)
    type(gpc_kernel), intent(in) :: kernel
    interface
      subroutine in_c(kernel) bind(c, name="gpc_kernel_release")
        import
        type(c_ptr), value :: kernel
      end subroutine
    end interface
    call in_c(kernel%handle)
  end subroutine

  recursive function gpc_kernel_keep(kernel)
    type(gpc_kernel), intent(in) :: kernel
    integer(c_int32_t) :: gpc_kernel_keep
    interface
      function in_c(kernel) bind(c, name="gpc_kernel_keep")
        import
        type(c_ptr), value :: kernel
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_kernel_keep = in_c(kernel%handle)
  end function

  recursive function gpc_kernel_query(kernel, info)
    type(gpc_kernel), intent(in) :: kernel
    type(gpc_kernel_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_kernel_query
    interface
      function in_c(kernel, info) bind(c, name="gpc_kernel_query")
        import
        type(c_ptr), value :: kernel
        type(gpc_kernel_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_kernel_query = in_c(kernel%handle, info)
  end function

  recursive function gpc_kernel_query_param(kernel, index, info)
    type(gpc_kernel), intent(in) :: kernel
    integer(c_int32_t), value :: index
    type(gpc_param_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_kernel_query_param
    interface
      function in_c(kernel, index, info) bind(c, name="gpc_kernel_query_param")
        import
        type(c_ptr), value :: kernel
        integer(c_int32_t), value :: index
        type(gpc_param_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_kernel_query_param = in_c(kernel%handle, index, info)
  end function

  recursive function gpc_kernel_query_occupancy(kernel, group_size, local_bytes, info)
    type(gpc_kernel), intent(in) :: kernel
    integer(c_int32_t), value :: group_size
    integer(c_size_t), value :: local_bytes
    type(gpc_occupancy_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_kernel_query_occupancy
    interface
      function in_c(kernel, group_size, local_bytes, info) bind(c, &
          name="gpc_kernel_query_occupancy")
        import
        type(c_ptr), value :: kernel
        integer(c_int32_t), value :: group_size
        integer(c_size_t), value :: local_bytes
        type(gpc_occupancy_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_kernel_query_occupancy = in_c(kernel%handle, group_size, local_bytes, info)
  end function

  recursive function gpc_kernel_get_native(kernel, native)
    type(gpc_kernel), intent(in) :: kernel
    type(c_ptr), intent(out) :: native
    integer(c_int32_t) :: gpc_kernel_get_native
    interface
      function in_c(kernel, native) bind(c, name="gpc_kernel_get_native")
        import
        type(c_ptr), value :: kernel
        type(c_ptr), intent(out) :: native
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_kernel_get_native = in_c(kernel%handle, native)
  end function

  recursive function gpc_kernel_wrap(device, native, ownership, kernel)
    type(gpc_device), intent(in) :: device
    type(c_ptr), value :: native
    integer(c_int32_t), value :: ownership
    type(gpc_kernel), intent(out) :: kernel
    integer(c_int32_t) :: gpc_kernel_wrap
    interface
      function in_c(device, native, ownership, kernel) bind(c, name="gpc_kernel_wrap")
        import
        type(c_ptr), value :: device
        type(c_ptr), value :: native
        integer(c_int32_t), value :: ownership
        type(gpc_kernel), intent(out) :: kernel
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_kernel_wrap = in_c(device%handle, native, ownership, kernel)
  end function

  recursive function gpc_enqueue_launch(queue, kernel, range, args, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_kernel), intent(in) :: kernel
    type(gpc_range), intent(in), optional :: range
    type(gpc_arg), intent(in), target, optional :: args(:)
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_launch
    type(converted), target :: args_
    type(converted), target :: after_
    interface
      function in_c(queue, kernel, range, args, after, done) bind(c, name="gpc_enqueue_launch")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: kernel
        type(gpc_range), intent(in), optional :: range
        type(c_ptr), value :: args
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_launch = in_c(queue%handle, kernel%handle, range, c_args(args_, args), &
        c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_launches(queue, launches, count, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_launch), intent(in), optional :: launches
    integer(c_size_t), value :: count
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_launches
    type(converted), target :: after_
    interface
      function in_c(queue, launches, count, after, done) bind(c, name="gpc_enqueue_launches")
        import
        type(c_ptr), value :: queue
        type(gpc_launch), intent(in), optional :: launches
        integer(c_size_t), value :: count
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_launches = in_c(queue%handle, launches, count, c_events(after_, after), done)
  end function

  recursive function gpc_bundle_create(desc, targets, bundle, code, path, options)
    type(gpc_module_desc), intent(in), optional :: desc
    character(*), intent(in), target :: targets
    type(gpc_bundle), intent(out) :: bundle
    character(*), intent(in), target, optional :: code
    character(*), intent(in), target, optional :: path
    character(*), intent(in), target, optional :: options
    integer(c_int32_t) :: gpc_bundle_create
    type(gpc_module_desc) :: desc_
    type(converted), target :: targets_
    type(converted), target :: code_
    type(converted), target :: path_
    type(converted), target :: options_
    interface
      function in_c(desc, targets, bundle) bind(c, name="gpc_bundle_create")
        import
        type(gpc_module_desc), intent(in), optional :: desc
        type(c_ptr), value :: targets
        type(gpc_bundle), intent(out) :: bundle
        integer(c_int32_t) :: in_c
      end function
    end interface
    if (present(desc)) desc_ = desc
    if (present(code)) desc_%code = c_text(code_, code)
    if (present(path)) desc_%path = c_text(path_, path)
    if (present(options)) desc_%options = c_text(options_, options)
    gpc_bundle_create = in_c(desc_, c_text(targets_, targets), bundle)
  end function

  recursive function gpc_bundle_merge(inputs, count, bundle)
    type(gpc_bundle), intent(in) :: inputs(*)
    integer(c_size_t), value :: count
    type(gpc_bundle), intent(out) :: bundle
    integer(c_int32_t) :: gpc_bundle_merge
    interface
      function in_c(inputs, count, bundle) bind(c, name="gpc_bundle_merge")
        import
        type(gpc_bundle), intent(in) :: inputs(*)
        integer(c_size_t), value :: count
        type(gpc_bundle), intent(out) :: bundle
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_bundle_merge = in_c(inputs, count, bundle)
  end function

  recursive subroutine gpc_bundle_retain(bundle)
    type(gpc_bundle), intent(in) :: bundle
    interface
      subroutine in_c(bundle) bind(c, name="gpc_bundle_retain")
        import
        type(c_ptr), value :: bundle
      end subroutine
    end interface
    call in_c(bundle%handle)
  end subroutine

  recursive subroutine gpc_bundle_release(bundle)
    type(gpc_bundle), intent(in) :: bundle
    interface
      subroutine in_c(bundle) bind(c, name="gpc_bundle_release")
        import
        type(c_ptr), value :: bundle
      end subroutine
    end interface
    call in_c(bundle%handle)
  end subroutine

  recursive function gpc_bundle_query(bundle, info)
    type(gpc_bundle), intent(in) :: bundle
    type(gpc_bundle_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_bundle_query
    interface
      function in_c(bundle, info) bind(c, name="gpc_bundle_query")
        import
        type(c_ptr), value :: bundle
        type(gpc_bundle_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_bundle_query = in_c(bundle%handle, info)
  end function

  recursive function gpc_cache_query(info)
    type(gpc_cache_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_cache_query
    interface
      function in_c(info) bind(c, name="gpc_cache_query")
        import
        type(gpc_cache_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_cache_query = in_c(info)
  end function

  recursive function gpc_cache_clear()
    integer(c_int32_t) :: gpc_cache_clear
    interface
      function in_c() bind(c, name="gpc_cache_clear")
        import
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_cache_clear = in_c()
  end function

  recursive function gpc_alloc(device, kind, size, pointer)
    type(gpc_device), intent(in) :: device
    integer(c_int32_t), value :: kind
    integer(c_size_t), value :: size
    type(c_ptr), intent(out) :: pointer
    integer(c_int32_t) :: gpc_alloc
    interface
      function in_c(device, kind, size, pointer) bind(c, name="gpc_alloc")
        import
        type(c_ptr), value :: device
        integer(c_int32_t), value :: kind
        integer(c_size_t), value :: size
        type(c_ptr), intent(out) :: pointer
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_alloc = in_c(device%handle, kind, size, pointer)
  end function

  recursive function gpc_alloc_with(device, desc, pointer)
    type(gpc_device), intent(in) :: device
    type(gpc_alloc_desc), intent(in), optional :: desc
    type(c_ptr), intent(out) :: pointer
    integer(c_int32_t) :: gpc_alloc_with
    interface
      function in_c(device, desc, pointer) bind(c, name="gpc_alloc_with")
        import
        type(c_ptr), value :: device
        type(gpc_alloc_desc), intent(in), optional :: desc
        type(c_ptr), intent(out) :: pointer
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_alloc_with = in_c(device%handle, desc, pointer)
  end function

  recursive function gpc_alloc_pitched(device, desc, rows, pointer, pitch)
    type(gpc_device), intent(in) :: device
    type(gpc_alloc_desc), intent(in), optional :: desc
    integer(c_size_t), value :: rows
    type(c_ptr), intent(out) :: pointer
    integer(c_size_t), intent(out) :: pitch
    integer(c_int32_t) :: gpc_alloc_pitched
    interface
      function in_c(device, desc, rows, pointer, pitch) bind(c, name="gpc_alloc_pitched")
        import
        type(c_ptr), value :: device
        type(gpc_alloc_desc), intent(in), optional :: desc
        integer(c_size_t), value :: rows
        type(c_ptr), intent(out) :: pointer
        integer(c_size_t), intent(out) :: pitch
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_alloc_pitched = in_c(device%handle, desc, rows, pointer, pitch)
  end function

  recursive function gpc_free(context, pointer)
    type(gpc_context), intent(in) :: context
    type(c_ptr), value :: pointer
    integer(c_int32_t) :: gpc_free
    interface
      function in_c(context, pointer) bind(c, name="gpc_free")
        import
        type(c_ptr), value :: context
        type(c_ptr), value :: pointer
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_free = in_c(context%handle, pointer)
  end function

  recursive function gpc_enqueue_alloc(queue, desc, pointer, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_alloc_desc), intent(in), optional :: desc
    type(c_ptr), intent(out) :: pointer
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_alloc
    type(converted), target :: after_
    interface
      function in_c(queue, desc, pointer, after, done) bind(c, name="gpc_enqueue_alloc")
        import
        type(c_ptr), value :: queue
        type(gpc_alloc_desc), intent(in), optional :: desc
        type(c_ptr), intent(out) :: pointer
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_alloc = in_c(queue%handle, desc, pointer, c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_free(queue, pointer, after, done)
    type(gpc_queue), intent(in) :: queue
    type(c_ptr), value :: pointer
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_free
    type(converted), target :: after_
    interface
      function in_c(queue, pointer, after, done) bind(c, name="gpc_enqueue_free")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: pointer
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_free = in_c(queue%handle, pointer, c_events(after_, after), done)
  end function

  recursive function gpc_pointer_query(context, pointer, info)
    type(gpc_context), intent(in) :: context
    type(c_ptr), value :: pointer
    type(gpc_pointer_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_pointer_query
    interface
      function in_c(context, pointer, info) bind(c, name="gpc_pointer_query")
        import
        type(c_ptr), value :: context
        type(c_ptr), value :: pointer
        type(gpc_pointer_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_pointer_query = in_c(context%handle, pointer, info)
  end function

  recursive function gpc_pool_query(device, kind, info)
    type(gpc_device), intent(in) :: device
    integer(c_int32_t), value :: kind
    type(gpc_pool_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_pool_query
    interface
      function in_c(device, kind, info) bind(c, name="gpc_pool_query")
        import
        type(c_ptr), value :: device
        integer(c_int32_t), value :: kind
        type(gpc_pool_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_pool_query = in_c(device%handle, kind, info)
  end function

  recursive function gpc_pool_trim(device, kind, keep)
    type(gpc_device), intent(in) :: device
    integer(c_int32_t), value :: kind
    integer(c_size_t), value :: keep
    integer(c_int32_t) :: gpc_pool_trim
    interface
      function in_c(device, kind, keep) bind(c, name="gpc_pool_trim")
        import
        type(c_ptr), value :: device
        integer(c_int32_t), value :: kind
        integer(c_size_t), value :: keep
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_pool_trim = in_c(device%handle, kind, keep)
  end function

  recursive function gpc_pool_set_cache_limit(device, kind, bytes)
    type(gpc_device), intent(in) :: device
    integer(c_int32_t), value :: kind
    integer(c_size_t), value :: bytes
    integer(c_int32_t) :: gpc_pool_set_cache_limit
    interface
      function in_c(device, kind, bytes) bind(c, name="gpc_pool_set_cache_limit")
        import
        type(c_ptr), value :: device
        integer(c_int32_t), value :: kind
        integer(c_size_t), value :: bytes
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_pool_set_cache_limit = in_c(device%handle, kind, bytes)
  end function

  recursive function gpc_memory_register(device, pointer, size)
    type(gpc_device), intent(in) :: device
    type(c_ptr), value :: pointer
    integer(c_size_t), value :: size
    integer(c_int32_t) :: gpc_memory_register
    interface
      function in_c(device, pointer, size) bind(c, name="gpc_memory_register")
        import
        type(c_ptr), value :: device
        type(c_ptr), value :: pointer
        integer(c_size_t), value :: size
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_memory_register = in_c(device%handle, pointer, size)
  end function

  recursive function gpc_memory_unregister(context, pointer)
    type(gpc_context), intent(in) :: context
    type(c_ptr), value :: pointer
    integer(c_int32_t) :: gpc_memory_unregister
    interface
      function in_c(context, pointer) bind(c, name="gpc_memory_unregister")
        import
        type(c_ptr), value :: context
        type(c_ptr), value :: pointer
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_memory_unregister = in_c(context%handle, pointer)
  end function

  recursive function gpc_memory_advise(device, pointer, size, advice)
    type(gpc_device), intent(in) :: device
    type(c_ptr), value :: pointer
    integer(c_size_t), value :: size
    integer(c_int32_t), value :: advice
    integer(c_int32_t) :: gpc_memory_advise
    interface
      function in_c(device, pointer, size, advice) bind(c, name="gpc_memory_advise")
        import
        type(c_ptr), value :: device
        type(c_ptr), value :: pointer
        integer(c_size_t), value :: size
        integer(c_int32_t), value :: advice
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_memory_advise = in_c(device%handle, pointer, size, advice)
  end function

  recursive function gpc_enqueue_prefetch(queue, pointer, size, where, after, done)
    type(gpc_queue), intent(in) :: queue
    type(c_ptr), value :: pointer
    integer(c_size_t), value :: size
    integer(c_int32_t), value :: where
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_prefetch
    type(converted), target :: after_
    interface
      function in_c(queue, pointer, size, where, after, done) bind(c, name="gpc_enqueue_prefetch")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: pointer
        integer(c_size_t), value :: size
        integer(c_int32_t), value :: where
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_prefetch = in_c(queue%handle, pointer, size, where, c_events(after_, after), done)
  end function

  recursive function gpc_memory_export(context, pointer, token)
    type(gpc_context), intent(in) :: context
    type(c_ptr), value :: pointer
    type(gpc_memory_token), intent(out) :: token
    integer(c_int32_t) :: gpc_memory_export
    interface
      function in_c(context, pointer, token) bind(c, name="gpc_memory_export")
        import
        type(c_ptr), value :: context
        type(c_ptr), value :: pointer
        type(gpc_memory_token), intent(out) :: token
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_memory_export = in_c(context%handle, pointer, token)
  end function

  recursive function gpc_memory_import(device, token, pointer)
    type(gpc_device), intent(in) :: device
    type(gpc_memory_token), intent(in), optional :: token
    type(c_ptr), intent(out) :: pointer
    integer(c_int32_t) :: gpc_memory_import
    interface
      function in_c(device, token, pointer) bind(c, name="gpc_memory_import")
        import
        type(c_ptr), value :: device
        type(gpc_memory_token), intent(in), optional :: token
        type(c_ptr), intent(out) :: pointer
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_memory_import = in_c(device%handle, token, pointer)
  end function

  recursive function gpc_enqueue_copy(queue, to, from, bytes, after, done)
    type(gpc_queue), intent(in) :: queue
    type(c_ptr), value :: to
    type(c_ptr), value :: from
    integer(c_size_t), value :: bytes
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_copy
    type(converted), target :: after_
    interface
      function in_c(queue, to, from, bytes, after, done) bind(c, name="gpc_enqueue_copy")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        type(c_ptr), value :: from
        integer(c_size_t), value :: bytes
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_copy = in_c(queue%handle, to, from, bytes, c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_fill(queue, to, pattern, pattern_size, bytes, after, done)
    type(gpc_queue), intent(in) :: queue
    type(c_ptr), value :: to
    type(c_ptr), value :: pattern
    integer(c_size_t), value :: pattern_size
    integer(c_size_t), value :: bytes
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_fill
    type(converted), target :: after_
    interface
      function in_c(queue, to, pattern, pattern_size, bytes, after, done) bind(c, &
          name="gpc_enqueue_fill")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        type(c_ptr), value :: pattern
        integer(c_size_t), value :: pattern_size
        integer(c_size_t), value :: bytes
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_fill = in_c(queue%handle, to, pattern, pattern_size, bytes, c_events(after_, &
        after), done)
  end function

  recursive function gpc_enqueue_copy_rect(queue, to, from, extent, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_pitched), intent(in), optional :: to
    type(gpc_pitched), intent(in), optional :: from
    type(gpc_extent), intent(in), optional :: extent
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_copy_rect
    type(converted), target :: after_
    interface
      function in_c(queue, to, from, extent, after, done) bind(c, name="gpc_enqueue_copy_rect")
        import
        type(c_ptr), value :: queue
        type(gpc_pitched), intent(in), optional :: to
        type(gpc_pitched), intent(in), optional :: from
        type(gpc_extent), intent(in), optional :: extent
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_copy_rect = in_c(queue%handle, to, from, extent, c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_fill_rect(queue, to, pattern, pattern_size, extent, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_pitched), intent(in), optional :: to
    type(c_ptr), value :: pattern
    integer(c_size_t), value :: pattern_size
    type(gpc_extent), intent(in), optional :: extent
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_fill_rect
    type(converted), target :: after_
    interface
      function in_c(queue, to, pattern, pattern_size, extent, after, done) bind(c, &
          name="gpc_enqueue_fill_rect")
        import
        type(c_ptr), value :: queue
        type(gpc_pitched), intent(in), optional :: to
        type(c_ptr), value :: pattern
        integer(c_size_t), value :: pattern_size
        type(gpc_extent), intent(in), optional :: extent
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_fill_rect = in_c(queue%handle, to, pattern, pattern_size, extent, c_events(after_, &
        after), done)
  end function

  recursive function gpc_buffer_create(context, desc, buffer)
    type(gpc_context), intent(in) :: context
    type(gpc_buffer_desc), intent(in), optional :: desc
    type(gpc_buffer), intent(out) :: buffer
    integer(c_int32_t) :: gpc_buffer_create
    interface
      function in_c(context, desc, buffer) bind(c, name="gpc_buffer_create")
        import
        type(c_ptr), value :: context
        type(gpc_buffer_desc), intent(in), optional :: desc
        type(gpc_buffer), intent(out) :: buffer
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_buffer_create = in_c(context%handle, desc, buffer)
  end function

  recursive function gpc_buffer_create_sub(parent, offset, size, access, buffer)
    type(gpc_buffer), intent(in) :: parent
    integer(c_size_t), value :: offset
    integer(c_size_t), value :: size
    integer(c_int32_t), value :: access
    type(gpc_buffer), intent(out) :: buffer
    integer(c_int32_t) :: gpc_buffer_create_sub
    interface
      function in_c(parent, offset, size, access, buffer) bind(c, name="gpc_buffer_create_sub")
        import
        type(c_ptr), value :: parent
        integer(c_size_t), value :: offset
        integer(c_size_t), value :: size
        integer(c_int32_t), value :: access
        type(gpc_buffer), intent(out) :: buffer
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_buffer_create_sub = in_c(parent%handle, offset, size, access, buffer)
  end function

  recursive subroutine gpc_buffer_retain(buffer)
    type(gpc_buffer), intent(in) :: buffer
    interface
      subroutine in_c(buffer) bind(c, name="gpc_buffer_retain")
        import
        type(c_ptr), value :: buffer
      end subroutine
    end interface
    call in_c(buffer%handle)
  end subroutine

  recursive subroutine gpc_buffer_release(buffer)
    type(gpc_buffer), intent(in) :: buffer
    interface
      subroutine in_c(buffer) bind(c, name="gpc_buffer_release")
        import
        type(c_ptr), value :: buffer
      end subroutine
    end interface
    call in_c(buffer%handle)
  end subroutine

  recursive function gpc_buffer_query(buffer, info)
    type(gpc_buffer), intent(in) :: buffer
    type(gpc_buffer_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_buffer_query
    interface
      function in_c(buffer, info) bind(c, name="gpc_buffer_query")
        import
        type(c_ptr), value :: buffer
        type(gpc_buffer_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_buffer_query = in_c(buffer%handle, info)
  end function

  recursive function gpc_buffer_get_native(buffer, device, pointer)
    type(gpc_buffer), intent(in) :: buffer
    type(gpc_device), intent(in) :: device
    type(c_ptr), intent(out) :: pointer
    integer(c_int32_t) :: gpc_buffer_get_native
    interface
      function in_c(buffer, device, pointer) bind(c, name="gpc_buffer_get_native")
        import
        type(c_ptr), value :: buffer
        type(c_ptr), value :: device
        type(c_ptr), intent(out) :: pointer
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_buffer_get_native = in_c(buffer%handle, device%handle, pointer)
  end function

  recursive function gpc_buffer_wrap(device, pointer, size, ownership, buffer)
    type(gpc_device), intent(in) :: device
    type(c_ptr), value :: pointer
    integer(c_size_t), value :: size
    integer(c_int32_t), value :: ownership
    type(gpc_buffer), intent(out) :: buffer
    integer(c_int32_t) :: gpc_buffer_wrap
    interface
      function in_c(device, pointer, size, ownership, buffer) bind(c, name="gpc_buffer_wrap")
        import
        type(c_ptr), value :: device
        type(c_ptr), value :: pointer
        integer(c_size_t), value :: size
        integer(c_int32_t), value :: ownership
        type(gpc_buffer), intent(out) :: buffer
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_buffer_wrap = in_c(device%handle, pointer, size, ownership, buffer)
  end function

  recursive function gpc_enqueue_buffer_read(queue, to, from, offset, bytes, after, done)
    type(gpc_queue), intent(in) :: queue
    type(c_ptr), value :: to
    type(gpc_buffer), intent(in) :: from
    integer(c_size_t), value :: offset
    integer(c_size_t), value :: bytes
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_buffer_read
    type(converted), target :: after_
    interface
      function in_c(queue, to, from, offset, bytes, after, done) bind(c, &
          name="gpc_enqueue_buffer_read")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        type(c_ptr), value :: from
        integer(c_size_t), value :: offset
        integer(c_size_t), value :: bytes
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_buffer_read = in_c(queue%handle, to, from%handle, offset, bytes, c_events(after_, &
        after), done)
  end function

  recursive function gpc_enqueue_buffer_write(queue, to, offset, from, bytes, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_buffer), intent(in) :: to
    integer(c_size_t), value :: offset
    type(c_ptr), value :: from
    integer(c_size_t), value :: bytes
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_buffer_write
    type(converted), target :: after_
    interface
      function in_c(queue, to, offset, from, bytes, after, done) bind(c, &
          name="gpc_enqueue_buffer_write")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        integer(c_size_t), value :: offset
        type(c_ptr), value :: from
        integer(c_size_t), value :: bytes
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_buffer_write = in_c(queue%handle, to%handle, offset, from, bytes, c_events(after_, &
        after), done)
  end function

  recursive function gpc_enqueue_buffer_copy(queue, to, to_offset, from, from_offset, bytes, &
      after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_buffer), intent(in) :: to
    integer(c_size_t), value :: to_offset
    type(gpc_buffer), intent(in) :: from
    integer(c_size_t), value :: from_offset
    integer(c_size_t), value :: bytes
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_buffer_copy
    type(converted), target :: after_
    interface
      function in_c(queue, to, to_offset, from, from_offset, bytes, after, done) bind(c, &
          name="gpc_enqueue_buffer_copy")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        integer(c_size_t), value :: to_offset
        type(c_ptr), value :: from
        integer(c_size_t), value :: from_offset
        integer(c_size_t), value :: bytes
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_buffer_copy = in_c(queue%handle, to%handle, to_offset, from%handle, from_offset, &
        bytes, c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_buffer_fill(queue, to, offset, pattern, pattern_size, bytes, &
      after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_buffer), intent(in) :: to
    integer(c_size_t), value :: offset
    type(c_ptr), value :: pattern
    integer(c_size_t), value :: pattern_size
    integer(c_size_t), value :: bytes
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_buffer_fill
    type(converted), target :: after_
    interface
      function in_c(queue, to, offset, pattern, pattern_size, bytes, after, done) bind(c, &
          name="gpc_enqueue_buffer_fill")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        integer(c_size_t), value :: offset
        type(c_ptr), value :: pattern
        integer(c_size_t), value :: pattern_size
        integer(c_size_t), value :: bytes
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_buffer_fill = in_c(queue%handle, to%handle, offset, pattern, pattern_size, bytes, &
        c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_buffer_map(queue, buffer, offset, bytes, access, pointer, after, &
      done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_buffer), intent(in) :: buffer
    integer(c_size_t), value :: offset
    integer(c_size_t), value :: bytes
    integer(c_int32_t), value :: access
    type(c_ptr), intent(out) :: pointer
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_buffer_map
    type(converted), target :: after_
    interface
      function in_c(queue, buffer, offset, bytes, access, pointer, after, done) bind(c, &
          name="gpc_enqueue_buffer_map")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: buffer
        integer(c_size_t), value :: offset
        integer(c_size_t), value :: bytes
        integer(c_int32_t), value :: access
        type(c_ptr), intent(out) :: pointer
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_buffer_map = in_c(queue%handle, buffer%handle, offset, bytes, access, pointer, &
        c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_buffer_unmap(queue, buffer, pointer, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_buffer), intent(in) :: buffer
    type(c_ptr), value :: pointer
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_buffer_unmap
    type(converted), target :: after_
    interface
      function in_c(queue, buffer, pointer, after, done) bind(c, name="gpc_enqueue_buffer_unmap")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: buffer
        type(c_ptr), value :: pointer
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_buffer_unmap = in_c(queue%handle, buffer%handle, pointer, c_events(after_, after), &
        done)
  end function

  recursive function gpc_image_create(device, desc, image)
    type(gpc_device), intent(in) :: device
    type(gpc_image_desc), intent(in), optional :: desc
    type(gpc_image), intent(out) :: image
    integer(c_int32_t) :: gpc_image_create
    interface
      function in_c(device, desc, image) bind(c, name="gpc_image_create")
        import
        type(c_ptr), value :: device
        type(gpc_image_desc), intent(in), optional :: desc
        type(gpc_image), intent(out) :: image
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_image_create = in_c(device%handle, desc, image)
  end function

  recursive subroutine gpc_image_retain(image)
    type(gpc_image), intent(in) :: image
    interface
      subroutine in_c(image) bind(c, name="gpc_image_retain")
        import
        type(c_ptr), value :: image
      end subroutine
    end interface
    call in_c(image%handle)
  end subroutine

  recursive subroutine gpc_image_release(image)
    type(gpc_image), intent(in) :: image
    interface
      subroutine in_c(image) bind(c, name="gpc_image_release")
        import
        type(c_ptr), value :: image
      end subroutine
    end interface
    call in_c(image%handle)
  end subroutine

  recursive function gpc_image_query(image, info)
    type(gpc_image), intent(in) :: image
    type(gpc_image_info), intent(inout) :: info
    integer(c_int32_t) :: gpc_image_query
    interface
      function in_c(image, info) bind(c, name="gpc_image_query")
        import
        type(c_ptr), value :: image
        type(gpc_image_info), intent(inout) :: info
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_image_query = in_c(image%handle, info)
  end function

  recursive function gpc_image_get_native(image, native)
    type(gpc_image), intent(in) :: image
    type(c_ptr), intent(out) :: native
    integer(c_int32_t) :: gpc_image_get_native
    interface
      function in_c(image, native) bind(c, name="gpc_image_get_native")
        import
        type(c_ptr), value :: image
        type(c_ptr), intent(out) :: native
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_image_get_native = in_c(image%handle, native)
  end function

  recursive function gpc_image_wrap(device, native, ownership, desc, image)
    type(gpc_device), intent(in) :: device
    type(c_ptr), value :: native
    integer(c_int32_t), value :: ownership
    type(gpc_image_desc), intent(in), optional :: desc
    type(gpc_image), intent(out) :: image
    integer(c_int32_t) :: gpc_image_wrap
    interface
      function in_c(device, native, ownership, desc, image) bind(c, name="gpc_image_wrap")
        import
        type(c_ptr), value :: device
        type(c_ptr), value :: native
        integer(c_int32_t), value :: ownership
        type(gpc_image_desc), intent(in), optional :: desc
        type(gpc_image), intent(out) :: image
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_image_wrap = in_c(device%handle, native, ownership, desc, image)
  end function

  recursive function gpc_enqueue_image_read(queue, to, from, origin, extent, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_pitched), intent(in), optional :: to
    type(gpc_image), intent(in) :: from
    type(gpc_position), intent(in), optional :: origin
    type(gpc_extent), intent(in), optional :: extent
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_image_read
    type(converted), target :: after_
    interface
      function in_c(queue, to, from, origin, extent, after, done) bind(c, &
          name="gpc_enqueue_image_read")
        import
        type(c_ptr), value :: queue
        type(gpc_pitched), intent(in), optional :: to
        type(c_ptr), value :: from
        type(gpc_position), intent(in), optional :: origin
        type(gpc_extent), intent(in), optional :: extent
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_image_read = in_c(queue%handle, to, from%handle, origin, extent, c_events(after_, &
        after), done)
  end function

  recursive function gpc_enqueue_image_write(queue, to, origin, from, extent, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_image), intent(in) :: to
    type(gpc_position), intent(in), optional :: origin
    type(gpc_pitched), intent(in), optional :: from
    type(gpc_extent), intent(in), optional :: extent
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_image_write
    type(converted), target :: after_
    interface
      function in_c(queue, to, origin, from, extent, after, done) bind(c, &
          name="gpc_enqueue_image_write")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        type(gpc_position), intent(in), optional :: origin
        type(gpc_pitched), intent(in), optional :: from
        type(gpc_extent), intent(in), optional :: extent
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_image_write = in_c(queue%handle, to%handle, origin, from, extent, c_events(after_, &
        after), done)
  end function

  recursive function gpc_enqueue_image_copy(queue, to, to_origin, from, from_origin, extent, &
      after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_image), intent(in) :: to
    type(gpc_position), intent(in), optional :: to_origin
    type(gpc_image), intent(in) :: from
    type(gpc_position), intent(in), optional :: from_origin
    type(gpc_extent), intent(in), optional :: extent
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_image_copy
    type(converted), target :: after_
    interface
      function in_c(queue, to, to_origin, from, from_origin, extent, after, done) bind(c, &
          name="gpc_enqueue_image_copy")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        type(gpc_position), intent(in), optional :: to_origin
        type(c_ptr), value :: from
        type(gpc_position), intent(in), optional :: from_origin
        type(gpc_extent), intent(in), optional :: extent
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_image_copy = in_c(queue%handle, to%handle, to_origin, from%handle, from_origin, &
        extent, c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_image_fill(queue, to, origin, color, extent, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_image), intent(in) :: to
    type(gpc_position), intent(in), optional :: origin
    type(gpc_color), intent(in), optional :: color
    type(gpc_extent), intent(in), optional :: extent
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_image_fill
    type(converted), target :: after_
    interface
      function in_c(queue, to, origin, color, extent, after, done) bind(c, &
          name="gpc_enqueue_image_fill")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        type(gpc_position), intent(in), optional :: origin
        type(gpc_color), intent(in), optional :: color
        type(gpc_extent), intent(in), optional :: extent
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_image_fill = in_c(queue%handle, to%handle, origin, color, extent, c_events(after_, &
        after), done)
  end function

  recursive function gpc_sampler_create(device, desc, sampler)
    type(gpc_device), intent(in) :: device
    type(gpc_sampler_desc), intent(in), optional :: desc
    type(gpc_sampler), intent(out) :: sampler
    integer(c_int32_t) :: gpc_sampler_create
    interface
      function in_c(device, desc, sampler) bind(c, name="gpc_sampler_create")
        import
        type(c_ptr), value :: device
        type(gpc_sampler_desc), intent(in), optional :: desc
        type(gpc_sampler), intent(out) :: sampler
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_sampler_create = in_c(device%handle, desc, sampler)
  end function

  recursive subroutine gpc_sampler_retain(sampler)
    type(gpc_sampler), intent(in) :: sampler
    interface
      subroutine in_c(sampler) bind(c, name="gpc_sampler_retain")
        import
        type(c_ptr), value :: sampler
      end subroutine
    end interface
    call in_c(sampler%handle)
  end subroutine

  recursive subroutine gpc_sampler_release(sampler)
    type(gpc_sampler), intent(in) :: sampler
    interface
      subroutine in_c(sampler) bind(c, name="gpc_sampler_release")
        import
        type(c_ptr), value :: sampler
      end subroutine
    end interface
    call in_c(sampler%handle)
  end subroutine

  recursive function gpc_graph_create(context, graph)
    type(gpc_context), intent(in) :: context
    type(gpc_graph), intent(out) :: graph
    integer(c_int32_t) :: gpc_graph_create
    interface
      function in_c(context, graph) bind(c, name="gpc_graph_create")
        import
        type(c_ptr), value :: context
        type(gpc_graph), intent(out) :: graph
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_graph_create = in_c(context%handle, graph)
  end function

  recursive subroutine gpc_graph_retain(graph)
    type(gpc_graph), intent(in) :: graph
    interface
      subroutine in_c(graph) bind(c, name="gpc_graph_retain")
        import
        type(c_ptr), value :: graph
      end subroutine
    end interface
    call in_c(graph%handle)
  end subroutine

  recursive subroutine gpc_graph_release(graph)
    type(gpc_graph), intent(in) :: graph
    interface
      subroutine in_c(graph) bind(c, name="gpc_graph_release")
        import
        type(c_ptr), value :: graph
      end subroutine
    end interface
    call in_c(graph%handle)
  end subroutine

  recursive function gpc_graph_record(graph, queue)
    type(gpc_graph), intent(in) :: graph
    type(gpc_queue), intent(in) :: queue
    integer(c_int32_t) :: gpc_graph_record
    interface
      function in_c(graph, queue) bind(c, name="gpc_graph_record")
        import
        type(c_ptr), value :: graph
        type(c_ptr), value :: queue
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_graph_record = in_c(graph%handle, queue%handle)
  end function

  recursive function gpc_graph_finalize(graph)
    type(gpc_graph), intent(in) :: graph
    integer(c_int32_t) :: gpc_graph_finalize
    interface
      function in_c(graph) bind(c, name="gpc_graph_finalize")
        import
        type(c_ptr), value :: graph
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_graph_finalize = in_c(graph%handle)
  end function

  recursive function gpc_enqueue_graph(queue, graph, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_graph), intent(in) :: graph
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_graph
    type(converted), target :: after_
    interface
      function in_c(queue, graph, after, done) bind(c, name="gpc_enqueue_graph")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: graph
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_graph = in_c(queue%handle, graph%handle, c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_graph_loop(queue, graph, word, max_turns, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_graph), intent(in) :: graph
    type(c_ptr), value :: word
    integer(c_int64_t), value :: max_turns
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_graph_loop
    type(converted), target :: after_
    interface
      function in_c(queue, graph, word, max_turns, after, done) bind(c, &
          name="gpc_enqueue_graph_loop")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: graph
        type(c_ptr), value :: word
        integer(c_int64_t), value :: max_turns
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_graph_loop = in_c(queue%handle, graph%handle, word, max_turns, c_events(after_, &
        after), done)
  end function

  recursive function gpc_graph_update_launch(graph, recorded, range, args)
    type(gpc_graph), intent(in) :: graph
    type(gpc_event), intent(in) :: recorded
    type(gpc_range), intent(in), optional :: range
    type(gpc_arg), intent(in), target, optional :: args(:)
    integer(c_int32_t) :: gpc_graph_update_launch
    type(converted), target :: args_
    interface
      function in_c(graph, recorded, range, args) bind(c, name="gpc_graph_update_launch")
        import
        type(c_ptr), value :: graph
        type(c_ptr), value :: recorded
        type(gpc_range), intent(in), optional :: range
        type(c_ptr), value :: args
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_graph_update_launch = in_c(graph%handle, recorded%handle, range, c_args(args_, args))
  end function

  recursive function gpc_graph_write_dot(graph, path)
    type(gpc_graph), intent(in) :: graph
    character(*), intent(in), target :: path
    integer(c_int32_t) :: gpc_graph_write_dot
    type(converted), target :: path_
    interface
      function in_c(graph, path) bind(c, name="gpc_graph_write_dot")
        import
        type(c_ptr), value :: graph
        type(c_ptr), value :: path
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_graph_write_dot = in_c(graph%handle, c_text(path_, path))
  end function

  recursive function gpc_enqueue_reduce(queue, to, from, count, desc, after, done, combine, &
      identity, position, source, transform, params, args)
    type(gpc_queue), intent(in) :: queue
    type(gpc_array), intent(in), target, optional :: to
    type(gpc_array), intent(in), target, optional :: from
    integer(c_int64_t), value :: count
    type(gpc_reduce_desc), intent(in), optional :: desc
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    character(*), intent(in), target, optional :: combine
    character(*), intent(in), target, optional :: identity
    type(gpc_array), intent(in), target, optional :: position
    character(*), intent(in), target, optional :: source
    character(*), intent(in), target, optional :: transform
    character(*), intent(in), target, optional :: params
    type(gpc_arg), intent(in), target, optional :: args(:)
    integer(c_int32_t) :: gpc_enqueue_reduce
    type(converted), target :: to_
    type(converted), target :: from_
    type(gpc_reduce_desc) :: desc_
    type(converted), target :: after_
    type(converted), target :: combine_
    type(converted), target :: identity_
    type(converted), target :: position_
    type(converted), target :: source_
    type(converted), target :: transform_
    type(converted), target :: params_
    type(converted), target :: args_
    interface
      function in_c(queue, to, from, count, desc, after, done) bind(c, name="gpc_enqueue_reduce")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        type(c_ptr), value :: from
        integer(c_int64_t), value :: count
        type(gpc_reduce_desc), intent(in), optional :: desc
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    if (present(desc)) desc_ = desc
    if (present(combine)) desc_%combine = c_text(combine_, combine)
    if (present(identity)) desc_%identity = c_text(identity_, identity)
    if (present(position)) desc_%position = c_array(position_, position)
    if (present(source)) desc_%source = c_text(source_, source)
    if (present(transform)) desc_%transform = c_text(transform_, transform)
    if (present(params)) desc_%params = c_text(params_, params)
    if (present(args)) desc_%args = c_args(args_, args)
    gpc_enqueue_reduce = in_c(queue%handle, c_array(to_, to), c_array(from_, from), count, desc_, &
        c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_scan(queue, to, from, count, desc, after, done, combine, &
      identity, position, source, transform, params, args)
    type(gpc_queue), intent(in) :: queue
    type(gpc_array), intent(in), target, optional :: to
    type(gpc_array), intent(in), target, optional :: from
    integer(c_int64_t), value :: count
    type(gpc_reduce_desc), intent(in), optional :: desc
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    character(*), intent(in), target, optional :: combine
    character(*), intent(in), target, optional :: identity
    type(gpc_array), intent(in), target, optional :: position
    character(*), intent(in), target, optional :: source
    character(*), intent(in), target, optional :: transform
    character(*), intent(in), target, optional :: params
    type(gpc_arg), intent(in), target, optional :: args(:)
    integer(c_int32_t) :: gpc_enqueue_scan
    type(converted), target :: to_
    type(converted), target :: from_
    type(gpc_reduce_desc) :: desc_
    type(converted), target :: after_
    type(converted), target :: combine_
    type(converted), target :: identity_
    type(converted), target :: position_
    type(converted), target :: source_
    type(converted), target :: transform_
    type(converted), target :: params_
    type(converted), target :: args_
    interface
      function in_c(queue, to, from, count, desc, after, done) bind(c, name="gpc_enqueue_scan")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        type(c_ptr), value :: from
        integer(c_int64_t), value :: count
        type(gpc_reduce_desc), intent(in), optional :: desc
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    if (present(desc)) desc_ = desc
    if (present(combine)) desc_%combine = c_text(combine_, combine)
    if (present(identity)) desc_%identity = c_text(identity_, identity)
    if (present(position)) desc_%position = c_array(position_, position)
    if (present(source)) desc_%source = c_text(source_, source)
    if (present(transform)) desc_%transform = c_text(transform_, transform)
    if (present(params)) desc_%params = c_text(params_, params)
    if (present(args)) desc_%args = c_args(args_, args)
    gpc_enqueue_scan = in_c(queue%handle, c_array(to_, to), c_array(from_, from), count, desc_, &
        c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_sort(queue, to, from, count, desc, after, done, values_to, &
      values_from, source)
    type(gpc_queue), intent(in) :: queue
    type(gpc_array), intent(in), target, optional :: to
    type(gpc_array), intent(in), target, optional :: from
    integer(c_int64_t), value :: count
    type(gpc_sort_desc), intent(in), optional :: desc
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    type(gpc_array), intent(in), target, optional :: values_to
    type(gpc_array), intent(in), target, optional :: values_from
    character(*), intent(in), target, optional :: source
    integer(c_int32_t) :: gpc_enqueue_sort
    type(converted), target :: to_
    type(converted), target :: from_
    type(gpc_sort_desc) :: desc_
    type(converted), target :: after_
    type(converted), target :: values_to_
    type(converted), target :: values_from_
    type(converted), target :: source_
    interface
      function in_c(queue, to, from, count, desc, after, done) bind(c, name="gpc_enqueue_sort")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        type(c_ptr), value :: from
        integer(c_int64_t), value :: count
        type(gpc_sort_desc), intent(in), optional :: desc
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    if (present(desc)) desc_ = desc
    if (present(values_to)) desc_%values_to = c_array(values_to_, values_to)
    if (present(values_from)) desc_%values_from = c_array(values_from_, values_from)
    if (present(source)) desc_%source = c_text(source_, source)
    gpc_enqueue_sort = in_c(queue%handle, c_array(to_, to), c_array(from_, from), count, desc_, &
        c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_select(queue, to, kept, from, count, desc, after, done, keep, &
      predicate, source, transform, params, args)
    type(gpc_queue), intent(in) :: queue
    type(gpc_array), intent(in), target, optional :: to
    type(gpc_array), intent(in), target, optional :: kept
    type(gpc_array), intent(in), target, optional :: from
    integer(c_int64_t), value :: count
    type(gpc_select_desc), intent(in), optional :: desc
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    type(gpc_array), intent(in), target, optional :: keep
    character(*), intent(in), target, optional :: predicate
    character(*), intent(in), target, optional :: source
    character(*), intent(in), target, optional :: transform
    character(*), intent(in), target, optional :: params
    type(gpc_arg), intent(in), target, optional :: args(:)
    integer(c_int32_t) :: gpc_enqueue_select
    type(converted), target :: to_
    type(converted), target :: kept_
    type(converted), target :: from_
    type(gpc_select_desc) :: desc_
    type(converted), target :: after_
    type(converted), target :: keep_
    type(converted), target :: predicate_
    type(converted), target :: source_
    type(converted), target :: transform_
    type(converted), target :: params_
    type(converted), target :: args_
    interface
      function in_c(queue, to, kept, from, count, desc, after, done) bind(c, &
          name="gpc_enqueue_select")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        type(c_ptr), value :: kept
        type(c_ptr), value :: from
        integer(c_int64_t), value :: count
        type(gpc_select_desc), intent(in), optional :: desc
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    if (present(desc)) desc_ = desc
    if (present(keep)) desc_%keep = c_array(keep_, keep)
    if (present(predicate)) desc_%predicate = c_text(predicate_, predicate)
    if (present(source)) desc_%source = c_text(source_, source)
    if (present(transform)) desc_%transform = c_text(transform_, transform)
    if (present(params)) desc_%params = c_text(params_, params)
    if (present(args)) desc_%args = c_args(args_, args)
    gpc_enqueue_select = in_c(queue%handle, c_array(to_, to), c_array(kept_, kept), c_array(from_, &
        from), count, desc_, c_events(after_, after), done)
  end function

  recursive function gpc_enqueue_histogram(queue, to, bins, from, count, desc, after, done, &
      source, transform, params, args)
    type(gpc_queue), intent(in) :: queue
    type(gpc_array), intent(in), target, optional :: to
    integer(c_int64_t), value :: bins
    type(gpc_array), intent(in), target, optional :: from
    integer(c_int64_t), value :: count
    type(gpc_histogram_desc), intent(in), optional :: desc
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    character(*), intent(in), target, optional :: source
    character(*), intent(in), target, optional :: transform
    character(*), intent(in), target, optional :: params
    type(gpc_arg), intent(in), target, optional :: args(:)
    integer(c_int32_t) :: gpc_enqueue_histogram
    type(converted), target :: to_
    type(converted), target :: from_
    type(gpc_histogram_desc) :: desc_
    type(converted), target :: after_
    type(converted), target :: source_
    type(converted), target :: transform_
    type(converted), target :: params_
    type(converted), target :: args_
    interface
      function in_c(queue, to, bins, from, count, desc, after, done) bind(c, &
          name="gpc_enqueue_histogram")
        import
        type(c_ptr), value :: queue
        type(c_ptr), value :: to
        integer(c_int64_t), value :: bins
        type(c_ptr), value :: from
        integer(c_int64_t), value :: count
        type(gpc_histogram_desc), intent(in), optional :: desc
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    if (present(desc)) desc_ = desc
    if (present(source)) desc_%source = c_text(source_, source)
    if (present(transform)) desc_%transform = c_text(transform_, transform)
    if (present(params)) desc_%params = c_text(params_, params)
    if (present(args)) desc_%args = c_args(args_, args)
    gpc_enqueue_histogram = in_c(queue%handle, c_array(to_, to), bins, c_array(from_, from), &
        count, desc_, c_events(after_, after), done)
  end function

  recursive function gpc_device_get_native(device, native)
    type(gpc_device), intent(in) :: device
    type(gpc_native_device), intent(inout) :: native
    integer(c_int32_t) :: gpc_device_get_native
    interface
      function in_c(device, native) bind(c, name="gpc_device_get_native")
        import
        type(c_ptr), value :: device
        type(gpc_native_device), intent(inout) :: native
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_device_get_native = in_c(device%handle, native)
  end function

  recursive function gpc_context_wrap(devices, count, ownership, context)
    type(c_ptr), intent(in) :: devices(*)
    integer(c_int32_t), value :: count
    integer(c_int32_t), value :: ownership
    type(gpc_context), intent(out) :: context
    integer(c_int32_t) :: gpc_context_wrap
    interface
      function in_c(devices, count, ownership, context) bind(c, name="gpc_context_wrap")
        import
        type(c_ptr), intent(in) :: devices(*)
        integer(c_int32_t), value :: count
        integer(c_int32_t), value :: ownership
        type(gpc_context), intent(out) :: context
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_context_wrap = in_c(devices, count, ownership, context)
  end function

  recursive function gpc_queue_get_native(queue, stream)
    type(gpc_queue), intent(in) :: queue
    type(c_ptr), intent(out) :: stream
    integer(c_int32_t) :: gpc_queue_get_native
    interface
      function in_c(queue, stream) bind(c, name="gpc_queue_get_native")
        import
        type(c_ptr), value :: queue
        type(c_ptr), intent(out) :: stream
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_queue_get_native = in_c(queue%handle, stream)
  end function

  recursive function gpc_queue_wrap(device, stream, ownership, desc, queue)
    type(gpc_device), intent(in) :: device
    type(c_ptr), value :: stream
    integer(c_int32_t), value :: ownership
    type(gpc_queue_desc), intent(in), optional :: desc
    type(gpc_queue), intent(out) :: queue
    integer(c_int32_t) :: gpc_queue_wrap
    interface
      function in_c(device, stream, ownership, desc, queue) bind(c, name="gpc_queue_wrap")
        import
        type(c_ptr), value :: device
        type(c_ptr), value :: stream
        integer(c_int32_t), value :: ownership
        type(gpc_queue_desc), intent(in), optional :: desc
        type(gpc_queue), intent(out) :: queue
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_queue_wrap = in_c(device%handle, stream, ownership, desc, queue)
  end function

  recursive function gpc_event_get_native(event, native)
    type(gpc_event), intent(in) :: event
    type(c_ptr), intent(out) :: native
    integer(c_int32_t) :: gpc_event_get_native
    interface
      function in_c(event, native) bind(c, name="gpc_event_get_native")
        import
        type(c_ptr), value :: event
        type(c_ptr), intent(out) :: native
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_event_get_native = in_c(event%handle, native)
  end function

  recursive function gpc_event_wrap(device, native, ownership, event)
    type(gpc_device), intent(in) :: device
    type(c_ptr), value :: native
    integer(c_int32_t), value :: ownership
    type(gpc_event), intent(out) :: event
    integer(c_int32_t) :: gpc_event_wrap
    interface
      function in_c(device, native, ownership, event) bind(c, name="gpc_event_wrap")
        import
        type(c_ptr), value :: device
        type(c_ptr), value :: native
        integer(c_int32_t), value :: ownership
        type(gpc_event), intent(out) :: event
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_event_wrap = in_c(device%handle, native, ownership, event)
  end function

  recursive function gpc_enqueue_native(queue, work, user, after, done)
    type(gpc_queue), intent(in) :: queue
    procedure(gpc_native_work), bind(c) :: work
    type(c_ptr), value :: user
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_native
    type(converted), target :: after_
    interface
      function in_c(queue, work, user, after, done) bind(c, name="gpc_enqueue_native")
        import
        type(c_ptr), value :: queue
        procedure(gpc_native_work), bind(c) :: work
        type(c_ptr), value :: user
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_native = in_c(queue%handle, work, user, c_events(after_, after), done)
  end function

  recursive function gpc_profiler_push_range(context, name)
    type(gpc_context), intent(in) :: context
    character(*), intent(in), target :: name
    integer(c_int32_t) :: gpc_profiler_push_range
    type(converted), target :: name_
    interface
      function in_c(context, name) bind(c, name="gpc_profiler_push_range")
        import
        type(c_ptr), value :: context
        type(c_ptr), value :: name
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_profiler_push_range = in_c(context%handle, c_text(name_, name))
  end function

  recursive function gpc_profiler_pop_range(context)
    type(gpc_context), intent(in) :: context
    integer(c_int32_t) :: gpc_profiler_pop_range
    interface
      function in_c(context) bind(c, name="gpc_profiler_pop_range")
        import
        type(c_ptr), value :: context
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_profiler_pop_range = in_c(context%handle)
  end function

  recursive function gpc_profiler_start(device)
    type(gpc_device), intent(in) :: device
    integer(c_int32_t) :: gpc_profiler_start
    interface
      function in_c(device) bind(c, name="gpc_profiler_start")
        import
        type(c_ptr), value :: device
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_profiler_start = in_c(device%handle)
  end function

  recursive function gpc_profiler_stop(device)
    type(gpc_device), intent(in) :: device
    integer(c_int32_t) :: gpc_profiler_stop
    interface
      function in_c(device) bind(c, name="gpc_profiler_stop")
        import
        type(c_ptr), value :: device
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_profiler_stop = in_c(device%handle)
  end function

  recursive function gpc_enqueue_task(queue, desc, after, done)
    type(gpc_queue), intent(in) :: queue
    type(gpc_task_desc), intent(in), optional :: desc
    type(gpc_event), intent(in), target, optional :: after(:)
    type(gpc_event), intent(out), optional :: done
    integer(c_int32_t) :: gpc_enqueue_task
    type(converted), target :: after_
    interface
      function in_c(queue, desc, after, done) bind(c, name="gpc_enqueue_task")
        import
        type(c_ptr), value :: queue
        type(gpc_task_desc), intent(in), optional :: desc
        type(c_ptr), value :: after
        type(gpc_event), intent(out), optional :: done
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_enqueue_task = in_c(queue%handle, desc, c_events(after_, after), done)
  end function

  recursive function gpc_task_fail(status, message)
    integer(c_int32_t), value :: status
    character(*), intent(in), target :: message
    integer(c_int32_t) :: gpc_task_fail
    type(converted), target :: message_
    interface
      function in_c(status, message) bind(c, name="gpc_task_fail")
        import
        integer(c_int32_t), value :: status
        type(c_ptr), value :: message
        integer(c_int32_t) :: in_c
      end function
    end interface
    gpc_task_fail = in_c(status, c_text(message_, message))
  end function
end module
