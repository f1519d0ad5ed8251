/* Three habits that hold only under some compiler flags. Exits with 1 if one breaks. */
#include <math.h>
#include <stdio.h>

static volatile double big = 1e16, small = 1, missing = NAN;
static volatile int end = EOF;

/* Kahan's summation gets back what rounding has lost. */
static double lost(double sum, double next) { return next - ((sum + next) - sum); }

int main(void) {
  int bad = 0;
  if (lost(big, small) != 1) bad = puts("the rounding error has vanished");
  if (!isnan(missing)) bad = puts("a missing reading passes for a number");
  if ((char)end != EOF) bad = puts("the end of the file is never seen");
  return bad != 0;
}
