/* Every public function that takes an argument and reports failure, as CALL(name, arguments), or as
 * CALL_GIVING(status, name, arguments) where valid arguments do not give GPC_OK. `w` is the world
 * that the call is about, and `f` one of another context. */

CALL(gpc_context_create, DESC(gpc_context_desc, .flags = CHOICE(0)), NEW(gpc_context))
CALL(gpc_context_on_destroy, HANDLE(w.context), NEEDED(do_nothing), NULL)
CALL(gpc_backend_query, CHOICE(0), INFO(gpc_backend_info))

CALL(gpc_device_query, HANDLE(w.device), INFO(gpc_device_info))
CALL(gpc_device_get_free_memory, HANDLE(w.device), OUT(uint64_t))
CALL(gpc_device_can_access, HANDLE(w.device), OWN(w.device, f.device), OUT(uint32_t))
CALL(gpc_device_query_peer, HANDLE(w.device), OWN(w.device, f.device), INFO(gpc_peer_info))
CALL(gpc_device_get_priority_levels, HANDLE(w.device), OUT(uint32_t))
CALL(gpc_device_finish, HANDLE(w.device))
CALL(gpc_profiler_start, HANDLE(w.device))
CALL(gpc_profiler_stop, HANDLE(w.device))
CALL(gpc_profiler_push_range, HANDLE(w.context), NEEDED("range"))
CALL(gpc_profiler_pop_range, HANDLE(w.context))
CALL(gpc_device_partition, HANDLE(w.device), CHOICE(2), NEEDED(test_host(2 * sizeof w.device)))
CALL(gpc_device_get_limit, HANDLE(w.device), CHOICE(GPC_LIMIT_STACK), OUT(uint64_t))
CALL(gpc_device_set_limit, HANDLE(w.device), CHOICE(GPC_LIMIT_STACK), SIZE(2048))

CALL(gpc_queue_create, HANDLE(w.device),
     DESC(gpc_queue_desc, .flags = CHOICE(0), .priority = (gpc_priority)CHOICE(0)), NEW(gpc_queue))
CALL(gpc_queue_finish, HANDLE(w.queue))
CALL(gpc_queue_poll, HANDLE(w.queue))
CALL(gpc_queue_query, HANDLE(w.queue), INFO(gpc_queue_info))
CALL(gpc_enqueue_marker, QUEUE, AFTER, DONE)
CALL(gpc_enqueue_barrier, QUEUE, AFTER, DONE)
CALL(gpc_enqueue_host_task, QUEUE, NEEDED(succeed), NULL, AFTER, DONE)

CALL(gpc_enqueue_task, QUEUE, NEEDED(DESC(gpc_task_desc, .flags = CHOICE(0), .host_task = NEEDED(succeed), .release = do_nothing)), AFTER, DONE)

CALL(gpc_event_create, HANDLE(w.context), NEW(gpc_event))
CALL(gpc_event_complete, HANDLE(test_user_event()),
     mistake_mistake("status", "GPC_PENDING") ? GPC_PENDING : GPC_OK)
CALL(gpc_event_poll, HANDLE(w.event))
CALL(gpc_event_wait, HANDLE(w.event))
CALL(gpc_event_wait_all, AFTER, GPC_FOREVER)
CALL(gpc_event_wait_any, NEEDED(AFTER), GPC_FOREVER, NULL)
CALL(gpc_event_on_end, HANDLE(w.event), NEEDED(ignore_end), NULL)
CALL(gpc_event_open_fd, HANDLE(w.event), NEEDED(new_descriptor_place()))
CALL(gpc_event_query, HANDLE(w.event), INFO(gpc_event_info))
CALL(gpc_event_export, HANDLE(w.event), OUT(gpc_event_token))
CALL_GIVING(GPC_ERROR_INVALID_ARGUMENT, gpc_event_import, HANDLE(w.device), OUT(gpc_event_token),
            NEW(gpc_event))

