#include "tl-rlog.h"

#include "tl-cursor.h"
#include "tl-mpi.h"
#include "tl-parts.h"

#include <glib/gi18n-lib.h>
#include <math.h>

#define HEADER_BYTES 8
#define STATE_BYTES 72
#define EVENT_BYTES 32
#define HALF_ARROW_BYTES 32
#define ARROW_BYTES 40
#define COLOR_BYTES 24
#define NAME_BYTES 40

#define NO_PROCESS (-1)
#define LATEST_SECONDS 1e9
#define JUST_UNDER_HALF 0.49999999999999994

/* A header's ranks become tracks even if they have no events. */
#define MOST_RANKS_ANNOUNCED 262144

/* How far a section's size is believed before its events have come. */
#define MOST_EVENTS_EXPECTED (1 << 20)

enum
{
  SECTION_HEADER,
  SECTION_STATES,
  SECTION_ARROWS,
  SECTION_EVENTS
};
enum
{
  RECORD_END = 1,
  RECORD_EVENT,
  RECORD_HALF_ARROW = 4,
  RECORD_STATE,
  RECORD_COMMUNICATOR
};

typedef struct
{
  TlRlog *log;
  const TlInput *input;
  TlLoad *load;

  TlSource *source;
  gboolean big_endian;
  TlRlogRank *rank; /* the last one used */
  guint32 n_arrows;
  gsize n_expected; /* events of the section in hand, until room is made for them */
  TlOddity impossible;
  GError *error;
} Parser;

typedef void (*ReadFunc) (Parser *self, TlCursor *cursor);

static void
free_rank (gpointer rank)
{
  tl_rlog_rank_clear (rank);
  g_free (rank);
}

static TlRlogRank *
find_rank (Parser *self, guint32 number)
{
  TlRlog *log = self->log;
  g_autofree char *name = NULL;
  guint32 index;

  if (number > G_MAXINT32)
    tl_oddity_note (&self->impossible, tl_source_get_offset (self->source));
  if (number > G_MAXINT32 || !tl_input_wants_node (self->input, number))
    return NULL;

  index = tl_id_map_lookup (&log->rank_indices, number);
  if (index != TL_NONE)
    return self->rank = g_ptr_array_index (log->ranks, index);

  name = g_strdup_printf (_ ("Thread %u"), 0);
  self->rank = g_new0 (TlRlogRank, 1);
  self->rank->number = number;
  self->rank->track = tl_builder_add_track (log->builder, tl_mpi_add_rank (log->builder, number),
                                            TL_TRACK_THREAD, 0, name);
  g_ptr_array_add (log->ranks, self->rank);
  if (!tl_id_map_insert (&log->rank_indices, number, log->ranks->len - 1))
    tl_builder_fail (log->builder);
  return self->rank;
}

/* NULL for a rank that is not to be read. */
static inline TlRlogRank *
get_rank (Parser *self, guint32 number)
{
  return G_LIKELY (self->rank != NULL && self->rank->number == number) ? self->rank
                                                                       : find_rank (self, number);
}

/* Rounds as llround() does, without the call. */
static inline gboolean
read_time (TlCursor *cursor, gint64 *time_ns)
{
  double seconds = tl_cursor_read_f64 (cursor), exact_ns;

  if (G_UNLIKELY (!(fabs (seconds) < LATEST_SECONDS)))
    return FALSE;

  exact_ns = seconds * 1e9;
  *time_ns = (gint64) (exact_ns + copysign (JUST_UNDER_HALF, exact_ns));
  return TRUE;
}

static guint32
parse_color (const char *text)
{
  guint32 color = 0xFF;

  for (guint i = 0; i < 3; i++)
    {
      char *end;
      guint64 channel = g_ascii_strtoull (text, &end, 10);

      if (end == text || channel > 255)
        return 0;
      color = color << 8 | (guint32) channel;
      text = end;
    }

  return color;
}

static void
read_state (Parser *self, TlCursor *cursor)
{
  TlRlog *log = self->log;
  TlRlogState state = { .id = (gint32) tl_cursor_read_u32 (cursor) };
  char color[COLOR_BYTES + 1] = "";
  guint32 index = tl_id_map_lookup (&log->state_indices, (guint32) state.id);

  tl_cursor_take (cursor, 4);
  tl_cursor_copy (cursor, color, COLOR_BYTES);
  tl_cursor_copy (cursor, state.name, NAME_BYTES);
  state.color = parse_color (color);

  if (index != TL_NONE)
    {
      g_array_index (log->states, TlRlogState, index) = state;
      return;
    }

  g_array_append_val (log->states, state);
  if (!tl_id_map_insert (&log->state_indices, (guint32) state.id, log->states->len - 1))
    tl_builder_fail (log->builder);
}

