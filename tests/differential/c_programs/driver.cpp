// Runs each program in a process of its own: on every input, with each allocation failing in turn.
// Prints a line for each: what AddressSanitizer reported, or else `leak` or `clean`.
#include <setjmp.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" {
#define PROGRAM(seed) int run_##seed(int, int);
PROGRAMS
#undef PROGRAM

static jmp_buf exited;
// Allocations left until one fails. Negative once it has.
static int countdown = -1;
static bool fails() { return countdown-- == 0; }

void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
void *__real__Znwm(size_t), *__real__Znam(size_t);
void *__wrap_malloc(size_t n) { return fails() ? 0 : __real_malloc(n); }
void *__wrap_calloc(size_t n, size_t m) { return fails() ? 0 : __real_calloc(n, m); }
void *__wrap_realloc(void *p, size_t n) { return fails() ? 0 : __real_realloc(p, n); }
void *__wrap__Znwm(size_t n) { return fails() ? throw "no memory" : __real__Znwm(n); }
void *__wrap__Znam(size_t n) { return fails() ? throw "no memory" : __real__Znam(n); }
void __wrap_exit(int) { longjmp(exited, 1); }

static volatile long seen;
void emit(long value) { seen = value; }
void show(const void *bytes, size_t n) {
  while (n--) seen = static_cast<const char *>(bytes)[n];
}

size_t __sanitizer_get_current_allocated_bytes();
const char *__asan_get_report_description();
void __asan_on_error() {
  dprintf(1, "%s\n", __asan_get_report_description());
  _exit(0);
}
}

// Only a run that returns is expected to have freed everything.
static bool leaked;

static void attempt(int (*run)(int, int), int flags, int count) {
  try {
    if (setjmp(exited)) return;
    size_t before = __sanitizer_get_current_allocated_bytes();
    run(flags, count);
    leaked |= __sanitizer_get_current_allocated_bytes() > before;
  } catch (...) {
  }
}

static void exercise(int (*run)(int, int)) {
  static const int counts[] = {1, 2, 5, 12};
  alarm(10);
  for (int flags = 0; flags < 8; flags++)
    for (int count : counts)
      for (int successes = 0;; successes++) {
        countdown = successes;
        attempt(run, flags, count);
        if (countdown >= 0) break;
      }
  countdown = -1;
  dprintf(1, leaked ? "leak\n" : "clean\n");
  _exit(0);
}

int main() {
#define PROGRAM(seed) run_##seed,
  int (*const programs[])(int, int) = {PROGRAMS};
  for (auto run : programs) {
    if (fork() == 0) exercise(run);
    int status;
    wait(&status);
    if (status) dprintf(1, "crashed\n");
  }
  _exit(0);
}
