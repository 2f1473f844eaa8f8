// The steps that ../support/machine-instrument.ts puts between an addon's instructions. None changes a
// register or a flag. They use the 16 bytes below the stack pointer, where the ABI keeps nothing.

.macro save
  stp x16, x17, [sp, #-16]!
.endm

.macro restore
  ldp x16, x17, [sp], #16
.endm

// Mixes in x17.
.macro mix hash
  adrp x16, \hash
  ldr x16, [x16, :lo12:\hash]
  eor x17, x17, x16, ror #35
  add x17, x17, x17, lsl #13
  adrp x16, \hash
  str x17, [x16, :lo12:\hash]
.endm

// `copy` is x17 or w17, as wide as the register.
.macro record_address copy, register
  save
  mov \copy, \register
  mix address_hash
  restore
.endm

.macro record_branch number
  save
  mov x17, #(\number & 0xffff)
  movk x17, #(\number >> 16), lsl #16
  mix branch_hash
  restore
.endm

.macro record_entry index
  save
  mov w17, #1
  adrp x16, functions_entered + \index
  strb w17, [x16, :lo12:functions_entered + \index]
  restore
.endm

.macro goto label
  b \label
.endm

// Each instruction of the image has a landing of two, which restores the registers used here.
.macro indirect transfer, register
  save
  mov x17, \register
  mix branch_hash
  ldp x16, x17, [sp]
  mov x17, \register
  adrp x16, image
  sub x17, x17, x16
  adrp x16, landings
  add x16, x16, x17, lsl #1
  \transfer x16
.endm

.macro landing address, label
  .org landings + 2 * \address
  restore
  b \label
.endm
