/*
 * A plugin for qemu 7.2. Between two calls of sched_yield, it writes each block of code that runs
 * to standard error as two 32-bit words: its address, and its number of instructions.
 */
#include <stdint.h>
#include <stdio.h>

#define SCHED_YIELD 124

/* Debian ships no header for these. */
uint64_t qemu_plugin_tb_vaddr(const void *block);
size_t qemu_plugin_tb_n_insns(const void *block);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, void (*callback)(uint64_t, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, void (*callback)(unsigned, void *),
                                          int flags, void *data);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t plugin,
                                          void (*callback)(uint64_t, unsigned, int64_t));

int qemu_plugin_version = 1;
static int is_recording;

static void on_run(unsigned processor, void *record) {
  if (is_recording) {
    fwrite(&record, sizeof record, 1, stderr);
  }
}

static void on_translate(uint64_t plugin, void *block) {
  uint64_t record = qemu_plugin_tb_vaddr(block) | qemu_plugin_tb_n_insns(block) << 32;
  qemu_plugin_register_vcpu_tb_exec_cb(block, on_run, 0, (void *)record);
}

static void on_system_call(uint64_t plugin, unsigned processor, int64_t number) {
  is_recording ^= number == SCHED_YIELD;
  fflush(stderr);
}

int qemu_plugin_install(uint64_t plugin, const void *info, int argc, char **argv) {
  static char buffer[1 << 16];
  setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translate);
  qemu_plugin_register_vcpu_syscall_cb(plugin, on_system_call);
  return 0;
}
