// Stands between the real program and its drivers, by LD_PRELOAD, and makes them misbehave.
// WARPGLASS_FAULTS lists the faults. NAME@FILE starts only once that file exists.
//
//   no-cuda, old-cuda   the NVIDIA driver is absent, or supports only CUDA 12.2
//   no-nvrtc            NVRTC is absent
//   no-interop          the NVIDIA driver cannot see OpenGL
//   old-opengl          the default OpenGL is 3.3, and only the software one is newer
//   no-opencl, old-opencl, no-compiler
//   modest-gpu          OpenCL's device is an integrated GPU with no doubles, no 64-bit atomics,
//                       blocks of at most 16 threads, and arrays of at most 64 MB
//   claims-card         OpenCL's device says that it is a GPU with memory of its own, as Mesa's AMD ones do
//   fast                the kernels that time such a device take no time
//   narrow-blocks       OpenCL allows blocks of only 8 threads along x and 2 along y
//   full, lost          OpenCL runs out of memory; or loses the device
//   lost-later          OpenCL loses the device after its first 1,000 launches
//   no-locks            the file system has no locks, as Lustre may not
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>
#include <string_view>

// NOLINTBEGIN(concurrency-mt-unsafe, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
namespace {

constexpr std::size_t modest_array_bytes = 64'000'000;
constexpr std::size_t modest_block_threads = 16;
constexpr std::array<std::size_t, 3> narrow_block_sides{8, 2, 1};

bool has_fault(std::string_view fault) {
  const char* listed = std::getenv("WARPGLASS_FAULTS");
  for (std::string_view rest = listed != nullptr ? listed : ""; !rest.empty();) {
    const std::string_view entry = rest.substr(0, rest.find(','));
    rest.remove_prefix(std::min(entry.size() + 1, rest.size()));
    if (entry.substr(0, entry.find('@')) == fault)
      return entry == fault || access(std::string(entry.substr(fault.size() + 1)).c_str(), F_OK) == 0;
  }
  return false;
}

std::atomic<int> launches = 0;

bool is_lost() { return has_fault("lost") || (has_fault("lost-later") && launches > 1000); }

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))

template <class T>
cl_int answer(const T& fact, void* value, std::size_t* size) {
  if (value != nullptr) std::memcpy(value, &fact, sizeof fact);
  if (size != nullptr) *size = sizeof fact;
  return CL_SUCCESS;
}

std::string_view library_at(const void* address) {
  Dl_info found{};
  return dladdr(address, &found) != 0 ? found.dli_fname : "";
}

std::string name_of(cl_kernel kernel) {
  std::array<char, 256> name{};
  REAL(clGetKernelInfo)(kernel, CL_KERNEL_FUNCTION_NAME, name.size() - 1, name.data(), nullptr);
  return name.data();
}

[[gnu::constructor]] void make_opengl_old() {
  if (!has_fault("old-opengl")) return;
  std::getenv("LIBGL_ALWAYS_SOFTWARE") != nullptr ? unsetenv("MESA_GL_VERSION_OVERRIDE")
                                                  : setenv("MESA_GL_VERSION_OVERRIDE", "3.3", 1);
}

}  // namespace

