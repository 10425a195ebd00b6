// The parts of the C interfaces of OpenCL 1.2 and CLBlast that ogive calls. The
// libraries are found at run time, so a build needs neither them nor their
// headers. `tools/lint api` compares all of this with those headers.

#ifndef OGIVE_DEVICE_API_H
#define OGIVE_DEVICE_API_H

#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier): the standard's own names
struct _cl_platform_id;
struct _cl_device_id;
struct _cl_context;
struct _cl_command_queue;
struct _cl_mem;
struct _cl_program;
struct _cl_kernel;
struct _cl_event;
// NOLINTEND(bugprone-reserved-identifier)

namespace ogive::api {

using Platform = _cl_platform_id*;
using Device = _cl_device_id*;
using Context = _cl_context*;
using Queue = _cl_command_queue*;
using Memory = _cl_mem*;
using Program = _cl_program*;
using Kernel = _cl_kernel*;
using Event = _cl_event*;
using Status = std::int32_t;  // 0 for success
using Uint = std::uint32_t;
using Ulong = std::uint64_t;
using Size = std::size_t;

// Each has its name here, its name in the headers, and its value.
#define OGIVE_API_CONSTANTS(EACH)                                             \
  EACH(kPlatformName, CL_PLATFORM_NAME, 0x0902)                               \
    EACH(kGpu, CL_DEVICE_TYPE_GPU, 1 << 2)                                    \
      EACH(kAllDevices, CL_DEVICE_TYPE_ALL, 0xFFFFFFFF)                       \
        EACH(kDeviceType, CL_DEVICE_TYPE, 0x1000)                             \
          EACH(kComputeUnits, CL_DEVICE_MAX_COMPUTE_UNITS, 0x1002)            \
            EACH(kLargestGroup, CL_DEVICE_MAX_WORK_GROUP_SIZE, 0x1004)        \
              EACH(kMegahertz, CL_DEVICE_MAX_CLOCK_FREQUENCY, 0x100C)         \
                EACH(kLargestBuffer, CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010)    \
                  EACH(kGlobalMemory, CL_DEVICE_GLOBAL_MEM_SIZE, 0x101F)      \
                    EACH(kLocalMemory, CL_DEVICE_LOCAL_MEM_SIZE, 0x1023)      \
                      EACH(kDeviceName, CL_DEVICE_NAME, 0x102B)               \
                        EACH(kDriverVersion, CL_DRIVER_VERSION, 0x102D)       \
                          EACH(kDoubles, CL_DEVICE_DOUBLE_FP_CONFIG, 0x1032)  \
                            EACH(kNvidiaMajor,                                \
                                 CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV,       \
                                 0x4000)                                      \
                              EACH(kNvidiaMinor,                              \
                                   CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV,     \
                                   0x4001)                                    \
                                EACH(kProfiling, CL_QUEUE_PROFILING_ENABLE,   \
                                     1 << 1)                                  \
                                  EACH(kReadWrite, CL_MEM_READ_WRITE, 1 << 0) \
                                    EACH(kPageLocked, CL_MEM_ALLOC_HOST_PTR,  \
                                         1 << 4)                              \
                                      EACH(kMapRead, CL_MAP_READ, 1 << 0)     \
                                        EACH(kMapWrite, CL_MAP_WRITE, 1 << 1) \
                                          EACH(kBuildLog,                     \
                                               CL_PROGRAM_BUILD_LOG, 0x1183)  \
                                            EACH(kCommandStart,               \
                                                 CL_PROFILING_COMMAND_START,  \
                                                 0x1282)                      \
                                              EACH(kCommandEnd,               \
                                                   CL_PROFILING_COMMAND_END,  \
                                                   0x1283)                    \
                                                EACH(kByColumns,              \
                                                     CLBlastLayoutColMajor,   \
                                                     102)                     \
                                                  EACH(kAsStored,             \
                                                       CLBlastTransposeNo,    \
                                                       111)                   \
                                                    EACH(kTransposed,         \
                                                         CLBlastTransposeYes, \
                                                         112)

// Each has its name, its result and its arguments.
#define OGIVE_OPENCL_FUNCTIONS(EACH)                                            \
  EACH(clGetPlatformIDs, Status, Uint, Platform*, Uint*)                        \
    EACH(clGetPlatformInfo, Status, Platform, Uint, Size, void*, Size*)         \
      EACH(clGetDeviceIDs, Status, Platform, Ulong, Uint, Device*, Uint*)       \
        EACH(clGetDeviceInfo, Status, Device, Uint, Size, void*, Size*)         \
          EACH(clCreateContext, Context, const std::intptr_t*, Uint,            \
               const Device*, void (*)(const char*, const void*, Size, void*),  \
               void*, Status*)                                                  \
            EACH(clCreateCommandQueue, Queue, Context, Device, Ulong, Status*)  \
              EACH(clReleaseCommandQueue, Status, Queue)                        \
                EACH(clCreateBuffer, Memory, Context, Ulong, Size, void*,       \
                     Status*)                                                   \
                  EACH(clReleaseMemObject, Status, Memory)                      \
                    EACH(clCreateProgramWithSource, Program, Context, Uint,     \
                         const char**, const Size*, Status*)                    \
                      EACH(clBuildProgram, Status, Program, Uint,               \
                           const Device*, const char*,                          \
                           void (*)(Program, void*), void*)                     \
                        EACH(clGetProgramBuildInfo, Status, Program, Device,    \
                             Uint, Size, void*, Size*)                          \
                          EACH(clReleaseProgram, Status, Program)               \
                            EACH(clCreateKernel, Kernel, Program, const char*,  \
                                 Status*)                                       \
                              EACH(clSetKernelArg, Status, Kernel, Uint, Size,  \
                                   const void*)                                 \
                                EACH(clReleaseKernel, Status, Kernel)           \
                                  EACH(clWaitForEvents, Status, Uint,           \
                                       const Event*)                            \
                                    EACH(clGetEventProfilingInfo, Status,       \
                                         Event, Uint, Size, void*, Size*)       \
                                      EACH(clReleaseEvent, Status, Event)       \
                                        EACH(clFinish, Status, Queue)           \
                                          EACH(clEnqueueReadBuffer, Status,     \
                                               Queue, Memory, Uint, Size,       \
                                               Size, void*, Uint,               \
                                               const Event*, Event*)            \
                                            EACH(clEnqueueWriteBuffer, Status,  \
                                                 Queue, Memory, Uint, Size,     \
                                                 Size, const void*, Uint,       \
                                                 const Event*, Event*)          \
                                              EACH(clEnqueueCopyBuffer,         \
                                                   Status, Queue, Memory,       \
                                                   Memory, Size, Size, Size,    \
                                                   Uint, const Event*, Event*)  \
                                                EACH(clEnqueueMapBuffer,        \
                                                     void*, Queue, Memory,      \
                                                     Uint, Ulong, Size, Size,   \
                                                     Uint, const Event*,        \
                                                     Event*, Status*)           \
                                                  EACH(                         \
                                                      clEnqueueUnmapMemObject,  \
                                                      Status, Queue, Memory,    \
                                                      void*, Uint,              \
                                                      const Event*, Event*)     \
                                                    EACH(                       \
                                                        clEnqueueNDRangeKernel, \
                                                        Status, Queue, Kernel,  \
                                                        Uint, const Size*,      \
                                                        const Size*,            \
                                                        const Size*, Uint,      \
                                                        const Event*, Event*)

// Where these have a Status or a Uint, CLBlast has an enum of that size.
#define OGIVE_CLBLAST_FUNCTIONS(EACH)                                      \
  EACH(CLBlastDgemm, Status, Uint, Uint, Uint, Size, Size, Size, double,   \
       Memory, Size, Size, Memory, Size, Size, double, Memory, Size, Size, \
       Queue*, Event*)                                                     \
    EACH(CLBlastDgemmStridedBatched, Status, Uint, Uint, Uint, Size, Size, \
         Size, double, Memory, Size, Size, Size, Memory, Size, Size, Size, \
         double, Memory, Size, Size, Size, Size, Queue*, Event*)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define OGIVE_CONSTANT(name, official, value) constexpr Uint name = value;
#define OGIVE_POINTER(name, Result, ...) Result (*name)(__VA_ARGS__);
// NOLINTEND(bugprone-macro-parentheses)

OGIVE_API_CONSTANTS(OGIVE_CONSTANT)

struct Opencl {
  OGIVE_OPENCL_FUNCTIONS(OGIVE_POINTER)
};

struct Clblast {
  OGIVE_CLBLAST_FUNCTIONS(OGIVE_POINTER)
};

#undef OGIVE_CONSTANT
#undef OGIVE_POINTER

// The first call loads the library. The result is null if it is not there.
const Opencl* opencl();
const Clblast* clblast();

}  // namespace ogive::api

#endif