CALL(gpc_module_create, HANDLE(w.device), NEEDED(MODULE_DESC), NEW(gpc_module))
CALL(gpc_module_link, NEEDED(&(gpc_module *){HANDLE(relocatable_module())}), 1, NEW(gpc_module))
CALL(gpc_module_query, HANDLE(w.module), INFO(gpc_module_info))
CALL_GIVING(GPC_ERROR_NOT_FOUND, gpc_module_find_global, HANDLE(w.module), NEEDED("absent"),
            OUT(void *), NULL)
CALL(gpc_module_get_binary, HANDLE(w.module), CHOICE(GPC_BINARY_BUNDLE), OUT(const void *),
     OUT(size_t))
CALL(gpc_bundle_create, NEEDED(MODULE_DESC), NEEDED("opencl"), NEW(gpc_bundle))
CALL(gpc_bundle_merge, NEEDED(&(gpc_bundle *){HANDLE(bundle)}), 1, NEW(gpc_bundle))
CALL(gpc_bundle_query, HANDLE(bundle), INFO(gpc_bundle_info))
CALL(gpc_cache_query, INFO(gpc_cache_info))

CALL(gpc_kernel_create, HANDLE(w.module), NEEDED("add"), NEW(gpc_kernel))
CALL(gpc_kernel_create_with, HANDLE(w.module), NEEDED(DESC(gpc_kernel_desc, .cache_preference = CHOICE(GPC_PREFER_CACHE), .name = NEEDED("add"))), NEW(gpc_kernel))
CALL(gpc_kernel_keep, HANDLE(w.add))
CALL(gpc_kernel_query, HANDLE(w.add), INFO(gpc_kernel_info))
CALL(gpc_kernel_query_param, HANDLE(w.add), CHOICE(1), INFO(gpc_param_info))
CALL(gpc_kernel_query_occupancy, HANDLE(w.add), 32, 0, INFO(gpc_occupancy_info))
CALL(gpc_enqueue_launch, QUEUE, OWN(w.add, f.add), NEEDED(RANGE), ARGUMENTS, AFTER, DONE)
CALL(gpc_enqueue_launches, QUEUE,
     NEEDED(((gpc_launch[]){{w.add, RANGE, ARGUMENTS}, {OWN(w.add, f.add), NEEDED(RANGE), ARGUMENTS}})),
     2, AFTER, DONE)
CALL_AGAIN(gpc_enqueue_launch, w.queue, w.add, GPC_RANGE(WORLD_BYTES / 4), GPC_ARGS(BUFFER, 1u),
           NULL, DONE)

CALL(gpc_alloc, HANDLE(w.device), CHOICE(GPC_MEMORY_DEVICE), SIZE(64), OUT(void *))
CALL(gpc_alloc_with, HANDLE(w.device), ALLOC_DESC, OUT(void *))
CALL(gpc_alloc_pitched, HANDLE(w.device), ALLOC_DESC, SIZE(3), OUT(void *), OUT(size_t))
CALL(gpc_free, OWN(w.context, f.context), new_memory(GPC_MEMORY_DEVICE))
CALL(gpc_enqueue_alloc, QUEUE, ALLOC_DESC, OUT(void *), AFTER, DONE)
CALL(gpc_enqueue_free, OWN(w.queue, f.queue), new_memory(GPC_MEMORY_DEVICE), AFTER, DONE)
CALL(gpc_pointer_query, HANDLE(w.context), NEEDED(w.memory), INFO(gpc_pointer_info))
CALL(gpc_pool_query, HANDLE(w.device), CHOICE(GPC_MEMORY_DEVICE), INFO(gpc_pool_info))
CALL(gpc_pool_trim, HANDLE(w.device), CHOICE(GPC_MEMORY_DEVICE), SIZE_MAX)
CALL(gpc_pool_set_cache_limit, HANDLE(w.device), CHOICE(GPC_MEMORY_DEVICE), SIZE_MAX)
CALL(gpc_memory_register, HANDLE(w.device), NEEDED(new_page(false)), SIZE(64))
CALL(gpc_memory_unregister, OWN(w.context, f.context), NEEDED(new_page(true)))
CALL(gpc_memory_advise, HANDLE(w.device), NEEDED(new_memory(GPC_MEMORY_SHARED)), SIZE(64),
     CHOICE(GPC_ADVICE_READ_MOSTLY))
