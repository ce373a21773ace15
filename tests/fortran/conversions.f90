! That text, lists, arguments and callbacks pass through the Fortran module whole.
module tasks
  use gpucompute
  implicit none
contains
  function failing_task(user) bind(c)
    type(c_ptr), value :: user
    integer(c_int32_t) :: failing_task
    integer(c_int32_t), pointer :: status
    call c_f_pointer(user, status)
    failing_task = gpc_task_fail(status, "from Fortran")
  end function
end module

program conversions
  use tasks
  implicit none

  character(*), parameter :: source = &
      "kernel void k(global long *out, char a, short b, int c, long d, float e, float2 f," // &
      "              int4 g, local int *scratch) {" // &
      "    long all[] = {a, b, c, d, e, f.y, g.w, N, get_global_size(1), get_local_size(0)};" // &
      "    if (get_global_id(0) == 2 && get_global_id(1) == 0)" // &
      "        for (int i = 0; i < 10; i++) out[i] = all[i];" // &
      "}"
  character(20) :: padded_name = "k"
  type(gpc_context) :: context, refused
  type(gpc_device) :: device
  type(gpc_queue) :: queue
  type(gpc_module) :: module
  type(gpc_kernel) :: kernel
  type(gpc_kernel_info) :: kernel_info
  type(gpc_event) :: gates(2), done
  type(gpc_event_info) :: event_info
  type(gpc_buffer) :: buffer
  type(gpc_array) :: longs
  integer(c_int32_t), target :: vector(4) = [0, 0, 0, 7], status = GPC_ERROR_IO
  integer(c_int64_t), target :: out(10)

  call expect(gpc_context_create(context=refused, backend="nonsense") /= GPC_OK, "a refusal")
  call expect(index(gpc_last_error(), "nonsense") > 0, "its message")
  call expect(gpc_status_name(GPC_ERROR_IO) == "GPC_ERROR_IO", "a static text")

  call gpc_check(gpc_context_create(context=context))
  device = gpc_context_device(context, 0)
  call gpc_check(gpc_queue_create(device, queue=queue))
  call gpc_check(gpc_module_create(device, module=module, code=source, options="-D N=8"))
  call gpc_check(gpc_kernel_create(module, padded_name, kernel))
  call gpc_check(gpc_kernel_query(kernel, kernel_info))
  call expect(gpc_string(kernel_info%name) // "." == "k.", "a field's text")
  call gpc_check(gpc_buffer_create(context, gpc_buffer_desc(size=c_sizeof(out)), buffer))

  call gpc_check(gpc_event_create(context, gates(1)))
  call gpc_check(gpc_event_create(context, gates(2)))
  call gpc_check(gpc_enqueue_launch(queue, kernel, gpc_range(4_c_size_t, 9, group=[2], offset=[2]), &
      [gpc_overwrite(buffer), gpc_arg(-1_c_int8_t), gpc_arg(2_c_int16_t), gpc_arg(3), &
      gpc_arg(2_c_int64_t**40), gpc_arg(5.0), gpc_arg((0.0, 6.0)), &
      gpc_arg(c_loc(vector), c_sizeof(vector)), gpc_local(16)], after=gates, done=done))
  call gpc_check(gpc_event_complete(gates(1), GPC_OK))
  call expect(gpc_event_wait_all([done], 1000_c_int64_t) == GPC_PENDING, "the second gate")
  call gpc_check(gpc_event_complete(gates(2), GPC_OK))
  call gpc_check(gpc_event_wait_all([done], GPC_FOREVER))
  call gpc_check(gpc_event_query(done, event_info))
  call expect(event_info%state == GPC_EVENT_COMPLETE_VALUE, "a renamed constant")
  call expect(reads([integer(c_int64_t) :: -1, 2, 3, 2_c_int64_t**40, 5, 6, 7, 8, 9, 2]), "arguments")

  longs = gpc_array(buffer, "long")
  call gpc_check(gpc_enqueue_scan(queue, longs, longs, 10_c_int64_t, transform="x < limit", &
      params="int limit", args=[gpc_arg(6)]))
  call expect(reads([integer(c_int64_t) :: 1, 2, 3, 3, 4, 4, 4, 4, 4, 5]), "a descriptor's fields")

  call gpc_check(gpc_enqueue_host_task(queue, failing_task, c_loc(status)))
  call expect(gpc_queue_finish(queue) == GPC_ERROR_IO, "a task's status")
  call expect(index(gpc_last_error(), "from Fortran") > 0, "a task's message")

contains

  subroutine expect(condition, what)
    logical, intent(in) :: condition
    character(*), intent(in) :: what
    if (.not. condition) error stop "wrong: " // what
  end subroutine

  logical function reads(expected)
    integer(c_int64_t), intent(in) :: expected(:)
    call gpc_check(gpc_enqueue_buffer_read(queue, c_loc(out), buffer, 0_c_size_t, c_sizeof(out)))
    call gpc_check(gpc_queue_finish(queue))
    reads = all(out == expected)
  end function
end program
