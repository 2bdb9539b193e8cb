/* A copy is PATHHASH-STATEHASH/, which holds NOTES and the files in a folder with the archive's
 * name. It is filled under another name, so one that exists is whole, whoever else is unpacking. */

#include "tl-archive-cache.h"

#include "tl-format.h"
#include "tl-unpack.h"

#include <errno.h>
#include <ftw.h>
#include <glib/gi18n-lib.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

#define NOTES ".notes"
#define GROUP "Unpacked"
#define LAYOUT_VERSION 1
#define HASH_DIGITS 16
#define KEPT_SECONDS ((gint64) 7 * 24 * 60 * 60)
#define MOST_OPEN_FOLDERS 16

static char *
dup_root (void)
{
  return g_build_filename (g_get_user_cache_dir (), "traceloom", "unpacked", NULL);
}

static char *
dup_copy_name (const char *path)
{
  GStatBuf status = { 0 };
  g_autofree char *state = NULL, *state_hash = NULL;
  g_autofree char *path_hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, path, -1);

  g_stat (path, &status);
  state = g_strdup_printf ("%d %llu %lld %lld.%ld", LAYOUT_VERSION,
                           (unsigned long long) status.st_ino, (long long) status.st_size,
                           (long long) status.st_ctim.tv_sec, (long) status.st_ctim.tv_nsec);
  state_hash = g_compute_checksum_for_string (G_CHECKSUM_SHA256, state, -1);
  return g_strdup_printf ("%.*s-%.*s", HASH_DIGITS, path_hash, HASH_DIGITS, state_hash);
}

/* It becomes the title of a trace whose files are in no folder of their own. */
static char *
dup_stem (const char *path)
{
  static const char *const endings[] = { ".tar", ".tgz", ".txz", ".zip" };
  g_autofree char *name = tl_dup_plain_name (path);

  for (guint i = 0; i < G_N_ELEMENTS (endings); i++)
    if (g_str_has_suffix (name, endings[i]))
      name[strlen (name) - strlen (endings[i])] = '\0';
  return name[0] != '\0' && name[0] != '.' ? g_steal_pointer (&name) : g_strdup ("archive");
}

static int
remove_entry (const char *path, const struct stat *status, int kind, struct FTW *place)
{
  g_remove (path);
  return 0;
}

