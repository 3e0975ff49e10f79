export { changeOutcome, type ChangeOutcome } from './change.js';
export { declaredFacts } from './declared.js';
export type {
  CloudEvent,
  CloudValue,
  FieldCondition,
  KindFacts,
  NameRule,
  Protection,
  ReadinessRule,
  Transition,
} from './facts.js';
export { findWeakenings, type Weakening } from './protection/weakening.js';
export { factsOf, hasFacts } from './lookup.js';
export { isManaged, isReferenced, statedName } from './names.js';
