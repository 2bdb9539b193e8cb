#include "tl-vtf3.h"

#include <glib/gi18n-lib.h>
#include <string.h>

/* Comments and state names can come before the two lines that mark the format. */
#define SNIFFED_BYTES 8192

static gboolean
has_line (const guint8 *bytes, gsize size_bytes, const char *keyword)
{
  const char *text = (const char *) bytes, *found = text;

  while ((found = g_strstr_len (found, text + size_bytes - found, keyword)) != NULL)
    {
      const char *start = found++;

      while (start > text && (start[-1] == ' ' || start[-1] == '\t'))
        start--;
      if (start == text || start[-1] == '\n' || (start == text + 3 && bytes[0] == 0xEF))
        return TRUE;
    }

  return FALSE;
}

static gboolean
has_usual_name (const char *name)
{
  return g_str_has_suffix (name, ".vpt") || g_str_has_suffix (name, ".vtf")
         || g_str_has_suffix (name, ".pv") || g_str_has_suffix (name, ".bpv")
         || g_str_has_suffix (name, ".bvt");
}

/* A binary file of such a name is claimed too, so that reading can say what it probably is. */
static TlInput *
claim (const TlProbe *probe)
{
  gboolean is_text = memchr (probe->head, 0, probe->head_bytes) == NULL;
  g_autoptr (TlSource) source = is_text ? tl_source_open (probe->path, NULL, NULL, NULL) : NULL;
  gsize size_bytes;
  const guint8 *bytes =
      source != NULL ? tl_source_peek (source, SNIFFED_BYTES, &size_bytes, NULL) : NULL;

  if (bytes != NULL ? has_line (bytes, MIN (size_bytes, SNIFFED_BYTES), "NCPUS")
                          && has_line (bytes, MIN (size_bytes, SNIFFED_BYTES), "CLKPERIOD")
                    : !probe->is_in_scan && has_usual_name (probe->name))
    return tl_input_new_for_file (&tl_vtf3_format, probe->path);
  return NULL;
}

static TlSource *
open_text (const TlInput *input, TlLoad *load, GError **error)
{
  g_autoptr (TlSource) source = tl_load_open (load, input->path, error);
  gsize size_bytes;
  const guint8 *bytes =
      source != NULL ? tl_source_peek (source, TL_PROBE_BYTES, &size_bytes, error) : NULL;

  if (bytes != NULL && memchr (bytes, 0, MIN (size_bytes, TL_PROBE_BYTES)) != NULL)
    tl_source_fail (source, error, TL_ERROR_UNSUPPORTED,
                    _ ("If this is a trace, it is binary VTF3, whose layout was never published. "
                       "Only the ASCII form can be read, which “tau2vtf -a” writes"));
  else if (bytes != NULL)
    return g_steal_pointer (&source);
  return NULL;
}

static gboolean
read_input (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlSource) source = open_text (input, load, error);

  tl_builder_set_advice (builder, TL_TOPIC_ALLOCATIONS, _ ("VTF3 has no record for allocations."));
  return source != NULL && tl_vtf3_import (source, builder, error);
}

static gboolean
dump (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlSource) source = open_text (input, load, error);
  char *line = NULL;

  while (source != NULL && tl_source_read_line (source, &line, error))
    {
      if (line == NULL)
        {
          tl_source_report_damage (source, builder);
          return TRUE;
        }
      tl_load_print (load, "%s", line);
    }

  return FALSE;
}

const TlFormat tl_vtf3_format = {
  .id = "vtf3",
  .title = N_ ("VTF3"),
  .claim = claim,
  .read = read_input,
  .dump = dump,
};
