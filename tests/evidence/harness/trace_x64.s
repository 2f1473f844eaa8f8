# The steps that ../support/machine-instrument.ts puts between an addon's instructions. None changes a
# register, a flag or the stack.

.lcomm saved, 8
.lcomm destination, 8

# Mixes the low half of what an instruction loads into rax.
.macro record hash, instruction:vararg
  movq %rax, saved(%rip)
  \instruction, %rax
  crc32q \hash(%rip), %rax
  movq %rax, \hash(%rip)
  movq saved(%rip), %rax
.endm

.macro record_branch number
  record branch_hash, movq $\number
.endm

.macro record_entry index
  movb $1, functions_entered + \index(%rip)
.endm

.macro goto label
  jmp \label
.endm

# Finds the rewritten code for an address in the image. `not` and `lea` subtract without flags.
.macro indirect transfer, operand:vararg
  record branch_hash, movq \operand
  movq \operand, %rax
  notq %rax
  leaq image(%rax), %rax
  notq %rax
  movl landings(, %rax, 4), %eax
  movq %rax, destination(%rip)
  movq saved(%rip), %rax
  \transfer *destination(%rip)
.endm

.macro landing address, label
  .org landings + 4 * \address
  .long \label
.endm
