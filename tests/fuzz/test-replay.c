/* Replays the inputs that the fuzzers start from, and those with which they found faults. */

#include "tl-folder.h"
#include "tl-fuzz.h"
#include "tl-test.h"

static void
test_target (gconstpointer data)
{
  const TlFuzzTarget *target = data;
  g_autofree char *path =
      g_build_filename (tl_test_source ("tests/fuzz/inputs"), target->name, NULL);
  g_autoptr (TlFolder) inputs = tl_folder_list (path, NULL);

  g_assert_nonnull (inputs);
  tl_fuzz_begin ();
  for (guint i = 0; i < inputs->names->len; i++)
    {
      g_autofree char *input = g_build_filename (path, inputs->names->pdata[i], NULL);
      g_autoptr (GBytes) bytes = tl_test_read (input);

      g_test_message ("%s", input);
      target->run (target->format, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  tl_test_isolate ();

  for (const TlFuzzTarget *target = tl_fuzz_targets; target->name != NULL; target++)
    {
      g_autofree char *path = g_strconcat ("/replay/", target->name, NULL);

      g_test_add_data_func (path, target, test_target);
    }

  return g_test_run ();
}
