#include "tl-sort.h"

#include <string.h>

#define DIGIT_BITS 9
#define N_BUCKETS (1 << DIGIT_BITS)
#define FEW 24

typedef struct
{
  TlTieFunc func;
  gpointer user_data;
} Ties;

static inline gboolean
precedes (const TlSortEntry *a, const TlSortEntry *b, const Ties *ties)
{
  return a->key != b->key
             ? a->key < b->key
             : ties->func != NULL && ties->func (a->value, b->value, ties->user_data) < 0;
}

static inline void
insertion_sort (TlSortEntry *entries, gsize n, const Ties *ties)
{
  for (gsize i = 1; i < n; i++)
    {
      TlSortEntry moved = entries[i];
      gsize j = i;

      for (; j > 0 && precedes (&moved, &entries[j - 1], ties); j--)
        entries[j] = entries[j - 1];
      entries[j] = moved;
    }
}

static void
merge_sort (TlSortEntry *entries, TlSortEntry *scratch, gsize n, const Ties *ties)
{
  gsize half = n / 2;

  if (n <= FEW)
    {
      insertion_sort (entries, n, ties);
      return;
    }

  merge_sort (entries, scratch, half, ties);
  merge_sort (entries + half, scratch, n - half, ties);
  memcpy (scratch, entries, half * sizeof *entries);
  for (gsize left = 0, right = half, out = 0; left < half; out++)
    entries[out] = right < n && precedes (&entries[right], &scratch[left], ties) ? entries[right++]
                                                                                 : scratch[left++];
}

/* Most significant digit first, so that the buckets soon fit in the cache. */
static void
radix_sort (TlSortEntry *entries, TlSortEntry *scratch, gsize n, const Ties *ties)
{
  gsize ends[N_BUCKETS + 1], n_sorted = 0;
  gint64 min = entries[0].key, max = min;
  guint digit_bits = MIN (g_bit_storage (n), DIGIT_BITS), shift;

  for (gsize i = 1; n > FEW && i < n; i++)
    {
      min = MIN (min, entries[i].key);
      max = MAX (max, entries[i].key);
    }

  if (min == max)
    {
      if (n <= FEW || ties->func != NULL)
        merge_sort (entries, scratch, n, ties);
      return;
    }

  shift =
      MAX (64 - (guint) __builtin_clzll ((guint64) max - (guint64) min), digit_bits) - digit_bits;
  memset (ends, 0, (((gsize) 1 << digit_bits) + 1) * sizeof *ends);
  for (gsize i = 0; i < n; i++)
    ends[(((guint64) entries[i].key - (guint64) min) >> shift) + 1]++;
  for (guint bucket = 1; bucket < 1U << digit_bits; bucket++)
    ends[bucket] += ends[bucket - 1];
  for (gsize i = 0; i < n; i++)
    scratch[ends[((guint64) entries[i].key - (guint64) min) >> shift]++] = entries[i];
  memcpy (entries, scratch, n * sizeof *entries);

  /* Neighbouring small buckets are sorted in one go, which spares a wrong guess for each. */
  for (gsize bucket = 0, first = 0; bucket < (gsize) 1 << digit_bits; first = ends[bucket++])
    if (G_UNLIKELY (ends[bucket] - first > FEW))
      {
        insertion_sort (entries + n_sorted, first - n_sorted, ties);
        radix_sort (entries + first, scratch, ends[bucket] - first, ties);
        n_sorted = ends[bucket];
      }
  insertion_sort (entries + n_sorted, n - n_sorted, ties);
}

static gboolean
is_sorted (const TlSortEntry *entries, gsize n, const Ties *ties)
{
  for (gsize i = 1; i < n; i++)
    if (precedes (&entries[i], &entries[i - 1], ties))
      return FALSE;
  return TRUE;
}

gboolean
tl_sort (TlSortEntry *entries, gsize n_entries, TlTieFunc tie_func, gpointer user_data)
{
  const Ties ties = { tie_func, user_data };
  g_autofree TlSortEntry *scratch = NULL;

  if (n_entries <= FEW)
    insertion_sort (entries, n_entries, &ties);
  if (n_entries <= FEW || is_sorted (entries, n_entries, &ties))
    return TRUE;

  scratch = g_try_new (TlSortEntry, n_entries);
  if (scratch != NULL)
    radix_sort (entries, scratch, n_entries, &ties);
  return scratch != NULL;
}
