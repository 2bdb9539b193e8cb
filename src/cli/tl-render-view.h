#pragma once

#include "tl-canvas.h"
#include "tl-command.h"

/* A view that the render command can draw. */
typedef struct
{
  const char *name;
  const GOptionEntry *entries; /* its own options, or NULL */

  /* These two print their errors. The first is optional, and checks the options before loading. */
  TlExit (*check) (void);

  /* Fails if there is nothing to draw, and replaces a height of 0 by what the view needs. */
  TlExit (*prepare) (const TlCommand *command, int width, int *height);
  void (*paint) (const TlCommand *command, TlCanvas *canvas);
} TlRenderView;

#define TL_RENDER_LEAST_HEIGHT 64
#define TL_RENDER_TALLEST_BY_DEFAULT 4000

extern const TlRenderView tl_render_flame;
extern const TlRenderView tl_render_heatmap;
extern const TlRenderView tl_render_messages;
extern const TlRenderView tl_render_timeline;

/* For a view over time: fails, with advice on the topic, unless the range holds such data. */
TlExit tl_render_check_data (const TlCommand *command,
                             const char *view,
                             gboolean has_data,
                             TlTopic topic);
