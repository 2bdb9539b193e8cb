#include "tl-memtrace-locations.h"

/* The tables hold this many entries, and this index announces a new one. */
#define TABLE_SIZE 31

typedef struct
{
  const char *name;
  const char *functions[TABLE_SIZE];
  guint n_functions;
} File;

struct _TlMemtraceNames
{
  File files[TABLE_SIZE];
  guint8 recent[TABLE_SIZE]; /* indices into `files`, most recent first */
  guint n_files;
};

static File *
read_file (TlMemtraceNames *names, guint index, TlCursor *cursor, TlSymbols *symbols)
{
  gboolean is_new = index == TABLE_SIZE;
  guint8 slot;

  if (is_new)
    {
      if (names->n_files < TABLE_SIZE)
        {
          names->recent[names->n_files] = (guint8) names->n_files;
          names->n_files++;
        }
      index = names->n_files - 1;
    }
  else if (index >= names->n_files)
    {
      return NULL;
    }

  slot = names->recent[index];
  memmove (names->recent + 1, names->recent, index);
  names->recent[0] = slot;

  /* A new file keeps the function table of the one that it displaces. Version 1 relies on that. */
  if (is_new)
    names->files[slot].name = tl_symbols_intern (symbols, tl_cursor_read_string (cursor));
  return &names->files[slot];
}

static const char *
read_function (File *file, guint index, TlCursor *cursor, TlSymbols *symbols)
{
  const char *name;

  if (index == TABLE_SIZE)
    {
      name = tl_symbols_intern (symbols, tl_cursor_read_string (cursor));
      file->n_functions = MIN (file->n_functions + 1, TABLE_SIZE);
      index = file->n_functions - 1;
    }
  else if (index < file->n_functions)
    {
      name = file->functions[index];
    }
  else
    {
      return NULL;
    }

  memmove (file->functions + 1, file->functions, index * sizeof (char *));
  file->functions[0] = name;
  return name;
}

static guint32
add_function (TlSymbols *symbols, const char *name, const char *file)
{
  g_autofree char *module = g_strndup (name, strcspn (name, "."));
  TlFunction function = { .name = name, .file = file, .group = module, .role = TL_ROLE_USER };

  if (g_str_equal (module, "Stdlib") || g_str_has_prefix (module, "Stdlib__")
      || g_str_has_prefix (module, "Camlinternal"))
    function.role = TL_ROLE_LIBRARY;
  else if (g_str_has_prefix (module, "Memtrace__"))
    function.role = TL_ROLE_RUNTIME;

  return tl_symbols_add_function (symbols, &function);
}

/* With `frame` NULL it only keeps the tables in step. */
static gboolean
read_frame (TlMemtraceNames *names,
            TlCursor *cursor,
            TlSymbols *symbols,
            TlEdge edge,
            TlMemtraceFrame *frame)
{
  guint64 low = tl_cursor_read_u32 (cursor);
  guint64 bits = low | (guint64) tl_cursor_read_u16 (cursor) << 32;
  File *file = read_file (names, (bits >> 38) & 0x1F, cursor, symbols);
  const char *function =
      file != NULL ? read_function (file, (bits >> 43) & 0x1F, cursor, symbols) : NULL;

  if (function == NULL || cursor->overrun)
    return FALSE;

  if (frame != NULL)
    {
      frame->frame = tl_symbols_add_frame (
          symbols, &(TlFrame){ .function = add_function (symbols, function, file->name),
                               .line = bits & 0xFFFFF,
                               .edge = edge });
      frame->first_column = (bits >> 20) & 0xFF;
      frame->last_column = (bits >> 28) & 0x3FF;
    }

  return TRUE;
}

TlMemtraceNames *
tl_memtrace_names_new (void)
{
  return g_new0 (TlMemtraceNames, 1);
}

void
tl_memtrace_locations_init (TlMemtraceLocations *self, TlBuilder *builder)
{
  *self = (TlMemtraceLocations){ .builder = builder,
                                 .locations = { g_new0 (TlMemtraceLocation, 1), 1, 1 } };
}

void
tl_memtrace_locations_clear (TlMemtraceLocations *self)
{
  tl_id_map_clear (&self->ids);
  tl_vector_clear (&self->locations);
  tl_vector_clear (&self->frames);
}

guint32
tl_memtrace_locations_find (TlMemtraceLocations *self, guint64 code)
{
  guint32 id = code == 0 ? 0 : tl_id_map_lookup (&self->ids, code);
  TlMemtraceLocation *location;

  if (id != TL_NONE)
    return id;

  id = (guint32) self->locations.length;
  location = tl_vector_push (&self->locations, TlMemtraceLocation);
  if (location != NULL)
    *location = (TlMemtraceLocation){ .code = code };
  if (location != NULL && tl_id_map_insert (&self->ids, code, id))
    return id;

  tl_builder_fail (self->builder);
  return 0;
}

guint32
tl_memtrace_locations_decode (TlMemtraceLocations *self, TlMemtraceNames *names, TlCursor *cursor)
{
  guint32 id = tl_memtrace_locations_find (self, tl_cursor_read_u64 (cursor));
  TlMemtraceLocation *location = &tl_vector_at (&self->locations, TlMemtraceLocation, id);
  guint8 n_frames = tl_cursor_read_u8 (cursor);
  TlMemtraceFrame frames[G_MAXUINT8];

  /* A code is defined again, with the same content, after it has left the writer's cache. */
  for (guint i = 0; i < n_frames; i++)
    if (!read_frame (names, cursor, tl_builder_get_symbols (self->builder),
                     i > 0 ? TL_EDGE_INLINED : TL_EDGE_CALLED,
                     location->is_defined ? NULL : &frames[i]))
      return TL_NONE;

  if (cursor->overrun)
    return TL_NONE;
  if (location->is_defined)
    return id;

  if (!tl_vector_reserve (&self->frames, sizeof (TlMemtraceFrame), n_frames))
    {
      tl_builder_fail (self->builder);
      return id;
    }

  *location = (TlMemtraceLocation){ location->code, (guint32) self->frames.length, n_frames, TRUE };
  for (guint i = 0; i < n_frames; i++)
    tl_vector_at (&self->frames, TlMemtraceFrame, self->frames.length++) = frames[i];
  return id;
}
