/* Formulas are compiled by recursive descent into the steps of a stack machine. */

#include "tl-formula.h"

#include <glib/gi18n-lib.h>
#include <math.h>
#include <string.h>

/* This bounds the parser's recursion, and the stack: a level holds at most three values. */
#define DEEPEST 64
#define STACK_SIZE (3 * DEEPEST + 4)

typedef enum
{
  NUMBER,
  EITHER,
  INCLUSIVE,
  EXCLUSIVE,
  UNARY,
  BINARY,
} StepKind;

typedef struct
{
  StepKind kind;
  union
  {
    double number;
    guint metric;
    double (*unary) (double);
    double (*binary) (double, double);
  };
} Step;

struct _TlFormula
{
  GArray *steps;
  GArray *inputs;
};

typedef struct
{
  TlFormula *formula;
  const TlMetricSet *metrics;
  const char *text;
  const char *next;
  guint depth;
  GError **error;
} Parser;

G_DEFINE_QUARK (tl_formula_error, tl_formula_error)

static double
add (double a, double b)
{
  return a + b;
}

static double
subtract (double a, double b)
{
  return a - b;
}

static double
multiply (double a, double b)
{
  return a * b;
}

static double
divide (double a, double b)
{
  return b != 0 ? a / b : NAN;
}

static double
negate (double a)
{
  return -a;
}

static const struct
{
  const char *name;
  double (*unary) (double);
  double (*binary) (double, double); /* folded over the arguments */
} functions[] = {
  { "abs", fabs, NULL },    { "avg", NULL, add },   { "ceil", ceil, NULL }, { "exp", exp, NULL },
  { "floor", floor, NULL }, { "log", log, NULL },   { "max", NULL, fmax },  { "min", NULL, fmin },
  { "pow", NULL, pow },     { "sqrt", sqrt, NULL }, { "sum", NULL, add },
};

static gboolean fail (Parser *self, const char *where, const char *format, ...)
    G_GNUC_PRINTF (3, 4);
static gboolean parse_sum (Parser *self);
static gboolean parse_factor (Parser *self);

static gboolean
fail (Parser *self, const char *where, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (self->error, g_error_new_valist (TL_FORMULA_ERROR, (int) (where - self->text),
                                                      format, arguments));
  va_end (arguments);
  return FALSE;
}

static gboolean
emit (Parser *self, Step step)
{
  g_array_append_val (self->formula->steps, step);
  return TRUE;
}

static char
peek (Parser *self)
{
  while (g_ascii_isspace (*self->next))
    self->next++;
  return *self->next;
}

static gboolean
accept (Parser *self, char character)
{
  if (peek (self) != character)
    return FALSE;

  self->next++;
  return TRUE;
}

static gboolean
close_bracket (Parser *self)
{
  return accept (self, ')') || fail (self, self->next, _ ("A closing bracket is missing"));
}

static char *
read_word (Parser *self)
{
  const char *start = self->next;

  while (g_ascii_isalnum (*self->next) || *self->next == '_')
    self->next++;
  return g_strndup (start, (gsize) (self->next - start));
}

/* Returns NULL if the quote is not closed. */
static char *
read_quoted (Parser *self)
{
  GString *name = g_string_new (NULL);

  for (; *self->next != '\0' && *self->next != '"'; self->next++)
    {
      self->next += self->next[0] == '\\' && self->next[1] != '\0';
      g_string_append_c (name, *self->next);
    }

  return g_string_free (name, !accept (self, '"'));
}

static gboolean
parse_metric (Parser *self, StepKind kind)
{
  char first = peek (self);
  const char *start = self->next;
  g_autofree char *name = NULL;
  guint64 place;
  guint metric = TL_NONE;

  self->next += first == '"' || first == '$';
  name = first == '"' ? read_quoted (self) : read_word (self);
  if (name == NULL)
    return fail (self, start, _ ("A closing quotation mark is missing"));
  if (self->next == start)
    return fail (self, start, _ ("A number, a metric or a bracket is missing"));

  if (first != '$')
    metric = tl_metric_set_find (self->metrics, name);
  else if (g_ascii_string_to_unsigned (name, 10, 0, G_MAXUINT, &place, NULL)
           && place < self->metrics->n_metrics)
    metric = (guint) place;
  if (metric == TL_NONE)
    return fail (self, start, _ ("There is no metric “%s%s”"), first == '$' ? "$" : "", name);

  /* Both columns of a row show its own count of calls, so that is what a formula means. */
  if (kind != INCLUSIVE && (tl_metric_set_get (self->metrics, metric)->flags & TL_METRIC_SELF_ONLY))
    kind = EXCLUSIVE;

  g_array_append_val (self->formula->inputs, metric);
  return emit (self, (Step){ kind, .metric = metric });
}

/* After the opening bracket. */
static gboolean
parse_call (Parser *self, const char *name, const char *start)
{
  guint i = 0, n_arguments = 0;

  if (g_str_equal (name, "inclusive") || g_str_equal (name, "exclusive"))
    return parse_metric (self, name[0] == 'i' ? INCLUSIVE : EXCLUSIVE) && close_bracket (self);

  while (i < G_N_ELEMENTS (functions) && !g_str_equal (functions[i].name, name))
    i++;
  if (i == G_N_ELEMENTS (functions))
    return fail (self, start, _ ("There is no function “%s”"), name);

  do
    {
      if (!parse_sum (self))
        return FALSE;
      if (++n_arguments > 1 && functions[i].binary != NULL)
        emit (self, (Step){ BINARY, .binary = functions[i].binary });
    }
  while (accept (self, ','));

  if (functions[i].unary != NULL ? n_arguments != 1 : g_str_equal (name, "pow") && n_arguments != 2)
    return fail (self, start, _ ("“%s” has the wrong number of arguments"), name);

  if (functions[i].unary != NULL)
    emit (self, (Step){ UNARY, .unary = functions[i].unary });
  if (g_str_equal (name, "avg"))
    {
      emit (self, (Step){ NUMBER, .number = n_arguments });
      emit (self, (Step){ BINARY, .binary = divide });
    }

  return close_bracket (self);
}

