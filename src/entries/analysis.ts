export { analyze } from '../analysis/analyze.js';
export type {
  Analysis,
  AttackCost,
  Attacks,
  Basis,
  CustomParameters,
  E8Parameters,
  FailureFigure,
  FailureFigures,
  FrodoParameters,
  PerCostModel,
  Renyi,
  RingParameters,
  Sizes,
} from '../analysis/types.js';
export { KemError, type KemErrorCode } from '../base/errors.js';
export type { KemName } from '../families/catalog.js';
