! Heat spreading along a rod, on the best device, checked against the same steps in Fortran.
!     gfortran $(pkg-config --variable=fortran_dir gpucompute)/gpucompute.f90 heat.f90 \
!         $(pkg-config --libs gpucompute)
program heat
  use gpucompute
  implicit none

  integer, parameter :: n = 1000, steps = 100
  character(*), parameter :: source = &
      "kernel void step(global float *next, global const float *u, float rate) {" // &
      "    size_t i = get_global_id(0);" // &
      "    next[i] = u[i] + rate * (u[i - 1] - 2 * u[i] + u[i + 1]);" // &
      "}"
  type(gpc_context) :: context
  type(gpc_device) :: device
  type(gpc_device_info) :: info
  type(gpc_queue) :: queue
  type(gpc_module) :: module
  type(gpc_kernel) :: step
  type(gpc_buffer) :: rod(0:1)
  real(c_float), target :: u(n), result(n)
  integer :: i

  u = 0
  u(n / 2) = 1000

  call gpc_check(gpc_context_create(context=context))
  device = gpc_context_device(context, 0)
  call gpc_check(gpc_device_query(device, info))
  call gpc_check(gpc_queue_create(device, queue=queue))
  call gpc_check(gpc_module_create(device, module=module, code=source))
  call gpc_check(gpc_kernel_create(module, "step", step))
  do i = 0, 1
    call gpc_check(gpc_buffer_create(context, gpc_buffer_desc(size=c_sizeof(u), data=c_loc(u)), rod(i)))
  end do

  do i = 1, steps
    call gpc_check(gpc_enqueue_launch(queue, step, gpc_range(n - 2, offset=[1]), &
        [gpc_arg(rod(mod(i, 2))), gpc_read(rod(mod(i - 1, 2))), gpc_arg(0.25)]))
    u(2:n - 1) = u(2:n - 1) + 0.25 * (u(:n - 2) - 2 * u(2:n - 1) + u(3:))
  end do
  call gpc_check(gpc_enqueue_buffer_read(queue, c_loc(result), rod(mod(steps, 2)), 0_c_size_t, &
      c_sizeof(result)))
  call gpc_check(gpc_queue_finish(queue))

  print "(a, ': the middle has cooled to ', f0.2)", gpc_string(info%name), result(n / 2)
  if (.not. all(abs(result - u) < 1e-3)) error stop "the device and the host disagree"

  call gpc_buffer_release(rod(0))
  call gpc_buffer_release(rod(1))
  call gpc_kernel_release(step)
  call gpc_module_release(module)
  call gpc_queue_release(queue)
  call gpc_context_release(context)
end program