/* Growing by doubling would touch the first megabytes in small pages. */
__attribute__ ((noinline)) static gboolean
make_room (Parser *self, TlRlogRank *rank)
{
  gsize n_expected = MAX (self->n_expected, 1);

  self->n_expected = 0;
  return tl_vector_reserve (&rank->events, sizeof (TlRlogEvent), n_expected);
}

/* Inlined into the loop over records, where their size is known and needs no checks. */
__attribute__ ((always_inline)) static inline void
read_event (Parser *self, TlCursor *cursor)
{
  guint32 number = tl_cursor_read_u32 (cursor);
  TlRlogEvent event = { .state = (gint32) tl_cursor_read_u32 (cursor) };
  TlRlogRank *rank;

  tl_cursor_take (cursor, 4);
  event.level = (gint32) tl_cursor_read_u32 (cursor);
  if (G_UNLIKELY (!read_time (cursor, &event.begin_ns) || !read_time (cursor, &event.end_ns)
                  || event.end_ns < event.begin_ns))
    {
      tl_oddity_note (&self->impossible, tl_source_get_offset (self->source));
      return;
    }

  rank = get_rank (self, number);
  if (G_UNLIKELY (rank == NULL))
    return;

  rank->are_runs_mixed |= tl_rlog_get_run (&event) < rank->last_run;
  rank->last_run = tl_rlog_get_run (&event);
  if (G_LIKELY (rank->events.length < rank->events.capacity) || make_room (self, rank))
    tl_vector_at (&rank->events, TlRlogEvent, rank->events.length++) = event;
  else
    tl_builder_fail (self->log->builder);
}

static void
add_end (Parser *self, guint32 own, TlRlogEnd end)
{
  TlRlogRank *rank = end.peer > G_MAXINT32 || tl_input_wants_node (self->input, end.peer)
                         ? get_rank (self, own)
                         : NULL;
  TlRlogEnd *added = rank != NULL ? tl_vector_push (&rank->ends, TlRlogEnd) : NULL;

  if (added != NULL)
    *added = end;
  else if (rank != NULL)
    tl_builder_fail (self->log->builder);
}

static void
read_half_arrow (Parser *self, TlCursor *cursor)
{
  TlRlogEnd end = { .is_send = tl_cursor_read_u32 (cursor) != 0, .arrow = TL_NONE };
  guint32 own = tl_cursor_read_u32 (cursor);

  end.peer = tl_cursor_read_u32 (cursor);
  end.tag = tl_cursor_read_u32 (cursor);
  end.length = (gint32) tl_cursor_read_u32 (cursor);
  tl_cursor_take (cursor, 4);

  if (!read_time (cursor, &end.time_ns))
    tl_oddity_note (&self->impossible, tl_source_get_offset (self->source));
  else if (end.peer != (guint32) NO_PROCESS)
    add_end (self, own, end);
}

static void
read_arrow (Parser *self, TlCursor *cursor)
{
  guint32 sender = tl_cursor_read_u32 (cursor), receiver = tl_cursor_read_u32 (cursor);
  guint32 tag = tl_cursor_read_u32 (cursor), arrow = self->n_arrows++;
  gint32 length = (gint32) tl_cursor_read_u32 (cursor);
  gboolean points_left = tl_cursor_read_u32 (cursor) == 1;
  gint64 times_ns[2];

  tl_cursor_take (cursor, 4);
  if (!read_time (cursor, &times_ns[0]) || !read_time (cursor, &times_ns[1]))
    {
      tl_oddity_note (&self->impossible, tl_source_get_offset (self->source));
      return;
    }

  add_end (self, receiver,
           (TlRlogEnd){ times_ns[!points_left], length, sender, tag, arrow, FALSE });
  add_end (self, sender, (TlRlogEnd){ times_ns[points_left], length, receiver, tag, arrow, TRUE });
}

