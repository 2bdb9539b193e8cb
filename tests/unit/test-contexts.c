#include "tl-test.h"

static void
test_wide (void)
{
  g_auto (TlContextWriter) writer;

  tl_context_writer_init (&writer);
  for (guint round = 0; round < 2; round++)
    for (guint32 frame = 1; frame <= 100000; frame++)
      g_assert_cmpuint (tl_context_writer_get_child (&writer, TL_ROOT, frame), ==, frame);
}

static void
test_ancestors (void)
{
  g_autoptr (GRand) random = g_rand_new_with_seed (2);
  g_autofree TlContext *contexts = NULL;
  TlContextWriter writer;
  guint32 n_contexts;

  tl_context_writer_init (&writer);
  for (guint32 last = TL_ROOT, i = 0; i < 30000; i++)
    {
      guint32 back = g_rand_int_range (random, 0, 10) == 0 ? 5 : 0;

      last = tl_context_writer_get_child (&writer, last - MIN (last, back),
                                          (guint32) g_rand_int_range (random, 1, 4));
    }
  contexts = tl_context_writer_finish (&writer, &n_contexts);
  g_assert_cmpuint (contexts[n_contexts - 1].depth, >, 1000);

  for (guint i = 0; i < 300; i++)
    {
      guint32 context = (guint32) g_rand_int_range (random, 0, (gint32) n_contexts),
              ancestor = context;
      guint32 depth = (guint32) g_rand_int_range (random, 0, (gint32) contexts[context].depth + 2);

      while (contexts[ancestor].depth > depth)
        {
          g_assert_cmpuint (contexts[contexts[ancestor].parent].depth, ==,
                            contexts[ancestor].depth - 1);
          ancestor = contexts[ancestor].parent;
        }
      g_assert_cmpuint (tl_context_get_ancestor (contexts, context, depth), ==, ancestor);
    }
}

static void
test_symbols (void)
{
  TlSymbols *symbols = tl_symbols_new ();
  guint32 first = tl_symbols_add_function (symbols, &(TlFunction){ .name = "f", .file = "a.c" });
  guint32 second = tl_symbols_add_function (symbols, &(TlFunction){ .name = "f", .file = "b.c" });

  g_assert_cmpuint (first, !=, second);
  g_assert_cmpuint (tl_symbols_add_function (symbols, &(TlFunction){ .name = "f", .file = "a.c" }),
                    ==, first);
  g_assert_cmpuint (tl_symbols_get_functions (symbols)[second].namesake, ==, first);
  g_assert_cmpuint (tl_symbols_add_function (symbols, &(TlFunction){ .name = "" }), !=, TL_ROOT);
  g_assert_cmpstr (tl_symbols_intern (symbols, "caf\xE9"), ==, "caf\xEF\xBF\xBD");
  tl_symbols_free (symbols);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/contexts/wide", test_wide);
  g_test_add_func ("/contexts/ancestors", test_ancestors);
  g_test_add_func ("/contexts/symbols", test_symbols);
  return g_test_run ();
}
