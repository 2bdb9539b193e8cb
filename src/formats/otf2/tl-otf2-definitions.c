#include "tl-otf2-definitions.h"

static void
free_definition (gpointer data)
{
  TlOtf2Definition *definition = data;

  g_free (definition->text);
  g_clear_pointer (&definition->members, g_array_unref);
  g_free (definition);
}

static OTF2_CallbackCode
add (TlOtf2Definitions *self, TlOtf2Definition definition)
{
  g_ptr_array_add (self->all, g_memdup2 (&definition, sizeof definition));
  return tl_id_map_insert (&self->ids[definition.kind], definition.id, self->all->len - 1)
             ? OTF2_CALLBACK_SUCCESS
             : OTF2_CALLBACK_INTERRUPT;
}

static OTF2_CallbackCode
on_clock (void *self, uint64_t resolution, uint64_t offset, uint64_t length, uint64_t date)
{
  ((TlOtf2Definitions *) self)->ticks_per_second = resolution;
  ((TlOtf2Definitions *) self)->origin_ticks = offset;
  return OTF2_CALLBACK_SUCCESS;
}

/* tau2otf2 leaves spaces at the ends of names. */
static OTF2_CallbackCode
on_string (void *self, OTF2_StringRef id, const char *text)
{
  return add (self, (TlOtf2Definition){ TL_OTF2_STRING, id,
                                        .text = g_strchomp (g_strdup (text != NULL ? text : "")) });
}

static OTF2_CallbackCode
on_attribute (void *self,
              OTF2_AttributeRef id,
              OTF2_StringRef name,
              OTF2_StringRef description,
              OTF2_Type type)
{
  return add (self, (TlOtf2Definition){ TL_OTF2_ATTRIBUTE, id, name, .type = type });
}

static OTF2_CallbackCode
on_node (void *self,
         OTF2_SystemTreeNodeRef id,
         OTF2_StringRef name,
         OTF2_StringRef class_name,
         OTF2_SystemTreeNodeRef parent)
{
  return add (self, (TlOtf2Definition){ TL_OTF2_NODE, id, name, .parent = parent });
}

static OTF2_CallbackCode
on_process (void *self,
            OTF2_LocationGroupRef id,
            OTF2_StringRef name,
            OTF2_LocationGroupType type,
            OTF2_SystemTreeNodeRef node,
            OTF2_LocationGroupRef creator)
{
  return add (self, (TlOtf2Definition){ TL_OTF2_PROCESS, id, name, node, .type = type });
}

static OTF2_CallbackCode
on_location (void *self,
             OTF2_LocationRef id,
             OTF2_StringRef name,
             OTF2_LocationType type,
             uint64_t n_events,
             OTF2_LocationGroupRef process)
{
  /* The library aborts if it is asked for this one. */
  if (id == OTF2_UNDEFINED_LOCATION)
    return OTF2_CALLBACK_INTERRUPT;
  return add (self, (TlOtf2Definition){ TL_OTF2_LOCATION, id, name, process, .type = type });
}

static OTF2_CallbackCode
on_region (void *self,
           OTF2_RegionRef id,
           OTF2_StringRef name,
           OTF2_StringRef canonical_name,
           OTF2_StringRef description,
           OTF2_RegionRole role,
           OTF2_Paradigm paradigm,
           OTF2_RegionFlag flags,
           OTF2_StringRef file,
           uint32_t first_line,
           uint32_t last_line)
{
  return add (self, (TlOtf2Definition){ TL_OTF2_REGION, id, name, file, role, paradigm,
                                        .line = first_line });
}

/* Some writers use one id for groups of several types. */
static OTF2_CallbackCode
on_group (void *self,
          OTF2_GroupRef id,
          OTF2_StringRef name,
          OTF2_GroupType type,
          OTF2_Paradigm paradigm,
          OTF2_GroupFlag flags,
          uint32_t n_members,
          const uint64_t *members)
{
  gboolean has_locations = type == OTF2_GROUP_TYPE_COMM_LOCATIONS;

  if (!has_locations && type != OTF2_GROUP_TYPE_COMM_GROUP && type != OTF2_GROUP_TYPE_COMM_SELF)
    return OTF2_CALLBACK_SUCCESS;
  return add (self,
              (TlOtf2Definition){
                  has_locations ? TL_OTF2_LOCATIONS : TL_OTF2_RANKS, has_locations ? paradigm : id,
                  name, .type = type, .paradigm = paradigm, .line = flags,
                  .members = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint64)),
                                                  members, n_members) });
}

