#include "tl-matrix-painter.h"
#include "tl-render-view.h"

#define TALLEST_BY_DEFAULT 1200

static char *value_name;
static TlMatrixValue value;

static const GOptionEntry entries[] = {
  { "cells", 0, 0, G_OPTION_ARG_FILENAME, &value_name,
    "What the message matrix shows: count (the default), volume or latency", "VALUE" },
  { 0 },
};

static TlExit
check (void)
{
  static const char *const names[TL_N_MATRIX_VALUES] = { "count", "volume", "latency" };

  for (value = 0; value < TL_N_MATRIX_VALUES; value++)
    if (value_name == NULL || g_str_equal (value_name, names[value]))
      return TL_EXIT_DONE;
  return tl_fail (TL_EXIT_USAGE, "--cells takes count, volume or latency");
}

static TlExit
prepare (const TlCommand *command, int width, int *height)
{
  g_autoptr (TlMatrix) matrix = tl_matrix_new (command->trace, &command->filter, NULL);

  if (matrix->n_ends == 0)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: This trace has no messages", command->input->path);
  if (*height == 0)
    *height = MIN (tl_matrix_get_natural_height (matrix), TALLEST_BY_DEFAULT);
  return TL_EXIT_DONE;
}

static void
paint (const TlCommand *command, TlCanvas *canvas)
{
  g_autoptr (TlMatrix) matrix = tl_matrix_new (command->trace, &command->filter, NULL);

  tl_matrix_paint (canvas,
                   &(TlMatrixScene){ matrix, value, canvas->width, canvas->height, NULL, NULL });
}

const TlRenderView tl_render_messages = { "messages", entries, check, prepare, paint };
