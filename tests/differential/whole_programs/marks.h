// What irls must answer, with --whole-program, for the two pointers. A run checks the first two.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
extern "C" {
#endif
void is_must(void *p, void *q) { if (p != q) puts("wrong"); }
void is_no(void *p, void *q) { if (p == q) puts("wrong"); }
void is_may(void *p, void *q) {}
#ifdef __cplusplus
}
#endif
