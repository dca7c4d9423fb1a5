/* Ends each file in a marked copy of a model, so that the model's own includes come first. */
#ifndef GRADELINE_DEFINED_N
#define GRADELINE_DEFINED_N
#undef int
#include <stdio.h>
#ifdef __cplusplus
#include <stdlib.h>
#else
/* A model without stdlib.h may have its own `abs` or `div`. */
extern char *getenv(const char *);
#endif

static void gradeline_mark_N(int gradeline_place) {
    static char gradeline_seen[PLACES];
    char gradeline_path[4096];
    FILE *gradeline_file;
    if (gradeline_seen[gradeline_place]) return;
    gradeline_seen[gradeline_place] = 1;
    sprintf(gradeline_path, "%.4000s/.gradeline-marks", getenv("TMPDIR"));
    gradeline_file = fopen(gradeline_path, "a");
    if (!gradeline_file) return;
    fprintf(gradeline_file, "%d\n", gradeline_place);
    fclose(gradeline_file);
}

static GRADELINE_TRUTH_N gradeline_compare_N(int gradeline_place, int gradeline_outcome, int gradeline_tie,
                                             int gradeline_beside) {
    gradeline_mark_N(gradeline_place + (gradeline_outcome != 0));
    if (gradeline_tie) gradeline_mark_N(gradeline_place + 2);
    if (gradeline_beside) gradeline_mark_N(gradeline_place + 3);
    return gradeline_outcome != 0;
}
#endif
