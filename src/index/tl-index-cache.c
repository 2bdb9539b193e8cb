#include "tl-index-cache.h"

#include "tl-time.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define SETTINGS_GROUP "Index"
#define LIMIT_KEY "limit-gib"

/* Receipts of indexes in other folders go after this long without use. */
#define RECEIPT_LIFE_US (90 * G_TIME_SPAN_DAY)

typedef struct
{
  char *path;
  char *receipt;
  guint64 size_bytes;
  gint64 used_us;
} Entry;

static void
clear_entry (gpointer data)
{
  g_free (((Entry *) data)->path);
  g_free (((Entry *) data)->receipt);
}

static int
compare_use (gconstpointer a, gconstpointer b)
{
  return TL_COMPARE (((const Entry *) a)->used_us, ((const Entry *) b)->used_us);
}

static gint64
get_modified_us (const GStatBuf *status)
{
  return status->st_mtim.tv_sec * G_USEC_PER_SEC + status->st_mtim.tv_nsec / 1000;
}

/* Where there are no locks, `if_unknown` decides. Removing a file in use only makes it nameless. */
static gboolean
remove_unless_used (const char *path, gboolean if_unknown)
{
  int fd = open (path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW);
  gboolean is_free =
      fd >= 0 && flock (fd, LOCK_EX | LOCK_NB) == 0 ? TRUE : errno != EWOULDBLOCK && if_unknown;
  gboolean is_removed = is_free && g_unlink (path) == 0;

  if (fd >= 0)
    close (fd);
  return is_removed;
}

static void
survey_file (const char *folder, const char *name, GArray *entries, TlIndexUsage *usage)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);
  g_autofree char *stem = g_strdup_printf ("%s/%.*s", folder, TL_INDEX_NAME_LENGTH, name);
  g_autofree char *index = g_strconcat (stem, TL_INDEX_SUFFIX, NULL);
  GStatBuf status, receipt;
  gint64 age_us;

  if (g_lstat (path, &status) != 0 || !S_ISREG (status.st_mode))
    return;

  age_us = g_get_real_time () - get_modified_us (&status);
  if (g_str_has_suffix (name, TL_INDEX_SUFFIX))
    {
      Entry entry = { g_steal_pointer (&path), g_strconcat (stem, TL_RECEIPT_SUFFIX, NULL),
                      (guint64) status.st_size, 0 };

      entry.used_us = get_modified_us (g_stat (entry.receipt, &receipt) == 0 ? &receipt : &status);
      g_array_append_val (entries, entry);
      usage->n_indexes++;
      usage->size_bytes += entry.size_bytes;
    }
  else if (strstr (name, TL_RECEIPT_SUFFIX) != NULL)
    {
      if (age_us > RECEIPT_LIFE_US && !g_file_test (index, G_FILE_TEST_EXISTS))
        g_unlink (path);
    }
  /* An empty draft may be about to be locked. */
  else if ((status.st_size == 0 && age_us < G_TIME_SPAN_HOUR)
           || !remove_unless_used (path, age_us > G_TIME_SPAN_DAY))
    {
      usage->size_bytes += (guint64) status.st_size;
    }
}

static char *
dup_settings_path (void)
{
  return g_build_filename (g_get_user_config_dir (), "traceloom", "index.conf", NULL);
}

static GKeyFile *
read_settings (void)
{
  g_autofree char *path = dup_settings_path ();
  GKeyFile *settings = g_key_file_new ();

  g_key_file_load_from_file (settings, path, G_KEY_FILE_KEEP_COMMENTS, NULL);
  return settings;
}

char *
tl_index_cache_dup_folder (void)
{
  return g_build_filename (g_get_user_cache_dir (), "traceloom", NULL);
}

gboolean
tl_index_cache_owns_name (const char *name)
{
  const char *rest = name + strspn (name, "0123456789abcdef");

  return rest - name == TL_INDEX_NAME_LENGTH
         && (g_str_has_prefix (rest, TL_INDEX_SUFFIX) || g_str_has_prefix (rest, TL_RECEIPT_SUFFIX))
         && (strlen (rest) == strlen (TL_INDEX_SUFFIX)
             || strlen (rest) == strlen (TL_INDEX_SUFFIX ".XXXXXX"));
}

guint
tl_index_cache_get_limit_gib (void)
{
  g_autoptr (GKeyFile) settings = read_settings ();
  g_autoptr (GError) error = NULL;
  int limit_gib = g_key_file_get_integer (settings, SETTINGS_GROUP, LIMIT_KEY, &error);

  return error == NULL ? (guint) CLAMP (limit_gib, 0, TL_INDEX_MOST_LIMIT_GIB)
                       : TL_INDEX_DEFAULT_LIMIT_GIB;
}

gboolean
tl_index_cache_set_limit_gib (guint limit_gib, GError **error)
{
  g_autoptr (GKeyFile) settings = read_settings ();
  g_autofree char *path = dup_settings_path ();
  g_autofree char *folder = g_path_get_dirname (path);

  g_mkdir_with_parents (folder, 0700);
  g_key_file_set_uint64 (settings, SETTINGS_GROUP, LIMIT_KEY, limit_gib);
  return g_key_file_save_to_file (settings, path, error);
}

TlIndexUsage
tl_index_cache_trim (const char *folder, guint64 most_bytes)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);
  g_autoptr (GArray) entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  TlIndexUsage usage = { 0 };

  g_array_set_clear_func (entries, clear_entry);
  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    if (tl_index_cache_owns_name (name))
      survey_file (folder, name, entries, &usage);

  g_array_sort (entries, compare_use);
  for (guint i = 0; i < entries->len && (usage.size_bytes > most_bytes || most_bytes == 0); i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);

      if (remove_unless_used (entry->path, TRUE))
        {
          g_unlink (entry->receipt);
          usage.n_indexes--;
          usage.size_bytes -= entry->size_bytes;
        }
    }

  return usage;
}

/* The time of the last change of status is one that no program can set back. */
guint64
tl_file_stamp (const GStatBuf *status)
{
  const guint64 facts[] = { status->st_ino,
                            (guint64) status->st_size,
                            (guint64) status->st_mtim.tv_sec,
                            (guint64) status->st_mtim.tv_nsec,
                            (guint64) status->st_ctim.tv_sec,
                            (guint64) status->st_ctim.tv_nsec };
  guint64 stamp = 0;

  for (guint i = 0; i < G_N_ELEMENTS (facts); i++)
    stamp = (stamp ^ stamp >> 32 ^ facts[i]) * G_GUINT64_CONSTANT (0x9E3779B97F4A7C15);
  return stamp;
}
