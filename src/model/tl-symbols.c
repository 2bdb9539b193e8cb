#include "tl-symbols.h"

#include "tl-id-map.h"

#include <glib/gi18n-lib.h>
#include <string.h>

typedef struct
{
  guint64 words[5];
} Key;

struct _TlSymbols
{
  GStringChunk *strings;
  GArray *functions;
  GArray *frames;
  GHashTable *function_ids; /* by Key */
  GHashTable *namesakes;    /* interned name */
  GHashTable *frame_ids;    /* by Key */
};

static guint
key_hash (gconstpointer data)
{
  const Key *key = data;

  guint64 hash = 0;

  for (guint i = 0; i < G_N_ELEMENTS (key->words); i++)
    hash = (hash ^ (hash >> 32) ^ key->words[i]) * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
  return (guint) (hash >> 32);
}

static gboolean
key_equal (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (Key)) == 0;
}

/* Returns the id that `key` has, after giving it `next_id` if it had none. */
static guint32
claim_id (GHashTable *ids, const Key *key, guint32 next_id)
{
  gpointer id;

  if (g_hash_table_lookup_extended (ids, key, NULL, &id))
    return GPOINTER_TO_UINT (id);

  g_hash_table_insert (ids, g_memdup2 (key, sizeof *key), GUINT_TO_POINTER (next_id));
  return next_id;
}

TlSymbols *
tl_symbols_new (void)
{
  TlSymbols *self = g_new0 (TlSymbols, 1);
  TlFunction root = { .name = "", .label = _ ("(no call path)"), .role = TL_ROLE_RUNTIME };

  self->strings = g_string_chunk_new (4096);
  self->functions = g_array_new (FALSE, FALSE, sizeof (TlFunction));
  self->frames = g_array_new (FALSE, FALSE, sizeof (TlFrame));
  self->function_ids = g_hash_table_new_full (key_hash, key_equal, g_free, NULL);
  self->namesakes = g_hash_table_new (NULL, NULL);
  self->frame_ids = g_hash_table_new_full (key_hash, key_equal, g_free, NULL);

  /* The root is in no table, so that no name from a file can be taken for it. */
  g_array_append_val (self->functions, root);
  tl_symbols_add_frame (self, &(TlFrame){ .function = TL_ROOT });
  return self;
}

void
tl_symbols_free (TlSymbols *self)
{
  g_string_chunk_free (self->strings);
  g_array_unref (self->functions);
  g_array_unref (self->frames);
  g_hash_table_unref (self->function_ids);
  g_hash_table_unref (self->namesakes);
  g_hash_table_unref (self->frame_ids);
  g_free (self);
}

const char *
tl_symbols_intern (TlSymbols *self, const char *text)
{
  g_autofree char *repaired = NULL;

  if (text == NULL)
    return NULL;
  if (!g_utf8_validate (text, -1, NULL))
    repaired = g_utf8_make_valid (text, -1);

  return g_string_chunk_insert_const (self->strings, repaired != NULL ? repaired : text);
}

guint32
tl_symbols_add_function (TlSymbols *self, const TlFunction *function)
{
  TlFunction added = {
    .name = tl_symbols_intern (self, function->name),
    .file = tl_symbols_intern (self, function->file),
    .module = tl_symbols_intern (self, function->module),
    .role = function->role,
    .color = function->color,
  };
  guint32 id =
      claim_id (self->function_ids,
                &(Key){ { (guintptr) added.name, (guintptr) added.file, (guintptr) added.module } },
                self->functions->len);

  if (id < self->functions->len)
    return id;

  added.label = function->label != NULL ? tl_symbols_intern (self, function->label) : added.name;
  added.group = tl_symbols_intern (self, function->group);
  added.hash = g_str_hash (added.label);
  added.namesake = GPOINTER_TO_UINT (g_hash_table_lookup (self->namesakes, added.name));
  if (added.namesake == 0)
    {
      added.namesake = id;
      g_hash_table_insert (self->namesakes, (gpointer) added.name, GUINT_TO_POINTER (id));
    }

  g_array_append_val (self->functions, added);
  return id;
}

guint32
tl_symbols_add_frame (TlSymbols *self, const TlFrame *frame)
{
  Key key = { { tl_id_pair (frame->function, frame->line), tl_id_pair (frame->host, frame->edge),
                (guintptr) frame->site.file, frame->site.line, (guintptr) frame->mark } };
  guint32 id = claim_id (self->frame_ids, &key, self->frames->len);

  if (id == self->frames->len)
    g_array_append_vals (self->frames, frame, 1);
  return id;
}

guint32
tl_symbols_get_n_functions (const TlSymbols *self)
{
  return self->functions->len;
}

guint32
tl_symbols_get_n_frames (const TlSymbols *self)
{
  return self->frames->len;
}

const TlFunction *
tl_symbols_get_functions (const TlSymbols *self)
{
  return (const TlFunction *) self->functions->data;
}

const TlFrame *
tl_symbols_get_frames (const TlSymbols *self)
{
  return (const TlFrame *) self->frames->data;
}