static OTF2_CallbackCode
on_communicator (void *self,
                 OTF2_CommRef id,
                 OTF2_StringRef name,
                 OTF2_GroupRef group,
                 OTF2_CommRef parent,
                 OTF2_CommFlag flags)
{
  return add (self, (TlOtf2Definition){ TL_OTF2_COMMUNICATOR, id, name, .parent = group });
}

static OTF2_CallbackCode
on_member (void *self,
           OTF2_MetricMemberRef id,
           OTF2_StringRef name,
           OTF2_StringRef description,
           OTF2_MetricType type,
           OTF2_MetricMode mode,
           OTF2_Type value_type,
           OTF2_Base base,
           int64_t exponent,
           OTF2_StringRef unit)
{
  return add (self, (TlOtf2Definition){ TL_OTF2_MEMBER, id, name, .type = mode });
}

static OTF2_CallbackCode
on_class (void *self,
          OTF2_MetricRef id,
          uint8_t n_members,
          const OTF2_MetricMemberRef *members,
          OTF2_MetricOccurrence occurrence,
          OTF2_RecorderKind recorder)
{
  GArray *ids = g_array_new (FALSE, FALSE, sizeof (guint64));

  for (guint i = 0; i < n_members; i++)
    g_array_append_vals (ids, &(guint64){ members[i] }, 1);
  return add (self, (TlOtf2Definition){ TL_OTF2_METRIC, id, OTF2_UNDEFINED_STRING,
                                        .type = occurrence, .members = ids });
}

static OTF2_CallbackCode
on_instance (void *self,
             OTF2_MetricRef id,
             OTF2_MetricRef metric_class,
             OTF2_LocationRef recorder,
             OTF2_MetricScope scope_kind,
             uint64_t scope)
{
  return add (self, (TlOtf2Definition){ TL_OTF2_METRIC, id, OTF2_UNDEFINED_STRING,
                                        .parent = metric_class });
}

static OTF2_CallbackCode
on_call (void *self,
         OTF2_CallingContextRef id,
         OTF2_RegionRef region,
         OTF2_SourceCodeLocationRef site,
         OTF2_CallingContextRef parent)
{
  return add (
      self, (TlOtf2Definition){ TL_OTF2_CALL, id, OTF2_UNDEFINED_STRING, parent, .type = region });
}

gboolean
tl_otf2_definitions_read (TlOtf2Definitions *self, OTF2_Reader *reader, guint64 n_sound)
{
  OTF2_GlobalDefReader *definitions = OTF2_Reader_GetGlobalDefReader (reader);
  OTF2_GlobalDefReaderCallbacks *callbacks = OTF2_GlobalDefReaderCallbacks_New ();
  uint64_t n_read;
  gboolean succeeded;

  self->all = g_ptr_array_new_with_free_func (free_definition);
  OTF2_GlobalDefReaderCallbacks_SetClockPropertiesCallback (callbacks, on_clock);
  OTF2_GlobalDefReaderCallbacks_SetStringCallback (callbacks, on_string);
  OTF2_GlobalDefReaderCallbacks_SetAttributeCallback (callbacks, on_attribute);
  OTF2_GlobalDefReaderCallbacks_SetSystemTreeNodeCallback (callbacks, on_node);
  OTF2_GlobalDefReaderCallbacks_SetLocationGroupCallback (callbacks, on_process);
  OTF2_GlobalDefReaderCallbacks_SetLocationCallback (callbacks, on_location);
  OTF2_GlobalDefReaderCallbacks_SetRegionCallback (callbacks, on_region);
  OTF2_GlobalDefReaderCallbacks_SetGroupCallback (callbacks, on_group);
  OTF2_GlobalDefReaderCallbacks_SetCommCallback (callbacks, on_communicator);
  OTF2_GlobalDefReaderCallbacks_SetMetricMemberCallback (callbacks, on_member);
  OTF2_GlobalDefReaderCallbacks_SetMetricClassCallback (callbacks, on_class);
  OTF2_GlobalDefReaderCallbacks_SetMetricInstanceCallback (callbacks, on_instance);
  OTF2_GlobalDefReaderCallbacks_SetCallingContextCallback (callbacks, on_call);

  succeeded =
      definitions != NULL
      && OTF2_Reader_RegisterGlobalDefCallbacks (reader, definitions, callbacks, self)
             == OTF2_SUCCESS
      && OTF2_Reader_ReadGlobalDefinitions (reader, definitions, n_sound, &n_read) == OTF2_SUCCESS;
  OTF2_GlobalDefReaderCallbacks_Delete (callbacks);
  return succeeded;
}

