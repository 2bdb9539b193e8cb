#include "tl-test-memtrace.h"

#include <string.h>

#define FULL_PACKET_BYTES 24000

static void
put (TlTestMemtrace *self, guint64 value, guint size_bytes)
{
  tl_test_put (self->events, value, size_bytes, self->big_endian);
}

static void
put_string (TlTestMemtrace *self, const char *text)
{
  g_byte_array_append (self->events, (const guint8 *) text, (guint) strlen (text) + 1);
}

static void
put_vint (TlTestMemtrace *self, gint64 value)
{
  guint size_bytes = value >= 0 && value < 253            ? 0
                     : value >= 0 && value <= G_MAXUINT16 ? 2
                     : value == (gint32) value            ? 4
                                                          : 8;

  put (self, size_bytes == 0 ? (guint64) value : 253 + size_bytes / 4, 1);
  put (self, (guint64) value, size_bytes);
}

TlTestMemtrace
tl_test_memtrace_begin (guint version, gboolean big_endian, guint64 start_us)
{
  TlTestMemtrace self = { g_byte_array_new (), g_byte_array_new (),  version,           big_endian,
                          .pid = 42,           .begin_us = start_us, .end_us = start_us };

  tl_test_memtrace_event (&self, start_us, 0);
  put (&self, (guint64) tl_column_pack_real (0.001), 8);
  put (&self, 64, 1);
  put_string (&self, "./program");
  put_string (&self, "host");
  put_string (&self, "");
  put (&self, self.pid, 8);
  if (version >= 2)
    put_string (&self, "a context");

  tl_test_memtrace_flush (&self);
  return self;
}

void
tl_test_memtrace_event (TlTestMemtrace *self, guint64 time_us, guint kind)
{
  if (self->events->len > FULL_PACKET_BYTES)
    tl_test_memtrace_flush (self);

  self->end_us = time_us;
  put (self, kind << 25 | (time_us & 0x1FFFFFF), 4);
}

void
tl_test_memtrace_location (TlTestMemtrace *self, guint64 code, const char *functions)
{
  g_auto (GStrv) names = g_strsplit (functions, " ", -1);

  tl_test_memtrace_flush (self);
  tl_test_memtrace_event (self, self->begin_us, 1);
  put (self, code, 8);
  put (self, g_strv_length (names), 1);

  for (guint i = 0; names[i] != NULL; i++)
    {
      put (self, code & 0xFFFFF, 4);
      put (self, 31 << 6 | 31 << 11, 2);
      put_string (self, "a.ml");
      put_string (self, names[i]);
    }

  tl_test_memtrace_flush (self);
}

guint64
tl_test_memtrace_allocate (TlTestMemtrace *self,
                           guint64 time_us,
                           gint64 n_words,
                           gint64 n_samples,
                           guint prefix,
                           const guint64 *codes)
{
  guint n_codes = 0;

  while (codes[n_codes] != 0)
    n_codes++;

  tl_test_memtrace_event (self, time_us, 2);
  put_vint (self, n_words);
  put_vint (self, n_samples);
  put (self, 0, 1);
  put_vint (self, prefix);
  put (self, n_codes, 2);
  for (guint i = 0; i < n_codes; i++)
    {
      put (self, (codes[i] % 16384) << 2 | 3, 2);
      put (self, codes[i], 8);
    }

  return self->next_id++;
}

void
tl_test_memtrace_promote (TlTestMemtrace *self, guint64 time_us, guint64 id)
{
  tl_test_memtrace_event (self, time_us, 3);
  put_vint (self, (gint64) (self->next_id - 1 - id));
}

void
tl_test_memtrace_collect (TlTestMemtrace *self, guint64 time_us, guint64 id)
{
  tl_test_memtrace_event (self, time_us, 4);
  put_vint (self, (gint64) (self->next_id - 1 - id));
}

void
tl_test_memtrace_flush (TlTestMemtrace *self)
{
  guint domain_bytes = self->version >= 3 ? 2 : 0;
  const guint64 header[][2] = {
    { 0xC1FC1FC1, 4 },
    { (guint64) (66 + domain_bytes + self->events->len) * 8, 4 },
    { self->begin_us, 8 },
    { self->end_us, 8 },
    { 0, 4 },
    { self->version, 2 },
    { self->pid, 8 },
    { self->domain, domain_bytes },
    { 0xFFFF, 2 },
    { 0, 2 },
    { 0, 8 },
    { self->first_id, 8 },
    { self->next_id, 8 },
  };

  if (self->events->len == 0)
    return;

  for (guint i = 0; i < G_N_ELEMENTS (header); i++)
    tl_test_put (self->file, header[i][0], (guint) header[i][1], self->big_endian);
  g_byte_array_append (self->file, self->events->data, self->events->len);
  g_byte_array_set_size (self->events, 0);
  self->begin_us = self->end_us;
  self->first_id = self->next_id;
}

const char *
tl_test_memtrace_write (TlTestMemtrace *self, const char *name)
{
  g_autoptr (GByteArray) file = self->file;

  tl_test_memtrace_flush (self);
  g_clear_pointer (&self->events, g_byte_array_unref);
  return tl_test_write (name, file->data, file->len);
}
