/* Names for the addresses of raw measurements. */

#include "tl-binary.h"
#include "tl-test-hpc.h"

static const TlTestMetric cycles[] = { { "cycles", 1, .show = 1 }, { NULL } };

static const char structure[] =
    "<?xml version=\"1.0\"?>\n<!DOCTYPE HPCToolkitStructure [<!ELEMENT LM (F)*>]>\n"
    "<HPCToolkitStructure version=\"4.9\"><LM n=\"/none/app\"><F n=\"/src/app.cc\">"
    "<P n=\"run&lt;int&gt;()\" ln=\"_Z3runIiEvv\" l=\"10\" v=\"{[0x100-0x101)}\">"
    " <S l=\"11\" v=\"{[0x100-0x110) [0x180-0x190)}\"/>"
    " <L l=\"12\" f=\"/src/app.cc\" v=\"{[0x110-0x111)}\">"
    "  <C l=\"13\" v=\"{[0x110-0x120)}\"/>"
    "  <S l=\"14\" v=\"{[0x120-0x130)}\"/>"
    "  <A l=\"15\" f=\"/src/app.cc\" n=\"\"><A l=\"3\" f=\"/src/vec.h\" n=\"dot\">"
    "   <S l=\"4\" v=\"{[0x130-0x140)}\"/></A></A></L></P>"
    "<P n=\"leaf\" l=\"30\"><S l=\"31\" v=\"{[0x200-0x210)}\"/></P>"
    "</F></LM></HPCToolkitStructure>";

static TlTrace *
load (const TlTestDialect *dialect,
      const char *module,
      const TlTestNode *nodes,
      const char *symbols)
{
  const char *path = tl_test_write_array (
      "run/m/app-000000-000-1-1-0.hpcrun",
      tl_test_make_hpcrun (
          dialect, &(TlTestEpoch){ cycles, (const char *const[]){ module, NULL }, nodes }, 1));
  g_autoptr (TlFound) found = tl_locate ((const char *const[]){ path, NULL }, NULL);
  g_autoptr (TlInput) input =
      tl_input_new_with_symbols (found->inputs->pdata[0], (const char *const[]){ symbols, NULL });

  return tl_trace_load (input, NULL, NULL, NULL);
}

/* The call's return address is the first of the next line. */
static void
test_structure (void)
{
  const TlTestNode nodes[] = { { 2, 1, 1, 0x120 },         { 4, 2, 1, 0x200, { 16 } },
                               { 6, 1, 1, 0x120, { 8 } },  { 8, 1, 1, 0x13f, { 4 } },
                               { 10, 1, 1, 0x100, { 1 } }, { 12, 1, 1, 0x18f, { 1 } },
                               { 14, 1, 1, 0x190, { 1 } }, { 0 } };
  g_autoptr (TlTrace) trace = NULL;
  g_autofree char *bottom_up = NULL;

  tl_test_write_text ("run/m/structs/app.hpcstruct", structure);
  trace = load (&tl_test_version_2, "/none/app", nodes, NULL);
  tl_test_assert_rows (trace, NULL, "cycles",
                       "run<int>() 30/10\n"
                       ".loop at app.cc:12 28/8\n"
                       "..leaf (called at line 13) 16/16\n"
                       "...app.cc:31 16/16\n"
                       "..app.cc:14 8/8\n"
                       "..dot (inlined at line 15) 4/4\n"
                       "...vec.h:4 4/4\n"
                       ".app.cc:11 2/2\n"
                       "app+0x190 1/1\n");
  g_assert_cmpuint (tl_test_count_warnings (trace, ""), ==, 0);

  bottom_up = tl_test_print_tree (trace, NULL, "cycles", TL_BOTTOM_UP);
  g_assert_cmpstr (bottom_up, ==,
                   "run<int>() 30/10\nleaf 16/16\n.run<int>() 16/16\ndot (inlined) "
                   "4/4\n.run<int>() 4/4\napp+0x190 1/1\n");

  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "cycles", "run<int>()"), ==, 14);
  g_assert_cmpfloat (tl_test_get_value (trace, NULL, "cycles", "dot"), ==, 0);
}

static void
test_binary (gconstpointer copy)
{
  const char *program = g_getenv ("TRACELOOM_NAMED_CODE");
  g_autoptr (GBytes) bytes = tl_test_read (program);
  g_autofree char *output = NULL;
  g_autoptr (TlTrace) trace = NULL;
  TlTestNode nodes[] = { { 2, 1, 1, 0 }, { 4, 2, 1, 0x1, { 3 } }, { 0 } };

  if (!tl_binary_is_supported ())
    {
      g_test_skip ("This build lacks libdw");
      return;
    }

  g_assert_true (g_spawn_sync (NULL, (char *[]){ (char *) program, NULL }, NULL, 0, NULL, NULL,
                               &output, NULL, NULL, NULL));
  nodes[0].address = g_ascii_strtoull (output, NULL, 16);

  /* A file of that name that is no binary is passed over. */
  tl_test_write_text ("run/m/solver", "#!/bin/sh");
  if (copy != NULL)
    tl_test_write (copy, g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes));

  trace = load (&tl_test_version_2, copy != NULL ? "/none/solver" : program, nodes,
                tl_test_path ("symbols"));
#ifdef HAVE_DEMANGLER
  tl_test_assert_rows (trace, NULL, "cycles", "heat::solve(int) 3/0\n");
#endif
  tl_test_assert_rows (trace, NULL, "cycles", "3/0\n.step (inlined at line 203) 3/0\n..");
  tl_test_assert_rows (trace, NULL, "cycles", "+0x1 (called at line 103) 3/3\n");
  g_assert_null (tl_trace_get_advice (trace, TL_TOPIC_SYMBOLS));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/hpc-names/structure", test_structure);
  g_test_add_data_func ("/hpc-names/recorded-path", NULL, test_binary);
  g_test_add_data_func ("/hpc-names/beside", "run/solver", test_binary);
  g_test_add_data_func ("/hpc-names/symbols", "symbols/solver", test_binary);
  g_test_add_data_func ("/hpc-names/symbols-prefix", "symbols/bin/solver", test_binary);
  g_test_add_data_func ("/hpc-names/symbols-root", "symbols/none/solver", test_binary);
  return g_test_run ();
}
