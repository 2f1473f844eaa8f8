/** The C code that runs a scheme. The numbers are those of native/api/constructions.h. */
export enum Construction {
  NewHopeUsenix,
  NewHope,
  AkcnE8,
  Frodo,
  FrodoKem,
  MlKem,
  XWing,
  X25519MlKem768,
  X25519,
  NistHybrid,
}
