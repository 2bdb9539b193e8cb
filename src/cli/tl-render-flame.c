#include "tl-flame-painter.h"
#include "tl-render-view.h"
#include "tl-tree-options.h"

static TlTreeOptions options;
static char *centre;
static TlTreeAnswer *answer;

static const GOptionEntry entries[] = {
  TL_TREE_OPTION_ENTRIES (options),
  { "around", 0, 0, G_OPTION_ARG_FILENAME, &centre,
    "Draw a flame graph of this function's callers and callees", "FUNCTION" },
  { 0 },
};

static TlExit
prepare (const TlCommand *command, int width, int *height)
{
  g_auto (TlTreeQuestion) question = { .order.direction = TL_MERGED };
  g_autoptr (GError) error = NULL;
  TlExit code = tl_tree_options_apply (&options, command, &question);
  guint n_rows;

  if (code == TL_EXIT_DONE && centre != NULL)
    code = tl_command_choose_function (command, centre, &question.centre);
  if (code != TL_EXIT_DONE)
    return code;

  answer = tl_tree_answer_new (&question, &command->filter, NULL, &error);
  if (answer == NULL)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: %s", command->input->path, error->message);

  n_rows = tl_flame_get_n_rows (answer->flame);
  if (n_rows == 0)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: There is no cost for a flame graph",
                    command->input->path);
  if (options.metric != NULL && tl_flame_get_metric (answer->flame) != question.order.metric)
    return tl_fail (TL_EXIT_UNUSABLE, "%s: \"%s\" has no total that a flame graph could divide up",
                    command->input->path, options.metric);

  if (*height == 0)
    *height = CLAMP ((int) n_rows * TL_FLAME_ROW_HEIGHT, TL_RENDER_LEAST_HEIGHT,
                     TL_RENDER_TALLEST_BY_DEFAULT);
  if ((int) n_rows * TL_FLAME_ROW_HEIGHT > *height || tl_flame_was_limited (answer->flame))
    tl_fail (TL_EXIT_DONE, "warning: Not all levels fit; give --size or --fold-recursion");
  return TL_EXIT_DONE;
}

static void
paint (const TlCommand *command, TlCanvas *canvas)
{
  int spare = (int) tl_flame_get_n_rows (answer->flame) * TL_FLAME_ROW_HEIGHT - canvas->height;
  int centred =
      (int) tl_flame_get_main_row (answer->flame) * TL_FLAME_ROW_HEIGHT - canvas->height / 2;

  tl_flame_paint (
      canvas, &(TlFlameScene){ .flame = answer->flame, .scroll_y = MAX (MIN (centred, spare), 0) });
}

const TlRenderView tl_render_flame = { "flame", entries, NULL, prepare, paint };
