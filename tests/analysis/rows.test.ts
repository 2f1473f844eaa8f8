import { expect, test } from 'vitest';
import { latticeFigures } from '../../src/analysis/analyze.js';
import { Construction } from '../../src/families/constructions.js';
import { ringSet } from '../../src/families/ring.js';

const ROW = {
  name: 'row',
  id: 1,
  n: 512,
  q: 3329,
  etaSecret: 2,
  etaError: 2,
  du: 10,
  dv: 3,
  kappa: 32,
};

test.each(['NewHope', 'AkcnE8'])(
  'every number of a %s row reaches the analysis',
  (construction) => {
    const figures = (change) =>
      latticeFigures(
        ringSet(Object.values({ ...ROW, ...change }), Construction[construction]).lattice,
      );
    const { failure, attacks } = figures({});
    for (const change of [{ n: 1024 }, { q: 2017 }, { etaSecret: 3 }, { etaError: 3 }]) {
      expect(figures(change).attacks.primal.quantum.bits).toBeGreaterThan(
        attacks.primal.quantum.bits,
      );
    }
    for (const [method, { log2 }] of Object.entries(failure)) {
      for (const change of [{ q: 2017 }, { etaSecret: 3 }, { etaError: 3 }, { du: 9 }, { dv: 2 }]) {
        expect(figures(change).failure[method].log2, method).toBeGreaterThan(log2);
      }
      expect(figures({ du: 0 }).failure[method].log2, method).toBeLessThan(log2);
    }
  },
);
