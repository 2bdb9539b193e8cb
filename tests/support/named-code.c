/* A program whose addresses the tests name. It prints a return address in an inlined function. */

#include <stdint.h>
#include <stdio.h>

/* The linker's name for the first byte of the file, from which link-time addresses count. */
extern const char file_start[] __asm__("__ehdr_start");

/* The symbol of a C++ function. */
int solve (int steps) __asm__("_ZN4heat5solveEi");

static __attribute__ ((noinline)) int
report (void)
{
  return printf (
      "%lx\n", (unsigned long) ((uintptr_t) __builtin_return_address (0) - (uintptr_t) file_start));
}

#line 100
static inline __attribute__ ((always_inline)) int
step (void)
{
  return report () + 1;
}

#line 200
__attribute__ ((noinline)) int
solve (int steps)
{
  return step () + steps;
}

int
main (int argc, char **argv)
{
  return solve (argc) < 0;
}
