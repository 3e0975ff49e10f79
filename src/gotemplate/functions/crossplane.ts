// What function-go-templating adds to sprig.
import { run } from '../run.js';
import { mendBytes } from '../values/bytes.js';
import { fixed, type Library } from './signature.js';
import type { Value } from '../values/value.js';

function include(name: string, dot: Value): string {
  const before = run.output;
  run.output = '';
  run.callTemplate(name, dot ?? undefined);
  const included = run.output;
  run.output = before;
  return mendBytes(included);
}

export const crossplane: Library = {
  include: fixed(['string', 'any'], include),
};
