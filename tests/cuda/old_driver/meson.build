cuda_old_driver = shared_library('cuda', 'driver.c', c_args: cuda_args, soversion: '1')
