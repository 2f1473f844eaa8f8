export { analyze } from '../analysis/analyze.js';
export type {
  Analysis,
  AttackCost,
  Attacks,
  Basis,
  FailureFigure,
  FailureFigures,
  ModuleParameters,
  PerCostModel,
  ReconciliationParameters,
  Renyi,
  Sizes,
} from '../analysis/types.js';
export { KemError, type KemErrorCode } from '../base/errors.js';
export type { KemName } from '../families/catalog.js';
export type {
  CustomParameters,
  E8Parameters,
  FrodoParameters,
  RingParameters,
} from '../families/parameters.js';
