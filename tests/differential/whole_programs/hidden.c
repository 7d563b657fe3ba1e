#include <setjmp.h>
#include "marks.h"

int *port = (int *)4096, *same_port = (int *)4096;
__thread int own;
jmp_buf again;

void takes_own(int *p) { is_may(p, &own); }

void jumps(void) {
  int x, y, *volatile p = &x;
  if (!setjmp(again)) {
    p = &y;
    longjmp(again, 1);
  }
  is_may(p, &y);
}

int main(void) {
  int x, *q;
  __asm__("" : "=r"(q) : "0"(&x));
  is_may(q, &x);
  is_may(port, same_port);
  takes_own(&own);
  jumps();
}
