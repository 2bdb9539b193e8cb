#pragma once

/* What a reader implements, and what it is given. Only code in this folder includes this. */

#include "tl-folder.h"
#include "tl-loader.h"
#include "tl-source.h"

/* A file that the user gave, or one in a folder that the user gave. */
typedef struct
{
  const char *path;
  const char *folder;
  const char *name;   /* without ".gz" or the like */
  const guint8 *head; /* the first TL_PROBE_BYTES after inflating, or all there are */
  gsize head_bytes;
  gboolean is_in_scan; /* the user gave its folder, not the file */
} TlProbe;

#define TL_PROBE_BYTES 512

typedef struct
{
  TlProgress *progress;
  GCancellable *cancellable;
  TlLineFunc line_func; /* only when dumping */
  gpointer line_data;
  const char *definitions; /* as in TlInput */
  TlTail *tail;            /* only when following; a reader may ignore it */
} TlLoad;

struct _TlFormat
{
  const char *id;
  const char *title;  /* marked with N_() */
  gboolean has_nodes; /* read() honours tl_input_wants_node() */

  /* Returns the whole trace that a file belongs to, or NULL if the file is not of this format. */
  TlInput *(*claim) (const TlProbe *probe);

  /* Optional: adds the traces in a folder to `inputs`, by the names of its files. Without it, each
   * file in the folder is offered to claim(). */
  void (*scan) (const TlFolder *folder, GPtrArray *inputs);

  /* Fails only if there is nothing to show; other damage becomes warnings. */
  gboolean (*read) (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);

  /* Prints every native record with tl_load_print(). The builder is for warnings. */
  gboolean (*dump) (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error);
};

/* All formats, ending with NULL. */
extern const TlFormat *const tl_formats[];

/* Opens a file whose bytes count as progress, which those in TlInput.files do. */
TlSource *tl_load_open (TlLoad *self, const char *path, GError **error);

/* Prints one line of a dump. */
void tl_load_print (TlLoad *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* Counts one kind of oddity in a hot loop, to be reported once. All zeros is none. */
typedef struct
{
  guint64 count;
  guint64 first_offset_bytes;
} TlOddity;

static inline void
tl_oddity_note (TlOddity *self, guint64 offset_bytes)
{
  if (self->count++ == 0)
    self->first_offset_bytes = offset_bytes;
}

/* Adds a warning if the oddity occurred. */
void tl_oddity_report (const TlOddity *self,
                       TlBuilder *builder,
                       const char *file,
                       const char *message);

/* Warns that the rest of a file is missing or unreadable, and marks the trace as incomplete. */
void tl_report_cut (TlBuilder *builder,
                    const TlSource *source,
                    guint64 offset_bytes,
                    const char *message);
