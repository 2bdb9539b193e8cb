#include "tl-sort.h"

static int
compare_parity (gint64 left, gint64 right, gpointer unused)
{
  return (int) (left % 2 - right % 2);
}

/* Keys of every width and sign, with many ties. */
static void
test_order (void)
{
  for (guint32 seed = 0; seed < 128; seed++)
    {
      g_autoptr (GRand) random = g_rand_new_with_seed (seed);
      guint n = seed * seed / 3;
      g_autofree gint64 *keys = g_new0 (gint64, n + 1);
      g_autofree TlSortEntry *entries = g_new0 (TlSortEntry, n + 1);

      for (guint i = 0; i < n; i++)
        {
          keys[i] =
              (gint64) ((guint64) g_rand_int (random) << 32 | g_rand_int (random)) >> seed % 64;
          entries[i] = (TlSortEntry){ keys[i], i };
        }

      g_assert_true (tl_sort (entries, n, compare_parity, NULL));
      for (guint i = 1; i < n; i++)
        {
          TlSortEntry a = entries[i - 1], b = entries[i];

          g_assert_cmpint (b.key, ==, keys[b.value]);
          g_assert_cmpint (a.key, <=, b.key);
          if (a.key == b.key)
            g_assert_cmpint (a.value % 2 * n + a.value, <, b.value % 2 * n + b.value);
        }
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/sort/order", test_order);
  return g_test_run ();
}
