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
 * bytes. It may change only r10, r11 and the flags, and it writes nothing to the stack.
 */
__asm__(".globl __chkstk\n"
        "__chkstk:\n"
        "  lea 8(%rsp), %r10\n"
        "  mov %r10, %r11\n"
        "  sub %rax, %r11\n"
        "1:\n"
        "  sub $4096, %r10\n"
        "  cmp %r11, %r10\n"
        "  cmovb %r11, %r10\n"
        "  test %al, (%r10)\n"
        "  cmp %r11, %r10\n"
        "  jne 1b\n"
        "  ret\n");
