/* Every vector register that the processor has, as bytes. */
#ifndef LATTICE_EVIDENCE_REGISTERS_H
#define LATTICE_EVIDENCE_REGISTERS_H

#include "common.h"

typedef struct {
  uint8_t bytes[4096] __attribute__((aligned(64)));
} registers;

#ifdef __x86_64__
/* XSAVE's bits for xmm, ymm, the masks, zmm and registers 16 to 31. It skips any that are absent. */
#define VECTOR_STATE 0xe6
/* Offsets of the parts of its area that are not vector registers. */
#define XSAVE_MXCSR 24
#define XSAVE_HEADER 512

INLINE void clear_registers(void) {
  /* An area whose header is zero stands for the initial state, but for MXCSR, which is read. */
  static const registers initial = {{[XSAVE_MXCSR] = 0x80, 0x1f}};
  __asm__ volatile("xrstor %0" : : "m"(initial), "a"(VECTOR_STATE), "d"(0) : "memory");
}

INLINE void save_registers(registers *saved) {
  __asm__ volatile("xsave %0" : "+m"(*saved) : "a"(VECTOR_STATE), "d"(0) : "memory");
  store64(saved->bytes + XSAVE_MXCSR, 0);
  store64(saved->bytes + XSAVE_HEADER, 0);
}
#else
#define EACH_REGISTER(instruction)                                                                 \
  ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,"     \
  "31\n" instruction "\n.endr"

INLINE void clear_registers(void) {
  __asm__ volatile(EACH_REGISTER("movi v\\n\\().2d, #0") : : : "memory");
}

INLINE void save_registers(registers *saved) {
  __asm__ volatile(EACH_REGISTER("str q\\n, [%0, #16 * \\n]") : : "r"(saved) : "memory");
}
#endif

#endif