static gboolean
parse_operand (Parser *self)
{
  char first = peek (self), *end;
  const char *start = self->next;
  g_autofree char *word = NULL;

  if (accept (self, '('))
    return parse_sum (self) && close_bracket (self);

  if (g_ascii_isdigit (first) || (first == '.' && g_ascii_isdigit (start[1])))
    {
      emit (self, (Step){ NUMBER, .number = g_ascii_strtod (start, &end) });
      self->next = end;
      return TRUE;
    }

  word = read_word (self);
  if (*word != '\0' && accept (self, '('))
    return parse_call (self, word, start);

  self->next = start;
  return parse_metric (self, EITHER);
}

/* A power binds more tightly than a sign, and to the right. */
static gboolean
parse_power (Parser *self)
{
  if (accept (self, '-'))
    return parse_factor (self) && emit (self, (Step){ UNARY, .unary = negate });
  if (accept (self, '+'))
    return parse_factor (self);

  return parse_operand (self)
         && (!accept (self, '^')
             || (parse_factor (self) && emit (self, (Step){ BINARY, .binary = pow })));
}

static gboolean
parse_factor (Parser *self)
{
  gboolean succeeded = ++self->depth <= DEEPEST
                           ? parse_power (self)
                           : fail (self, self->next, _ ("The formula is nested too deeply"));

  self->depth--;
  return succeeded;
}

static gboolean
parse_product (Parser *self)
{
  gboolean succeeded = parse_factor (self);

  while (succeeded && (peek (self) == '*' || peek (self) == '/'))
    {
      Step step = { BINARY, .binary = *self->next++ == '*' ? multiply : divide };

      succeeded = parse_factor (self) && emit (self, step);
    }

  return succeeded;
}

static gboolean
parse_sum (Parser *self)
{
  gboolean succeeded = parse_product (self);

  while (succeeded && (peek (self) == '+' || peek (self) == '-'))
    {
      Step step = { BINARY, .binary = *self->next++ == '+' ? add : subtract };

      succeeded = parse_product (self) && emit (self, step);
    }

  return succeeded;
}

TlFormula *
tl_formula_new (const char *text, TlTrace *trace, GError **error)
{
  g_autoptr (TlMetricSet) metrics = tl_metric_set_new (trace);

  return tl_formula_new_for_set (text, metrics, error);
}

TlFormula *
tl_formula_new_for_set (const char *text, const TlMetricSet *metrics, GError **error)
{
  g_autoptr (TlFormula) self = g_new (TlFormula, 1);
  Parser parser = { self, metrics, text, text, 0, error };

  self->steps = g_array_new (FALSE, FALSE, sizeof (Step));
  self->inputs = g_array_new (FALSE, FALSE, sizeof (guint));
  if (parse_sum (&parser)
      && (peek (&parser) == '\0' || fail (&parser, parser.next, _ ("An operator is missing"))))
    return g_steal_pointer (&self);
  return NULL;
}

void
tl_formula_free (TlFormula *self)
{
  g_array_unref (self->steps);
  g_array_unref (self->inputs);
  g_free (self);
}

const guint *
tl_formula_get_inputs (const TlFormula *self, guint *n_inputs)
{
  *n_inputs = self->inputs->len;
  return (const guint *) self->inputs->data;
}

/* Runs the steps on whether each value holds a metric. */
gboolean
tl_formula_is_linear (const TlFormula *self)
{
  gboolean stack[STACK_SIZE], top = FALSE;
  guint height = 0;

  for (guint i = 0; i < self->steps->len; i++)
    {
      const Step *step = &g_array_index (self->steps, Step, i);
      gboolean left = step->kind == BINARY && height > 0 && stack[--height], is_linear = TRUE;

      if (step->kind < UNARY)
        stack[height++] = top;
      else if (step->kind == UNARY)
        is_linear = !top || step->unary == negate;
      else if (step->binary == add || step->binary == subtract)
        is_linear = left == top;
      else if (step->binary == multiply)
        is_linear = !left || !top;
      else
        is_linear = !top && (!left || step->binary == divide);

      if (!is_linear)
        return FALSE;
      top = step->kind < UNARY ? step->kind != NUMBER : top || left;
    }

  return top;
}

double
tl_formula_evaluate (const TlFormula *self, const TlCost *costs, gboolean inclusive)
{
  double stack[STACK_SIZE], top = 0;
  guint height = 0;

  for (guint i = 0; i < self->steps->len; i++)
    {
      const Step *step = &g_array_index (self->steps, Step, i);

      if (step->kind < UNARY)
        stack[height++] = top;

      if (step->kind == NUMBER)
        top = step->number;
      else if (step->kind == UNARY)
        top = step->unary (top);
      else if (step->kind == BINARY)
        top = height > 0 ? step->binary (stack[--height], top) : NAN;
      else if (step->kind == INCLUSIVE || (step->kind == EITHER && inclusive))
        top = costs[step->metric].inclusive;
      else
        top = costs[step->metric].exclusive;

      if (!isfinite (top))
        return NAN;
    }

  return top;
}
