/*
Free lists for small objects, in front of glibc's `malloc`. Lean's own releases have mimalloc and do not use this;
conda-forge's asks glibc for every object, and spends a fifth of its time there.
*/
#include <lean/lean.h>

#if defined(__GLIBC__) && !defined(LEAN_MIMALLOC)
#include <string.h>
#include <sys/mman.h>

void *__libc_malloc(size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

enum { GRAIN = 16, CLASSES = 64, PAGE = 1 << 16 };
#define RESERVED ((size_t)1 << 36)

/* Address space alone, until it is written to. Each page holds blocks of one size, and is never given back. */
static char *arena;
static size_t arena_size;
static _Atomic size_t pages_taken;
static unsigned char class_of_page[RESERVED / PAGE];

/* A block joins the list of the thread that frees it, so there are no locks. */
static __thread void *free_lists[CLASSES + 1] __attribute__((tls_model("initial-exec")));

__attribute__((constructor)) static void reserve(void) {
  void *start = mmap(NULL, RESERVED, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) return;
  madvise(start, RESERVED, MADV_HUGEPAGE);
  arena = start;
  arena_size = RESERVED;
}

__attribute__((noinline)) static void *take_page(size_t class) {
  size_t size = class * GRAIN;
  if (pages_taken >= arena_size / PAGE) return __libc_malloc(size);
  size_t index = pages_taken++;
  if (index >= arena_size / PAGE) return __libc_malloc(size);
  class_of_page[index] = class;
  char *page = arena + index * PAGE;
  for (char *block = page + (PAGE / size - 1) * size; block > page; block -= size) {
    *(void **)block = free_lists[class];
    free_lists[class] = block;
  }
  return page;
}

/* 0 for a block of glibc's. */
static inline size_t class_of(void *block) {
  size_t offset = (uintptr_t)block - (uintptr_t)arena;
  return offset < arena_size ? class_of_page[offset / PAGE] : 0;
}

LEAN_EXPORT void *malloc(size_t size) {
  if (size - 1 >= CLASSES * GRAIN) return __libc_malloc(size);
  size_t class = (size + GRAIN - 1) / GRAIN;
  void **block = free_lists[class];
  if (!block) return take_page(class);
  free_lists[class] = *block;
  return block;
}

LEAN_EXPORT void free(void *block) {
  size_t class = class_of(block);
  if (!class) return __libc_free(block);
  *(void **)block = free_lists[class];
  free_lists[class] = block;
}

LEAN_EXPORT void free_sized(void *block, size_t size) { free(block); }

LEAN_EXPORT void *realloc(void *block, size_t size) {
  size_t held = class_of(block) * GRAIN;
  if (!held) return __libc_realloc(block, size);
  if (size <= held) return block;
  void *larger = malloc(size);
  if (!larger) return NULL;
  memcpy(larger, block, held);
  free(block);
  return larger;
}
#endif
