// Each mark prints its two pointers. irls must prove what SAME and APART say.
#ifdef __cplusplus
extern "C" {
#endif
int printf(const char *, ...);
void *malloc(unsigned long);
void free(void *);
void *memmove(void *, const void *, unsigned long);
void same(int line, const void *p, const void *q) { printf("%d %p %p\n", line, p, q); }
void apart(int line, const void *p, const void *q) { printf("%d %p %p\n", line, p, q); }
void either(int line, const void *p, const void *q) { printf("%d %p %p\n", line, p, q); }
#ifdef __cplusplus
}
#endif
#define SAME(p, q) same(__LINE__, (const void *)(p), (const void *)(q))
#define APART(p, q) apart(__LINE__, (const void *)(p), (const void *)(q))
#define EITHER(p, q) either(__LINE__, (const void *)(p), (const void *)(q))
