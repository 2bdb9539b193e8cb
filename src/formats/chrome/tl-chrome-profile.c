#include "tl-chrome-profile.h"

struct _TlChromeProfile
{
  TlSampleWriter *samples;
  TlIdMap contexts; /* by node id */
  gint64 time_ns;
};

static guint32
get_whole_number (TlJsonValue value)
{
  double number = tl_json_get_number (value);

  return number >= 0 && number < G_MAXINT32 ? (guint32) number : TL_NONE;
}

/* V8 counts lines from 0. */
static void
add_node (TlChromeProfile *self, TlJsonValue node)
{
  TlBuilder *builder = self->samples->builder;
  TlSymbols *symbols = tl_builder_get_symbols (builder);
  TlJsonValue call = tl_json_get (node, "callFrame");
  g_autofree char *name = tl_json_dup_text (tl_json_get (call, "functionName")),
                  *file = tl_json_dup_text (tl_json_get (call, "url"));
  guint32 parent =
              tl_id_map_lookup (&self->contexts, get_whole_number (tl_json_get (node, "parent"))),
          context = TL_ROOT;
  TlFunction function = { .name = *name != '\0' ? name : "(anonymous)",
                          .file = *file != '\0' ? file : NULL,
                          .role = *name == '(' ? TL_ROLE_RUNTIME : TL_ROLE_USER };

  if (!g_str_equal (name, "(root)") && !g_str_equal (name, "(idle)"))
    context = tl_builder_add_context (
        builder, parent != TL_NONE ? parent : TL_ROOT,
        tl_symbols_add_frame (
            symbols,
            &(TlFrame){ .function = tl_symbols_add_function (symbols, &function),
                        .line = get_whole_number (tl_json_get (call, "lineNumber")) + 1 }));
  if (!tl_id_map_insert (&self->contexts, get_whole_number (tl_json_get (node, "id")), context))
    tl_builder_fail (builder);
}

TlChromeProfile *
tl_chrome_profile_new (TlSampleWriter *samples, gint64 start_ns)
{
  TlChromeProfile *self = g_new (TlChromeProfile, 1);

  *self = (TlChromeProfile){ .samples = samples, .time_ns = start_ns };
  return self;
}

void
tl_chrome_profile_free (TlChromeProfile *self)
{
  tl_id_map_clear (&self->contexts);
  g_free (self);
}

void
tl_chrome_profile_add (TlChromeProfile *self, TlJsonValue data)
{
  TlJsonValue profile = tl_json_get (data, "cpuProfile"), node, step;
  TlJson nodes = tl_json_open (tl_json_get (profile, "nodes")),
         samples = tl_json_open (tl_json_get (profile, "samples"));
  TlJson steps = tl_json_open (tl_json_get (data, "timeDeltas"));
  gint64 time_ns;

  if (tl_json_get_nanoseconds (tl_json_get (data, "startTime"), &time_ns))
    self->time_ns = time_ns;

  while (tl_json_next_element (&nodes, &node))
    add_node (self, node);

  while (tl_json_next_element (&samples, &node) && tl_json_next_element (&steps, &step))
    {
      self->time_ns =
          tl_add_saturating (self->time_ns, tl_json_get_nanoseconds (step, &time_ns) ? time_ns : 0);
      tl_sample_writer_add (self->samples, (guint64) self->time_ns,
                            tl_id_map_lookup (&self->contexts, get_whole_number (node)));
    }
}