CALL(gpc_enqueue_prefetch, QUEUE, NEEDED(new_memory(GPC_MEMORY_SHARED)), SIZE(64),
     CHOICE(GPC_MEMORY_DEVICE), AFTER, DONE)
CALL_GIVING(GPC_ERROR_INVALID_ARGUMENT, gpc_memory_export, HANDLE(w.context), NEEDED(w.memory),
            OUT(gpc_memory_token))
CALL_GIVING(GPC_ERROR_INVALID_ARGUMENT, gpc_memory_import, HANDLE(w.device), OUT(gpc_memory_token),
            OUT(void *))
CALL(gpc_enqueue_copy, QUEUE, NEEDED(w.more_memory), NEEDED(w.memory), SIZE(64), AFTER, DONE)
CALL(gpc_enqueue_fill, QUEUE, NEEDED(w.memory), PATTERN, SIZE(64), AFTER, DONE)
CALL(gpc_enqueue_copy_rect, QUEUE, PITCHED(w.more_memory), PITCHED(w.memory), NEEDED(EXTENT), AFTER,
     DONE)
CALL(gpc_enqueue_fill_rect, QUEUE, PITCHED(w.memory), PATTERN, NEEDED(EXTENT), AFTER, DONE)

CALL(gpc_buffer_create, HANDLE(w.context),
     DESC(gpc_buffer_desc, .access = CHOICE(0), .size = SIZE(64)), NEW(gpc_buffer))
CALL(gpc_buffer_create_sub, HANDLE(w.buffer), SIZE(256), SIZE(256), CHOICE(0), NEW(gpc_buffer))
CALL(gpc_buffer_query, HANDLE(w.buffer), INFO(gpc_buffer_info))
CALL(gpc_enqueue_buffer_read, QUEUE, NEEDED(w.memory), BUFFER, SIZE(256), SIZE(256), AFTER, DONE)
CALL(gpc_enqueue_buffer_write, QUEUE, BUFFER, SIZE(256), NEEDED(w.memory), SIZE(256), AFTER, DONE)
CALL(gpc_enqueue_buffer_copy, QUEUE, BUFFER, SIZE(256), BUFFER, SIZE(512), SIZE(256), AFTER, DONE)
CALL(gpc_enqueue_buffer_fill, QUEUE, BUFFER, SIZE(256), PATTERN, SIZE(256), AFTER, DONE)
CALL(gpc_enqueue_buffer_map, QUEUE, OWN(new_buffer(false), f.buffer), SIZE(16), SIZE(16),
     CHOICE(GPC_ACCESS_READ), OUT(void *), AFTER, DONE)
CALL(gpc_enqueue_buffer_unmap, QUEUE, OWN(new_buffer(true), f.buffer), NEEDED(mapped_memory), AFTER,
     DONE)

CALL(gpc_image_create, IMAGE_DEVICE, IMAGE_DESC, NEW(gpc_image))
CALL(gpc_image_query, HANDLE(with_images(w.image)), INFO(gpc_image_info))
CALL(gpc_enqueue_image_fill, QUEUE, IMAGE(image), ORIGIN, OUT(gpc_color), FLAT_EXTENT, AFTER, DONE)
CALL(gpc_enqueue_image_read, QUEUE, PITCHED(w.memory), IMAGE(image), ORIGIN, FLAT_EXTENT, AFTER,
     DONE)
CALL(gpc_enqueue_image_write, QUEUE, IMAGE(image), ORIGIN, PITCHED(w.memory), FLAT_EXTENT, AFTER,
     DONE)
CALL(gpc_enqueue_image_copy, QUEUE, IMAGE(other_image), ORIGIN, IMAGE(image), ORIGIN, FLAT_EXTENT,
     AFTER, DONE)
CALL(gpc_sampler_create, IMAGE_DEVICE,
     DESC(gpc_sampler_desc, .addressing = CHOICE(0), .filter = CHOICE(0)), NEW(gpc_sampler))

