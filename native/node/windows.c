/* The two routines of the Windows C library that compiled code calls by itself. */
#include "common.h"

__declspec(dllimport) void *GetModuleHandleA(const char *name);
__declspec(dllimport) void *GetProcAddress(void *module, const char *name);

/* The start of a delay-load descriptor of the PE format. Addresses are relative to the image. */
typedef struct {
  uint32_t attributes, library_name, library_handle, address_table, name_table;
} delayed_library;

extern char __ImageBase[];

void *__delayLoadHelper2(const delayed_library *library, void **address);

/*
 * Finds a Node-API function at its first call. It looks in the running program, because a plain
 * import from node.exe fails in a host with another name.
 */
void *__delayLoadHelper2(const delayed_library *library, void **address) {
  const size_t hint_bytes = 2;
  const uint64_t *names = (const uint64_t *)(__ImageBase + library->name_table);
  ptrdiff_t index = address - (void **)(__ImageBase + library->address_table);
  *address = GetProcAddress(GetModuleHandleA(NULL), __ImageBase + names[index] + hint_bytes);
  return *address;
}

/*
 * Windows grows a stack a page at a time, so this touches in order each page of a new frame of rax
 * bytes. Clang expects every register to be kept, and only rax is borrowed, so no secret is spilt.
 */
__asm__(".globl __chkstk\n"
        "__chkstk:\n"
        "  push %rax\n"
        "  xor %eax, %eax\n"
        "1:\n"
        "  add $4096, %rax\n"
        "  cmp (%rsp), %rax\n"
        "  cmova (%rsp), %rax\n"
        "  neg %rax\n"
        "  test %al, 16(%rsp, %rax)\n"
        "  neg %rax\n"
        "  cmp (%rsp), %rax\n"
        "  jne 1b\n"
        "  pop %rax\n"
        "  ret\n");
