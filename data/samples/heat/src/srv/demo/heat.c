/* A small threaded workload with loops, an inlined function, recursion, a plug-in and leaks. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#define KEEP __attribute__ ((noinline, noipa))
enum
{
  N = 128
};
static int steps = 40;
static void *volatile held;

static inline double
average (const double *g, int i, int j)
{
  return 0.25 * (g[(i - 1) * N + j] + g[(i + 1) * N + j] + g[i * N + j - 1] + g[i * N + j + 1]);
}

KEEP void
relax (double *to, const double *from)
{
  for (int pass = 0; pass < 200; pass++)
    for (int i = 1; i < N - 1; i++)
      for (int j = 1; j < N - 1; j++)
        to[i * N + j] = average (from, i, j) + 1e-9 * pass;
}

KEEP double
residual (const double *a, const double *b)
{
  double sum = 0;
  for (int pass = 0; pass < 60; pass++)
    for (int k = 0; k < N * N; k++)
      sum += (a[k] - b[k]) * (a[k] - b[k]);
  return sum;
}

KEEP long odd (int n);
KEEP long
even (int n)
{
  return n < 2 ? n : odd (n - 1) + odd (n - 2);
}
KEEP long
odd (int n)
{
  return n < 2 ? n : even (n - 1) + even (n - 2);
}

KEEP double *
new_grid (void)
{
  double *g = malloc (N * N * sizeof *g);
  for (int k = 0; k < N * N; k++)
    g[k] = 1 + k % 7;
  return g;
}

KEEP void
keep_history (int step)
{
  held = malloc (1000 + step); /* never freed */
  memset (held, step, 1000);
}

KEEP void
use_scratch (int step)
{
  held = calloc (64, 16 + step);
  free (held);
}

KEEP void *
worker (void *arg)
{
  long id = (long) arg;
  double *a = new_grid (), *b = new_grid (), r = 0;
  for (int step = 0; step < steps * (id + 1) / 2; step++)
    {
      relax (a, b);
      r += residual (a, b);
      if (step % 8 == 7)
        r += even (30);
      if (id == 0)
        use_scratch (step);
      else if (id == 1 && step % 4 == 0)
        keep_history (step);
    }
  printf ("worker %ld: %g\n", id, r);
  free (a); /* b leaks */
  return NULL;
}

KEEP void
run_plugin (const char *path)
{
  void *h = dlopen (path, RTLD_NOW);
  long (*f) (long) = h ? (long (*) (long)) dlsym (h, "plugin_work") : NULL;
  if (f)
    printf ("plugin: %ld\n", f (40000000));
}

/* Runs a counting loop from anonymous memory, which belongs to no load module. */
KEEP void
run_generated (void)
{
  static const unsigned char code[] = { 0x48, 0xff, 0xcf, 0x75, 0xfb, 0xc3 };
  void *p = mmap (NULL, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  memcpy (p, code, sizeof code);
  mprotect (p, 4096, PROT_READ | PROT_EXEC);
  ((void (*) (long)) p) (150000000);
  munmap (p, 4096);
}

int
main (int argc, char **argv)
{
  pthread_t t[2];
  if (argc > 1)
    steps = atoi (argv[1]);
  for (long i = 0; i < 2; i++)
    pthread_create (&t[i], NULL, worker, (void *) (i + 1));
  worker (0);
  for (int i = 0; i < 2; i++)
    pthread_join (t[i], NULL);
  if (argc > 2)
    run_plugin (argv[2]);
  if (argc > 3)
    run_generated ();
  return 0;
}