static void
read_header (Parser *self, TlCursor *cursor)
{
  guint32 first = tl_cursor_read_u32 (cursor), last = tl_cursor_read_u32 (cursor);

  if (last > G_MAXINT32 || last - first >= MOST_RANKS_ANNOUNCED || self->log->ranks->len > 0)
    {
      tl_oddity_note (&self->impossible, tl_source_get_offset (self->source));
      return;
    }

  for (guint32 number = first; number <= last; number++)
    get_rank (self, number);
}

static void
read_communicator (Parser *self, TlCursor *cursor)
{
  tl_cursor_take (cursor, 4);
  get_rank (self, tl_cursor_read_u32 (cursor));
}

/* Gives `func`, if any, each whole record in the next `size_bytes`, and skips the rest of them.
 * Returns FALSE if the file ends first, or on an error, which it keeps. */
__attribute__ ((always_inline)) static inline gboolean
read_records (Parser *self, gsize size_bytes, gsize record_bytes, ReadFunc func)
{
  while (size_bytes > 0)
    {
      gsize wanted = MIN (record_bytes, size_bytes), available, n_used;
      const guint8 *bytes = tl_source_peek (self->source, wanted, &available, &self->error);

      if (bytes == NULL || available < wanted
          || !tl_builder_check (self->log->builder, &self->error))
        return FALSE;

      n_used = MIN (available, size_bytes) / wanted * wanted;
      for (gsize offset = 0; func != NULL && wanted == record_bytes && offset < n_used;
           offset += record_bytes)
        {
          TlCursor cursor = tl_cursor_make (bytes + offset, record_bytes, self->big_endian);

          func (self, &cursor);
        }

      tl_source_skip (self->source, n_used);
      size_bytes -= n_used;
    }

  return TRUE;
}

/* Returns how many of the 8 bytes there were. */
static gsize
read_pair (Parser *self, guint32 *first, guint32 *second)
{
  gsize available = 0;
  const guint8 *bytes = tl_source_peek (self->source, HEADER_BYTES, &available, &self->error);
  TlCursor cursor;

  if (bytes == NULL || available < HEADER_BYTES)
    return available;

  cursor = tl_cursor_make (bytes, HEADER_BYTES, self->big_endian);
  *first = tl_cursor_read_u32 (&cursor);
  *second = tl_cursor_read_u32 (&cursor);
  tl_source_skip (self->source, HEADER_BYTES);
  return HEADER_BYTES;
}

/* The counts by level are of no use, since levels drift. */
static gboolean
read_event_section (Parser *self, guint32 size_bytes)
{
  guint32 rank = 0, n_levels = 0;

  self->n_expected = MIN (size_bytes / EVENT_BYTES, MOST_EVENTS_EXPECTED);
  return size_bytes >= HEADER_BYTES && read_pair (self, &rank, &n_levels) == HEADER_BYTES
         && n_levels <= (size_bytes - HEADER_BYTES) / 4
         && read_records (self, (gsize) n_levels * 4, 4, NULL)
         && read_records (self, size_bytes - HEADER_BYTES - n_levels * 4, EVENT_BYTES, read_event);
}

/* These two return whether the file was whole. */
static gboolean
read_merged (Parser *self)
{
  guint32 type = 0, size_bytes = 0;
  gboolean is_sound = TRUE, has_events = FALSE;
  gsize n_read;

  while (is_sound && (n_read = read_pair (self, &type, &size_bytes)) == HEADER_BYTES)
    {
      has_events |= type == SECTION_EVENTS;
      if (type == SECTION_EVENTS)
        is_sound = read_event_section (self, size_bytes);
      else if (type == SECTION_ARROWS)
        is_sound = read_records (self, size_bytes, ARROW_BYTES, read_arrow);
      else if (type == SECTION_STATES)
        is_sound = read_records (self, size_bytes, STATE_BYTES, read_state);
      else
        is_sound = read_records (self, size_bytes, HEADER_BYTES,
                                 type == SECTION_HEADER ? read_header : NULL);
    }

  return is_sound && n_read == 0 && has_events;
}

static gboolean
read_per_rank (Parser *self)
{
  static const struct
  {
    gsize size_bytes;
    ReadFunc func;
  } records[] = {
    [RECORD_EVENT] = { EVENT_BYTES, read_event },
    [RECORD_HALF_ARROW] = { HALF_ARROW_BYTES, read_half_arrow },
    [RECORD_STATE] = { STATE_BYTES, read_state },
    [RECORD_COMMUNICATOR] = { 8, read_communicator },
  };
  guint32 type = 0, size_bytes = 0;

  while (read_pair (self, &type, &size_bytes) == HEADER_BYTES)
    {
      if (type == RECORD_END)
        return TRUE;
      if (type >= G_N_ELEMENTS (records) || records[type].func == NULL
          || size_bytes != HEADER_BYTES + records[type].size_bytes
          || !read_records (self, records[type].size_bytes, records[type].size_bytes,
                            records[type].func))
        return FALSE;
    }

  return FALSE;
}