static void
remove_tree (const char *path)
{
  nftw (path, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

/* Removes what is old, and the copies of what an archive held earlier. */
static void
prune (const char *root, const char *new_name)
{
  g_autoptr (TlFolder) copies = tl_folder_list (root, NULL);
  gint64 now_seconds = g_get_real_time () / G_USEC_PER_SEC;

  for (guint i = 0; copies != NULL && i < copies->names->len; i++)
    {
      const char *name = copies->names->pdata[i];
      g_autofree char *path = g_build_filename (root, name, NULL);
      gboolean is_replaced = strlen (name) == strlen (new_name) && !g_str_equal (name, new_name)
                             && strncmp (name, new_name, HASH_DIGITS) == 0;
      GStatBuf status;

      if (is_replaced
          || (g_lstat (path, &status) == 0 && now_seconds - status.st_mtime > KEPT_SECONDS))
        remove_tree (path);
    }
}

static gboolean
refuse_cache (TlSource *source, const char *folder, GError **error)
{
  const char *cause = g_strerror (errno);
  g_autofree char *shown = g_filename_display_name (folder);

  return tl_source_fail (source, error, TL_ERROR_UNREADABLE,
                         _ ("The archive cannot be unpacked into %s: %s"), shown, cause);
}

static gboolean
fill (TlSource *source,
      const char *path,
      const char *copy,
      GCancellable *cancellable,
      GError **error)
{
  g_autofree char *stem = dup_stem (path), *shown = g_filename_display_name (path);
  g_autofree char *folder = g_build_filename (copy, stem, NULL);
  g_autofree char *notes_path = g_build_filename (copy, NOTES, NULL);
  g_autoptr (GKeyFile) notes = g_key_file_new ();
  TlUnpacked outcome;

  if (g_mkdir (folder, 0700) != 0)
    return refuse_cache (source, copy, error);
  if (!tl_unpack (source, folder, &outcome, cancellable, error))
    return FALSE;

  g_key_file_set_string (notes, GROUP, "Archive", shown);
  g_key_file_set_uint64 (notes, GROUP, "Skipped", outcome.n_skipped);
  g_key_file_set_boolean (notes, GROUP, "Damaged", outcome.is_damaged);
  return g_key_file_save_to_file (notes, notes_path, NULL) || refuse_cache (source, copy, error);
}

static gboolean
make_copy (TlSource *source,
           const char *path,
           const char *copy,
           GCancellable *cancellable,
           GError **error)
{
  g_autofree char *draft = g_strconcat (copy, ".XXXXXX", NULL);
  gboolean succeeded;

  if (g_mkdtemp (draft) == NULL)
    return refuse_cache (source, copy, error);

  succeeded = fill (source, path, draft, cancellable, error)
              && (g_rename (draft, copy) == 0 || errno == ENOTEMPTY || errno == EEXIST
                  || refuse_cache (source, copy, error));
  remove_tree (draft);
  return succeeded;
}

/* The copy that a path lies in, or NULL. The paths of traces have no links in them. */
static char *
find_copy (const char *path)
{
  g_autofree char *root = dup_root ();
  g_autofree char *real_root = realpath (root, NULL);
  gsize length = real_root != NULL ? strlen (real_root) : 0;

  if (real_root == NULL || strncmp (path, real_root, length) != 0 || path[length] != '/')
    return NULL;
  return g_strndup (path, length + 1 + strcspn (path + length + 1, "/"));
}

static GKeyFile *
read_notes (const char *copy)
{
  g_autofree char *path = g_build_filename (copy, NOTES, NULL);
  GKeyFile *notes = g_key_file_new ();

  g_key_file_load_from_file (notes, path, G_KEY_FILE_NONE, NULL);
  return notes;
}

char *
tl_archive_cache_unpack (TlSource *source,
                         const char *path,
                         GCancellable *cancellable,
                         GError **error)
{
  g_autofree char *root = dup_root (), *name = dup_copy_name (path), *stem = dup_stem (path);
  g_autofree char *real_root =
      g_mkdir_with_parents (root, 0700) == 0 ? realpath (root, NULL) : NULL;
  g_autofree char *copy = NULL;

  if (real_root == NULL)
    {
      refuse_cache (source, root, error);
      return NULL;
    }

  copy = g_build_filename (real_root, name, NULL);
  g_utime (copy, NULL);
  prune (real_root, name);
  if (!g_file_test (copy, G_FILE_TEST_IS_DIR)
      && !make_copy (source, path, copy, cancellable, error))
    return NULL;
  return g_build_filename (copy, stem, NULL);
}

gboolean
tl_archive_cache_is_damaged (const char *folder)
{
  g_autofree char *copy = g_path_get_dirname (folder);
  g_autoptr (GKeyFile) notes = read_notes (copy);

  return g_key_file_get_boolean (notes, GROUP, "Damaged", NULL);
}

void
tl_archive_cache_drop (const char *folder)
{
  g_autofree char *copy = find_copy (folder);

  if (copy != NULL)
    remove_tree (copy);
}

void
tl_archive_cache_describe (const char *path, TlBuilder *builder)
{
  g_autofree char *copy = find_copy (path);
  g_autoptr (GKeyFile) notes = copy != NULL ? read_notes (copy) : NULL;
  g_autofree char *archive =
      notes != NULL ? g_key_file_get_string (notes, GROUP, "Archive", NULL) : NULL;
  g_autofree char *name = archive != NULL ? g_path_get_basename (archive) : NULL;

  if (archive == NULL)
    return;

  g_utime (copy, NULL);
  tl_builder_add_property (builder, TL_NONE, _ ("Unpacked from"), archive);
  tl_oddity_report (
      &(TlOddity){ g_key_file_get_uint64 (notes, GROUP, "Skipped", NULL), TL_NO_OFFSET }, builder,
      name, _ ("A symbolic link, a special file or a file with an unsafe name was not unpacked"));
  if (!g_key_file_get_boolean (notes, GROUP, "Damaged", NULL))
    return;

  tl_builder_warn (builder, name, TL_NO_OFFSET,
                   _ ("The archive is cut off or corrupt; the files before the fault are shown"));
  tl_builder_mark_incomplete (builder);
}
