#include "tl-pane.h"

typedef struct
{
  TlDocument *document;
  TlQuery *query;
  guint choice;
  gboolean is_stale;
} TlPanePrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (TlPane, tl_pane, ADW_TYPE_BIN)

static void
tl_pane_map (GtkWidget *widget)
{
  TlPanePrivate *priv = tl_pane_get_instance_private (TL_PANE (widget));

  GTK_WIDGET_CLASS (tl_pane_parent_class)->map (widget);
  if (priv->is_stale)
    tl_pane_invalidate (widget);
}

static void
tl_pane_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_uint (value, tl_pane_get_choice (object));
}

static void
tl_pane_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  TlPanePrivate *priv = tl_pane_get_instance_private (TL_PANE (object));

  if (priv->choice == g_value_get_uint (value))
    return;

  priv->choice = g_value_get_uint (value);
  g_object_notify_by_pspec (object, spec);
  tl_pane_invalidate (object);
}

static void
tl_pane_dispose (GObject *object)
{
  TlPanePrivate *priv = tl_pane_get_instance_private (TL_PANE (object));

  g_clear_pointer (&priv->query, tl_query_free);

  G_OBJECT_CLASS (tl_pane_parent_class)->dispose (object);
}

static void
tl_pane_finalize (GObject *object)
{
  TlPanePrivate *priv = tl_pane_get_instance_private (TL_PANE (object));

  g_clear_object (&priv->document);

  G_OBJECT_CLASS (tl_pane_parent_class)->finalize (object);
}

static void
tl_pane_class_init (TlPaneClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = tl_pane_dispose;
  G_OBJECT_CLASS (klass)->finalize = tl_pane_finalize;
  G_OBJECT_CLASS (klass)->get_property = tl_pane_get_property;
  G_OBJECT_CLASS (klass)->set_property = tl_pane_set_property;
  GTK_WIDGET_CLASS (klass)->map = tl_pane_map;

  g_object_class_install_property (G_OBJECT_CLASS (klass), 1,
                                   g_param_spec_uint ("choice", NULL, NULL, 0, G_MAXUINT, 0,
                                                      G_PARAM_READWRITE | G_PARAM_EXPLICIT_NOTIFY));
}

static void
tl_pane_init (TlPane *self)
{
}

void
tl_pane_set_document (gpointer self, TlDocument *document)
{
  TlPanePrivate *priv = tl_pane_get_instance_private (self);
  TlPaneClass *klass = TL_PANE_GET_CLASS (self);

  priv->document = g_object_ref (document);
  if (klass->query != NULL)
    priv->query = tl_query_new (klass->query, document, self);
  if (klass->start != NULL)
    klass->start (self);

  tl_watch (tl_document_get_selection (document), "changed", tl_pane_invalidate, self);
  tl_pane_invalidate (self);
}

TlDocument *
tl_pane_get_document (gpointer self)
{
  TlPanePrivate *priv = tl_pane_get_instance_private (self);

  return priv->document;
}

TlSelection *
tl_pane_get_selection (gpointer self)
{
  return tl_document_get_selection (tl_pane_get_document (self));
}

TlTrace *
tl_pane_get_trace (gpointer self)
{
  return tl_document_get_trace (tl_pane_get_document (self));
}

guint
tl_pane_get_choice (gpointer self)
{
  TlPanePrivate *priv = tl_pane_get_instance_private (self);

  return priv->choice;
}

void
tl_pane_invalidate (gpointer self)
{
  TlPanePrivate *priv = tl_pane_get_instance_private (self);

  priv->is_stale = !gtk_widget_get_mapped (self);
  if (!priv->is_stale && TL_PANE_GET_CLASS (self)->refresh != NULL)
    TL_PANE_GET_CLASS (self)->refresh (self);
}

void
tl_pane_ask (gpointer self, gpointer request)
{
  TlPanePrivate *priv = tl_pane_get_instance_private (self);

  tl_query_ask (priv->query, request);
}
