#pragma once

/* The fields of a series' columns. */

enum
{
  POINT_TIME,
  POINT_VALUE,
  POINT_CONTEXT,
  N_POINT_FIELDS
};

enum
{
  DIGEST_BEGIN,
  DIGEST_END,
  DIGEST_SUM,
  DIGEST_MIN,
  DIGEST_MAX,
  DIGEST_LAST,
  DIGEST_CONTEXT,
  N_DIGEST_FIELDS
};

/* Row k of sum_ends is where the sums of chunk k end. A chunk with no sums has too many contexts
 * for them to pay, and is scanned. */
enum
{
  SUM_CONTEXT,
  SUM_COUNT,
  SUM_VALUE,
  N_SUM_FIELDS
};