static gboolean
parse_file (guint index, TlBuilder *builder, gpointer user_data, GError **error)
{
  Parser self = *(Parser *) user_data;
  const char *path = g_ptr_array_index (self.input->files, index);
  g_autofree char *name = tl_dup_plain_name (path);
  g_autoptr (TlSource) source = tl_load_open (self.load, path, error);
  gsize available;
  const guint8 *head =
      source != NULL ? tl_source_peek (source, TL_PROBE_BYTES, &available, error) : NULL;
  TlRlogKind kind =
      head != NULL ? tl_rlog_sniff (head, available, &self.big_endian) : TL_RLOG_NEITHER;
  guint32 number;

  if (head == NULL)
    return FALSE;

  self.source = source;
  if (kind == TL_RLOG_NEITHER && tl_match_numbered_name (name, TL_RLOG_PATTERN, &number))
    get_rank (&self, number);
  if (available == 0)
    return tl_source_fail (source, error, TL_ERROR_INCOMPLETE,
                           _ ("The file is empty: the program did not reach MPI_Finalize, where "
                              "MPICH writes its log"));
  if (kind == TL_RLOG_NEITHER)
    return tl_source_fail (source, error, TL_ERROR_DAMAGED,
                           _ ("The file does not start like an RLOG file"));

  if (!(kind == TL_RLOG_MERGED ? read_merged : read_per_rank) (&self) && self.error == NULL)
    tl_report_cut (builder, source, tl_source_get_offset (source),
                   _ ("The file is cut off or damaged here; what came before is shown"));

  tl_source_report_damage (source, builder);
  tl_oddity_report (&self.impossible, builder, tl_source_get_name (source),
                    _ ("A record has an impossible time or rank, and was skipped"));
  if (self.error == NULL)
    return TRUE;

  g_propagate_error (error, self.error);
  return FALSE;
}

TlRlogKind
tl_rlog_sniff (const guint8 *head, gsize head_bytes, gboolean *big_endian)
{
  for (*big_endian = FALSE; *big_endian <= TRUE; ++*big_endian)
    {
      TlCursor cursor = tl_cursor_make (head, head_bytes, *big_endian);
      guint32 type = tl_cursor_read_u32 (&cursor), size_bytes = tl_cursor_read_u32 (&cursor);

      if (type == RECORD_STATE && size_bytes == HEADER_BYTES + STATE_BYTES)
        return TL_RLOG_PER_RANK;

      tl_cursor_take (&cursor, HEADER_BYTES);
      if (type == SECTION_HEADER && size_bytes == HEADER_BYTES
          && tl_cursor_read_u32 (&cursor) == SECTION_STATES)
        return TL_RLOG_MERGED;
    }

  return TL_RLOG_NEITHER;
}

TlRlog *
tl_rlog_parse (const TlInput *input, TlLoad *load, TlBuilder *builder, GError **error)
{
  g_autoptr (TlRlog) self = g_new0 (TlRlog, 1);

  self->builder = builder;
  self->states = g_array_new (FALSE, FALSE, sizeof (TlRlogState));
  self->ranks = g_ptr_array_new_with_free_func (free_rank);
  if (!tl_read_parts_in_turn (builder, input->files->len, parse_file,
                              &(Parser){ .log = self, .input = input, .load = load }, error))
    return NULL;
  return g_steal_pointer (&self);
}

void
tl_rlog_free (TlRlog *self)
{
  g_array_unref (self->states);
  g_ptr_array_unref (self->ranks);
  tl_id_map_clear (&self->state_indices);
  tl_id_map_clear (&self->rank_indices);
  g_free (self);
}

void
tl_rlog_rank_clear (TlRlogRank *rank)
{
  tl_vector_clear (&rank->events);
  tl_vector_clear (&rank->ends);
}

const TlRlogState *
tl_rlog_get_state (const TlRlog *self, gint32 id)
{
  guint32 index = tl_id_map_lookup (&self->state_indices, (guint32) id);

  return index != TL_NONE ? &g_array_index (self->states, TlRlogState, index) : NULL;
}
