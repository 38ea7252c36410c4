/* Counters that Lean's library does not have. Lean's own compiler comes without libc's headers. */
#include <lean/lean.h>

struct timespec { long seconds, nanoseconds; };
int clock_gettime(int clock, struct timespec *time);

#ifdef __APPLE__
#define PROCESS_CLOCK 12
#else
#define PROCESS_CLOCK 2
unsigned long pthread_self(void);
int pthread_getcpuclockid(unsigned long thread, int *clock);
#endif

uint32_t stp_process_clock(void) { return PROCESS_CLOCK; }

/* macOS has no clock of one thread that another can read. */
uint32_t stp_thread_clock(void) {
  int clock = PROCESS_CLOCK;
#ifndef __APPLE__
  pthread_getcpuclockid(pthread_self(), &clock);
#endif
  return clock;
}

uint64_t stp_clock_nanos(uint32_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.seconds * 1000000000ull + time.nanoseconds;
}

/* Compiled tactics add to it; see src/lean/emitted-c.ts. */
LEAN_EXPORT uint64_t stp_spared_heartbeats;

uint64_t stp_read_spared_heartbeats(void) { return stp_spared_heartbeats; }
