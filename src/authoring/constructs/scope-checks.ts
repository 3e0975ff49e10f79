// Passing `this` for the scope of a When or an Each type-checks, and composes the resource once and always.
import { inspect } from 'node:util';
import { ApiObject } from 'cdk8s';
import type { Construct, IConstruct } from 'constructs';
import { errorAt } from '../compile/sites.js';
import type { Finding } from '../../core/findings/finding.js';
import { resourcesUnder } from './collect-resources.js';
import { declarationsOf, declare, pathWithin, variantOf } from './declarations.js';
import { ENCLOSURE } from './scopes.js';

export const ASYNC_BUILD_FIX = 'Remove async from build, and await what it needs before you create the Each.';

/** Runs the `build` of an `Each`, and notes the resources that it creates under another scope. */
export function buildWithin<Built>(each: Construct, build: () => Built): Built {
  const variant = variantOf(each) ?? each;
  const earlier = new Set<IConstruct>(resourcesUnder(variant));
  const built = build();
  if (built instanceof Promise) declare(each, { asyncBuild: built });
  for (const resource of resourcesUnder(variant)) {
    if (earlier.has(resource) || resource.node.scopes.includes(each)) continue;
    if (!declarationsOf(each).get(resource)?.strayFrom) declare(resource, { strayFrom: each });
  }
  return built;
}

/** Warns of resources that were meant to stand under a `When` or an `Each`, and do not. */
export function checkScopesAreUsed(variant: Construct): Finding[] {
  const declarations = declarationsOf(variant);
  const left = new Set([...declarations.values()].map(({ strayFrom }) => strayFrom));
  return variant.node.findAll().flatMap((construct): Finding[] => {
    const warning = (message: string, fix: string): Finding => ({
      ...errorAt({ where: [variant.node.path, pathWithin(construct)] }, { code: 'scope-unused', message, fix }),
      severity: 'warning',
    });
    const asyncBuild = declarations.get(construct)?.asyncBuild;
    // Only inspect tells the state of a promise without waiting for it.
    if (asyncBuild && /^Promise \{\s*<(pending|rejected)>/.test(inspect(asyncBuild, { depth: 0 }))) {
      const message = 'The build of this Each is async and has not finished, so what it creates later is left out.';
      const finding = { ...warning(message, ASYNC_BUILD_FIX), code: 'invalid-construct' };
      if (resourcesUnder(construct).length > 0) return [finding];
      // The error ends the synth, and a stack trace from the rest of the build would hide it.
      asyncBuild.catch(() => undefined);
      return [{ ...finding, severity: 'error' }];
    }
    if (declarations.get(construct)?.inListCallback) {
      const message =
        'The callback of a map or a filter creates this, so it exists once, however many items there are.';
      return [
        warning(message, 'Use an Each for one resource per item. If all items should share it, create it first.'),
      ];
    }
    const each = declarations.get(construct)?.strayFrom;
    if (each && ApiObject.isApiObject(construct)) {
      const message = `The Each ${pathWithin(each)} creates this under another scope than its own, so all items share one.`;
      return [
        warning(
          message,
          'Pass the scope that build is given. If all items should share it, create it before the Each.',
        ),
      ];
    }
    const kind = ENCLOSURE.of(construct)?.kind;
    if (!kind || left.has(construct) || resourcesUnder(construct).length > 0) return [];
    const message = `No resource has this ${kind === 'when' ? 'When' : 'Each'} as its scope, so it has no effect.`;
    return [warning(message, 'Pass it as the first argument of the resources that it is for, or remove it.')];
  });
}