CALL(gpc_graph_create, HANDLE(w.context), NEW(gpc_graph))
CALL(gpc_graph_record, OWN(new_graph(), f.graph), HANDLE(test_queue(w.device, 0)))
CALL(gpc_graph_finalize, HANDLE(new_graph()))
CALL(gpc_enqueue_graph, QUEUE, OWN(w.graph, f.graph), AFTER, DONE)
CALL(gpc_enqueue_graph_loop, QUEUE, OWN(w.graph, f.graph), NEEDED((const uint32_t *)w.memory), 1, AFTER, DONE)
CALL(gpc_graph_update_launch, HANDLE(w.graph), OWN(w.recorded, f.recorded), RANGE, ARGUMENTS)
CALL(gpc_graph_write_dot, HANDLE(w.graph), NEEDED("/dev/null"))

CALL(gpc_device_get_native, HANDLE(w.device), INFO(gpc_native_device))
CALL(gpc_context_wrap,
     NEEDED(&(const gpc_native_device *){
         NEEDED(mistake_sized(&native.device, true, "gpc_native_device"))}),
     CHOICE(1), OWNERSHIP, NEW(gpc_context))
CALL(gpc_queue_get_native, HANDLE(w.queue), OUT(void *))
CALL(gpc_queue_wrap, HANDLE(w.device), native.stream, OWNERSHIP,
     DESC(gpc_queue_desc, .flags = CHOICE(0)), NEW(gpc_queue))
CALL(gpc_event_get_native, HANDLE((gpc_event *)with_native_events(w.event)), OUT(void *))
CALL(gpc_event_wrap, HANDLE(w.device), NEEDED(with_native_events(native.event)), OWNERSHIP, NEW(gpc_event))
CALL(gpc_enqueue_native, QUEUE, NEEDED(add_no_work), NULL, AFTER, DONE)
CALL(gpc_module_get_native, HANDLE(w.module), OUT(void *))
CALL(gpc_module_wrap, HANDLE(w.device), NEEDED(native.module), OWNERSHIP, NEW(gpc_module))
CALL(gpc_kernel_get_native, HANDLE(w.add), OUT(void *))
CALL(gpc_kernel_wrap, HANDLE(w.device), NEEDED(native.kernel), OWNERSHIP, NEW(gpc_kernel))
CALL(gpc_buffer_get_native, HANDLE(w.buffer), OWN(w.device, f.device), OUT(void *))
CALL(gpc_buffer_wrap, HANDLE(w.device), NEEDED(w.more_memory), SIZE(64), OWNERSHIP, NEW(gpc_buffer))
CALL(gpc_image_get_native, HANDLE(with_images(w.image)), OUT(void *))
CALL(gpc_image_wrap, IMAGE_DEVICE, NEEDED(native.image), OWNERSHIP, IMAGE_DESC, NEW(gpc_image))

CALL(gpc_enqueue_reduce, QUEUE, ELEMENTS(w.memory), ELEMENTS(w.more_memory), SIZE(16), FOLD_DESC, AFTER, DONE)
CALL(gpc_enqueue_scan, QUEUE, ELEMENTS(BUFFER), ELEMENTS(w.memory), SIZE(16), FOLD_DESC, AFTER, DONE)
CALL(gpc_enqueue_sort, QUEUE, ELEMENTS(w.memory), ELEMENTS(BUFFER), SIZE(16),
     DESC(gpc_sort_desc, .flags = CHOICE(0)), AFTER, DONE)
CALL(gpc_enqueue_select, QUEUE, ELEMENTS(w.memory), ELEMENTS(BUFFER), ELEMENTS(w.more_memory), SIZE(16),
     DESC(gpc_select_desc, .flags = CHOICE(0)), AFTER, DONE)
CALL(gpc_enqueue_histogram, QUEUE, ELEMENTS(BUFFER), SIZE(4), ELEMENTS(w.memory), SIZE(16),
     DESC(gpc_histogram_desc, .flags = CHOICE(0)), AFTER, DONE)