extern "C" {

void* dlopen(const char* path, int flags) noexcept {
  const std::string_view name = path != nullptr ? path : "";
  const auto is = [name](std::string_view part) { return name.find(part) != std::string_view::npos; };
  const bool by_cuda = library_at(__builtin_return_address(0)).find("libcuda") != std::string_view::npos;
  if ((is("libnvrtc") && has_fault("no-nvrtc")) || (is("libcuda.so") && has_fault("no-cuda")) ||
      (by_cuda && (is("GL") || is("glcore") || is("glsi")) && has_fault("no-interop")))
    path = "a library that is not there";
  if (is("libcuda.so") && has_fault("old-cuda"))
    path = library_at(reinterpret_cast<void*>(&make_opengl_old)).begin();
  return REAL(dlopen)(path, flags);
}

int flock(int file, int operation) noexcept {
  if (!has_fault("no-locks")) return REAL(flock)(file, operation);
  errno = ENOSYS;
  return -1;
}

// This is all that CUDA's runtime asks of a driver before it finds it too old.
int cuDriverGetVersion(int* version) {
  *version = 12'020;
  return 0;
}

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  constexpr cl_int no_platform = -1001;
  return has_fault("no-opencl") ? no_platform : REAL(clGetPlatformIDs)(capacity, platforms, count);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info fact, std::size_t room, void* value,
                       std::size_t* size) {
  if (has_fault("old-opencl") && fact == CL_DEVICE_OPENCL_C_VERSION)
    return answer("OpenCL C 1.1", value, size);
  if (has_fault("narrow-blocks") && fact == CL_DEVICE_MAX_WORK_ITEM_SIZES)
    return answer(narrow_block_sides, value, size);
  if (has_fault("claims-card")) {
    if (fact == CL_DEVICE_TYPE) return answer(cl_device_type{CL_DEVICE_TYPE_GPU}, value, size);
    if (fact == CL_DEVICE_HOST_UNIFIED_MEMORY) return answer(cl_bool{CL_FALSE}, value, size);
  }
  if (has_fault("modest-gpu")) {
    if (fact == CL_DEVICE_TYPE) return answer(cl_device_type{CL_DEVICE_TYPE_GPU}, value, size);
    if (fact == CL_DEVICE_HOST_UNIFIED_MEMORY) return answer(cl_bool{CL_TRUE}, value, size);
    if (fact == CL_DEVICE_EXTENSIONS) return answer("", value, size);
    if (fact == CL_DEVICE_MAX_MEM_ALLOC_SIZE) return answer(cl_ulong{modest_array_bytes}, value, size);
  }
  return REAL(clGetDeviceInfo)(device, fact, room, value, size);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info fact,
                                std::size_t room, void* value, std::size_t* size) {
  if (has_fault("modest-gpu") && fact == CL_KERNEL_WORK_GROUP_SIZE)
    return answer(modest_block_threads, value, size);
  return REAL(clGetKernelWorkGroupInfo)(kernel, device, fact, room, value, size);
}

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** parts,
                                     const std::size_t* sizes, cl_int* status) {
  std::string text = has_fault("no-compiler") ? "#error the compiler is broken\n" : "";
  if (has_fault("modest-gpu")) text += "#pragma GCC poison double atom_add atom_inc atom_max atom_cmpxchg\n";
  for (cl_uint i = 0; i < count; ++i)
    text += sizes != nullptr ? std::string_view(parts[i], sizes[i]) : parts[i];
  const char* whole = text.c_str();
  return REAL(clCreateProgramWithSource)(context, 1, &whole, nullptr, status);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, std::size_t bytes, void* host, cl_int* status) {
  if (!has_fault("modest-gpu") || bytes <= modest_array_bytes)
    return REAL(clCreateBuffer)(context, flags, bytes, host, status);
  *status = CL_INVALID_BUFFER_SIZE;
  return nullptr;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                              const std::size_t* first, const std::size_t* threads, const std::size_t* block,
                              cl_uint waits, const cl_event* events, cl_event* done) {
  ++launches;
  // Drivers find room for a buffer only when a kernel first needs it.
  if (has_fault("full")) return CL_MEM_OBJECT_ALLOCATION_FAILURE;
  if (is_lost()) return CL_OUT_OF_RESOURCES;
  if (has_fault("modest-gpu") && block[0] * block[1] > modest_block_threads)
    return CL_INVALID_WORK_GROUP_SIZE;
  if (has_fault("narrow-blocks") && (block[0] > narrow_block_sides[0] || block[1] > narrow_block_sides[1]))
    return CL_INVALID_WORK_ITEM_SIZE;
  if (has_fault("fast") && name_of(kernel).ends_with("_speed")) return CL_SUCCESS;
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, axes, first, threads, block, waits, events, done);
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem memory, cl_bool blocks, std::size_t offset,
                           std::size_t bytes, void* to, cl_uint waits, const cl_event* events,
                           cl_event* done) {
  if (is_lost()) return CL_OUT_OF_RESOURCES;
  return REAL(clEnqueueReadBuffer)(queue, memory, blocks, offset, bytes, to, waits, events, done);
}
}
// NOLINTEND(concurrency-mt-unsafe, readability-identifier-naming,
// readability-inconsistent-declaration-parameter-name)
