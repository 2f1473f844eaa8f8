/* The group of y^2 = x^3 - 3x + b, for P-256 and P-384. */
#ifndef LATTICE_NIST_POINT_H
#define LATTICE_NIST_POINT_H

#include "field.h"

typedef struct {
  nist_field field;
  nist_quad b;
} nist_curve;

/* The lanes are X, Y, Z and X + Z of the point (X / Z, Y / Z), carried. At infinity Z is zero. */
typedef nist_quad nist_point;

/* Makes a point of coordinates below 2^bits. Returns whether they are below p and on the curve. */
bool nist_point_from_affine(const nist_curve *curve, nist_point *out, const number xy[2]);

/* The point at infinity gives (0, 0), which is not on the curve. */
void nist_point_to_affine(const nist_curve *curve, number xy[2], const nist_point *p);

/*
 * p += q, for any two points: equal, opposite or at infinity. q may be p. Their lanes' values are
 * below 37p, except that the Y of a q other than p may be any carried value.
 */
void nist_point_add(const nist_curve *curve, nist_point *p, const nist_point *q);

/* Negates a point, whose Y is below 37p, if the mask is all ones. */
void nist_point_negate_if(const nist_curve *curve, nist_point *p, uint32_t mask);

#endif
