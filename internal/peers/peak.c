// Prints the limits of this x86-64 machine as JSON, summed over threads: FLOP/s
// of fused multiply-adds, and bytes/s of reads from L2, L3 and main memory.
//
//   cc -O2 -march=native -pthread peak.c -o peak && ./peak THREADS
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef __AVX512F__
#define REG "%%zmm"
enum { LANES = 16 };
#else
#define REG "%%ymm"
enum { LANES = 8 };
#endif

// Twelve independent registers hide each instruction's latency.
#define TWELVE(instruction) ".irp r,0,1,2,3,4,5,6,7,8,9,10,11\n" instruction "\n.endr\n"
#define CLOBBERS                                                                                       \
  "cc", "memory", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", "xmm9", \
      "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15"
#define ARITHMETIC(name, instruction, flops)                                                           \
  static double name(char *buffer, size_t size) {                                                      \
    long rounds = 20000000, left = rounds;                                                             \
    __asm__ volatile("vzeroall\n1:\n" TWELVE(instruction " " REG "14," REG "15," REG "\\r") "dec %0\njnz 1b" \
                     : "+r"(left) : : CLOBBERS);                                                       \
    return 12.0 * rounds * LANES * flops;                                                              \
  }

ARITHMETIC(fp32, "vfmadd231ps", 2)
#ifdef __AVX512BF16__
ARITHMETIC(bf16, "vdpbf16ps", 4)
#endif

static double reads(char *buffer, size_t size) {
  size_t step = 12 * 4 * LANES, total = 0;
  while (total < 1 << 30)
    for (char *p = buffer; p + step <= buffer + size; p += step, total += step)
      __asm__ volatile(TWELVE("vmovups \\r*%c1(%0)," REG "\\r") : : "r"(p), "i"(4 * LANES) : CLOBBERS);
  return total;
}

struct job {
  double (*work)(char *buffer, size_t size); // returns the FLOPs or bytes done
  size_t size;
  double best;
};

static void *run(void *argument) {
  struct job *job = argument;
  char *buffer = memset(aligned_alloc(64, job->size), 1, job->size);
  for (int i = 0; i < 7; i++) {
    struct timespec start, end;
    clock_gettime(CLOCK_MONOTONIC, &start);
    double done = job->work(buffer, job->size);
    clock_gettime(CLOCK_MONOTONIC, &end);
    double rate = done / (end.tv_sec - start.tv_sec + 1e-9 * (end.tv_nsec - start.tv_nsec));
    if (rate > job->best) job->best = rate;
  }
  free(buffer);
  return NULL;
}

static double measure(int threads, struct job job) {
  pthread_t ids[threads];
  struct job jobs[threads];
  double total = 0;
  for (int i = 0; i < threads; i++) jobs[i] = job, pthread_create(&ids[i], NULL, run, &jobs[i]);
  for (int i = 0; i < threads; i++) pthread_join(ids[i], NULL), total += jobs[i].best;
  return total;
}

int main(int argc, char **argv) {
  int threads = argc > 1 ? atoi(argv[1]) : 1;
  printf("{\"fp32\": %g", measure(threads, (struct job){fp32, 64}));
#ifdef __AVX512BF16__
  printf(", \"bf16\": %g", measure(threads, (struct job){bf16, 64}));
#endif
  printf(", \"L2\": %g", measure(threads, (struct job){reads, 256 << 10}));
  printf(", \"L3\": %g", measure(threads, (struct job){reads, 4 << 20}));
  printf(", \"memory\": %g}\n", measure(threads, (struct job){reads, 256 << 20}));
}
