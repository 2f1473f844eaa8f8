/*
 * Answers for the oldest processor that runs a build. `onOldestProcessor` in
 * ../support/image-programs.ts has replaced each CPUID by an illegal instruction of the same length.
 */
#include "harness.h"
#include <cpuid.h>
#include <signal.h>
#include <ucontext.h>

static const uint8_t ud2[] = {0x0f, 0x0b};

static void answer(int signal, siginfo_t *info, void *context) {
  (void)signal;
  require(!memcmp(info->si_addr, ud2, sizeof ud2), "only instructions that this processor has");
  greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
  const unsigned leaf = (unsigned)registers[REG_RAX];
  unsigned a, b, c, d;
  __cpuid_count(leaf, (unsigned)registers[REG_RCX], a, b, c, d);
  registers[REG_RAX] = a;
  registers[REG_RBX] = b;
  registers[REG_RCX] = leaf == 7 ? 0 : c; /* VAES, VBMI2 and their like */
  registers[REG_RDX] = d;
  registers[REG_RIP] += sizeof ud2;
}

static __attribute__((constructor)) void stand_in_for_cpuid(void) {
  sigaction(SIGILL, &(struct sigaction){.sa_sigaction = answer, .sa_flags = SA_SIGINFO}, NULL);
}
