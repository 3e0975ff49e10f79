// What the patches and readiness checks of a resource take for granted about its status. The simulated provider makes
// up its values, and a made-up id matches no regular expression that was written for a real one.
import { matching } from '../../../apiserver/cases/texts.js';
import { toBase64 } from '../../../core/model/encoding.js';
import { parseFieldPath } from '../../../core/model/field-path.js';
import { Fatal } from '../../reconcile/result.js';
import { exactly, type Expectation } from '../function.js';
import { PatchFailure } from './failure.js';
import { inGo, toGo } from './go-values.js';
import type { Dialect, PatchModel, ReadinessCheck, Transform } from './model.js';
import { transformed } from './transforms.js';

export function expectationsOf({ dialect, resources }: PatchModel): Expectation[] {
  return resources.flatMap(({ key, patches, readinessChecks, connectionDetails }) => {
    const at = (fieldPath: string, wish: Pick<Expectation, 'accepts' | 'candidates'>): Expectation[] => {
      const path = parseFieldPath(fieldPath);
      return 'problem' in path || path[0] !== 'status' ? [] : [{ key, path, ...wish }];
    };
    const ofCheck = (check: ReadinessCheck): Expectation[] => {
      if (check.type === 'None') return [];
      if (check.type === 'NonEmpty') return at(check.fieldPath, through([], dialect));
      if (check.type !== 'MatchCondition')
        return at(check.fieldPath, exactly('value' in check ? check.value : check.type === 'MatchTrue'));
      return at('status.conditions', exactly({ type: check.condition, status: check.status }));
    };
    return [
      ...readinessChecks.flatMap(ofCheck),
      ...patches.flatMap(({ from, sources, combine, transforms }) =>
        (from === 'resource' ? sources : []).flatMap(({ fieldPath }) =>
          at(fieldPath, through(combine === undefined ? transforms : [], dialect)),
        ),
      ),
      ...connectionDetails.flatMap(({ type, source }) =>
        type === 'FromFieldPath' ? at(source, through([], dialect)) : [],
      ),
    ];
  });
}

function through(transforms: readonly Transform[], dialect: Dialect): Pick<Expectation, 'accepts' | 'candidates'> {
  return {
    accepts(json) {
      const start = toGo(json, dialect === 'function' ? 'float64' : 'int64');
      try {
        inGo(() => transforms.reduce((value, transform) => transformed(value, transform, dialect), start));
        return true;
      } catch (error) {
        if (error instanceof PatchFailure || error instanceof Fatal) return false;
        throw error;
      }
    },
    *candidates(text) {
      yield text;
      for (const transform of transforms) {
        if (transform.type === 'map') yield* Object.keys(transform.pairs);
        if (transform.type !== 'string' || transform.operation !== 'Regexp') continue;
        // With the made-up text in it, the value differs between resources.
        yield* matching(transform.match.replace(/\.[*+]\??|\[\^[^\]]+\][*+]/g, text.replace(/\W/g, '')));
        yield* matching(transform.match);
      }
      yield* ['1', 1, 'true', true, toBase64(text), JSON.stringify({ id: text }), JSON.stringify([text]), [text]];
    },
  };
}