void
tl_otf2_definitions_clear (TlOtf2Definitions *self)
{
  g_clear_pointer (&self->all, g_ptr_array_unref);
  for (guint kind = 0; kind < TL_OTF2_N_KINDS; kind++)
    tl_id_map_clear (&self->ids[kind]);
}

void
tl_otf2_definitions_dump (const TlOtf2Definitions *self, TlLoad *load)
{
  static const char *const kinds[] = { "string",         "attribute",     "system-node",
                                       "location-group", "location",      "region",
                                       "rank-group",     "location-list", "communicator",
                                       "metric-member",  "metric",        "calling-context" };

  tl_load_print (load, "clock ticks-per-second=%" G_GUINT64_FORMAT " offset=%" G_GUINT64_FORMAT,
                 self->ticks_per_second, self->origin_ticks);
  for (guint i = 0; i < self->all->len; i++)
    {
      const TlOtf2Definition *definition = self->all->pdata[i];
      const char *name =
          definition->text != NULL ? definition->text : tl_otf2_get_string (self, definition->name);
      g_autoptr (GString) members = g_string_new (NULL);

      for (guint j = 0; definition->members != NULL && j < definition->members->len; j++)
        g_string_append_printf (members, "%s%" G_GUINT64_FORMAT, j > 0 ? "," : " members=",
                                g_array_index (definition->members, guint64, j));
      tl_load_print (load, "%s %" G_GUINT64_FORMAT " \"%s\" in=%d type=%u%s",
                     kinds[definition->kind], definition->id, name != NULL ? name : "",
                     (int) definition->parent, definition->type, members->str);
    }
}

const TlOtf2Definition *
tl_otf2_find (const TlOtf2Definitions *self, TlOtf2Kind kind, guint64 id)
{
  guint32 index = tl_id_map_lookup (&self->ids[kind], id);

  return index != TL_NONE ? self->all->pdata[index] : NULL;
}

const char *
tl_otf2_get_string (const TlOtf2Definitions *self, guint32 id)
{
  const TlOtf2Definition *string = tl_otf2_find (self, TL_OTF2_STRING, id);

  return string != NULL ? string->text : NULL;
}

guint32
tl_otf2_find_peer (const TlOtf2Definitions *self, guint32 communicator, guint32 rank, guint32 own)
{
  const TlOtf2Definition *found = tl_otf2_find (self, TL_OTF2_COMMUNICATOR, communicator);
  const TlOtf2Definition *ranks =
      found != NULL ? tl_otf2_find (self, TL_OTF2_RANKS, found->parent) : NULL;
  const TlOtf2Definition *locations =
      ranks != NULL ? tl_otf2_find (self, TL_OTF2_LOCATIONS, ranks->paradigm) : NULL;
  guint64 index = rank;

  if (ranks != NULL && ranks->type == OTF2_GROUP_TYPE_COMM_SELF)
    return own;
  if (locations == NULL)
    return TL_NONE;

  if (!(ranks->line & OTF2_GROUP_FLAG_GLOBAL_MEMBERS))
    index =
        rank < ranks->members->len ? g_array_index (ranks->members, guint64, rank) : G_MAXUINT64;
  found = index < locations->members->len ? tl_otf2_find (
              self, TL_OTF2_LOCATION, g_array_index (locations->members, guint64, index))
                                          : NULL;
  return found != NULL ? found->parent : TL_NONE;
}
