#include "tl-fast-gzip.h"

#ifdef HAVE_ISAL

#include <isa-l/igzip_lib.h>
#include <unistd.h>

#define INPUT_BYTES (64 << 10)

struct _TlFastGzip
{
  struct inflate_state state;
  int fd;
  off_t offset;
  guint8 input[INPUT_BYTES];
};

TlFastGzip *
tl_fast_gzip_new (int fd)
{
  TlFastGzip *self = g_new0 (TlFastGzip, 1);

  isal_inflate_init (&self->state);
  self->state.crc_flag = ISAL_GZIP;
  self->fd = fd;
  return self;
}

gssize
tl_fast_gzip_read (TlFastGzip *self, guint8 *into, gsize size_bytes, guint64 *file_bytes)
{
  struct inflate_state *state = &self->state;
  gssize n_read = 0;

  if (state->avail_in == 0)
    {
      n_read = pread (self->fd, self->input, INPUT_BYTES, self->offset);
      if (n_read < 0)
        return -1;

      self->offset += n_read;
      state->next_in = self->input;
      state->avail_in = (guint32) n_read;
    }

  *file_bytes = (guint64) self->offset;
  if (state->block_state == ISAL_BLOCK_FINISH)
    return state->avail_in == 0 && state->read_in_length == 0 ? 0 : -1;

  state->next_out = into;
  state->avail_out = (guint32) MIN (size_bytes, G_MAXINT32);
  if (isal_inflate (state) != ISAL_DECOMP_OK)
    return -1;
  if (state->next_out > into)
    return state->next_out - into;

  /* Only the trailer gives no output in a usual file. */
  return state->block_state == ISAL_BLOCK_FINISH && state->avail_in == 0
                 && state->read_in_length == 0
                 && pread (self->fd, self->input, 1, self->offset) == 0
             ? 0
             : -1;
}

#else

TlFastGzip *
tl_fast_gzip_new (int fd)
{
  return NULL;
}

gssize
tl_fast_gzip_read (TlFastGzip *self, guint8 *into, gsize size_bytes, guint64 *file_bytes)
{
  g_return_val_if_reached (-1);
}

#endif
