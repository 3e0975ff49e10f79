export { changeOutcome, type ChangeCause, type ChangeOutcome } from './change.js';
export { declaredFacts } from './declared.js';
export type { KindFacts, NameRule, ReadinessRule, Transition } from './facts.js';
export { factsOf } from './lookup.js';
export { isManaged, isReferenced, statedName } from './names.js';
