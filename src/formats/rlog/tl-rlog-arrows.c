/* Turns sends and receives into messages. */

#include "tl-rlog.h"

/* The end of a merged arrow that came first. */
typedef struct
{
  gint64 time_ns;
  TlRlogAnchor anchor;
  gboolean has_come;
} Half;

static Half *
get_half (TlVector *halves, guint32 arrow)
{
  while (halves->length <= arrow)
    {
      Half *half = tl_vector_push (halves, Half);

      if (half == NULL)
        return NULL;
      half->has_come = FALSE;
    }

  return &tl_vector_at (halves, Half, arrow);
}

void
tl_rlog_add_end (TlBuilder *builder,
                 TlVector *halves,
                 const TlRlogRank *rank,
                 const TlRlogEnd *end,
                 TlRlogAnchor anchor)
{
  TlEndpoint own = { .time_ns = end->time_ns,
                     .size = end->length,
                     .track = anchor.track,
                     .lane = anchor.lane,
                     .sender = end->is_send ? rank->number : end->peer,
                     .receiver = end->is_send ? end->peer : rank->number,
                     .tag = end->tag,
                     .is_send = end->is_send,
                     .flags = anchor.flags };
  Half *half = end->arrow != TL_NONE ? get_half (halves, end->arrow) : NULL;

  if (end->arrow == TL_NONE)
    {
      tl_builder_add_endpoint (builder, &own);
    }
  else if (half == NULL)
    {
      tl_builder_fail (builder);
    }
  else if (!half->has_come)
    {
      *half = (Half){ end->time_ns, anchor, TRUE };
    }
  else
    {
      TlEndpoint other = own;

      other.time_ns = half->time_ns;
      other.track = half->anchor.track;
      other.lane = half->anchor.lane;
      other.flags = half->anchor.flags;
      other.is_send = !own.is_send;
      tl_builder_add_message (builder, own.is_send ? &own : &other, own.is_send ? &other : &own);
    }
}
