// A fake driver. The real cuda.h checks its prototypes and renames its symbols.
// It enforces the driver's rules about threads, pinned memory and graphs, and
// has one kernel, "add", which adds blocks·rows·threads to the int at its parameter.
// In a graph, "add" also adds the number of each node that it waits for, counted from 1.
//
// $FAKE_VERSION, $FAKE_GPUS, $FAKE_MAJOR and $FAKE_MEMORY set what it reports.
#include <cuda.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define REQUIRE(condition, error) \
  if (!(condition)) return CUDA_ERROR_##error
#define IN_CONTEXT REQUIRE(current && current->alive, INVALID_CONTEXT)

struct CUctx_st { int alive; };
struct CUstream_st { int unused; };
struct CUgraph_st { int count, *targets[128], amounts[128]; };
struct CUgraphExec_st { struct CUgraph_st graph; };

static __thread CUcontext current;
static struct CUstream_st stream;
static int initialised, graphs;
static char *pinned, *pinnedEnd;

static long setting(const char *name, long usual) { return getenv(name) ? atol(getenv(name)) : usual; }

CUresult cuGetErrorString(CUresult error, const char **text) { return *text = "the fake objects", CUDA_SUCCESS; }
CUresult cuDriverGetVersion(int *version) { return *version = setting("FAKE_VERSION", CUDA_VERSION), CUDA_SUCCESS; }

CUresult cuInit(unsigned flags) {
  REQUIRE(flags == 0, INVALID_VALUE);
  REQUIRE(setting("FAKE_GPUS", 1), NO_DEVICE);
  return initialised = 1, CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  REQUIRE(initialised, NOT_INITIALIZED);
  return *device = ordinal + 7, CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int length, CUdevice device) {
  return snprintf(name, length, "Fake %d", device), CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute which, CUdevice device) {
  REQUIRE(device == 7, INVALID_DEVICE);
  switch (which) {
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT: return *value = 132, CUDA_SUCCESS;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR: return *value = setting("FAKE_MAJOR", 8), CUDA_SUCCESS;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR: return *value = 5, CUDA_SUCCESS;
    default: return CUDA_ERROR_INVALID_VALUE;
  }
}

CUresult cuCtxCreate(CUcontext *context, unsigned flags, CUdevice device) {
  REQUIRE(device == 7 && flags == CU_CTX_SCHED_AUTO, INVALID_VALUE);
  *context = current = malloc(sizeof *current);
  return current->alive = 1, CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) { return current = context, CUDA_SUCCESS; }

CUresult cuCtxDestroy(CUcontext context) {
  REQUIRE(context->alive, CONTEXT_IS_DESTROYED);
  REQUIRE(graphs == 0, ILLEGAL_STATE);  // a real driver would leak them
  return context->alive = 0, CUDA_SUCCESS;
}

CUresult cuMemGetInfo(size_t *free, size_t *total) {
  IN_CONTEXT;
  return *free = setting("FAKE_MEMORY", 70l << 30), *total = 80l << 30, CUDA_SUCCESS;
}

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  IN_CONTEXT;
  const char *text = image;
  REQUIRE(strlen(text) >= 2 && strcmp(text + strlen(text) - 2, "}\n") == 0, INVALID_PTX);
  return *module = (CUmodule)strdup(text), CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  IN_CONTEXT;
  char entry[256];
  snprintf(entry, sizeof entry, ".entry %s(", name);
  REQUIRE(strstr((char *)module, entry), NOT_FOUND);
  return *function = (CUfunction)strdup(name), CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
  IN_CONTEXT;
  REQUIRE(bytes > 0, INVALID_VALUE);
  REQUIRE(bytes <= setting("FAKE_MEMORY", 70l << 30), OUT_OF_MEMORY);
  return *address = (CUdeviceptr)calloc(bytes, 1), CUDA_SUCCESS;
}

CUresult cuMemFree(CUdeviceptr address) {
  IN_CONTEXT;
  return free((void *)address), CUDA_SUCCESS;
}

CUresult cuMemAllocHost(void **start, size_t bytes) {
  IN_CONTEXT;
  *start = pinned = malloc(bytes);
  return pinnedEnd = pinned + bytes, CUDA_SUCCESS;
}

static CUresult transfer(void *to, const void *from, const char *host, size_t bytes, CUstream s) {
  IN_CONTEXT;
  REQUIRE(s == &stream && host >= pinned && host + bytes <= pinnedEnd, INVALID_VALUE);
  return memcpy(to, from, bytes), CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream s) { return transfer((void *)to, from, from, bytes, s); }
CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream s) { return transfer(to, (void *)from, to, bytes, s); }

CUresult cuStreamCreate(CUstream *s, unsigned flags) {
  IN_CONTEXT;
  REQUIRE(flags == CU_STREAM_NON_BLOCKING, INVALID_VALUE);
  return *s = &stream, CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream s) {
  IN_CONTEXT;
  REQUIRE(s == &stream, INVALID_HANDLE);
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction f, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY, unsigned blockZ,
                        unsigned sharedBytes, CUstream s, void **parameters, void **extra) {
  IN_CONTEXT;
  REQUIRE(s == &stream && gridX && gridZ == 1 && blockX % 32 == 0 && blockY == 1 && blockZ == 1 && !sharedBytes && !extra, INVALID_VALUE);
  if (strcmp((char *)f, "add") != 0) return CUDA_SUCCESS;
  return **(int **)parameters[0] += gridX * gridY * blockX, CUDA_SUCCESS;
}

CUresult cuGraphCreate(CUgraph *graph, unsigned flags) {
  REQUIRE(flags == 0, INVALID_VALUE);
  return graphs++, *graph = calloc(1, sizeof **graph), CUDA_SUCCESS;
}

CUresult cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *after, size_t count, const CUDA_KERNEL_NODE_PARAMS *k) {
  static int ignored;
  IN_CONTEXT;
  REQUIRE(k->gridDimX && k->gridDimZ == 1 && k->blockDimX % 32 == 0 && k->blockDimY == 1 && k->blockDimZ == 1, INVALID_VALUE);
  REQUIRE(!k->sharedMemBytes && !k->extra && !k->kern && !k->ctx && (count > 0) == (after != NULL), INVALID_VALUE);
  graph->targets[graph->count] = strcmp((char *)k->func, "add") == 0 ? *(int **)k->kernelParams[0] : &ignored;
  graph->amounts[graph->count] = k->gridDimX * k->gridDimY * k->blockDimX;
  for (size_t i = 0; i < count; i++) graph->amounts[graph->count] += (size_t)after[i];
  return *node = (CUgraphNode)(size_t)++graph->count, CUDA_SUCCESS;
}

CUresult cuGraphInstantiate(CUgraphExec *executable, CUgraph graph, unsigned long long flags) {
  IN_CONTEXT;
  REQUIRE(flags == 0, INVALID_VALUE);
  *executable = malloc(sizeof **executable);
  return (*executable)->graph = *graph, CUDA_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream s) {
  IN_CONTEXT;
  REQUIRE(s == &stream && executable->graph.count >= 0, INVALID_HANDLE);
  for (int i = 0; i < executable->graph.count; i++) *executable->graph.targets[i] += executable->graph.amounts[i];
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph) { return graphs--, graph->count = -1, CUDA_SUCCESS; }
CUresult cuGraphExecDestroy(CUgraphExec executable) { return executable->graph.count = -1, CUDA_SUCCESS; }
