import { PROGRESS_CONDITION } from '../../core/model/conventions.js';
import { conditionsOf, type Simulation } from '../../simulator/index.js';

/** Whether the request reports its progress as those of Airframe's own templates do. */
export function isCompiled({ request }: Simulation): boolean {
  return conditionsOf(request).some(({ type }) => type === PROGRESS_CONDITION.type);
}
