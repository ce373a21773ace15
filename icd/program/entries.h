/* The OpenCL functions that this folder defines, as X(name), for the dispatch table. */
#ifndef ICD_PROGRAM_ENTRIES_H
#define ICD_PROGRAM_ENTRIES_H

#define PROGRAM_ENTRIES(X)                                                                         \
    X(clBuildProgram)                                                                              \
    X(clCloneKernel)                                                                               \
    X(clCompileProgram)                                                                            \
    X(clCreateKernel)                                                                              \
    X(clCreateKernelsInProgram)                                                                    \
    X(clCreateProgramWithBinary)                                                                   \
    X(clCreateProgramWithBuiltInKernels)                                                           \
    X(clCreateProgramWithIL)                                                                       \
    X(clCreateProgramWithSource)                                                                   \
    X(clEnqueueNDRangeKernel)                                                                      \
    X(clEnqueueNativeKernel)                                                                       \
    X(clEnqueueTask)                                                                               \
    X(clGetKernelArgInfo)                                                                          \
    X(clGetKernelInfo)                                                                             \
    X(clGetKernelSubGroupInfo)                                                                     \
    X(clGetKernelSubGroupInfoKHR)                                                                  \
    X(clGetKernelWorkGroupInfo)                                                                    \
    X(clGetProgramBuildInfo)                                                                       \
    X(clGetProgramInfo)                                                                            \
    X(clLinkProgram)                                                                               \
    X(clReleaseKernel)                                                                             \
    X(clReleaseProgram)                                                                            \
    X(clRetainKernel)                                                                              \
    X(clRetainProgram)                                                                             \
    X(clSetKernelArg)                                                                              \
    X(clSetKernelArgSVMPointer)                                                                    \
    X(clSetKernelExecInfo)                                                                         \
    X(clSetProgramReleaseCallback)                                                                 \
    X(clSetProgramSpecializationConstant)                                                          \
    X(clUnloadCompiler)                                                                            \
    X(clUnloadPlatformCompiler)

#endif
