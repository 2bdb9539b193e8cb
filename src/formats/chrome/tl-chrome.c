#include "tl-chrome.h"

#include "tl-chrome-trace.h"

#include <glib/gi18n-lib.h>

/* Other members may come before the events. */
#define SNIFFED_BYTES ((gsize) 1 << 20)

static TlInput *
claim (const TlProbe *probe)
{
  gsize mark_bytes = probe->head_bytes >= 3 && probe->head[0] == 0xEF ? 3 : 0, size_bytes;
  TlJson head = { (const char *) probe->head + mark_bytes,
                  (const char *) probe->head + probe->head_bytes, FALSE };
  gboolean is_json = tl_json_peek (&head) == '{' || tl_json_peek (&head) == '[';
  g_autoptr (TlSource) source = is_json ? tl_source_open (probe->path, NULL, NULL, NULL) : NULL;
  const guint8 *bytes =
      source != NULL ? tl_source_peek (source, SNIFFED_BYTES, &size_bytes, NULL) : NULL;

  return bytes != NULL && tl_chrome_sniff (bytes, size_bytes)
             ? tl_input_new_for_file (&tl_chrome_format, probe->path)
             : NULL;
}

static gboolean
read_input (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlSource) source = tl_load_open (load, input->path, error);
  g_auto (TlChromeTrace) trace = { .builder = builder,
                                   .file = source != NULL ? tl_source_get_name (source) : NULL };

  if (source == NULL || !tl_chrome_collect (&trace, source, error))
    return FALSE;

  tl_builder_set_advice (builder, TL_TOPIC_ALLOCATIONS,
                         _ ("Chrome’s trace format has no record for allocations."));
  tl_chrome_build (&trace);
  return TRUE;
}

static void
print_event (const TlChromeEvent *event, gpointer load)
{
  g_autofree char *line =
      g_strdelimit (g_strndup (event->whole.text, event->whole.length), "\r\n\t", ' ');

  tl_load_print (load, "%s", line);
}

static gboolean
dump (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlSource) source = tl_load_open (load, input->path, error);

  return source != NULL && tl_chrome_read_events (source, print_event, load, builder, error);
}

const TlFormat tl_chrome_format = {
  .id = "chrome-json",
  .title = N_ ("Chrome JSON"),
  .claim = claim,
  .read = read_input,
  .dump = dump,
};
