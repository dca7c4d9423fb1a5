/* Starts each file in a marked copy of a model. It is C89, C++ and free of warnings. */
#ifndef GRADELINE_TRUTH_N
#ifdef __cplusplus
#define GRADELINE_TRUTH_N bool
#else
#define GRADELINE_TRUTH_N int
#endif
static void gradeline_mark_N(int) __attribute__((unused));
static GRADELINE_TRUTH_N gradeline_compare_N(int, int, int, int) __attribute__((unused));
#endif
